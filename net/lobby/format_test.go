package lobby_test

import (
	"maps"
	"os"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/lobby"
	"github.com/foretick/foretick/net/play"
)

// The policies have all that the first release let pass: a byte-order mark, keys in any
// case, nulls, half a surrogate pair, and spaces at the end that are not JSON's.
func TestStoredPoliciesStillOpen(t *testing.T) {
	want := map[string]foretick.Crossplay{"duel": {Fence: foretick.ByInput, Reason: "égal \ufffd"}, "raid": {}, "race": {}, "Duel": {}}
	for _, path := range []string{"testdata/format1.policy", "testdata/format1.utf16.policy"} {
		if got, err := lobby.ReadCrossplay(path); err != nil || !maps.Equal(got, want) {
			t.Errorf("%s gave %+v, %v", path, got, err)
		}
	}
}

func TestStoredKeysStillOpen(t *testing.T) {
	var want play.Key
	for i := range want {
		want[i] = byte(i + 1)
	}
	for _, path := range []string{"testdata/format1.key", "testdata/format1.utf16.key"} {
		if _, err := os.Stat(path); err != nil {
			t.Fatal(err) // KeyFile would make one
		}
		if got, err := lobby.KeyFile(path); err != nil || got != want {
			t.Errorf("%s gave %x, %v", path, got, err)
		}
	}
}

func TestStoredIdentitiesStillOpen(t *testing.T) {
	var key play.Key
	for i := range key {
		key[i] = byte(i + 1)
	}
	for _, path := range []string{"testdata/format1.identity", "testdata/format1.utf16.identity"} {
		if _, err := os.Stat(path); err != nil {
			t.Fatal(err) // IdentityFile would make one
		}
		got, err := lobby.IdentityFile(path)
		if err != nil || got.Public() != play.NewIdentity(key).Public() {
			t.Errorf("%s gave another identity, or %v", path, err)
		}
	}
}
