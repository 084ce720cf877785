package players

import (
	"strings"
	"testing"

	"github.com/foretick/foretick/components"
)

func TestEachPressReachesTheTicksOnce(t *testing.T) {
	// D and u are frames with the button down and up, T is a tap, and a dot is a tick.
	for script, want := range map[string]string{
		"D....u..":       "111100",
		"Du....":         "1000",
		"DuDu....":       "1010",
		"D.uD...":        "1011",
		"D.D.DDD.u.":     "1110",
		"T..T.T..":       "10101",
		"TTTTTT........": "10101000",
	} {
		var l Latch
		var got strings.Builder
		for _, step := range script {
			switch step {
			case 'D':
				l.Set(MoveIntent{Buttons: components.Fire})
			case 'u':
				l.Set(MoveIntent{})
			case 'T':
				l.Tap(components.Fire)
			default:
				got.WriteByte('0' + byte(l.Next().Buttons/components.Fire))
			}
		}
		if got.String() != want {
			t.Errorf("%s gave %s, want %s", script, got.String(), want)
		}
	}
}
