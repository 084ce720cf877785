package nettest_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/net/internal/fixture"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/net/play"
)

var sound = nettest.Link{RTT: 40 * ms, Loss: 0.01}

func underRollback(t *testing.T, newGame func() *foretick.Game, body func(*testing.T, *nettest.Match)) {
	t.Helper()
	nettest.Run(t, newGame, nettest.Config{Model: foretick.Rollback}, body)
}

func TestOnePlayersTroubleStallsNobodyElse(t *testing.T) {
	for name, trouble := range map[string]func(c *nettest.Client, on bool){
		"cut off": (*nettest.Client).Partition, "deaf": (*nettest.Client).Deafen, "held back": (*nettest.Client).Delay,
		"frozen": func(c *nettest.Client, on bool) {
			c.SetFrames(nil)
			if on {
				c.SetFrames(func(int) time.Duration { return 2 * sec })
			}
		},
	} {
		for _, hosted := range []bool{false, true} {
			nettest.Run(t, fixture.New, nettest.Config{Model: foretick.Rollback, Hosted: hosted}, func(t *testing.T, m *nettest.Match) {
				victim, other := wandering(m, sound)[0], m.Host()
				if !hosted {
					other = wandering(m, sound, far)[1]
				}
				m.Ready()
				m.Run(sec)
				before := other.Report()
				trouble(victim, true)
				m.Run(2 * sec)
				trouble(victim, false)
				m.RunUntil(300*ms, func() bool { return victim.Status().CatchingUp })
				m.RunUntil(500*ms, func() bool { return victim.Context().Tick() >= other.Context().Tick()-1 })
				m.Run(200 * ms)
				late := victim.Report().LateInputs
				requirePlaying(t, m, 0, victim)
				if r := other.Report(); r.StalledTicks > before.StalledTicks || r.LateInputs > 0 || r.InputDelayTicks != before.InputDelayTicks {
					t.Errorf("%s: the other has %+v", name, r)
				}
				if r := victim.Report(); late < 100 || r.LateInputs > late || r.MaxRollbackTicks > 8 || r.Reconnects > 0 || victim.Status().CatchingUp {
					t.Errorf("%s: after %d late inputs the victim has %+v", name, late, r)
				}
			})
		}
	}
}

func TestALateInputIsRepeatedForASecondAndItsSenderAgrees(t *testing.T) {
	pressed := map[foretick.Tick]float64{}
	var judge *ecs.World
	underRollback(t, with(func(g *foretick.Game) {
		g.AddSystem(foretick.Rules, "note", func(c *foretick.Context) {
			if c.World() == judge {
				pressed[c.Tick()] = foretick.InputOf[fixture.Input](c, 1).X
			}
		})
	}), func(t *testing.T, m *nettest.Match) {
		victim, _ := m.Join(near), m.Join(near)
		nettest.Hold(victim, fixture.Input{X: 1})
		m.Ready()
		judge = m.Authority()
		m.Run(sec)
		victim.Partition(true)
		nettest.Hold(victim, fixture.Input{X: -1})
		last := victim.Context().Tick()
		m.Run(2 * sec)
		victim.Partition(false)
		m.Run(sec)
		m.RequireConverged()
		if pressed[last+1] != 1 || pressed[last+60] != 1 || pressed[last+61] != 0 || pressed[last+110] != 0 || pressed[last+160] != -1 {
			t.Errorf("after tick %d it pressed %v", last, pressed)
		}
		if r := victim.Report(); r.Rollbacks == 0 || r.MaxCorrectionMetres < 0.5 {
			t.Errorf("got %+v", r)
		}
	})
}

func TestADistantPlayerAloneTakesInputDelay(t *testing.T) {
	underRollback(t, fixture.New, func(t *testing.T, m *nettest.Match) {
		clients := wandering(m, sound, sound, nettest.Link{RTT: 400 * ms, Loss: 0.02})
		rate := pace(m, clients, 5*sec)
		m.RequireConverged()
		for i, want := range []int{0, 0, 19} {
			if r := clients[i].Report(); rate < 59.5 || r.InputDelayTicks != want || r.StalledTicks+r.LateInputs > 0 || r.MaxRollbackTicks > 8 || r.Rollbacks == 0 {
				t.Errorf("at %.1f ticks a second, player %d has %+v", rate, i+1, r)
			}
		}
	})
}

