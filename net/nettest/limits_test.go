package nettest_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/internal/byteio"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/sim"
	"github.com/foretick/foretick/internal/state"
	"github.com/foretick/foretick/internal/store"
	"github.com/foretick/foretick/net/internal/fixture"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/wire"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/rng"
)

var now = time.Now

// litter spawns ledgers that do not compress, of 7,200 bytes each.
func litter(n int, owner foretick.PlayerID) func(*foretick.Context) {
	return func(c *foretick.Context) {
		r := rng.New(1)
		for range n {
			var l Ledger
			for i := range l.Lines {
				l.Lines[i] = r.Uint64()
			}
			ecs.Set(c.World(), c.Spawn(owner), l)
		}
	}
}

func TestAnUnreliableCommandOverItsLimitIsABreach(t *testing.T) {
	type shout struct {
		Text string `net:"len=1000"`
	}
	heard := 0
	game := with(func(g *foretick.Game) {
		foretick.HandleCommand(g, foretick.CommandOptions{Unreliable: true}, func(_ *foretick.Context, _ foretick.Caller, s shout) (foretick.None, error) {
			heard = max(heard, len(s.Text))
			return foretick.None{}, nil
		})
	})
	for _, model := range []foretick.Model{foretick.Server, foretick.Lockstep} {
		nettest.Run(t, game, nettest.Config{Model: model}, func(t *testing.T, m *nettest.Match) {
			a, _ := m.Join(near), m.Join(near)
			m.Ready()
			heard = 0
			for _, size := range []int{500, 520, 520, 520} {
				nettest.Forge(a, shout{strings.Repeat("x", size)})
				m.Run(300 * ms)
			}
			if heard != 500 || a.Status().Cause != play.Kicked {
				t.Errorf("%s: the handler got %d bytes, and the sender %+v", model, heard, a.Status())
			}
		})
	}
}

func TestAWidePredictedSetArrivesAndIsReconciled(t *testing.T) {
	served(t, furnished, func(t *testing.T, m *nettest.Match) {
		clients := wandering(m, lossy, near)
		m.Ready()
		m.InRules(func(c *foretick.Context) {
			litter(10, clients[0].Player())(c)
			for q := ecs.NewFilter1[Ledger](c.World()).Query(); q.Next(); {
				ecs.Set(c.World(), q.Entity(), foretick.OwnerOnly{})
			}
		})
		if m.Run(2 * sec); count[Ledger](clients[0].World()) != 10 {
			t.Errorf("it has %d of 10", count[Ledger](clients[0].World()))
		}
		requirePlaying(t, m, 0, clients...)
	})
}

func TestAGuestThatCannotHostIgnoresBeingNamedHeir(t *testing.T) {
	nettest.Run(t, fixture.New, nettest.Config{Hosted: true}, func(t *testing.T, m *nettest.Match) {
		a := m.JoinWith(near, func(c *play.Config) { c.NoMigration = true })
		nettest.Script(a, fixture.Wander(7, 9, true))
		m.Ready()
		m.Run(sec)
		a.Inject(wire.JSON(wire.KindOrder, []map[string]any{{"Player": a.Player(), "Ready": true, "Where": map[string]any{"Address": "host", "Key": a.Party().Key}}}), true, true)
		requirePlaying(t, m, 0, a)
	})
}

func TestAnOfferOutOfRangeIsRefusedInPrintableWords(t *testing.T) {
	for name, spoil := range map[string]func(*match.Plan){
		"mode":        func(p *match.Plan) { p.Mode = "\x1b[2J" },
		"seats":       func(p *match.Plan) { p.Seats = 1 << 20 },
		"input delay": func(p *match.Plan) { p.InputDelay = 1000 },
	} {
		served(t, fixture.New, func(t *testing.T, m *nettest.Match) {
			spoil(m.Plan())
			a := m.Join(near)
			m.Run(sec)
			if s := a.Status(); s.Cause != play.Failed || !strings.Contains(s.Reason, name) || strings.Contains(s.Reason+s.Mode, "\x1b") {
				t.Errorf("%s: got %#v", name, s)
			}
		})
	}
}

