package nettest_test

import (
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/net/internal/fixture"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/net/play"
)

func known(m *nettest.Match, link nettest.Link, as *play.Identity) *nettest.Client {
	c := m.JoinWith(link, func(c *play.Config) { c.Identity = as })
	nettest.Script(c, fixture.Wander(7, 9, true))
	return c
}

func untilPlaying(m *nettest.Match, c *nettest.Client) {
	m.RunUntil(8*sec, func() bool { return c.Status().State == play.Playing && !c.Status().Stalled })
}

func TestACrashedPlayerTakesTheirPawnBackOnAFullHost(t *testing.T) {
	networked(t, nettest.Config{Seats: 2}, func(t *testing.T, m *nettest.Match) {
		a, b := known(m, lossy, play.NewIdentity(play.Key{1})), wandering(m, far)[0]
		m.Ready()
		pawn := bodyOf(m, a)
		a.Kill()
		m.Run(500 * ms)
		a.Restart()
		untilPlaying(m, a)
		requirePlaying(t, m, 0, a, b)
		if joined := m.Report().Server.PlayersJoined; bodyOf(m, a) != pawn || joined != 2 {
			t.Errorf("the pawn %v is now %v, and %d players have joined", pawn, bodyOf(m, a), joined)
		}

		b.Kill()
		b.Restart()
		m.Run(2 * sec)
		if got := b.Status(); got.Cause != play.Full {
			t.Errorf("one with no identity got %+v", got)
		}
	})
}

func TestAnIdentityFindsItsSeatUnderAHostThatTookOverMeanwhile(t *testing.T) {
	hosted(t, nettest.Config{}, fixture.New, func(t *testing.T, m *nettest.Match) {
		heir, a := uploading(m, poor, 9000), known(m, poor, play.NewIdentity(play.Key{1}))
		m.Ready()
		m.Run(3 * sec)
		pawn := bodyOf(m, a)
		a.Kill()
		m.Host().HandOver()
		m.RunUntil(3*sec, heir.Hosting)
		a.Restart()
		untilPlaying(m, a)
		requirePlaying(t, m, 0, a)
		if bodyOf(m, a) != pawn || !heir.Status().TookOver || a.Status().TookOver {
			t.Errorf("the pawn %v is now %v, under %+v", pawn, bodyOf(m, a), heir.Status())
		}
	})
}

func TestOfTwoLiveMachinesWithOneIdentityTheNewerWins(t *testing.T) {
	networked(t, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		older := known(m, lossy, play.NewIdentity(play.Key{1}))
		m.Join(near)
		m.Ready()
		newer := known(m, lossy, play.NewIdentity(play.Key{1}))
		untilPlaying(m, newer)
		m.Run(2 * sec)
		if got := older.Status(); got.Cause != play.Superseded || !newer.Context().IsLocal(older.Player()) || count[fixture.Body](m.Authority()) != 2 {
			t.Errorf("the older has %+v, and there are %d pawns", got, count[fixture.Body](m.Authority()))
		}
	})
}

// An attendance is what the rules saw of the first player.
type attendance struct {
	Account     uint32 // its length
	Since, Last foretick.Tick
}

func takingAttendance(g *foretick.Game) {
	foretick.RegisterResource[attendance](g)
	g.AddSystem(foretick.Rules, "attendance", func(c *foretick.Context) {
		seen := ecs.Resource[attendance](c.World())
		for _, j := range c.Joins() {
			if j.Player == 1 {
				seen.Account = uint32(len(j.Account))
			}
		}
		if since, away := c.Away(1); away {
			seen.Since, seen.Last = since, c.Tick()
		}
	})
}

func TestRulesSeeWhoIsAwayForAsLongAsTheModeHoldsTheirSeat(t *testing.T) {
	for _, model := range foretick.Models()[1:] {
		path := filepath.Join(t.TempDir(), "away.replay")
		c := nettest.Config{Model: model, Record: path, Tune: func(p *foretick.Profile) { p.TickRate, p.SeatHold = 10, foretick.WholeMatch }}
		var replayed func() *foretick.Game
		var live attendance
		nettest.Run(t, with(takingAttendance), c, func(t *testing.T, m *nettest.Match) {
			identity := play.NewIdentity(play.Key{1})
			a := known(m, lossy, identity)
			m.Join(near)
			m.Ready()
			killed, pawn := m.Tick(), bodyOf(m, a)
			a.Kill()
			m.Run(45 * sec)
			a.Restart()
			untilPlaying(m, a)
			m.Run(3 * sec)
			live, replayed = *ecs.Resource[attendance](m.Authority()), with(takingAttendance)
			if live.Since < killed || live.Since > killed+60 || live.Last < killed+380 || live.Last >= m.Tick()-5 {
				t.Errorf("%s: killed on tick %d of %d, the rules saw %+v", model, killed, m.Tick(), live)
			}
			if bodyOf(m, a) != pawn || int(live.Account) != len(identity.Account()) {
				t.Errorf("%s: the pawn %v is now %v, and the rules saw %+v", model, pawn, bodyOf(m, a), live)
			}
		})
		if got := replayedTo[attendance](t, replayed, path); got != live {
			t.Errorf("%s: the replay saw %+v, and the match %+v", model, got, live)
		}
	}
}

