package compat

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/layout"
	"github.com/foretick/foretick/internal/revision"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/players"
)

// replayed plays a file to its end, then from its start again, and from its keyframe.
func replayed(newGame func() *foretick.Game, path string) (*ecs.World, error) {
	s, err := play.Replay(newGame, path, play.Config{})
	if err != nil {
		return nil, err
	}
	p := s.Playback()
	for _, tick := range []foretick.Tick{599, 1, p.Last()} {
		p.Seek(tick)
	}
	if err := errors.Join(s.Status().Err, s.Close()); err != nil {
		return nil, err
	}
	if p.Tick() < 650 {
		return nil, fmt.Errorf("it played only %d ticks", p.Tick())
	}
	return s.World(), nil
}

func TestEveryRevisionPlaysAsItWasRecordedAcrossPlatforms(t *testing.T) {
	for r := revision.First; r <= revision.Newest; r++ {
		for name, onMap := range map[string]bool{"yard": true, "row": false} {
			w, err := replayed(corners(onMap), fmt.Sprintf("testdata/revision%d-%s.replay", r, name))
			if err != nil {
				t.Fatalf("revision %d, %s: %v", r, name, err)
			}
			got := ecs.Resource[odd](w)
			if fixed := r > revision.First; (got.Gold == 5e15) != fixed || (got.Nearby&0xffff > 0) != fixed || (ecs.NewFilter1[heirloom](w).Count() == 4) != fixed {
				t.Errorf("revision %d, %s: got %+v", r, name, got)
			}
		}
	}
}

func changed(newGame func() *foretick.Game, change func(*foretick.Game)) func() *foretick.Game {
	return func() *foretick.Game {
		g := newGame()
		change(g)
		return g
	}
}

func TestAReplayOpensInABuildWithMoreThanItUsed(t *testing.T) {
	type (
		aardvark struct{ N int32 } // sorts first, and so renumbers all else
		shop     struct{ Stock int32 }
		trail    struct{ X float32 }
		abandon  struct{}
		applause struct{ Text string }
		kit      struct{ Colour uint8 }
	)
	grown := changed(corners(false), func(g *foretick.Game) {
		foretick.Replicate[aardvark](g)
		foretick.ReplicateResource[shop](g)
		foretick.KeepHistory[trail](g)
		foretick.UsePayload[kit](g)
		foretick.DeclareEvent[applause](g, foretick.EventOptions{})
		foretick.AddStatic(g, 5, []byte("five"))
		foretick.HandleCommand(g, foretick.CommandOptions{}, func(c *foretick.Context, _ foretick.Caller, _ abandon) (foretick.None, error) {
			ecs.Resource[shop](c.World()).Stock++
			return foretick.None{}, nil
		})
		foretick.StoreAs[abandon](g, "a.Abandon")
		foretick.StoreAs[trail](g, "a.Trail")
	})
	for _, path := range []string{"testdata/revision1-row.replay", "testdata/revision2-row.replay"} {
		if _, err := replayed(grown, path); err != nil {
			t.Error(err)
		}
		stocked := changed(grown, func(g *foretick.Game) {
			g.AddSystem(foretick.Rules, "stock", func(c *foretick.Context) { ecs.Resource[shop](c.World()).Stock++ })
		})
		if _, err := replayed(stocked, path); !errors.As(err, new(*foretick.Desync)) {
			t.Errorf("a build that writes its new resource gave %v; want a desync", err)
		}
	}
}

func TestARenamedTypeKeepsItsReplaysUnderItsStoredName(t *testing.T) {
	type Score struct{ N int32 }
	type Points struct{ N int32 }
	path := t.TempDir() + "/match.replay"
	s, err := play.Offline(counting(func(s *Score) { s.N++ }), play.Config{Record: path})
	if err != nil {
		t.Fatal(err)
	}
	for range 700 {
		s.Time().Step()
	}
	if err := s.Close(); err != nil {
		t.Fatal(err)
	}
	renamed := counting(func(p *Points) { p.N++ })
	if _, err := replayed(renamed, path); err == nil || !strings.Contains(err.Error(), "compat.Score") {
		t.Errorf("with no stored name it gave %v", err)
	}
	w, err := replayed(changed(renamed, func(g *foretick.Game) { foretick.StoreAs[Points](g, "compat.Score") }), path)
	if err != nil || ecs.Resource[Points](w).N != 700 {
		t.Errorf("with its stored name it gave %v", err)
	}
}

func counting[T any](count func(*T)) func() *foretick.Game {
	return func() *foretick.Game {
		g := foretick.NewGame("count")
		foretick.RegisterResource[T](g)
		g.AddSystem(foretick.Rules, "count", func(c *foretick.Context) { count(ecs.Resource[T](c.World())) })
		return g
	}
}

// A type that is added, moved or renamed fails this until package layout knows it.
func TestEveryBuiltInTypeHasAStoredName(t *testing.T) {
	d := (*engine.Game)(everything()).Def()
	types := []reflect.Type{reflect.TypeFor[players.MoveInput](), reflect.TypeFor[components.Health](), reflect.TypeFor[components.List[bool, [2]bool]]()}
	for _, c := range d.Components {
		types = append(types, c.Go)
	}
	for _, c := range d.Commands {
		types = append(types, c.Go)
	}
	for _, e := range d.Events {
		types = append(types, e.Go)
	}
	for _, h := range d.Histories {
		types = append(types, h.Go)
	}
	for _, typ := range types {
		if layout.BuiltIn(typ) == (typ == reflect.TypeFor[tally]()) {
			t.Errorf("%v, of %s: BuiltIn is %t", typ, typ.PkgPath(), layout.BuiltIn(typ))
		}
	}
}

func TestAReplayKeepsTheViewLagOfAGameWithNoInput(t *testing.T) {
	type lag struct{ Sum float64 }
	newGame := func() *foretick.Game {
		g := foretick.NewGame("lag")
		foretick.RegisterResource[lag](g)
		g.AddSystem(foretick.Rules, "sum", func(c *foretick.Context) { ecs.Resource[lag](c.World()).Sum += c.ViewLag(1) })
		return g
	}
	path := t.TempDir() + "/match.replay"
	nettest.Run(t, newGame, nettest.Config{Record: path}, func(_ *testing.T, m *nettest.Match) {
		m.Join(nettest.Link{RTT: 100 * time.Millisecond})
		m.Run(12 * time.Second)
	})
	if w, err := replayed(newGame, path); err != nil || ecs.Resource[lag](w).Sum == 0 {
		t.Errorf("it gave %v, or no lag", err)
	}
}