// giveState has the host send a latecomer a state of its own making.
func giveState(late *nettest.Client, donor *foretick.Context, world *store.World, hash uint64) {
	var snapshot store.Snapshot
	var body byteio.Writer
	world.Save(&snapshot)
	body.Bytes(sim.Image{State: state.Capture(&snapshot).Bytes(), History: (*engine.Context)(donor).Loop().AppendHistory(nil)}.Pack())
	body.Bytes(nil)
	late.Inject(wire.JSON(wire.KindState, map[string]any{"Tick": 1, "Size": len(body), "Digest": map[string]any{"Hash": hash}}), true, true)
	late.Inject(append([]byte{byte(wire.KindPiece)}, body...), true, true)
}

func TestALatecomerTakesNoStateThatIsBrokenOrHasTheWrongHash(t *testing.T) {
	for _, c := range []struct {
		broken bool
		times  int
		want   string
	}{{true, 3, "lacks resource"}, {false, 3, "hash is not the one"}, {false, 1, ""}} {
		nettest.Run(t, fixture.New, nettest.Config{Model: foretick.Rollback}, func(t *testing.T, m *nettest.Match) {
			donor := wandering(m, nettest.Link{RTT: 400 * ms})[0]
			m.Ready()
			late := wandering(m, near)[0]
			m.RunUntil(sec, func() bool { return late.Report().ID != 0 })
			world := (*store.World)(m.Authority())
			if c.broken {
				world = store.New()
			}
			for range c.times {
				giveState(late, donor.Context(), world, world.Hash()+1)
			}
			m.Run(3 * sec)
			if c.want == "" {
				requirePlaying(t, m, 0, late)
			}
			if !strings.Contains(late.Status().Reason, c.want) || donor.Status().State != play.Playing {
				t.Errorf("got %+v and %+v", late.Status(), donor.Status())
			}
		})
	}
}

func TestALyingDonorCostsALatecomerOnlyTime(t *testing.T) {
	for name, lie := range map[string]func(liar *nettest.Client, tick foretick.Tick){
		"too large": func(liar *nettest.Client, tick foretick.Tick) {
			liar.Inject(wire.JSON(wire.KindState, map[string]any{"Tick": tick}), false, true)
		},
		"garbage": func(liar *nettest.Client, tick foretick.Tick) {
			liar.Inject(wire.JSON(wire.KindState, map[string]any{"Tick": tick, "Size": 3}), false, true)
			liar.Inject([]byte{byte(wire.KindPiece), 1, 2, 3}, false, true)
		},
		"never finished": func(liar *nettest.Client, tick foretick.Tick) {
			liar.Inject(wire.JSON(wire.KindState, map[string]any{"Tick": tick, "Size": 1 << 20}), false, true)
		},
	} {
		nettest.Run(t, fixture.New, nettest.Config{Model: foretick.Rollback}, func(t *testing.T, m *nettest.Match) {
			liar, lies := wandering(m, near, sound)[0], 0
			m.Ready()
			liar.OnMessage(func(msg []byte) {
				if kind, body := wire.KindOf(msg); kind == wire.KindWantState {
					want, _ := wire.Parse[struct{ Tick foretick.Tick }](body)
					lie(liar, want.Tick)
					lies++
				}
			})
			late := wandering(m, sound)[0]
			m.Ready()
			requirePlaying(t, m, 0, late)
			if lies != 1 {
				t.Errorf("%s: the liar was asked %d times", name, lies)
			}
		})
	}
}

