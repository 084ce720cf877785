package nettest_test

import (
	"strings"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/internal/fixture"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/net/play"
)

func networked(t *testing.T, c nettest.Config, body func(*testing.T, *nettest.Match)) {
	t.Helper()
	for _, c.Model = range append([]foretick.Model{foretick.Server}, peerModels...) {
		t.Run(string(c.Model), func(t *testing.T) { nettest.Run(t, fixture.New, c, body) })
	}
}

func TestADroppedPlayerResumes(t *testing.T) {
	for _, company := range []int{0, 1} {
		networked(t, nettest.Config{Seats: 1 + company}, func(t *testing.T, m *nettest.Match) {
			clients := wandering(m, []nettest.Link{lossy, far}[:1+company]...)
			c := clients[0]
			m.Ready()
			m.InRules(func(ctx *foretick.Context) {
				ecs.Get[fixture.Body](ctx.World(), fixture.BodyOf(ctx.World(), c.Player())).Score = 7
			})
			body := bodyOf(m, c)
			c.Partition(true)
			m.Run(20 * sec)
			stranger := m.JoinWith(near, func(config *play.Config) { config.Players[0].Name = c.Report().Name })
			if m.Run(5 * sec); !c.Status().Reconnecting || c.World() == nil || stranger.Status().Cause != play.Full {
				t.Fatalf("got %+v, and for one of the same name %+v; want the seat held", c.Status(), stranger.Status())
			}
			c.Partition(false)
			m.RunUntil(6*sec, func() bool { return c.Status().State == play.Playing })
			requirePlaying(t, m, 0, clients...)
			if r := m.Report(); bodyOf(m, c) != body || ecs.Get[fixture.Body](c.World(), body).Score != 7 || c.Report().Reconnects != 1 ||
				c.Report().LongestSilenceMillis < 25000 || r.Server.PlayersJoined != len(clients) {
				t.Errorf("got %+v and %+v", c.Report(), r.Server)
			}
		})
	}
}

func TestASeatIsHeldFor30Seconds(t *testing.T) {
	networked(t, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		clients := wandering(m, far, far)
		m.Ready()
		clients[0].Partition(true)
		if m.Run(34 * sec); bodyOf(m, clients[0]) == 0 {
			t.Error("the seat was given up early")
		}
		if m.Run(3 * sec); bodyOf(m, clients[0]) != 0 || clients[0].Status().Cause != play.TimedOut {
			t.Errorf("the seat is still held; the client is %+v", clients[0].Status())
		}
		requirePlaying(t, m, 0, clients[1])
	})
}

func TestAClientReturnsBeforeItIsMissed(t *testing.T) {
	networked(t, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		clients := wandering(m, far, far)
		c := clients[0]
		m.Ready()
		body := bodyOf(m, c)
		c.Deafen(true)
		m.RunUntil(6*sec, func() bool { return c.Status().Reconnecting })
		c.Deafen(false)
		m.RunUntil(3*sec, func() bool { return c.Status().State == play.Playing })
		m.Run(40 * sec) // past the old connection's expiry
		if requirePlaying(t, m, 0, clients...); bodyOf(m, c) != body || c.Report().Reconnects != 1 {
			t.Errorf("got %+v", c.Report())
		}
	})
}

func twoModes(g *foretick.Game) {
	g.AddMode(foretick.Mode{Name: "town"})
	g.AddMode(foretick.Mode{Name: "field", Profile: foretick.Profile{SendRate: 20}})
}

func TestTravelKeepsThePlayersAndNothingElse(t *testing.T) {
	for _, c := range []nettest.Config{{}, {Hosted: true, Bots: 1}} {
		nettest.EveryModel(t, with(twoModes), c, func(t *testing.T, m *nettest.Match) {
			clients, watcher := wandering(m, lossy, far), m.Spectate(near)
			m.Ready()
			m.InRules(func(c *foretick.Context) { fixture.Drift(c, geom.Vec3{}, geom.Vec2{X: 1}) })
			m.Run(2 * sec)
			bodies := count[fixture.Body](m.Authority())
			m.InRules(func(c *foretick.Context) {
				c.Travel(foretick.Destination{Mode: "field", Settings: foretick.WithSettings(fixture.Settings{BulletLife: 9})})
			})
			m.Run(4 * sec)
			requirePlaying(t, m, 0, clients...)
			for _, c := range append(clients, watcher) {
				ctx := c.Context()
				if c.Status().Mode != "field" || ctx.Mode() != "field" || foretick.SettingsOf[fixture.Settings](ctx).BulletLife != 9 || c.Report().Reconnects > 0 {
					t.Errorf("player %d is in %+v", c.Player(), c.Status())
				}
				if w := c.World(); count[fixture.Drifter](w) > 0 || count[fixture.Body](w) != bodies {
					t.Errorf("player %d sees %d drifters and %d bodies; want none and %d", c.Player(), count[fixture.Drifter](w), count[fixture.Body](w), bodies)
				}
			}
		})
	}
}

func TestTravelToNowhereIsNamed(t *testing.T) {
	nettest.EveryModel(t, fixture.New, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		c := m.Join(far)
		m.Ready()
		m.InRules(func(c *foretick.Context) { c.Travel(foretick.Destination{Map: "moon"}) })
		if m.Run(3 * sec); c.Status().Cause != play.Failed || !strings.Contains(c.Status().Reason, `map "moon"`) {
			t.Errorf("got %+v", c.Status())
		}
	})
}
