package nettest_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/internal/fixture"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/net/play"
)

func TestAMinuteOfRaggedFramesStaysInStep(t *testing.T) {
	for _, model := range []foretick.Model{foretick.Server, foretick.Rollback} {
		nettest.Run(t, fixture.New, nettest.Config{Model: model}, func(t *testing.T, m *nettest.Match) {
			clients := wandering(m, nettest.Link{RTT: 40 * ms}, near)
			a := clients[0]
			a.SetFrames(func(n int) time.Duration { return time.Duration(33+n*37%68) * ms })
			m.Run(5 * sec)
			before, span := a.Report(), long(time.Minute)
			m.Run(span)
			r := a.Report()
			if rate := float64(r.Ticks-before.Ticks) / span.Seconds(); r.LateInputs > before.LateInputs+2 || math.Abs(rate-60) > 1.5 || r.Reconnects > 0 {
				t.Errorf("%s: %.1f ticks a second, with %+v", model, rate, r)
			}
			requirePlaying(t, m, 0, clients...)
		})
	}
}

func TestWhatHasDiedNeverReappears(t *testing.T) {
	spawned := 0
	served(t, with(func(g *foretick.Game) {
		g.AddSystem(foretick.Rules, "sparks", func(c *foretick.Context) {
			if c.Tick() > 120 && spawned < 200 {
				e := c.Spawn(0)
				ecs.Set(c.World(), e, foretick.Transform{})
				ecs.Set(c.World(), e, fixture.Bullet{Vel: geom.Vec2{X: 9}, Life: uint16(2 + spawned%12)})
				spawned++
			}
		})
	}), func(t *testing.T, m *nettest.Match) {
		a, leaver := m.Join(awful), m.Join(awful)
		m.Ready()
		alive := map[ecs.Entity]bool{} // false once it has gone
		for frame := range 500 {
			if m.Run(16 * ms); frame == 150 {
				leaver.Leave()
			}
			for q := ecs.NewFilter1[foretick.Transform](a.World()).Query(); q.Next(); {
				if was, seen := alive[q.Entity()]; seen && !was {
					t.Errorf("%v came back", q.Entity())
				}
				alive[q.Entity()] = true
			}
			for e := range alive {
				alive[e] = a.World().Alive(e)
			}
		}
		if n := count[foretick.Transform](a.World()); spawned != 200 || len(alive) < 100 || n != 1 {
			t.Errorf("it saw %d of %d, and is left with %d things", len(alive), spawned, n)
		}
	})
}

func TestAnEventWaitsForTheEntityThatItNames(t *testing.T) {
	served(t, commanded, func(t *testing.T, m *nettest.Match) {
		a := m.Join(far)
		m.Ready()
		a.Drop(nettest.States())
		m.InRules(func(c *foretick.Context) { foretick.Emit(c, 0, foretick.ToAll(), News{About: c.Spawn(0)}) })
		if m.Run(500 * ms); a.Seen(nettest.EventsOf[News]()) != 1 {
			t.Fatal("the event did not come first")
		}
		a.Release(nettest.States())
		if m.Run(500 * ms); len(inboxOf(a).news) != 1 || inboxOf(a).absent != 0 {
			t.Errorf("it was heard %d times, %d of them too soon", len(inboxOf(a).news), inboxOf(a).absent)
		}
	})
}

func TestBothUpdatesOfATeleportInOneFrameDrawNothingBetween(t *testing.T) {
	served(t, fixture.New, func(t *testing.T, m *nettest.Match) {
		a := m.Join(far)
		m.Ready()
		var e ecs.Entity
		m.InRules(func(c *foretick.Context) { e = fixture.Drift(c, geom.Vec3{}, geom.Vec2{X: 5}) })
		// Each frame brings two or three updates.
		a.SetFrames(func(n int) time.Duration { return time.Duration(67+n*7%30) * ms })
		m.Run(sec)
		for i := range 30 {
			to := float64(100 - i%2*100)
			m.InRules(func(c *foretick.Context) {
				at := ecs.Get[foretick.Transform](c.World(), e)
				at.Teleport(geom.Vec3{X: at.Pos.X, Y: to})
			})
			var drawn foretick.Transform
			for range 60 {
				m.Run(8 * ms)
				if drawn, _ = foretick.Drawn[foretick.Transform](a.Context(), e); drawn.Pos.Y != 0 && drawn.Pos.Y != 100 {
					t.Fatalf("it was drawn at %v", drawn.Pos)
				}
			}
			if drawn.Pos.Y != to {
				t.Fatalf("it stayed at %v", drawn.Pos)
			}
		}
	})
}

