package nettest_test

import (
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/net/internal/fixture"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/net/play"
)

type (
	// A purse is what a player joins with.
	purse struct {
		Coins int32 `net:"min=0,max=999"`
		Motto string
	}
	// A grant is the host's command, and a purchase a player's.
	grant struct {
		Player foretick.PlayerID
		Coins  int32
	}
	purchase struct{}
	// A receipt says what a player has after a purchase, or on leaving.
	receipt struct {
		Player foretick.PlayerID
		Coins  int32
		Left   bool
	}
)

func coins(w *ecs.World, p foretick.PlayerID) *int32 {
	if body := ecs.Get[fixture.Body](w, fixture.BodyOf(w, p)); body != nil {
		return &body.Score
	}
	return new(int32(-1))
}

func shop(g *foretick.Game) {
	foretick.UsePayload[purse](g)
	foretick.DeclareEvent[receipt](g, foretick.EventOptions{})
	foretick.HandleCommand(g, foretick.CommandOptions{FromHost: true}, func(c *foretick.Context, _ foretick.Caller, g grant) (foretick.None, error) {
		*coins(c.World(), g.Player) += g.Coins
		return foretick.None{}, nil
	})
	foretick.HandleCommand(g, foretick.CommandOptions{}, func(c *foretick.Context, from foretick.Caller, _ purchase) (foretick.None, error) {
		*coins(c.World(), from.Player)--
		foretick.Emit(c, 0, foretick.ToHost(), receipt{Player: from.Player, Coins: *coins(c.World(), from.Player)})
		return foretick.None{}, nil
	})
	g.AddSystem(foretick.Rules, "pay in", func(c *foretick.Context) {
		for _, j := range c.Joins() {
			*coins(c.World(), j.Player) = foretick.PayloadOf[purse](c, j).Coins
		}
	})
	g.AddSystem(foretick.Rules, "pay out", func(c *foretick.Context) {
		for _, p := range c.Leaves() {
			foretick.Emit(c, 0, foretick.ToHost(), receipt{p, *coins(c.World(), p), true})
		}
	}, foretick.Before("seat"))
}

func carrying(n int32) func(*play.Config) {
	return func(c *play.Config) { c.Players[0].Payload = foretick.WithPayload(purse{n, strings.Repeat("x", 255)}) }
}

func TestLocalPlayersComeAndGo(t *testing.T) {
	nettest.EveryModel(t, with(shop), nettest.Config{Tune: func(p *foretick.Profile) { p.Players, p.InterestRadius = 4, 500 }}, func(t *testing.T, m *nettest.Match) {
		first, remote := wandering(m, lossy)[0], wandering(m, far)[0]
		m.Ready()
		second, third, fourth := first.AddPlayer(foretick.WithPayload(purse{Coins: 5})), first.AddPlayer(foretick.Payload{}), first.AddPlayer(foretick.Payload{})
		nettest.Hold(second, fixture.Input{X: 1})
		nettest.Hold(third, fixture.Input{Y: 1})
		m.Run(3 * sec)
		if err := fourth.Refusal(); err == nil || !strings.Contains(err.Error(), "4 of 4 seats") || *coins(remote.World(), second.Player()) != 5 {
			t.Fatalf("the fifth player got %v, and the third has %d coins", err, *coins(remote.World(), second.Player()))
		}
		first.RemovePlayer()
		third.RemovePlayer()
		requirePlaying(t, m, 0, second, remote)
		if at := posOf(m.Authority(), bodyOf(m, second)); count[fixture.Body](remote.World()) != 2 || at.X < 15 || at.Y != 0 || first.Report().MetresMoved == 0 {
			t.Errorf("%d bodies are left, and the newcomer is at %v", count[fixture.Body](remote.World()), at)
		}
		second.RemovePlayer()
		m.Run(sec)
		again := second.AddPlayer(foretick.Payload{})
		nettest.Hold(again, fixture.Input{X: 1})
		m.Run(sec)
		if requirePlaying(t, m, 0, again, remote); m.Report().Server != nil && m.Report().Server.Strikes+m.Report().Server.Kicks > 0 {
			t.Errorf("got %+v", m.Report().Server)
		}
	})
}

