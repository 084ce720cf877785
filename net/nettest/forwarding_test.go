package nettest_test

import (
	"encoding/binary"
	"fmt"
	"log/slog"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/bitio"
	"github.com/foretick/foretick/net/internal/wire"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/net/play"
)

// marked is a float whose low bits are n, under a pattern that no other data has.
func marked(pattern uint32, n foretick.Tick) float64 {
	return math.Float64frombits(0x3ff<<52 | uint64(pattern)<<20 | uint64(n))
}

const (
	markPattern    = 0xd5a3c96e
	whisperPattern = 0x9b6e17c4
	serialPattern  = 0xe1478db2
)

// marksIn finds, at any offset in the packets, the numbers under a pattern. A float is on the wire as its
// bits, or as a difference from zero, which doubles them.
func marksIn(packets [][]byte, pattern uint32) (found []foretick.Tick) {
	for _, p := range packets {
		p = append(p[:len(p):len(p)], make([]byte, 8)...)
		for bit := range 8 * (len(p) - 8) {
			word := binary.LittleEndian.Uint64(p[bit/8:]) >> (bit % 8)
			if uint32(word>>20) == pattern {
				found = append(found, foretick.Tick(word&(1<<20-1)))
			}
		}
	}
	return found
}

// stamped puts its tick in each input.
func stamped(c *foretick.Context, _ foretick.PlayerID) pedals {
	return pedals{X: 0.1, Mark: marked(markPattern, c.Tick()), Whisper: marked(whisperPattern, c.Tick())}
}

// inputsSent runs the match, and returns the ticks of the stamped inputs that reached the viewer. It fails
// the test if a snapshot had inputs that it could not find.
func inputsSent(t *testing.T, m *nettest.Match, viewer *nettest.Client) []foretick.Tick {
	t.Helper()
	captured := viewer.Capture()
	m.Run(sec / 2)
	ticks := marksIn(captured(), markPattern)
	for _, p := range captured() {
		if kind, _ := wire.KindOf(p); kind == wire.KindSnapshotWithInputs && len(ticks) == 0 {
			t.Fatal("a snapshot had inputs, but no stamp")
		}
	}
	return ticks
}

func setHidden(t *testing.T, m *nettest.Match, e ecs.Entity, hidden bool) (on foretick.Tick) {
	m.InRules(func(c *foretick.Context) {
		on = c.Tick()
		if !hidden {
			ecs.Remove[foretick.Visibility](c.World(), e)
		} else if err := c.Hide(e, foretick.ToAll()); err != nil {
			t.Error(err)
		}
	})
	return on
}

func TestAHiddenPlayersInputsAreNeverSent(t *testing.T) {
	for name, pawns := range map[string]bool{"with pawns": true, "with none": false} {
		t.Run(name, func(t *testing.T) {
			served(t, pitch{more: foretick.Replicate[components.Pawn]}.game, func(t *testing.T, m *nettest.Match) {
				viewer, driver, e := twoKarts(m, near)
				spectator := m.Spectate(near)
				nettest.Script(driver, stamped)
				var turret ecs.Entity
				m.InRules(func(c *foretick.Context) {
					turret = c.Spawn(driver.Player())
					ecs.Set(c.World(), turret, foretick.Transform{})
					ecs.Set(c.World(), turret, foretick.PredictedByViewers{})
					if pawns {
						ecs.Set(c.World(), e, components.Pawn{})
					}
				})
				m.Run(sec / 2)
				if got := inputsSent(t, m, viewer); len(got) < 14 {
					t.Fatalf("only %v were sent of a player in plain view", got)
				}

				captured := viewer.Capture()
				hiddenOn := setHidden(t, m, e, true)
				m.Run(sec)
				if viewer.World().Alive(e) || !isPredicted(viewer, turret) {
					t.Error("want the kart gone, and the turret still predicted")
				}
				shownOn := setHidden(t, m, e, false)
				m.Run(sec / 2)
				before, after := 0, 0
				for _, tick := range marksIn(captured(), markPattern) {
					switch {
					case tick > shownOn:
						after++
					case tick < hiddenOn+wire.MaxForwardedTicks: // it was sent ahead, while they were seen
						before++
					default:
						t.Errorf("the input of tick %d was sent, though they were hidden from %d to %d", tick, hiddenOn, shownOn)
					}
				}
				if after < 10 || before > 4 {
					t.Errorf("%d inputs came from before they hid, and %d from after", before, after)
				}

				setHidden(t, m, turret, true)
				m.Run(sec / 10)
				if got := inputsSent(t, m, viewer); len(got) > 0 != pawns {
					t.Errorf("with the turret hidden, %d were sent; it counts as a body only for a player with no pawn", len(got))
				}
				if got := inputsSent(t, m, spectator); len(got) > 0 {
					t.Errorf("a spectator was sent %v", got)
				}
			})
		})
	}
}

