package loopback_test

import (
	"testing"

	"github.com/foretick/foretick/internal/loopback"
)

func TestOnlyThisMachineIsLoopback(t *testing.T) {
	for address, want := range map[string]bool{
		"127.0.0.1:1": true, "127.8.8.8:1": true, "[::1]:1": true, "[::ffff:127.0.0.1]:1": true, "localhost:1": true,
		"": false, ":1": false, "0.0.0.0:1": false, "[::]:1": false, "10.0.0.1:1": false,
		"localhost.example:1": false, "127.0.0.1.example:1": false,
	} {
		if loopback.Address(address) != want {
			t.Errorf("%q: want %t", address, want)
		}
	}
}
