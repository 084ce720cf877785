package play_test

import (
	"testing"
	"time"

	"github.com/foretick/foretick/net/internal/fixture"
	"github.com/foretick/foretick/net/play"
)

func TestANameKeepsItsJoinersAndIsCutBetweenCharacters(t *testing.T) {
	for asked, want := range map[string]string{
		"علی\u200cرضا\u202e": "علی\u200cرضا",
		"山田\u3000太郎":         "山田\u3000太郎",
		"Ada 🇳🇿🇯🇵🇧🇷🇮🇳":       "Ada 🇳🇿🇯🇵🇧🇷",
		"\u200d":             "Bot 1",
	} {
		inRoom(t, func(r *room) {
			r.host(fixture.New, play.Config{})
			guest := r.join(fixture.New, play.Config{Players: []play.Player{{Name: asked, Bot: true}}})
			r.run(time.Second)
			if got := guest.Report().Players[0].Name; got != want {
				r.Errorf("%+q became %+q; want %+q", asked, got, want)
			}
		})
	}
}
