package nettest_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/internal/fixture"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/net/play"
)

type (
	// Earn adds to the score of a body of the sender's.
	Earn struct {
		Body   ecs.Entity
		Amount int32 `net:"min=0,max=100"`
		Colour uint8 `net:"enum=3"`
		Weight float64
		Note   string `net:"len=5000"`
	}
	// Dash is predicted.
	Dash struct{ Body ecs.Entity }
	// Poke is unreliable, and may name anything.
	Poke struct {
		Target ecs.Entity `net:"any"`
	}
	News struct {
		About ecs.Entity
		N     int32
	}
)

// inbox is what the presentation of each world heard.
type inbox struct {
	earned []foretick.Result[Earn, int32]
	poked  []foretick.Result[Poke, foretick.None]
	news   []foretick.Event[News]
	absent int
}

func inboxOf(c *nettest.Client) *inbox { return ecs.Local[inbox](c.World()) }

var commanded = with(func(g *foretick.Game) {
	foretick.HandleCommand(g, foretick.CommandOptions{PerSecond: 60}, func(c *foretick.Context, from foretick.Caller, e Earn) (int32, error) {
		body := ecs.Get[fixture.Body](c.World(), e.Body)
		if body == nil || from.Conn == 0 {
			return 0, foretick.Rejection("no body")
		}
		body.Score += e.Amount + int32(len(e.Note))
		return body.Score, nil
	})
	foretick.HandleCommand(g, foretick.CommandOptions{Predicted: true}, func(c *foretick.Context, _ foretick.Caller, d Dash) (foretick.None, error) {
		ecs.Get[foretick.Transform](c.World(), d.Body).Pos.Z++
		return foretick.None{}, nil
	})
	foretick.HandleCommand(g, foretick.CommandOptions{Unreliable: true, PerSecond: 60}, func(c *foretick.Context, _ foretick.Caller, p Poke) (foretick.None, error) {
		ecs.Get[foretick.Transform](c.World(), p.Target).Pos.Z++
		return foretick.None{}, nil
	})
	foretick.DeclareEvent[News](g, foretick.EventOptions{Reliable: true, Wait: true})
	foretick.OnResult(g, func(c *foretick.Context, r foretick.Result[Earn, int32]) {
		in := ecs.Local[inbox](c.World())
		in.earned = append(in.earned, r)
	})
	foretick.OnResult(g, func(c *foretick.Context, r foretick.Result[Poke, foretick.None]) {
		in := ecs.Local[inbox](c.World())
		in.poked = append(in.poked, r)
	})
	foretick.OnEvent(g, func(c *foretick.Context, e foretick.Event[News]) {
		in := ecs.Local[inbox](c.World())
		if in.news = append(in.news, e); e.Value.About != 0 && !c.World().Alive(e.Value.About) {
			in.absent++
		}
	})
})

func send[C any](t *testing.T, c *nettest.Client, command C) {
	t.Helper()
	if _, err := foretick.SendCommand(c.Context(), c.Player(), command); err != nil {
		t.Fatal(err)
	}
}

func TestCommandsRunOnceInOrderAndAnswer(t *testing.T) {
	nettest.EveryModel(t, commanded, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		a, b := m.Join(awful), m.Join(near)
		m.Ready()
		a.Repeat(nettest.CommandsOf[Earn]())
		for range 20 {
			send(t, a, Earn{Body: bodyOf(m, a), Amount: 1})
			m.Run(40 * ms)
		}
		send(t, a, Earn{Body: bodyOf(m, a), Note: strings.Repeat("x", 5000)})
		send(t, a, Earn{Body: bodyOf(m, b), Amount: 1})
		m.RunUntil(10*sec, func() bool { return len(inboxOf(a).earned) >= 22 })
		m.RequireConverged()
		got := inboxOf(a).earned
		for i, r := range got[:20] {
			if r.Err != nil || r.Value != int32(i+1) {
				t.Errorf("result %d is %+v", i, r)
			}
		}
		if len(got) != 22 || got[20].Value != 5020 || !errors.Is(got[21].Err, foretick.ErrNotOwner) || a.Status().State != play.Playing {
			t.Errorf("%d results, ending with %v and %v; %+v", len(got), got[20].Value, got[21].Err, a.Status())
		}
	})
}

func TestAPredictedCommandActsAtOnceAndNeedsNoCorrection(t *testing.T) {
	served(t, commanded, func(t *testing.T, m *nettest.Match) {
		a := wandering(m, lossy)[0]
		m.Run(4 * sec)
		before := a.Report()
		for n := 1.0; n <= 30; n++ {
			send(t, a, Dash{bodyOf(m, a)})
			m.RunUntil(35*ms, func() bool { return posOf(a.World(), bodyOf(m, a)).Z == n })
			// It must survive a resimulation.
			m.InRules(func(c *foretick.Context) { ecs.Get[fixture.Body](c.World(), bodyOf(m, a)).Secret++ })
			m.Run(300 * ms)
		}
		wrong := slices.ContainsFunc(a.Mispredictions(), func(p foretick.Misprediction) bool { return p.Field == "Pos.Z" })
		if r := a.Report(); posOf(m.Authority(), bodyOf(m, a)).Z != 30 || wrong || r.Resimulations < before.Resimulations+25 {
			t.Errorf("got %+v and %v", r, a.Mispredictions())
		}
	})
}

