package nettest_test

import (
	"math"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/internal/fixture"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/players"
)

func TestAPressInAFrameOfFourTicksOrNoneFiresOnce(t *testing.T) {
	shots := map[*ecs.World]int{}
	nettest.EveryModel(t, with(func(g *foretick.Game) {
		foretick.OnEvent(g, func(c *foretick.Context, _ foretick.Event[fixture.Shot]) { shots[c.World()]++ })
	}), nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		a, witness := m.Join(far), m.Join(near)
		var latch players.Latch
		nettest.Script(a, func(*foretick.Context, foretick.PlayerID) fixture.Input {
			return fixture.Input{Fire: latch.Next().Buttons != 0}
		})
		m.Ready()
		for _, frame := range []time.Duration{67 * ms, 2 * ms} {
			a.SetFrames(func(int) time.Duration { return frame })
			m.Run(2 * sec)
			latch.Set(players.MoveIntent{Buttons: components.Fire})
			m.Run(frame)
			latch.Set(players.MoveIntent{})
		}
		if m.Run(sec); shots[a.World()] != 2 || shots[witness.World()] != 2 {
			t.Errorf("the shooter saw %d shots, and the witness %d", shots[a.World()], shots[witness.World()])
		}
	})
}

func TestAHostRunsOnceLikeAnyOther(t *testing.T) {
	hosted(t, nettest.Config{}, with(shop), func(t *testing.T, m *nettest.Match) {
		nettest.Hold(m.Host(), fixture.Input{})
		clients := []*nettest.Client{m.Host(), m.Join(far), m.Join(near)}
		m.Ready()
		m.Run(sec)
		from := m.Tick() + 60
		for _, c := range clients {
			nettest.Script(c, func(c *foretick.Context, _ foretick.PlayerID) (in fixture.Input) {
				if c.Tick() >= from && c.Tick() < from+60 {
					in.X = 1
				}
				return in
			})
		}
		send(t, m.Host(), purchase{})
		m.Run(4 * sec)
		for _, c := range clients {
			if got, want := posOf(m.Authority(), bodyOf(m, c)).X, posOf(m.Authority(), bodyOf(m, m.Host())).X; math.Abs(got-want) > 0 || got < 5 {
				t.Errorf("player %d went %v m, and the host %v", c.Player(), got, want)
			}
		}
		if n := *coins(m.Authority(), m.Host().Player()); n != -1 {
			t.Errorf("the host's one purchase left %d coins", n)
		}
	})
}

func TestAListIsRightForWhoeverFirstSeesItAsItChanges(t *testing.T) {
	type bag struct {
		Items components.List[uint32, [8]uint32]
	}
	nettest.Run(t, with(func(g *foretick.Game) {
		foretick.Replicate[bag](g)
		// It changes on every tick, so on whichever one a client joins or first sees it.
		g.AddSystem(foretick.Rules, "rummage", func(c *foretick.Context) {
			for q := ecs.NewFilter1[bag](c.World()).Query(); q.Next(); {
				if _, ok := q.Get().Items.Add(uint32(c.Tick())); !ok {
					q.Get().Items.Remove(int(c.Tick()) % 7)
				}
			}
		})
	}), seeing(50), func(t *testing.T, m *nettest.Match) {
		early := m.Join(lossy)
		var e ecs.Entity
		m.InRules(func(c *foretick.Context) { e = tagged[bag](c, fixture.Drift(c, geom.Vec3{X: 70}, geom.Vec2{X: -10})) })
		if m.Run(1500 * ms); early.World().Alive(e) {
			t.Fatal("it is in sight too soon")
		}
		m.Run(sec)
		late := m.Join(lossy)
		m.Ready()
		if m.RequireConverged(); ecs.Get[bag](early.World(), e).Items.Len() < 7 || ecs.Get[bag](late.World(), e).Items.Len() < 7 {
			t.Error("a client lacks the list")
		}
	})
}

func TestAnEntityCrossesCellsWithoutRespawning(t *testing.T) {
	changes := map[foretick.ChangeKind]int{}
	nettest.Run(t, with(func(g *foretick.Game) {
		foretick.OnChange(g, func(_ *foretick.Context, c foretick.Change[fixture.Drifter]) { changes[c.Kind]++ })
	}), seeing(100), func(t *testing.T, m *nettest.Match) {
		a := m.Join(lossy)
		m.Ready()
		var e ecs.Entity
		// A cell is half the radius wide.
		m.InRules(func(c *foretick.Context) { e = fixture.Drift(c, geom.Vec3{X: -60, Y: -60}, geom.Vec2{X: 20, Y: 20}) })
		if m.Run(6 * sec); changes[foretick.Added] != 1 || changes[foretick.Removed] != 0 || posOf(a.World(), e).X < 50 {
			t.Errorf("got %v", changes)
		}
	})
}

func TestEachShotMakesOneBulletAcrossCorrections(t *testing.T) {
	for _, life := range []uint16{0, 40} {
		played := 0
		c := nettest.Config{Settings: foretick.WithSettings(fixture.Settings{BulletLife: life})}
		nettest.Run(t, with(func(g *foretick.Game) {
			foretick.OnEvent(g, func(*foretick.Context, foretick.Event[fixture.Shot]) { played++ })
		}), c, func(t *testing.T, m *nettest.Match) {
			a := m.Join(far)
			m.Ready()
			for range 5 {
				nettest.Hold(a, fixture.Input{Fire: true})
				m.Run(34 * ms)
				m.InRules(func(c *foretick.Context) { ecs.Get[foretick.Transform](c.World(), bodyOf(m, a)).Pos.Y += 0.5 })
				nettest.Hold(a, fixture.Input{})
				for range 60 {
					if m.Run(16 * ms); count[fixture.Bullet](a.World()) > 1 {
						t.Fatal("one shot has two bullets")
					}
				}
			}
			if r := a.Report(); played != 5 || r.Corrections < 5 || r.EventsCancelled > 0 || count[fixture.Bullet](a.World()) > 0 {
				t.Errorf("%d shots played, %d bullets are left, and %+v", played, count[fixture.Bullet](a.World()), r)
			}
		})
	}
}

// A laptop that sleeps stops its whole process, and wakes much later.
func TestAMachineThatSleepsComesBack(t *testing.T) {
	networked(t, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		clients := wandering(m, far, far)
		m.Ready()
		nap := 15 * sec
		clients[0].SetFrames(func(int) (frame time.Duration) {
			frame, nap = max(nap, 16*ms), 0
			return frame
		})
		m.Run(22 * sec)
		if requirePlaying(t, m, 0, clients...); clients[0].Report().Reconnects != 1 {
			t.Errorf("got %+v", clients[0].Report())
		}
	})
}