func TestAHostGainsNoRollbackDepthInADuel(t *testing.T) {
	for _, rtt := range []time.Duration{60 * ms, 110 * ms, 200 * ms} {
		nettest.Run(t, fixture.New, nettest.Config{Model: foretick.Rollback, Hosted: true}, func(t *testing.T, m *nettest.Match) {
			both := []*nettest.Client{m.Host(), m.Join(nettest.Link{RTT: rtt, Loss: 0.02})}
			for i, c := range both {
				nettest.Script(c, fixture.Wander(7, 1, false))
				// Frames drift through the tick, as they do on real screens.
				c.SetFrames(func(int) time.Duration { return time.Duration(15+i) * ms })
			}
			m.Ready()
			m.Run(5 * sec)
			depth := func(c *nettest.Client) float64 {
				return float64(c.Report().ResimulatedTicks) / float64(c.Report().Rollbacks)
			}
			if host, guest := depth(both[0]), depth(both[1]); host < 1 || host < guest-0.6 || host > guest+0.6 {
				t.Errorf("at %v the host rolls back %.2f ticks, and its guest %.2f", rtt, host, guest)
			}
		})
	}
}

func TestAMatchWaitsWhileNobodysInputsCome(t *testing.T) {
	underRollback(t, fixture.New, func(t *testing.T, m *nettest.Match) {
		clients := wandering(m, sound, sound, sound)
		m.Ready()
		before := m.Tick()
		for _, cut := range []bool{true, false} {
			for _, c := range clients {
				c.Partition(cut)
			}
			m.Run(2 * sec)
		}
		if ran := m.Tick() - before; ran < 100 || ran > 140 || m.Report().Server.LateInputs > 15 {
			t.Errorf("%d ticks ran, with %d late inputs", ran, m.Report().Server.LateInputs)
		}
		requirePlaying(t, m, 0, clients...)
	})
}

func TestThirtyTwoPlayersAndASpectatorOutliveTheirHost(t *testing.T) {
	c := nettest.Config{Model: foretick.Rollback, Hosted: true, Seats: 32, Tune: func(p *foretick.Profile) { p.Players = 32 }}
	nettest.Run(t, fixture.New, c, func(t *testing.T, m *nettest.Match) {
		clients := []*nettest.Client{uploading(m, sound, 9000)}
		for range 5 {
			clients = append(clients, m.JoinTogether(poor, 6)...)
		}
		for _, c := range clients {
			nettest.Script(c, fixture.Wander(7, 9, false))
		}
		watcher := m.Spectate(poor)
		m.Ready()
		m.Run(2 * sec)
		if n := count[fixture.Body](watcher.World()); n != 32 {
			t.Errorf("the spectator sees %d bodies", n)
		}
		m.Host().Kill()
		m.Run(2 * sec)
		requirePlaying(t, m, 1, clients...)
	})
}

type (
	letter struct {
		Serial int32
		Text   string `net:"len=16000"`
	}
	posted struct{ Serial int32 }
	// A wave is an unreliable command, which waits for no letter.
	wave struct{ Text string }
	// A postbox counts each player's letters, and those that came out of turn.
	postbox struct{ Next, Astray [8]int32 }
)

// A correspondence is what one player has sent, and has been shown.
type correspondence struct {
	sender           *nettest.Client
	sent             int32
	answered, played []int32
}

