package migrate

import (
	"slices"
	"testing"

	"github.com/foretick/foretick/internal/engine"
)

func TestTheBestCandidateThatIsReadyComesFirst(t *testing.T) {
	type entry struct {
		score         float64
		ready, silent bool
	}
	for _, c := range []struct {
		name    string
		players []entry
		want    []engine.PlayerID
	}{
		{"by score", []entry{{score: 1}, {score: 3}, {score: 2}}, []engine.PlayerID{2, 3, 1}},
		{"a tie goes to the lower id", []entry{{score: 1}, {score: 1}}, []engine.PlayerID{1, 2}},
		{"better ones are not ready", []entry{{score: 9}, {score: 8}, {score: 1, ready: true}}, []engine.PlayerID{3, 1, 2}},
		{"a better one is supplied in second place", []entry{{score: 1, ready: true}, {score: 2, ready: true}, {score: 9}}, []engine.PlayerID{2, 3, 1}},
		{"a silent one is last", []entry{{9, true, true}, {score: 1}}, []engine.PlayerID{2, 1}},
	} {
		var candidates []candidate
		for i, e := range slices.Backward(c.players) {
			candidates = append(candidates, candidate{Successor: Successor{Player: engine.PlayerID(i + 1), Score: e.score, Ready: e.ready}, silent: e.silent})
		}
		rank(candidates)
		if !slices.EqualFunc(candidates, c.want, func(c candidate, p engine.PlayerID) bool { return c.Player == p }) {
			t.Errorf("%s: got %+v; want %v", c.name, candidates, c.want)
		}
	}
}
