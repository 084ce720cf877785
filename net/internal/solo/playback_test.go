package solo

import (
	"errors"
	"path/filepath"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/fixture"
	"github.com/foretick/foretick/net/internal/match"
)

// recorded returns a replay with one keyframe, and the hash after each of its ticks from zero.
func recorded(t *testing.T) (path string, hashes []uint64) {
	path = filepath.Join(t.TempDir(), "a.replay")
	s := newOffline(t, path)
	hashes = []uint64{s.loop.World.Hash()}
	hashes = append(hashes, s.play(600)...)
	s.Close(match.Finished("done"))
	return path, hashes
}

func open(t *testing.T, g *foretick.Game, path string) *Playback {
	p, err := NewPlayback((*engine.Game)(g), path, match.Options{Log: quiet})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestASeekReachesTheRecordedWorldFromAnywhere(t *testing.T) {
	path, hashes := recorded(t)
	p := open(t, fixture.New(), path)
	for _, c := range []struct{ to, want engine.Tick }{{40, 40}, {550, 550}, {500, 500}, {499, 499}, {0, 0}, {9000, 600}} {
		p.Seek(c.to)
		if p.loop.Tick != c.want || p.loop.World.Hash() != hashes[c.want] || p.State().Stage != match.Playing {
			t.Errorf("%+v: it is at tick %d, with %+v", c, p.loop.Tick, p.State())
		}
	}
}

func TestAPlaybackUnderOtherRulesNamesTheFirstTickThatDiffers(t *testing.T) {
	path, _ := recorded(t)
	g := fixture.New()
	g.AddSystem(foretick.Rules, "cheat", func(c *foretick.Context) {
		if c.Tick() == 70 {
			ecs.Resource[fixture.Tally](c.World()).Luck++
		}
	})
	p := open(t, g, path)
	p.Advance(600)
	if d, ok := errors.AsType[*foretick.Desync](p.State().Err); !ok || d.Tick != 70 {
		t.Errorf("got %+v", p.State())
	}
}
