package view

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/net/play"
)

// A seed lies still for a second, at a place that no other has.
type seed struct {
	By foretick.PlayerID
	At foretick.Tick
}

func (s seed) place() geom.Vec2 { return pixels(float64(s.At), float64(s.By)) }

type sowing struct{ Now bool }

type sower struct{}

func newField() *foretick.Game {
	g := foretick.NewGame("field")
	foretick.UseInput[sowing](g)
	foretick.Replicate[seed](g)
	foretick.Replicate[sower](g)
	UseLooks[seed](g)
	g.AddSystem(foretick.Simulate, "sow", func(c *foretick.Context) {
		for q := ecs.NewFilter1[foretick.Owner](c.World()).With(ecs.Type[sower]()).Read(); q.Next(); {
			if p := q.Get().Player; foretick.InputOf[sowing](c, p).Now {
				sow(c, seed{p, c.Tick()})
			}
		}
	})
	g.AddSystem(foretick.Rules, "tend", func(c *foretick.Context) {
		for _, j := range c.Joins() {
			ecs.Set(c.World(), c.Spawn(j.Player), sower{})
		}
		for q := ecs.NewFilter1[seed](c.World()).Read(); q.Next(); {
			if c.Tick() > q.Get().At+60 {
				c.World().Despawn(q.Entity())
			}
		}
	})
	return g
}

func sow(c *foretick.Context, s seed) ecs.Entity {
	e := c.Spawn(s.By)
	ecs.Set(c.World(), e, s)
	ecs.Set(c.World(), e, foretick.Transform{Pos: s.place().WithZ(0)})
	return e
}

// sown returns a world with seeds at X 0, 1, 2 and so on.
func sown(t *testing.T, n int) (*play.Session, []ecs.Entity) {
	t.Helper()
	var seeds []ecs.Entity
	s, err := play.Offline(func() *foretick.Game {
		g := newField()
		g.AddSystem(foretick.Start, "start", func(c *foretick.Context) {
			seeds = nil
			for i := range n {
				seeds = append(seeds, sow(c, seed{At: foretick.Tick(i)}))
			}
		})
		return g
	}, play.Config{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	s.Time().Step()
	return s, seeds
}

func TestLooksAndParticlesStayOnEntitiesThatChangeTheirIDs(t *testing.T) {
	for _, model := range []foretick.Model{foretick.Rollback, foretick.Server} {
		nettest.Run(t, newField, nettest.Config{Model: model}, func(t *testing.T, m *nettest.Match) {
			link := nettest.Link{RTT: 100 * time.Millisecond, Loss: 0.02}
			a, b := m.Join(link), m.Join(link)
			for _, client := range []*nettest.Client{a, b} {
				nettest.Script(client, func(c *foretick.Context, p foretick.PlayerID) sowing { return sowing{c.Tick()%foretick.Tick(5+p) == 0} })
			}
			m.Ready()
			var marks Particles
			firstIDs := map[*seed]ecs.Entity{}
			renumbered := 0
			for range 300 {
				m.Run(time.Second / 60)
				c := a.Context()
				for s := range Each[seed](c) {
					look := AddLook(c, s.Entity, s.Value)
					switch first, known := firstIDs[look]; {
					case *look != s.Value:
						t.Fatalf("%v has the look of %v", s.Value, *look)
					case !known:
						firstIDs[look] = s.Entity
						marks.AddOn(c, s.Entity, Particle{Reach: s.Pos, Life: 0.5})
					case first != s.Entity:
						renumbered++
					}
				}
				marks.Update(c, 1.0/60)
				for _, p := range marks.live {
					if p.pose().Pos != p.Reach {
						t.Fatalf("a particle on the seed at %v moved to %v", p.Reach, p.pose().Pos)
					}
				}
			}
			if renumbered == 0 {
				t.Errorf("under %s no look outlasted a change of id", model)
			}
		})
	}
}

func TestALookDepartsOnce(t *testing.T) {
	s, seeds := sown(t, 3)
	c := s.Context()
	for at := range Each[seed](c) {
		AddLook(c, at.Entity, at.Value)
	}
	departed := 0
	for range 70 {
		s.Time().Step()
		for look := range Departed[seed](c) {
			if departed++; c.World().Alive(seeds[look.At]) {
				t.Errorf("%v departed while it was alive", look)
			}
		}
	}
	if departed != 3 || LookOf[seed](c, seeds[0]) != nil {
		t.Errorf("%d looks departed; want 3", departed)
	}
}

func TestLooksAreForgottenThoughNobodyAsks(t *testing.T) {
	s, _ := sown(t, 0)
	c := s.Context()
	for range 1000 {
		e := c.World().SpawnLocal()
		AddLook(c, e, seed{})
		c.World().Despawn(e)
	}
	if kept := len(ecs.Local[looks[seed]](c.World()).of); kept > fewLooks {
		t.Errorf("%d looks are kept", kept)
	}
}

func TestAnUndeclaredLookSaysWhatToDo(t *testing.T) {
	s, seeds := sown(t, 1)
	defer func() {
		if message, _ := recover().(string); !strings.Contains(message, "UseLooks") {
			t.Errorf("it panicked with %q", message)
		}
	}()
	AddLook(s.Context(), seeds[0], 5)
}

func TestAJumpInTimeLeavesNoLookAndNoParticle(t *testing.T) {
	var sown ecs.Entity
	s, err := play.Offline(func() *foretick.Game {
		g := newField()
		g.AddSystem(foretick.Rules, "sow again", func(c *foretick.Context) { sown = sow(c, seed{At: c.Tick()}) })
		return g
	}, play.Config{})
	if err != nil {
		t.Fatal(err)
	}
	s.Time().Step()
	moment, c := s.Time().Save(), s.Context()
	var sparks Particles
	sparks.Update(c, 0)
	sparks.Add(Particle{Life: 8})
	for range 2 {
		s.Time().Step()
		AddLook(c, sown, seed{})
	}
	if err := s.Time().Restore(moment); err != nil {
		t.Fatal(err)
	}
	s.Time().Step()
	sparks.Update(c, 0)
	if look, gone := LookOf[seed](c, sown), slices.Collect(Departed[seed](c)); look != nil || len(gone) > 0 || sparks.Len() > 0 || s.Close() != nil {
		t.Errorf("a new entity has the look %v, %v have departed, and %d particles live", look, gone, sparks.Len())
	}
}