func TestACommandNeverReachesTheNextEntityInItsSlot(t *testing.T) {
	served(t, commanded, func(t *testing.T, m *nettest.Match) {
		a := m.Join(nettest.Link{RTT: 200 * ms})
		var x, y ecs.Entity
		m.InRules(func(c *foretick.Context) { x = fixture.Drift(c, geom.Vec3{}, geom.Vec2{}) })
		m.Ready()
		nettest.Script(a, func(c *foretick.Context, p foretick.PlayerID) fixture.Input {
			_, _ = foretick.SendCommand(c, p, Poke{x})
			return fixture.Input{}
		})
		m.Run(sec)
		m.InRules(func(c *foretick.Context) {
			c.World().Despawn(x)
			y = fixture.Drift(c, geom.Vec3{}, geom.Vec2{})
		})
		m.Run(sec)
		got := inboxOf(a).poked
		if uint32(x) != uint32(y) || posOf(m.Authority(), y).Z != 0 || got[0].Err != nil || !errors.Is(got[len(got)-1].Err, foretick.ErrNoEntity) || m.Report().Server.Strikes != 0 {
			t.Errorf("%v gave way to %v, which is at %v; %+v", x, y, posOf(m.Authority(), y), *m.Report().Server)
		}
	})
}

func TestALostUnreliableCommandGetsNoReply(t *testing.T) {
	served(t, commanded, func(t *testing.T, m *nettest.Match) {
		a := m.Join(far)
		m.Ready()
		a.Drop(nettest.CommandsOf[Poke]())
		send(t, a, Poke{bodyOf(m, a)})
		if m.Run(4 * sec); len(inboxOf(a).poked) != 1 || !errors.Is(inboxOf(a).poked[0].Err, foretick.ErrNoReply) {
			t.Errorf("got %+v", inboxOf(a).poked)
		}
	})
}

func TestAbuseEarnsStrikesAndThenAKickWithTheReason(t *testing.T) {
	for want, bad := range map[string]Earn{
		"Amount is 120":          {Amount: 120},
		"Colour is 3":            {Colour: 3},
		"Weight is not a finite": {Weight: math.NaN()},
		"bad nettest_test.Earn":  {Note: strings.Repeat("x", 5001)},
		"too often":              {},
	} {
		served(t, commanded, func(t *testing.T, m *nettest.Match) {
			a, b := m.Join(lossy), m.Join(near)
			m.Ready()
			body, times := bodyOf(m, a), 3
			if bad.Body = body; want == "too often" {
				times = 100
			} else if _, err := foretick.SendCommand(a.Context(), a.Player(), bad); err == nil {
				t.Errorf("%s: the sender did not refuse it", want)
			}
			for range times {
				nettest.Forge(a, bad)
			}
			m.RunUntil(5*sec, func() bool {
				if got := ecs.Get[fixture.Body](m.Authority(), body); got != nil && got.Score != 0 {
					t.Fatalf("%s: the handler ran", want)
				}
				return a.Status().State == play.Ended
			})
			if s, r := a.Status(), m.Report().Server; s.Cause != play.Kicked || !strings.Contains(s.Reason, want) || r.Strikes != 3 || r.Kicks != 1 || b.Status().State != play.Playing {
				t.Errorf("%s: got %+v and %+v", want, s, *r)
			}
		})
	}
}

func TestEventsReachTheirAudiencesOnce(t *testing.T) {
	nettest.EveryModel(t, commanded, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		if m.Model() == foretick.Offline {
			t.Skip("offline, every player is on one machine")
		}
		a, b, c := m.Join(awful), m.Join(awful), m.Join(near)
		m.Ready()
		a.Twice(nettest.EventsOf[News]())
		source, listed := bodyOf(m, a), b.Player()
		m.InRules(func(c *foretick.Context) {
			// Each names something that is spawned on the same tick.
			for n, to := range []foretick.Audience{foretick.ToOwner(), foretick.ToPlayers(listed), foretick.ToViewers(), foretick.ToAll()} {
				foretick.Emit(c, source, to, News{c.Spawn(0), int32(n)})
			}
		})
		m.Run(4 * sec)
		for client, want := range map[*nettest.Client]string{a: "023", b: "123", c: "23"} {
			got := ""
			for _, e := range inboxOf(client).news {
				got += fmt.Sprint(e.Value.N)
			}
			if got != want || inboxOf(client).absent != 0 {
				t.Errorf("player %d heard %q, %d before their entities; want %q", client.Player(), got, inboxOf(client).absent, want)
			}
		}
	})
}

func TestRulesCanKickCloseAndEnd(t *testing.T) {
	nettest.EveryModel(t, fixture.New, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		a, b, c := m.Join(lossy), m.Join(lossy), m.Join(near)
		m.Ready()
		kicked := a.Player()
		m.InRules(func(c *foretick.Context) {
			c.Kick(kicked, "no running")
			c.SetAdmission(false)
		})
		if m.Run(2 * sec); count[fixture.Body](m.Authority()) != 2 {
			t.Error("the kicked player is still there")
		}
		if m.Model() != foretick.Offline {
			late := m.Join(lossy)
			if m.Run(3 * sec); a.Status().Cause != play.Kicked || !strings.Contains(a.Status().Reason, "no running") || late.Status().Cause != play.Refused {
				t.Errorf("got %+v and %+v", a.Status(), late.Status())
			}
		}
		m.InRules(func(c *foretick.Context) { c.EndMatch("time") })
		m.Run(2 * sec)
		for _, s := range []play.Status{b.Status(), c.Status()} {
			if s.Cause != play.Finished || s.Err != nil || !strings.Contains(s.Reason, "time") {
				t.Errorf("got %+v; want a clean end", s)
			}
		}
	})
}
