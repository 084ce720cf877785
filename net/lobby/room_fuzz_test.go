package lobby_test

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode"

	"github.com/foretick/foretick/net/lobby"
)

// A directory and its clients both read a room as JSON, and then check it.
func FuzzRoom(f *testing.F) {
	room := lobby.Room{Name: "The den", Address: "127.0.0.1:7778", Game: "walk", Mode: "race", Region: "eu", Seats: 6}
	room.Crossplay.Reason = "fair steering"
	good, _ := json.Marshal(room)
	f.Add(good)
	f.Fuzz(func(t *testing.T, listing []byte) {
		var r lobby.Room
		if json.Unmarshal(listing, &r) != nil || r.Check() != nil {
			return
		}
		shown := strings.Join([]string{r.Name, r.Address, r.Game, r.Mode, r.Region, r.Profile, string(r.Model), r.Crossplay.Reason, string(r.Device.Platform), string(r.Device.Input)}, "")
		if strings.ContainsFunc(shown, unicode.IsControl) || len(shown) > 2000 {
			t.Errorf("took %q", shown)
		}
	})
}