func TestInputsAreSentOnlyWhileSomethingOfThePlayersIsPredicted(t *testing.T) {
	served(t, pitch{karts: foretick.PredictedByViewers{Radius: laneWidth / 2}}.game, func(t *testing.T, m *nettest.Match) {
		viewer, driver, e := twoKarts(m, near)
		nettest.Script(driver, stamped)
		addPuck(m, geom.Vec3{Y: -5}, foretick.PredictedByViewers{})
		if got := inputsSent(t, m, viewer); len(got) > 0 || !viewer.World().Alive(e) {
			t.Errorf("%v were sent of a kart that is seen and interpolated", got)
		}
		inRulesSet(m, e, foretick.Transform{Pos: geom.Vec3{Y: 2}})
		if got := inputsSent(t, m, viewer); len(got) == 0 {
			t.Error("none was sent of a kart that is near")
		}
	})
}

func TestPrivateFieldsReachTheOwnerAlone(t *testing.T) {
	served(t, pitch{}.game, func(t *testing.T, m *nettest.Match) {
		viewer, driver, e := twoKarts(m, far)
		toViewer, toDriver := viewer.Capture(), driver.Capture()
		serial := marked(serialPattern, 1)
		m.InRules(func(c *foretick.Context) { ecs.Get[kart](c.World(), e).Serial = serial })
		nettest.Script(driver, func(c *foretick.Context, p foretick.PlayerID) pedals {
			in := stamped(c, p)
			in.Horn = c.Tick()%20 < 10
			return in
		})
		for range 120 {
			m.Run(sec / 60)
			if k, _ := ecs.Read[kart](viewer.World(), e); k.Ammo != 0 || k.Serial != 0 {
				t.Fatalf("the viewer has %+v", k)
			}
		}
		seen, _ := ecs.Read[kart](viewer.World(), e)
		own, _ := ecs.Read[kart](driver.World(), e)
		if seen.Honks < 4 || own.Ammo != kartAmmo-own.Honks || own.Serial != serial {
			t.Errorf("the viewer has %+v, and the owner %+v", seen, own)
		}
		leaked := len(marksIn(toViewer(), serialPattern)) + len(marksIn(toViewer(), whisperPattern))
		if leaked > 0 || len(marksIn(toDriver(), serialPattern)) == 0 || len(marksIn(toViewer(), markPattern)) == 0 {
			t.Errorf("%d private values were sent to the viewer, or the search finds nothing", leaked)
		}

		nettest.Hold(driver, pedals{X: 1})
		m.Run(sec / 2)
		before := viewer.Report()
		m.Run(sec / 2)
		if r := viewer.Report(); r.Resimulations != before.Resimulations || r.Corrections != 0 {
			t.Errorf("private fields were mispredicted: %+v, %v", r, viewer.Mispredictions())
		}

		inRulesSet(m, e, foretick.Owner{Player: viewer.Player()})
		m.Run(sec / 2)
		gained, _ := ecs.Read[kart](viewer.World(), e)
		lost, _ := ecs.Read[kart](driver.World(), e)
		if gained.Serial != serial || lost.Serial != 0 || !isPredicted(driver, e) {
			t.Errorf("its new owner has %+v, and its old one %+v", gained, lost)
		}
		m.RequireConverged()
	})
}

func TestSixKartsInputsCostAFewKbps(t *testing.T) {
	for _, c := range []struct {
		name  string
		every foretick.Tick
		most  float64
	}{{"steering five times a second", 12, 6}, {"steering on every tick", 1, 8}} {
		nettest.Run(t, pitch{}.game, nettest.Config{Profiling: true}, func(t *testing.T, m *nettest.Match) {
			var last *nettest.Client
			for range 6 {
				last = m.Join(nettest.Link{RTT: 100 * ms, Loss: 0.02})
				nettest.Script(last, swerve(c.every))
			}
			m.Run(3 * sec)
			before := last.Traffic().Commands["forwarded inputs"]
			m.Run(3 * sec)
			kbps := float64(last.Traffic().Commands["forwarded inputs"]-before) / 125 / 3
			t.Logf("%s: %.1f kbps of %.1f", c.name, kbps, last.Report().DownKbps)
			if kbps < 1 || kbps > c.most {
				t.Errorf("%s: %.1f kbps; want at most %v", c.name, kbps, c.most)
			}
		})
	}
}