func TestAnAddedPlayerSurvivesAReconnectAndAMigration(t *testing.T) {
	hosted(t, nettest.Config{}, with(shop), func(t *testing.T, m *nettest.Match) {
		clients := wandering(m, far, poor)
		m.Ready()
		added := clients[1].AddPlayer(foretick.WithPayload(purse{Coins: 5}))
		nettest.Hold(added, fixture.Input{X: 1})
		m.Run(sec)
		clients[1].Partition(true)
		m.Run(6 * sec)
		clients[1].RemovePlayer()
		clients[1].Partition(false)
		m.Run(8 * sec)
		m.Host().Kill()
		m.Run(3 * sec)
		if requirePlaying(t, m, 1, clients[0], added); count[fixture.Body](m.Authority()) != 2 || *coins(m.Authority(), added.Player()) != 5 {
			t.Errorf("%d bodies", count[fixture.Body](m.Authority()))
		}
	})
}

func TestAdmissionReplacesAPayload(t *testing.T) {
	c := nettest.Config{Adjust: func(c *play.Config) {
		c.Admit = func(a *play.Applicant) error {
			for i, payload := range a.Payloads {
				asked, _ := foretick.OpenPayload[purse](payload)
				a.Payloads[i] = foretick.WithPayload(purse{Coins: min(asked.Coins, 100)})
			}
			return nil
		}
	}}
	for _, c.Model = range foretick.Models()[1:] {
		nettest.Run(t, with(shop), c, func(t *testing.T, m *nettest.Match) {
			modest := m.JoinWith(far, carrying(30))
			m.Ready()
			greedy, added := m.JoinWith(lossy, carrying(900)), modest.AddPlayer(foretick.WithPayload(purse{Coins: 800}))
			m.Run(5 * sec)
			m.RequireConverged()
			if w := greedy.World(); *coins(w, modest.Player()) != 30 || *coins(w, greedy.Player()) != 100 || *coins(w, added.Player()) != 100 {
				t.Errorf("%s: they have %d, %d and %d", c.Model, *coins(w, modest.Player()), *coins(w, greedy.Player()), *coins(w, added.Player()))
			}
		})
	}
}

func TestTheHostSubmitsCommandsFromAnyGoroutine(t *testing.T) {
	nettest.EveryModel(t, with(shop), nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		clients := wandering(m, lossy, far)
		m.Ready()
		var submitters sync.WaitGroup
		for range 100 {
			submitters.Go(func() {
				if err := play.Submit(m.Session(), grant{clients[0].Player(), 2}); err != nil {
					t.Error(err)
				}
			})
		}
		submitters.Wait()
		m.Run(3 * sec)
		if m.RequireConverged(); *coins(clients[1].World(), clients[0].Player()) != 200 {
			t.Errorf("the player has %d coins", *coins(clients[1].World(), clients[0].Player()))
		}
		if _, err := foretick.SendCommand(clients[1].Context(), clients[1].Player(), grant{}); err == nil {
			t.Error("a player could send the host's command")
		}
		nettest.Forge(clients[1], grant{clients[0].Player(), 1})
		if m.Run(sec); *coins(m.Authority(), clients[0].Player()) != 200 {
			t.Error("a forged command of the host's ran")
		}
	})
}

func TestHandlersHearEachConfirmedEventOnceAndHoldNothingUp(t *testing.T) {
	for _, hosting := range []bool{false, true} {
		for _, model := range foretick.Models() {
			var heard []receipt
			var buyer, leaver foretick.PlayerID
			var disk chan struct{}
			c := nettest.Config{Model: model, Hosted: hosting, Adjust: func(c *play.Config) {
				disk = make(chan struct{})
				c.Handlers = []play.Handler{play.On(func(_ foretick.Tick, r receipt) {
					<-disk
					heard = append(heard, r)
				})}
			}}
			nettest.Run(t, with(shop), c, func(t *testing.T, m *nettest.Match) {
				defer close(disk)
				a, b := m.JoinWith(near, carrying(10)), m.JoinWith(poor, carrying(20))
				nettest.Script(b, fixture.Wander(7, 1, true)) // so that every tick is guessed wrong
				m.Ready()
				buyer, leaver = a.Player(), b.Player()
				if _, err := foretick.SendCommand(a.Context(), buyer, purchase{}); err != nil {
					t.Fatal(err)
				}
				start := m.Tick()
				if m.Run(3 * sec); m.Tick() < start+170 || model == foretick.Rollback && hosting && m.Host().Report().ResimulatedTicks < 180 {
					t.Errorf("%s: %d ticks ran while the handler was blocked", model, m.Tick()-start)
				}
				b.Leave()
				m.Run(sec)
			})
			want := []receipt{{buyer, 9, false}, {leaver, 20, true}, {buyer, 9, true}}
			if hosting {
				want = slices.Insert(want, 2, receipt{1, 0, true})
			}
			if !slices.Equal(heard, want) {
				t.Errorf("%s, hosted %t: heard %v; want %v", model, hosting, heard, want)
			}
		}
	}
}