func TestASilentPlayerCannotKeepPeersFromStarting(t *testing.T) {
	nettest.Run(t, fixture.New, nettest.Config{Model: foretick.Rollback}, func(t *testing.T, m *nettest.Match) {
		clients := wandering(m, near, nettest.Link{RTT: 300 * ms})
		silent := m.Call()
		silent.Greet(wire.Hello{Players: onePlayer})
		for clients[1].Report().ID == 0 {
			silent.Run(10 * ms)
		}
		silent.Say(m.ReadyMessage())
		if silent.Run(14 * sec); silent.End == nil {
			t.Errorf("it is still there, and the others are %v", clients[0].Status().State)
		}
		requirePlaying(t, m, 0, clients...)
	})
}

func TestADisputeThatTheHubDidNotAskForCostsAPlayerNothing(t *testing.T) {
	nettest.Run(t, furnished, nettest.Config{Model: foretick.Lockstep}, func(t *testing.T, m *nettest.Match) {
		a := wandering(m, far)[0]
		m.Ready()
		m.InRules(litter(4, 0))
		dispute := func(hashes int) []byte {
			return wire.JSON(wire.KindDispute, map[string]any{"Peer": a.Party().ID, "First": m.Tick(), "Hashes": make([]uint64, hashes)})
		}
		idler := m.Call()
		idler.Enter(wire.Hello{})
		idler.Say(slices.Repeat([][]byte{dispute(1)}, 200)...)
		idler.Run(sec)
		requirePlaying(t, m, 0, a)
		if idler.Count(wire.KindEvidence) > 0 {
			t.Errorf("it got %d answers", idler.Count(wire.KindEvidence))
		}
		pest, before := m.Call(), a.Report().BytesDown
		pest.Enter(wire.Hello{})
		pest.Say(dispute(200_000))
		if pest.Run(2 * sec); a.Report().BytesDown > before+100_000 {
			t.Errorf("the player was sent %d bytes", a.Report().BytesDown-before)
		}
	})
}

func TestASpectatorsWishToTravelCostsAHubNothingFurther(t *testing.T) {
	nettest.Run(t, fixture.New, nettest.Config{Model: foretick.Lockstep}, func(t *testing.T, m *nettest.Match) {
		m.Join(near)
		m.Ready()
		pest := m.Call()
		pest.Enter(wire.Hello{})
		pest.Say(wire.JSON(wire.KindOutcome, map[string]any{"Tick": 1, "Effects": []engine.Effect{{Kind: engine.TravelEffect, To: engine.Destination{Settings: make([]byte, 45_000)}}}}))
		before := allocated()
		if pest.Run(sec); allocated() > before+8<<20 || pest.End != nil {
			t.Errorf("a second allocated %d MiB, and it got %v", (allocated()-before)>>20, pest.End)
		}
	})
}

func TestOnePeerAloneCannotMoveTheMatch(t *testing.T) {
	nettest.Run(t, with(twoModes), nettest.Config{Model: foretick.Lockstep}, func(t *testing.T, m *nettest.Match) {
		clients := wandering(m, near, near, near)
		m.Ready()
		travel := engine.Effect{Kind: engine.TravelEffect, To: engine.Destination{Mode: "field"}}
		clients[0].Inject(wire.JSON(wire.KindState, map[string]any{"Tick": m.Tick(), "Final": travel}), false, true)
		clients[0].Inject(wire.JSON(wire.KindOutcome, map[string]any{"Tick": m.Tick(), "Effects": []engine.Effect{travel}}), false, true)
		if m.Run(2 * sec); clients[1].Status().Mode != "town" {
			t.Errorf("got %+v", clients[1].Status())
		}
	})
}

func TestPlayersWhoComeAndGoCannotOverflowTheRoster(t *testing.T) {
	nettest.Run(t, fixture.New, nettest.Config{Model: foretick.Lockstep}, func(t *testing.T, m *nettest.Match) {
		clients := wandering(m, near, near)
		m.Ready()
		// The hub keeps every seat that a spectator has yet to see the end of.
		laggard := m.Call()
		laggard.Enter(wire.Hello{})
		added := 0
		for range 60 {
			var visitors []*nettest.Client
			for range 6 {
				visitors = append(visitors, clients[0].AddPlayer(foretick.Payload{}))
			}
			laggard.Run(80 * ms)
			for _, v := range visitors {
				if v.Player() != 0 {
					v.RemovePlayer()
					added++
				}
			}
		}
		before := clients[1].Report().MetresMoved
		if laggard.Run(2 * sec); added < 200 || clients[1].Report().MetresMoved < before+1 || len(clients[1].Report().DroppedPackets) > 0 {
			t.Errorf("after %d players, got %+v", added, clients[1].Report())
		}
	})
}