func TestInputsThatOutgrowASnapshotAreCutAndReported(t *testing.T) {
	type wide struct {
		Pedals pedals
		Extra  [60]float64
	}
	var log strings.Builder
	c := nettest.Config{Adjust: func(c *play.Config) { c.Log = slog.New(slog.NewTextHandler(&log, nil)) }}
	nettest.Run(t, pitch{more: foretick.UseInput[wide]}.game, c, func(t *testing.T, m *nettest.Match) {
		viewer, in := m.Join(near), wide{Pedals: pedals{X: 1}}
		for i := range in.Extra {
			in.Extra[i] = math.Pi
		}
		for range 3 {
			nettest.Hold(m.Join(near), in)
		}
		m.Run(sec)
		requireExact(t, m, viewer, kartOf(m.Authority(), 2))
		m.RequireConverged()
	})
	if n := strings.Count(log.String(), "a smaller Radius"); n != 1 {
		t.Errorf("it was reported %d times in %s", n, log.String())
	}
}

func TestWhatOthersPushDoesNotTripTheDriftWarning(t *testing.T) {
	served(t, pitch{plainKarts: true}.game, func(t *testing.T, m *nettest.Match) {
		viewer, driver, _ := twoKarts(m, far)
		e := addPuck(m, geom.Vec3{Y: laneWidth}, foretick.PredictedByViewers{})
		// It creeps along beside the puck, and so pushes it on every tick.
		nettest.Script(driver, func(c *foretick.Context, _ foretick.PlayerID) pedals {
			return pedals{X: 0.02 * geom.Sin(float64(c.Tick())/3)}
		})
		m.Run(8 * sec)
		r := viewer.Report()
		if warning := viewer.Status().Warning; warning != "" || 2*r.Corrections < r.SnapshotsCompared || viewer.Mispredictions()[0].Entity != e {
			t.Errorf("got the warning %q, with %+v; want none, and the puck steadily corrected", warning, r)
		}
	})
}

func TestBadForwardedInputsAreCountedAndDropped(t *testing.T) {
	served(t, pitch{}.game, func(t *testing.T, m *nettest.Match) {
		viewer, driver, e := twoKarts(m, near)
		nettest.Hold(driver, pedals{X: 1})
		for _, inputs := range []func(*bitio.Writer){
			func(*bitio.Writer) {},
			func(w *bitio.Writer) { w.Uint(math.MaxUint16, 1) },
			func(w *bitio.Writer) {
				wire.WriteForwardedPlayer(w, driver.Player(), 0)
				w.Uint(wire.MaxForwardedTicks, 0)
			},
			func(w *bitio.Writer) {
				wire.WriteForwardedPlayer(w, driver.Player(), 0)
				w.Uint(0, 0)
				w.Bits(0b101, 3) // it differs, field by field, and X does
				w.Int(1000, 3)
			},
		} {
			var w bitio.Writer
			wire.Begin(&w, wire.KindSnapshotWithInputs)
			wire.WriteSentTick(&w, m.Tick(), false)
			(&wire.Status{}).Write(&w, m.Tick())
			wire.WriteNote(&w, wire.NoteEnd)
			inputs(&w)
			viewer.Inject(w.Bytes(), true, false)
		}
		m.Run(sec / 2)
		if got := viewer.Report().DroppedPackets; got["malformed"] != 4 {
			t.Errorf("it dropped %v", got)
		}
		requireExact(t, m, viewer, e)
	})
}

// odometer is the furthest that a kart has come, for a replay to show.
type odometer struct{ X float64 }

func withOdometer(g *foretick.Game) {
	foretick.RegisterResource[odometer](g)
	g.AddSystem(foretick.Rules, "odometer", func(c *foretick.Context) {
		furthest := ecs.Resource[odometer](c.World())
		for q := ecs.NewFilter1[foretick.Transform](c.World()).Read(); q.Next(); {
			furthest.X = max(furthest.X, q.Get().Pos.X)
		}
	})
	g.SetBot(func(uint64, foretick.Behaviour) foretick.Controls {
		return foretick.Control(func(*foretick.Context, foretick.PlayerID) pedals { return pedals{X: 1} })
	})
}

