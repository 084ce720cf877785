package peer

import (
	"math"
	"testing"

	"github.com/foretick/foretick/internal/engine"
)

const window = 8

func wayOf(rttMillis float64) float64 { return rttMillis * 0.06 / 2 }

// The manual has the same table.
func TestInputDelayFollowsFromAPlayersOwnLink(t *testing.T) {
	common := commonDeadline(window)
	for _, c := range []struct {
		rtt           float64
		among, inDuel engine.Tick
	}{{0, 0, 0}, {85, 0, 0}, {120, 2, 0}, {150, 4, 2}, {400, 19, 17}} {
		r := route{way: wayOf(c.rtt), frame: 1}
		among, inDuel := stance{window, deadlines{common, common}, r}, stance{window, duelDeadlines(window, r.way, 0), r}
		if among.delay() != c.among || inDuel.delay() != c.inDuel {
			t.Errorf("at %v ms: %d ticks, and %d in a duel; want %d and %d", c.rtt, among.delay(), inDuel.delay(), c.among, c.inDuel)
		}
		for _, s := range []stance{among, inDuel} {
			if lag := s.lag(s.delay()); lag < s.leastLag()-leeway || lag > s.mostLag(s.delay()) {
				t.Errorf("at %v ms it lags by %v, outside %v to %v", c.rtt, lag, s.leastLag(), s.mostLag(s.delay()))
			}
		}
	}
}

func TestBothSidesOfADuelSeeEachOtherEquallyLate(t *testing.T) {
	for near := 0.0; near <= 200; near += 20 {
		for far := near; far <= 400; far += 20 {
			ways := [2]float64{wayOf(near), wayOf(far)}
			var lags, delays [2]float64
			for i, way := range ways {
				s := stance{window, duelDeadlines(window, way, ways[1-i]), route{way: way, frame: 1}}
				delays[i], lags[i] = float64(s.delay()), s.lag(s.delay())
			}
			depth := func(i int) float64 { return ways[0] + ways[1] + lags[1-i] - delays[1-i] - lags[i] }
			if math.Abs(depth(0)-depth(1)) > 0.5 || near <= 60 && delays[0] > 0 {
				t.Errorf("at %v and %v ms the depths are %.2f and %.2f, with delays of %v", near, far, depth(0), depth(1), delays)
			}
		}
	}
}