func TestAWorldLargerThanAMessageStreamsToALatecomerWhileTheMatchGoesOn(t *testing.T) {
	if testing.Short() {
		t.Skip("simulates worlds of megabytes")
	}
	slow := nettest.Config{Model: foretick.Rollback, Tune: func(p *foretick.Profile) { p.TickRate = 4 }}
	nettest.Run(t, furnished, slow, func(t *testing.T, m *nettest.Match) {
		a := wandering(m, nettest.Link{RTT: 100 * ms})[0]
		m.Ready()
		m.InRules(litter(620, 0))
		m.Run(2 * sec)
		late := m.Join(nettest.Link{RTT: 40 * ms})
		m.RunUntil(20*sec, func() bool { return late.Status().State == play.Loading && late.Status().Progress > 0.5 })
		m.RunUntil(20*sec, func() bool { return late.Status().State == play.Playing })
		m.RequireConverged()
		if r := a.Report(); r.StalledTicks+r.LateInputs > 0 || late.Report().BytesDown < 4<<20 || count[Ledger](late.World()) != 620 {
			t.Errorf("the player has %+v, and the latecomer %+v", r, late.Report())
		}
	})
}

func TestAHubThatTookOverHearsEvidenceFromAMachineWithNoPlayersLeft(t *testing.T) {
	nettest.Run(t, fixture.New, nettest.Config{Model: foretick.Lockstep, Hosted: true}, func(t *testing.T, m *nettest.Match) {
		heir, idle := uploading(m, near, 9000), uploading(m, near, 1000)
		m.Ready()
		m.Host().RemovePlayer()
		m.Run(3 * sec)
		m.Host().HandOver()
		m.RunUntil(3*sec, heir.Hosting)
		m.Run(sec)
		idle.RemovePlayer()
		m.Run(2 * sec)
		idle.Tamper(func(c *foretick.Context) { c.Spawn(0) })
		if m.Run(3 * sec); !strings.Contains(desyncOf(t, heir).Other, "no players") {
			t.Errorf("got %+v", heir.Status())
		}
	})
}

func TestAStreamOfTheHostsCommandsStallsNoPeer(t *testing.T) {
	type memo struct {
		Text string `net:"len=900"`
	}
	game := with(func(g *foretick.Game) {
		foretick.HandleCommand(g, foretick.CommandOptions{FromHost: true}, func(c *foretick.Context, _ foretick.Caller, _ memo) (foretick.None, error) {
			*coins(c.World(), 1)++
			return foretick.None{}, nil
		})
	})
	for _, size := range []int{100, 900} {
		for link, least := range map[nettest.Link]foretick.Tick{far: 285, lossy: 200} {
			nettest.Run(t, game, nettest.Config{Model: foretick.Rollback}, func(t *testing.T, m *nettest.Match) {
				clients := wandering(m, link, near)
				m.Ready()
				before := m.Tick()
				for range 250 {
					if err := play.Submit(m.Session(), memo{strings.Repeat("x", size)}); err != nil {
						t.Fatal(err)
					}
					m.Run(20 * ms)
				}
				ticks := m.Tick() - before
				if requirePlaying(t, m, 0, clients...); ticks < least || *coins(clients[0].World(), 1) != 250 {
					t.Errorf("%d bytes over %v: %d ticks in 5 s, and %d commands ran", size, link, ticks, *coins(clients[0].World(), 1))
				}
			})
		}
	}
}