func TestEntitiesAndOwnersOutliveAHostWhoQuitsOrDies(t *testing.T) {
	for _, leave := range []func(*nettest.Client){(*nettest.Client).HandOver, (*nettest.Client).Kill} {
		hosted(t, nettest.Config{}, fixture.New, func(t *testing.T, m *nettest.Match) {
			clients := wandering(m, far, far, far)
			m.Ready()
			owners := map[ecs.Entity]foretick.PlayerID{}
			m.InRules(func(ctx *foretick.Context) {
				for _, c := range clients {
					owners[fixture.BodyOf(ctx.World(), c.Player())] = c.Player()
					ecs.Set(ctx.World(), ctx.Spawn(c.Player()), fixture.Drifter{})
				}
			})
			m.Run(2 * sec)
			for q := ecs.NewFilter2[foretick.Owner, fixture.Drifter](m.Authority()).Query(); q.Next(); {
				owner, _ := q.Get()
				owners[q.Entity()] = owner.Player
			}
			leave(m.Host())
			m.Run(3 * sec)
			if requirePlaying(t, m, 1, clients...); len(hosts(clients...)) != 1 || len(owners) != 6 {
				t.Fatalf("the hosts are %v, and the owners were %v", hosts(clients...), owners)
			}
			for _, c := range clients {
				for e, want := range owners {
					if got := ecs.Get[foretick.Owner](c.World(), e); got == nil || got.Player != want || count[fixture.Body](c.World()) != 3 {
						t.Errorf("player %d has %v owned by %v, among %d bodies", c.Player(), e, got, count[fixture.Body](c.World()))
					}
				}
			}
		})
	}
}

func TestPeersAgreeOnLastInputsThatReachedOnlySomeOfThem(t *testing.T) {
	// After a goodbye the hub ends the stream at once, while the deaf one still lacks its end.
	for _, leave := range []func(*nettest.Client){(*nettest.Client).Kill, (*nettest.Client).Leave} {
		everyPeerModel(t, fixture.New, func(t *testing.T, m *nettest.Match) {
			clients, watcher := wandering(m, near, near, near), m.Spectate(lossy)
			a, deaf, gone := clients[0], clients[1], clients[2]
			m.Run(3 * sec)
			deaf.Deafen(true)
			m.Run(200 * ms)
			leave(gone)
			m.Run(500 * ms)
			deaf.Deafen(false)
			m.Run(7 * sec)
			requirePlaying(t, m, 0, a, deaf)
			if deaf.Report().Reconnects > 0 || gone.Report().MetresMoved < 1 || watcher.Status().State != play.Playing {
				t.Errorf("got %+v, and the spectator is %+v", deaf.Report(), watcher.Status())
			}
		})
	}
}

func TestAReturnThatBeatsTheHostsTimeoutWorksAtTheFirstTry(t *testing.T) {
	networked(t, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		clients := wandering(m, far, far)
		c := clients[0]
		m.Ready()
		body, party := bodyOf(m, c), c.Party()
		old, id := party.Conn, clients[1].Party().ID
		c.Deafen(true)
		m.Run(4500 * ms)
		// The host hears it until now, and then not even its goodbye.
		c.Partition(true)
		m.RunUntil(sec, func() bool { return c.Status().Reconnecting })
		m.Run(20 * ms)
		c.Partition(false)
		if m.RunUntil(sec, func() bool { return party.Conn != old }); party.Conn == nil {
			t.Fatal("the host missed it first")
		}
		m.Run(long(40*sec) + 6*sec)
		if requirePlaying(t, m, 0, clients...); bodyOf(m, c) != body || c.Report().Reconnects != 1 || party.ID > id+2 {
			t.Errorf("got %+v, on connection %d", c.Report(), party.ID)
		}
	})
}

func TestARefusalAndAKickAreHeardWithinAFewRoundTrips(t *testing.T) {
	link := nettest.Link{RTT: 100 * ms}
	networked(t, nettest.Config{Seats: 2}, func(t *testing.T, m *nettest.Match) {
		a, _ := m.Join(link), m.Join(near)
		m.Ready()
		late := m.Join(link)
		// Two of the trips are the handshake.
		m.RunUntil(4*link.RTT, func() bool { return late.Status().State == play.Ended })
		m.InRules(func(c *foretick.Context) { c.Kick(a.Player(), "no running") })
		m.RunUntil(2*link.RTT, func() bool { return a.Status().State == play.Ended })
		if !strings.Contains(late.Status().Reason, "2 of 2 seats") || !strings.Contains(a.Status().Reason, "no running") {
			t.Errorf("got %+v and %+v", late.Status(), a.Status())
		}
	})
}