func (k *correspondence) game() *foretick.Game {
	g := fixture.New()
	foretick.RegisterResource[postbox](g)
	foretick.DeclareEvent[posted](g, foretick.EventOptions{})
	foretick.HandleCommand(g, foretick.CommandOptions{PerSecond: 60}, func(c *foretick.Context, from foretick.Caller, l letter) (posted, error) {
		box := ecs.Resource[postbox](c.World())
		if l.Serial != box.Next[from.Player] {
			box.Astray[from.Player]++
		}
		box.Next[from.Player]++
		foretick.Emit(c, 0, foretick.ToPlayers(from.Player), posted{l.Serial})
		return posted{l.Serial}, nil
	})
	foretick.HandleCommand(g, foretick.CommandOptions{PerSecond: 60, Unreliable: true}, func(*foretick.Context, foretick.Caller, wave) (foretick.None, error) {
		return foretick.None{}, nil
	})
	foretick.OnResult(g, func(_ *foretick.Context, r foretick.Result[letter, posted]) {
		if r.Err == nil {
			k.answered = append(k.answered, r.Value.Serial)
		}
	})
	foretick.OnEvent(g, func(_ *foretick.Context, e foretick.Event[posted]) { k.played = append(k.played, e.Value.Serial) })
	return g
}

// write sends a letter ten times a second, of each size in turn.
func (k *correspondence) write(t *testing.T, m *nettest.Match, d time.Duration, sizes ...int) {
	t.Helper()
	for i := range int(d / (100 * ms)) {
		_, err := foretick.SendCommand(k.sender.Context(), k.sender.Player(), letter{k.sent, strings.Repeat("x", sizes[i%len(sizes)])})
		if err != nil {
			t.Fatal(err)
		}
		k.sent++
		for range 5 {
			_, _ = foretick.SendCommand(k.sender.Context(), k.sender.Player(), wave{strings.Repeat("x", 250)}) // a stalled peer may not send so many
			m.Run(20 * ms)
		}
	}
}

func (k *correspondence) requireDelivered(t *testing.T, m *nettest.Match) {
	t.Helper()
	m.RunUntil(5*sec, func() bool { return len(k.answered) >= int(k.sent) })
	m.RequireConverged()
	box, p := ecs.Resource[postbox](m.Authority()), k.sender.Player()
	slices.Sort(k.played)
	if box.Next[p] != k.sent || box.Astray[p] > 0 || !slices.IsSorted(k.answered) || !slices.Equal(k.played, k.answered) {
		t.Errorf("of %d letters %d ran, %d out of turn; answered %v, and played %v", k.sent, box.Next[p], box.Astray[p], k.answered, k.played)
	}
}

func TestALateCommandMovesToTheNextOpenTick(t *testing.T) {
	var k correspondence
	underRollback(t, k.game, func(t *testing.T, m *nettest.Match) {
		k.sender = wandering(m, sound, sound, sound)[0]
		m.Ready()
		for range 3 {
			k.sender.Partition(true)
			k.write(t, m, 700*ms, 10)
			k.sender.Partition(false)
			k.write(t, m, 600*ms, 10, 400, 900)
		}
		k.requireDelivered(t, m)
		if r := k.sender.Report(); r.LateInputs < 100 || r.CommandsLost > 0 {
			t.Errorf("got %+v", r)
		}
	})
}

func TestCommandsUpToTheirLimitStallNoPeer(t *testing.T) {
	for _, model := range peerModels {
		var k correspondence
		nettest.Run(t, k.game, nettest.Config{Model: model}, func(t *testing.T, m *nettest.Match) {
			link := nettest.Link{RTT: 100 * ms, Loss: 0.02}
			clients := wandering(m, link, link, link)
			k.sender = clients[0]
			m.Ready()
			m.Run(2 * sec)
			before := m.Report().Players
			k.write(t, m, 3*sec, 16000, 10, 500, 2000, 10, 10)
			k.requireDelivered(t, m)
			for i, r := range m.Report().Players {
				if r.StalledTicks > before[i].StalledTicks || model != foretick.Rollback && r.Rollbacks > 0 {
					t.Errorf("%s: got %+v", model, r)
				}
			}
		})
	}
}

func TestCommandsRunOnceThroughAMigration(t *testing.T) {
	for _, model := range peerModels {
		var k correspondence
		nettest.Run(t, k.game, nettest.Config{Model: model, Hosted: true}, func(t *testing.T, m *nettest.Match) {
			heir := uploading(m, near, 9000)
			k.sender = uploading(m, lossy, 1000)
			m.Ready()
			m.Run(2 * sec)
			// The heir's log then has commands that their sender has not seen placed.
			k.write(t, m, 500*ms, 10, 3000, 10)
			k.sender.Deafen(true)
			k.write(t, m, 200*ms, 10)
			m.Host().Kill()
			k.sender.Deafen(false)
			k.write(t, m, 2500*ms, 10, 3000)
			k.requireDelivered(t, m)
			requirePlaying(t, m, 1, heir, k.sender)
		})
	}
}