func TestKartsAndAPuckAgreeUnderEveryModel(t *testing.T) {
	nettest.EveryModel(t, pitch{karts: foretick.PredictedByViewers{Radius: 12}}.game, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		for range 3 {
			nettest.Script(m.Join(nettest.Link{RTT: 80 * ms, Jitter: 10 * ms, Loss: 0.05}), swerve(10))
		}
		m.Run(sec)
		var e ecs.Entity
		var start geom.Vec3
		m.InRules(func(c *foretick.Context) {
			start = posOf(c.World(), kartOf(c.World(), 2))
			e = spawnPuck(c, start, foretick.PredictedByViewers{})
		})
		m.Run(2 * sec)
		m.RequireConverged()
		if at := posOf(m.Authority(), e); at.Dist(start) < 1 {
			t.Errorf("the puck has come only to %v", at)
		}
	})
}

func TestKartsComeAndGoAsTheyCrossRadiiOverAnAwfulLink(t *testing.T) {
	honks := hearing[honked]{}
	c := nettest.Config{Tune: func(p *foretick.Profile) { p.InterestRadius = 25 }}
	nettest.Run(t, pitch{karts: foretick.PredictedByViewers{Radius: 9}, more: honks.listen}.game, c, func(t *testing.T, m *nettest.Match) {
		viewer, driver, e := twoKarts(m, awful)
		nettest.Script(driver, func(c *foretick.Context, _ foretick.PlayerID) pedals {
			in := pedals{Horn: c.Tick()%40 < 20, Drop: c.Tick()%30 < 15, Y: 1}
			if at, _ := ecs.Read[foretick.Transform](c.World(), e); at.Pos.Y > 30 || at.Pos.Y > 0 && ecs.Get[kart](c.World(), e).Vel.Y < 0 {
				in.Y = -1
			}
			return in
		})
		var states []string
		for range 130 {
			m.Run(sec / 10)
			states = append(states, fmt.Sprint(viewer.World().Alive(e), isPredicted(viewer, e)))
		}
		nettest.Hold(driver, pedals{})
		m.Run(sec)
		m.RequireConverged()
		played := map[uint16]bool{}
		for _, h := range honks.of(viewer) {
			if played[h.Value.Count] {
				t.Errorf("honk %d played twice", h.Value.Count)
			}
			played[h.Value.Count] = true
		}
		if changes := slices.Compact(states); len(changes) < 7 || len(played) < 8 || viewer.Report().Corrections != 0 {
			t.Errorf("it went through %q, and %d honks played, with %+v", changes, len(played), viewer.Report())
		}
	})
}

func TestAHostsBotIsPredictedAndAnAwayPlayerStands(t *testing.T) {
	nettest.Run(t, pitch{more: withOdometer}.game, nettest.Config{Bots: 1}, func(t *testing.T, m *nettest.Match) {
		viewer, driver, e := twoKarts(m, lossy)
		nettest.Hold(driver, pedals{X: 1})
		m.Run(sec / 2)
		driver.Kill()
		m.Run(7 * sec)
		away := false
		m.InRules(func(c *foretick.Context) { _, away = c.Away(driver.Player()) })
		before := viewer.Report()
		requireExact(t, m, viewer, kartOf(m.Authority(), 1))
		if r := viewer.Report(); !away || !isPredicted(viewer, e) || r.Resimulations != before.Resimulations {
			t.Errorf("away is %t, with %+v", away, r)
		}
	})
}

func TestCopredictionLastsThroughJoinsReturnsTravelsMigrationsAndAReplay(t *testing.T) {
	file := filepath.Join(t.TempDir(), "pitch.replay")
	game := pitch{karts: foretick.PredictedByViewers{Radius: 1000}, more: withOdometer}.game
	nettest.Run(t, game, nettest.Config{Hosted: true, Record: file}, func(t *testing.T, m *nettest.Match) {
		link := nettest.Link{RTT: 100 * ms, Jitter: 10 * ms, Loss: 0.03}
		viewer := m.JoinWith(link, func(c *play.Config) { c.Identity = play.NewIdentity(play.Key{1}) })
		driver := m.Join(link)
		nettest.Hold(driver, pedals{X: 1})
		check := func(after string, viewer *nettest.Client) {
			t.Log("after", after)
			m.Run(3 * sec)
			m.RequireConverged()
			requireExact(t, m, viewer, kartOf(m.Authority(), driver.Player()))
		}
		check("the start", viewer)
		check("a late join", m.Join(link))
		viewer.Kill()
		viewer.Restart()
		check("a return", viewer)
		m.InRules(func(c *foretick.Context) { c.Travel(foretick.Destination{}) })
		check("a travel", viewer)
		m.Host().Kill()
		m.RunUntil(10*sec, func() bool { return viewer.Report().Migrations == 1 })
		check("a migration", viewer)
	})
	if got := replayedTo[odometer](t, game, file); got.X < 50 {
		t.Errorf("the replay came only to %v", got)
	}
}
