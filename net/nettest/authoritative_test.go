package nettest_test

import (
	"math"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/internal/fixture"
	"github.com/foretick/foretick/net/nettest"
)

func TestTheAuthoritativeValueTrailsAPredictionByARoundTrip(t *testing.T) {
	nettest.EveryModel(t, fixture.New, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		a := m.Join(far)
		nettest.Hold(a, fixture.Input{X: 1})
		m.Run(4 * sec)
		body, want := bodyOf(m, a), 0.0
		if m.Model() == foretick.Server {
			want = 0.2 // the link, and the inputs' lead
		}
		told, ok := foretick.Authoritative[foretick.Transform](a.Context(), body)
		if behind := (posOf(a.World(), body).X - told.Pos.X) / fixture.Speed; !ok || told.Pos.X < 5 || math.Abs(behind-want) > want/3 {
			t.Errorf("it is at %v, %.3f s behind; want %v s", told.Pos, behind, want)
		}
	})
}