func TestAPeerThatIsBehindAtATravelStillRunsTheWorldsLastTicks(t *testing.T) {
	type bell struct{ At foretick.Tick }
	var heard []foretick.Tick
	underRollback(t, with(func(g *foretick.Game) {
		foretick.DeclareEvent[bell](g, foretick.EventOptions{Reliable: true, Wait: true})
		foretick.OnEvent(g, func(_ *foretick.Context, e foretick.Event[bell]) { heard = append(heard, e.Value.At) })
		g.AddSystem(foretick.Rules, "move on", func(c *foretick.Context) {
			if c.Tick() == 200 {
				foretick.Emit(c, 0, foretick.ToPlayers(3), bell{c.Tick()})
				c.Travel(foretick.Destination{})
			}
		})
	}), func(t *testing.T, m *nettest.Match) {
		victim := wandering(m, sound, sound, sound)[2]
		m.Ready()
		m.RunUntil(5*sec, func() bool { return m.Tick() >= 140 })
		first := victim.World()
		victim.Partition(true)
		m.Run(2500 * ms)
		victim.Partition(false)
		m.RunUntil(3*sec, func() bool { return victim.World() != first })
		if r := victim.Report(); !slices.Equal(heard, []foretick.Tick{200}) || r.EventsLost > 0 {
			t.Errorf("it heard %v, with %+v", heard, r)
		}
	})
}

func TestATravelWaitsForNobodyWhoIsCutOff(t *testing.T) {
	underRollback(t, fixture.New, func(t *testing.T, m *nettest.Match) {
		clients := wandering(m, sound, sound, sound)
		m.Ready()
		first := clients[0].World()
		clients[2].Partition(true)
		m.Run(500 * ms)
		m.InRules(func(c *foretick.Context) { c.Travel(foretick.Destination{}) })
		m.RunUntil(sec, func() bool { return clients[0].World() != first && clients[0].Status().State == play.Playing })
		if n := count[fixture.Body](clients[0].World()); n != 3 {
			t.Errorf("the new world has %d bodies; want one for the held seat too", n)
		}
		clients[2].Partition(false)
		m.Run(2 * sec)
		requirePlaying(t, m, 0, clients...)
	})
}

func TestAHostThatMayBeReplacedConfirmsNothingAlone(t *testing.T) {
	nettest.Run(t, fixture.New, nettest.Config{Model: foretick.Rollback, Hosted: true}, func(t *testing.T, m *nettest.Match) {
		guests := wandering(m, sound, sound, sound)
		m.Ready()
		m.Run(sec)
		before := m.Tick()
		m.Host().Partition(true)
		m.Run(sec)
		if m.Tick() > before+10 || !m.Host().Status().Stalled {
			t.Errorf("it ran %d ticks, and has %+v", m.Tick()-before, m.Host().Status())
		}
		m.Host().Partition(false)
		m.Run(sec)
		requirePlaying(t, m, 0, guests...)
		if m.Report().Server.LateInputs > 10 {
			t.Errorf("%d inputs were late", m.Report().Server.LateInputs)
		}
	})
}

func TestALeaversLastCommandsRunAndStallNobody(t *testing.T) {
	var k correspondence
	underRollback(t, k.game, func(t *testing.T, m *nettest.Match) {
		clients := wandering(m, near, far, far, far)
		k.sender = clients[0]
		m.Ready()
		m.Run(sec)
		k.write(t, m, 200*ms, 16000)
		k.sender.Leave()
		m.Run(3 * sec)
		ran := ecs.Resource[postbox](m.Authority()).Next[1]
		if r := clients[1].Report(); ran != 2 || r.StalledTicks+r.LateInputs > 0 || count[fixture.Body](m.Authority()) != 3 {
			t.Errorf("%d commands ran, and another has %+v", ran, r)
		}
	})
}
