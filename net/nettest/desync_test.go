package nettest_test

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/net/internal/fixture"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/net/play"
)

func requireReplayEndsIn(t *testing.T, d *foretick.Desync) {
	t.Helper()
	s, err := play.Replay(fixture.New, d.Replay, play.Config{})
	if err != nil {
		t.Fatal(err)
	}
	again, ok := errors.AsType[*foretick.Desync](s.Run(context.Background()))
	if ok && d.Cause != "" && again.Tick < d.Tick {
		return // the report could not tell where it began, and the replay can
	}
	if !ok || again.Tick != d.Tick || again.Field != "Score" || again.There != "77" && again.Here != "77" {
		t.Errorf("its replay ends with %v", s.Status().Err)
	}
}

func desyncOf(t *testing.T, c *nettest.Client) *foretick.Desync {
	t.Helper()
	d, ok := errors.AsType[*foretick.Desync](c.Status().Err)
	if !ok || c.Report().Desyncs != 1 {
		t.Fatalf("player %d: got %+v; want a desync", c.Player(), c.Status())
	}
	return d
}

func TestADesyncWithNoMajorityEndsTheMatchAndNamesTheField(t *testing.T) {
	everyPeerModel(t, fixture.New, func(t *testing.T, m *nettest.Match) {
		slow := nettest.Link{RTT: 300 * ms, Loss: 0.02}
		clients := wandering(m, near, slow, far, near)
		m.Run(4 * sec)
		m.RequireConverged()
		victim := bodyOf(m, clients[0])
		var tick foretick.Tick
		for _, c := range clients[1:3] {
			c.Tamper(func(c *foretick.Context) { tick, ecs.Get[fixture.Body](c.World(), victim).Score = c.Tick(), 77 })
		}
		m.Run(4 * sec)
		for i, c := range clients {
			d, here, there := desyncOf(t, c), "0", "77"
			if i == 1 || i == 2 {
				here, there = there, here
			}
			if d.Tick != tick || d.Entity != victim || d.Component != "fixture.Body" || d.Field != "Score" || d.Here != here || d.There != there {
				t.Errorf("got %v; want tick %d", d, tick)
			}
			requireReplayEndsIn(t, d)
		}
	})
}

func TestADesyncNamesTheSystemThatDrewOnceTooOften(t *testing.T) {
	var odd *ecs.World
	nettest.Run(t, with(func(g *foretick.Game) {
		g.AddSystem(foretick.Rules, "loot", func(c *foretick.Context) {
			c.RandomSequence("luck").Uint64()
			if c.World() == odd && c.Tick() == 200 {
				c.RandomSequence("luck").Uint64()
			}
		})
	}), nettest.Config{Model: foretick.Rollback}, func(t *testing.T, m *nettest.Match) {
		clients := wandering(m, near, lossy)
		m.Ready()
		odd = clients[1].World()
		m.Run(7 * sec)
		if d := desyncOf(t, clients[1]); d.Tick != 200 || d.System != "loot" || !strings.Contains(d.Cause, `2 numbers from stream "luck" here and 1`) {
			t.Errorf("got %v", d)
		}
		if faults := m.Faults(); len(faults) < 2 {
			t.Errorf("the test would have failed on only %v", faults)
		}
	})
}

// spoil has one client's world give the first player a score of 77.
func spoil(c *nettest.Client) {
	c.Tamper(func(c *foretick.Context) { ecs.Get[fixture.Body](c.World(), fixture.BodyOf(c.World(), 1)).Score = 77 })
}

// requireMended checks that one client alone has had a desync, and returns it once that plays again.
func requireMended(t *testing.T, m *nettest.Match, odd *nettest.Client) *foretick.Desync {
	t.Helper()
	before := odd.World()
	m.RunUntil(5*sec, func() bool { return odd.World() != before && odd.Status().State == play.Playing })
	if err := m.Converged(); err == nil || !strings.Contains(err.Error(), "Score") {
		t.Errorf("the check of convergence gave %v", err)
	}
	d := onlyFault(t, m)
	if d.Field != "Score" || d.Here != "77" || d.There != "0" || odd.Status().Warning == "" {
		t.Errorf("got %v, and %+v", d, odd.Status())
	}
	m.RequireConverged()
	return d
}

func TestAnOutvotedPeerReportsTheFieldAndPlaysOn(t *testing.T) {
	everyPeerModel(t, fixture.New, func(t *testing.T, m *nettest.Match) {
		clients := wandering(m, sound, lossy, sound)
		m.Ready()
		m.Run(2 * sec)
		odd, stalled := clients[1], clients[0].Report().StalledTicks
		spoil(odd)
		requireReplayEndsIn(t, requireMended(t, m, odd))
		moved := odd.Report().MetresMoved
		requirePlaying(t, m, 0, clients[0], clients[2])
		if r := odd.Report(); r.Desyncs != 1 || r.MetresMoved < moved+1 || r.Reconnects > 0 {
			t.Errorf("got %+v", r)
		}
		if n := clients[0].Report().StalledTicks - stalled; n > 0 && m.Model() == foretick.Rollback || n > 12 {
			t.Errorf("a sound peer stalled for %d ticks", n)
		}
	})
}