// replayedTo is a resource at the end of a recording that nettest made.
func replayedTo[R any](t *testing.T, newGame func() *foretick.Game, path string) R {
	t.Helper()
	s, err := play.Replay(newGame, path, play.Config{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	if err := s.Run(t.Context()); err != nil {
		t.Fatal(err)
	}
	return *ecs.Resource[R](s.World())
}

func TestAShortHoldFreesTheSeatSooner(t *testing.T) {
	networked(t, nettest.Config{Tune: func(p *foretick.Profile) { p.SeatHold = 2 * time.Second }}, func(t *testing.T, m *nettest.Match) {
		a := wandering(m, far, far)[0]
		m.Ready()
		a.Kill()
		m.Run(6 * sec)
		held := bodyOf(m, a) != 0
		m.Run(3 * sec)
		if !held || bodyOf(m, a) != 0 {
			t.Errorf("it was held: %v, and then had %v", held, bodyOf(m, a))
		}
	})
}

func TestATravelCarriesThePayloadThatRulesSetThroughAMigration(t *testing.T) {
	hosted(t, nettest.Config{}, with(shop), func(t *testing.T, m *nettest.Match) {
		var heard atomic.Int32
		heir := m.JoinWith(poor, func(c *play.Config) {
			c.UploadKbps, c.Handlers = 9000, []play.Handler{play.On(func(_ foretick.Tick, r receipt) { heard.Add(1) })}
		})
		a := m.JoinWith(poor, carrying(5))
		m.Ready()
		m.InRules(func(c *foretick.Context) {
			if err := foretick.SetPayload(c, a.Player(), purse{Coins: 77}); err != nil {
				t.Error(err)
			}
		})
		m.Run(2 * sec)
		m.Host().HandOver()
		m.RunUntil(3*sec, heir.Hosting)
		m.Run(2 * sec)
		m.InRules(func(c *foretick.Context) { c.Travel(foretick.Destination{}) })
		m.Run(4 * sec)
		if got := *coins(m.Authority(), a.Player()); got != 77 || heard.Load() < 2 {
			t.Errorf("the player has %d coins, and the new host's handler heard %d receipts", got, heard.Load())
		}
	})
}

func TestEveryoneIsBackInPlaySoonAfterALongSleep(t *testing.T) {
	hosted(t, nettest.Config{Bots: 1}, fixture.New, func(t *testing.T, m *nettest.Match) {
		clients := wandering(m, poor, poor)
		m.Ready()
		m.Run(2 * sec)
		m.Suspend(time.Hour)
		m.Run(sec)
		requirePlaying(t, m, 0, append(clients, m.Host())...)
	})
}

func TestAnotherVersionOfTheRulesIsRefusedByName(t *testing.T) {
	version := "1.2"
	game := with(func(g *foretick.Game) { g.SetVersion(version) })
	served(t, game, func(t *testing.T, m *nettest.Match) {
		version = "1.3"
		a := m.Join(near)
		m.Run(sec)
		if s := a.Status(); s.Cause != play.WrongBuild || !strings.Contains(s.Reason, `"1.2"`) || !strings.Contains(s.Reason, `"1.3"`) {
			t.Errorf("got %+v", s)
		}
	})
}

func TestSteadyMispredictionIsSaidWithItsField(t *testing.T) {
	wind := 0.0
	game := func() *foretick.Game {
		g, speed := fixture.New(), wind
		g.AddSystem(foretick.Simulate, "wind", func(c *foretick.Context) {
			for q := ecs.NewFilter2[foretick.Transform, fixture.Body](c.World()).Query(); q.Next(); {
				at, _ := q.Get()
				at.Pos.X += speed * c.Dt()
			}
		})
		return g
	}
	served(t, game, func(t *testing.T, m *nettest.Match) {
		same := wandering(m, lossy)[0]
		m.Ready()
		wind = 1
		other := wandering(m, far)[0]
		m.Run(10 * sec)
		if got := other.Status().Warning; !strings.Contains(got, "Transform.Pos.X") || !strings.Contains(got, "the host's") || same.Status().Warning != "" {
			t.Errorf("got %q and %q", got, same.Status().Warning)
		}
	})
}

func TestWhoIsAwayThroughATravelIsAwayInTheNewWorld(t *testing.T) {
	networked(t, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		a := known(m, lossy, play.NewIdentity(play.Key{1}))
		m.Join(near)
		m.Ready()
		a.Kill()
		m.Run(7 * sec)
		m.InRules(func(c *foretick.Context) { c.Travel(foretick.Destination{}) })
		m.Run(3 * sec)
		away := func() (is bool) {
			m.InRules(func(c *foretick.Context) { _, is = c.Away(a.Player()) })
			return is
		}
		pawn := bodyOf(m, a)
		if !away() || pawn == 0 || m.Tick() > 300 {
			t.Fatalf("on tick %d they have pawn %v, and are not away", m.Tick(), pawn)
		}
		a.Restart()
		untilPlaying(m, a)
		requirePlaying(t, m, 0, a)
		if away() || bodyOf(m, a) != pawn {
			t.Errorf("the pawn %v is now %v", pawn, bodyOf(m, a))
		}
	})
}
