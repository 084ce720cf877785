package lobby_test

import (
	"testing"

	"github.com/foretick/foretick/net/lobby"
)

func TestARoomMayBeNamedInAnyScript(t *testing.T) {
	for name, safe := range map[string]bool{
		"اتاق\u200cها": true, "青い\u3000鳥": true, "👩\u200d🚀": true,
		"a\u202eb": false, "a\u2028b": false, "a\xffb": false,
	} {
		if err := (lobby.Room{Name: name, Game: "walk", Address: ":1", Seats: 1}).Check(); (err == nil) != safe {
			t.Errorf("%+q gave %v", name, err)
		}
	}
}