func TestAPeerThatKeepsDifferingIsDropped(t *testing.T) {
	nettest.Run(t, fixture.New, nettest.Config{Model: foretick.Rollback}, func(t *testing.T, m *nettest.Match) {
		clients := wandering(m, near, near, near)
		m.Ready()
		odd := clients[2]
		for range 2 {
			spoil(odd)
			_ = requireMended(t, m, odd)
		}
		spoil(odd)
		m.Run(2 * sec)
		if d, ok := errors.AsType[*foretick.Desync](odd.Status().Err); !ok || d.Field != "Score" || odd.Report().Desyncs != 3 || bodyOf(m, odd) != 0 {
			t.Errorf("got %+v", odd.Status())
		}
		before := m.Tick()
		m.Run(sec)
		if m.Tick() < before+58 || clients[0].Report().Desyncs > 0 {
			t.Errorf("the others ran %d ticks in a second", m.Tick()-before)
		}
	})
}

func TestAHostIsOutvotedLikeAnyoneAndHandsOverIfItIsDropped(t *testing.T) {
	nettest.Run(t, fixture.New, nettest.Config{Model: foretick.Rollback, Hosted: true, Bots: 3}, func(t *testing.T, m *nettest.Match) {
		guests := []*nettest.Client{uploading(m, poor, 9000), uploading(m, poor, 8000)}
		m.Ready()
		m.Run(2 * sec)
		for range 2 {
			spoil(m.Host())
			_ = requireMended(t, m, m.Host())
		}
		spoil(m.Host())
		m.RunUntil(3*sec, func() bool { return m.Host().Status().Cause == play.Desynced })
		m.Host().Leave()
		m.RunUntil(3*sec, guests[0].Hosting)
		before := guests[1].Report().MetresMoved
		m.Run(2 * sec)
		if guests[1].Report().MetresMoved < before+1 || guests[1].Report().Migrations != 1 {
			t.Errorf("got %+v", guests[1].Report())
		}
	})
}

func TestASpectatorsDesyncIsMendedAndStopsNobody(t *testing.T) {
	nettest.Run(t, fixture.New, nettest.Config{Model: foretick.Rollback}, func(t *testing.T, m *nettest.Match) {
		player, watcher := wandering(m, near)[0], m.Spectate(far)
		m.Ready()
		spoil(watcher)
		_ = requireMended(t, m, watcher)
		requirePlaying(t, m, 0, player)
		if player.Report().StalledTicks > 0 {
			t.Errorf("got %+v", player.Report())
		}
	})
}

func TestAMendedPeerHearsEachReliableEventOnce(t *testing.T) {
	type bell struct{ At foretick.Tick }
	heard := map[foretick.Tick]int{}
	nettest.Run(t, with(func(g *foretick.Game) {
		foretick.DeclareEvent[bell](g, foretick.EventOptions{Reliable: true, Wait: true})
		g.AddSystem(foretick.Rules, "ring", func(c *foretick.Context) {
			// A spoilt world does not ring.
			if body := ecs.Get[fixture.Body](c.World(), fixture.BodyOf(c.World(), 1)); body != nil && body.Score == 0 {
				foretick.Emit(c, 0, foretick.ToPlayers(3), bell{c.Tick()})
			}
		})
		foretick.OnEvent(g, func(_ *foretick.Context, e foretick.Event[bell]) { heard[e.Value.At]++ })
	}), nettest.Config{Model: foretick.Rollback}, func(t *testing.T, m *nettest.Match) {
		odd := wandering(m, near, near, lossy)[2]
		m.Ready()
		m.Run(time.Second)
		spoil(odd)
		_ = requireMended(t, m, odd)
		last := m.Tick()
		m.Run(sec)
		for tick := foretick.Tick(1); tick <= last; tick++ {
			if heard[tick] != 1 {
				t.Fatalf("it heard the bell of tick %d %d times", tick, heard[tick])
			}
		}
	})
}

func TestAWrongWorldThatEndsTheMatchIsOutvotedToo(t *testing.T) {
	for _, hosted := range []bool{false, true} {
		nettest.Run(t, fixture.New, nettest.Config{Model: foretick.Rollback, Hosted: hosted}, func(t *testing.T, m *nettest.Match) {
			clients := wandering(m, sound, sound, sound)
			odd := cmp.Or(m.Host(), clients[0])
			m.Ready()
			spoil(odd)
			odd.Tamper(func(c *foretick.Context) { c.EndMatch("I won") })
			_ = requireMended(t, m, odd)
			requirePlaying(t, m, 0, clients[1:]...)
		})
	}
}

func TestADesyncDuringAnOutageStillNamesTheField(t *testing.T) {
	for _, outage := range []time.Duration{sec, 4500 * ms} {
		underRollback(t, fixture.New, func(t *testing.T, m *nettest.Match) {
			odd := wandering(m, sound, sound, far)[2]
			m.Ready()
			spoil(odd)
			planted := m.Tick()
			odd.Partition(true)
			m.Run(outage)
			odd.Partition(false)
			d := requireMended(t, m, odd)
			requireReplayEndsIn(t, d)
			if d.Tick > planted+32 || (d.Cause != "") != (outage > 4*sec) {
				t.Errorf("after %v, one that was planted near tick %d gave %v", outage, planted, d)
			}
		})
	}
}

func TestAStragglersDesyncDoesNotDivideAMatchThatHasMigrated(t *testing.T) {
	nettest.Run(t, fixture.New, nettest.Config{Model: foretick.Rollback, Hosted: true}, func(t *testing.T, m *nettest.Match) {
		heir := uploading(m, sound, 9000)
		clients := append(wandering(m, sound, sound, sound, sound), heir)
		m.Ready()
		m.Run(2 * sec)
		spoil(clients[0])
		for _, cut := range []bool{true, false} {
			clients[0].Deafen(cut)
			clients[1].Deafen(cut)
			if cut {
				m.Run(500 * ms)
				m.Host().Kill()
			}
			m.Run(100 * ms)
		}
		_ = requireMended(t, m, clients[0])
		requirePlaying(t, m, 1, clients[1:]...)
	})
}
