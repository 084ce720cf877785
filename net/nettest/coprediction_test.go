package nettest_test

import (
	"slices"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/nettest"
)

// twoKarts joins a viewer and a driver, and returns the driver's kart.
func twoKarts(m *nettest.Match, link nettest.Link) (viewer, driver *nettest.Client, e ecs.Entity) {
	viewer, driver = m.Join(link), m.Join(link)
	m.Ready()
	m.Run(sec / 2)
	return viewer, driver, kartOf(m.Authority(), driver.Player())
}

// requireExact runs the match, and fails unless the viewer has e on each tick where the server later does.
func requireExact(t *testing.T, m *nettest.Match, viewer *nettest.Client, e ecs.Entity) {
	t.Helper()
	guessed, compared, start := map[foretick.Tick]geom.Vec3{}, 0, posOf(m.Authority(), e)
	for range 60 {
		m.Run(sec / 60)
		guessed[viewer.Context().Tick()] = posOf(viewer.World(), e)
		if at, ok := guessed[m.Tick()]; ok {
			compared++
			if actual := posOf(m.Authority(), e); at != actual {
				t.Fatalf("tick %d: the viewer had it at %v, and the server at %v", m.Tick(), at, actual)
			}
		}
	}
	if moved := posOf(m.Authority(), e).Dist(start); compared < 20 || moved < 3 {
		t.Errorf("compared %d ticks over %.1f m", compared, moved)
	}
}

func TestAViewerPredictsAnotherPlayersKartExactlyWhileTheInputHolds(t *testing.T) {
	served(t, pitch{}.game, func(t *testing.T, m *nettest.Match) {
		viewer, driver, e := twoKarts(m, lossy)
		nettest.Hold(driver, pedals{X: 1, Y: 0.3})
		m.Run(sec)
		before := viewer.Report()
		requireExact(t, m, viewer, e)
		if r := viewer.Report(); before.RemoteCorrections == 0 || r.Resimulations != before.Resimulations || r.Corrections != 0 {
			t.Errorf("got %+v, after %+v; want a remote correction for the start, and then none", r, before)
		}
		m.RequireConverged()
	})
}

func TestANewInputIsResimulatedThoughTheSnapshotMatches(t *testing.T) {
	served(t, pitch{}.game, func(t *testing.T, m *nettest.Match) {
		viewer, driver, e := twoKarts(m, far)
		nettest.Hold(driver, pedals{X: 1})
		// It comes so far at once only if the round trip since the input is simulated again.
		m.RunUntil(sec, func() bool { return posOf(viewer.World(), e).X > 0.5 })
		if told, _ := foretick.Authoritative[foretick.Transform](viewer.Context(), e); told.Pos.X != 0 {
			t.Errorf("the kart set off only once a snapshot had it at %v", told.Pos)
		}
	})
}

func TestAViewerHoldsWhatTheServerHoldsOfASilentPlayer(t *testing.T) {
	served(t, pitch{}.game, func(t *testing.T, m *nettest.Match) {
		viewer, driver, e := twoKarts(m, far)
		nettest.Hold(driver, pedals{X: 1})
		m.Run(sec)
		driver.Partition(true)
		nettest.Hold(driver, pedals{X: -1})
		m.Run(sec / 5)
		if k, _ := ecs.Read[kart](viewer.World(), e); k.Vel.X < kartSpeed-1 {
			t.Errorf("its speed is %v while the server holds the input", k.Vel)
		}
		m.Run(3 * sec)
		before := viewer.Report()
		m.Run(sec / 2)
		at := posOf(m.Authority(), e)
		if r := viewer.Report(); posOf(viewer.World(), e).Dist(at) > 0.01 || r.Resimulations != before.Resimulations {
			t.Errorf("the viewer has it at %v and the server at %v, with %+v", posOf(viewer.World(), e), at, r)
		}
	})
}

func TestDribblingAloneNeedsNoCorrection(t *testing.T) {
	served(t, pitch{}.game, func(t *testing.T, m *nettest.Match) {
		_, driver, _ := twoKarts(m, far)
		e := addPuck(m, geom.Vec3{X: 2, Y: laneWidth}, foretick.PredictedByViewers{})
		m.Run(sec / 2)
		nettest.Hold(driver, pedals{X: 1})
		m.Run(4 * sec)
		if r := driver.Report(); r.Corrections+r.RemoteCorrections != 0 || r.SnapshotsCompared < 100 || posOf(m.Authority(), e).X < 30 {
			t.Errorf("the puck is at %v, with %+v and %v", posOf(m.Authority(), e), r, driver.Mispredictions())
		}
	})
}

func TestPredictionFollowsTheRadiusWithHysteresis(t *testing.T) {
	for name, interest := range map[string]float64{"everything seen": 0, "an interest radius": 100} {
		t.Run(name, func(t *testing.T) {
			c := nettest.Config{Tune: func(p *foretick.Profile) { p.InterestRadius = interest }}
			nettest.Run(t, pitch{plainKarts: true}.game, c, func(t *testing.T, m *nettest.Match) {
				viewer := m.Join(lossy)
				m.Ready()
				own := kartOf(m.Authority(), viewer.Player())
				inRulesSet(m, own, foretick.Transform{Pos: geom.Vec3{X: 100}})
				m.Run(sec / 10)
				e := addPuck(m, geom.Vec3{X: 110}, foretick.PredictedByViewers{Radius: 20})
				for i, step := range []struct {
					moved     ecs.Entity
					x         float64
					predicted bool
				}{
					{e, 110, true}, {e, 123, true}, {e, 125, false}, {e, 121, false},
					{own, 102, true}, {own, 98, true}, {own, 96, false},
				} {
					inRulesSet(m, step.moved, foretick.Transform{Pos: geom.Vec3{X: step.x}})
					m.Run(sec / 2)
					if got := isPredicted(viewer, e); got != step.predicted || !viewer.World().Alive(e) {
						t.Errorf("step %d: predicted is %t", i, got)
					}
				}
				m.RequireConverged()
			})
		})
	}
}

func TestChildrenArePredictedWhenTheirParentIs(t *testing.T) {
	for _, interest := range []float64{0, 100} {
		c := nettest.Config{Tune: func(p *foretick.Profile) { p.InterestRadius = interest }}
		nettest.Run(t, pitch{plainKarts: true}.game, c, func(t *testing.T, m *nettest.Match) {
			viewer := m.Join(lossy)
			m.Ready()
			// Each hangs from the one before, and its own radius would have it predicted always, or never.
			chain := []ecs.Entity{addPuck(m, geom.Vec3{X: 30, Y: 5}, foretick.PredictedByViewers{Radius: 10})}
			for i, radius := range []float64{0, 1, 1} {
				chain = append(chain, addPuck(m, geom.Vec3{X: 30, Y: 10 + 5*float64(i)}, foretick.PredictedByViewers{Radius: radius}))
				inRulesSet(m, chain[i+1], ecs.ChildOf{Parent: chain[i]})
			}
			m.Run(sec)
			nettest.Hold(viewer, pedals{X: 1})
			var counts []int
			for range 300 {
				m.Run(sec / 60)
				counts = append(counts, ecs.NewFilter1[puck](viewer.World()).With(ecs.Type[foretick.Predicted]()).Count())
			}
			if got := slices.Compact(counts); !slices.Equal(got, []int{0, len(chain), 0}) {
				t.Errorf("as it drove past, the viewer predicted %v of them", got)
			}
			inRulesSet(m, chain[0], foretick.AlwaysPredicted{})
			m.Run(sec / 2)
			if !isPredicted(viewer, chain[3]) {
				t.Error("they do not follow a parent that is AlwaysPredicted")
			}
			m.InRules(func(c *foretick.Context) {
				ecs.Remove[foretick.AlwaysPredicted](c.World(), chain[0])
				ecs.Remove[ecs.ChildOf](c.World(), chain[1])
			})
			m.Run(sec / 2)
			if isPredicted(viewer, chain[0]) || !isPredicted(viewer, chain[3]) {
				t.Error("the part that was cut off does not go by its own first link")
			}
			m.RequireConverged()
		})
	}
}

func TestWhoPredictsAsAViewer(t *testing.T) {
	served(t, pitch{karts: foretick.PredictedByViewers{Radius: 15}}.game, func(t *testing.T, m *nettest.Match) {
		couch := m.JoinTogether(far, 2)
		third, fourth, spectator := m.Join(far), m.Join(far), m.Spectate(far)
		m.Ready()
		var child, marked, army, teams, placeless, nowhere, legacy ecs.Entity
		e := kartOf(m.Authority(), third.Player())
		m.InRules(func(c *foretick.Context) {
			w := c.World()
			spawn := func(p foretick.PlayerID, radius float64) ecs.Entity {
				made := c.Spawn(p)
				ecs.Set(w, made, foretick.PredictedByViewers{Radius: radius})
				return made
			}
			child, legacy = c.Spawn(third.Player()), c.Spawn(third.Player())
			marked, army, teams, placeless, nowhere = spawn(0, 15), spawn(third.Player(), 0), spawn(0, 0), spawn(0, 1), spawn(0, -1)
			ecs.Set(w, child, ecs.ChildOf{Parent: e})
			ecs.Set(w, marked, ecs.ChildOf{Parent: e})
			ecs.Set(w, army, foretick.Unpredicted{})
			ecs.Set(w, teams, foretick.OnTeam{Team: 3})
			ecs.Set(w, nowhere, foretick.Transform{})
			ecs.Set(w, legacy, foretick.AlwaysPredicted{})
		})
		m.Run(sec)
		for _, c := range []struct {
			what   string
			viewer *nettest.Client
			e      ecs.Entity
			want   bool
		}{
			{"near one of a couch's players", couch[0], e, true},
			{"near neither", couch[0], kartOf(m.Authority(), fourth.Player()), false},
			{"a plain child", fourth, child, false},
			{"a child with a radius, by its parent's place", fourth, marked, true},
			{"Unpredicted", fourth, army, false},
			{"Unpredicted, for its owner", third, army, false},
			{"on another team", fourth, teams, true},
			{"with no place", fourth, placeless, true},
			{"with a negative radius", couch[0], nowhere, false},
			{"owned and AlwaysPredicted", fourth, legacy, false},
			{"for a spectator", spectator, teams, false},
		} {
			if got := isPredicted(c.viewer, c.e); got != c.want || !c.viewer.World().Alive(c.e) {
				t.Errorf("%s: predicted is %t, and alive %t", c.what, got, c.viewer.World().Alive(c.e))
			}
		}
		m.RequireConverged()
	})
}

func TestAnotherPlayersSpawnAppearsOnce(t *testing.T) {
	for name, shared := range map[string]bool{"interpolated": false, "predicted by viewers": true} {
		t.Run(name, func(t *testing.T) {
			plays := hearing[coneDropped]{}
			served(t, pitch{sharedCones: shared, more: plays.listen}.game, func(t *testing.T, m *nettest.Match) {
				viewer, driver, _ := twoKarts(m, far)
				nettest.Hold(driver, pedals{Drop: true})
				var counts []int
				predicted := false
				for range 90 {
					m.Run(sec / 60)
					counts = append(counts, count[cone](viewer.World()))
					predicted = predicted || ecs.NewFilter1[cone](viewer.World()).With(ecs.Type[foretick.Predicted]()).Count() > 0
				}
				if got := slices.Compact(counts); !slices.Equal(got, []int{0, 1, 0}) || predicted != shared {
					t.Errorf("the viewer had %v cones, and predicted is %t", got, predicted)
				}
				if r := viewer.Report(); len(plays.of(viewer)) != 1 || r.Corrections != 0 {
					t.Errorf("its event played %d times, with %+v", len(plays.of(viewer)), r)
				}
			})
		})
	}
}

// A hearing has the events of one type that played in each world.
type hearing[E any] map[*ecs.World][]foretick.Event[E]

func (h hearing[E]) listen(g *foretick.Game) {
	foretick.OnEvent(g, func(c *foretick.Context, e foretick.Event[E]) { h[c.World()] = append(h[c.World()], e) })
}

func (h hearing[E]) of(c *nettest.Client) []foretick.Event[E] { return h[c.World()] }

func TestAnotherPlayersEventsPlayOnceThoughGuessesMoveThem(t *testing.T) {
	gates, honks, lights := hearing[gateCrossed]{}, hearing[honked]{}, hearing[dashboardLit]{}
	statuses := map[*ecs.World]map[foretick.EventID][]foretick.EventStatus{}
	listen := func(g *foretick.Game) {
		gates.listen(g)
		honks.listen(g)
		lights.listen(g)
		foretick.OnEventStatus(g, func(c *foretick.Context, e foretick.Event[gateCrossed]) {
			if statuses[c.World()] == nil {
				statuses[c.World()] = map[foretick.EventID][]foretick.EventStatus{}
			}
			statuses[c.World()][e.ID] = append(statuses[c.World()][e.ID], e.Status)
		})
	}
	served(t, pitch{more: listen}.game, func(t *testing.T, m *nettest.Match) {
		viewer, driver, e := twoKarts(m, lossy)
		nettest.Script(driver, func(c *foretick.Context, p foretick.PlayerID) pedals {
			in := swerve(5)(c, p)
			in.X = 0.5 + in.X/2
			return in
		})
		m.Run(15 * sec)
		nettest.Hold(driver, pedals{})
		m.Run(2 * sec)

		crossed := int(posOf(m.Authority(), e).X/gateSpacing + 0.5)
		if got := len(gates.of(viewer)); got != crossed || crossed < 10 {
			t.Errorf("%d of %d gates played", got, crossed)
		}
		for id, got := range statuses[viewer.World()] {
			if !slices.Equal(got, []foretick.EventStatus{foretick.EventPredicted, foretick.EventConfirmed}) {
				t.Errorf("gate %v was %v; want it guessed, then confirmed", id, got)
			}
		}
		k, _ := ecs.Read[kart](m.Authority(), e)
		if got := len(honks.of(viewer)); got != int(k.Honks) || got < 20 {
			t.Errorf("%d of %d honks played", got, k.Honks)
		}
		if len(lights.of(viewer)) != 0 || len(lights.of(driver)) != int(k.Honks) {
			t.Errorf("the owner's event played %d times for the viewer, and %d for the owner", len(lights.of(viewer)), len(lights.of(driver)))
		}
	})
}

func TestAnEventThatOvertakesItsSnapshotConfirmsAGuessOnAnotherTick(t *testing.T) {
	gates := hearing[gateCrossed]{}
	served(t, pitch{more: gates.listen}.game, func(t *testing.T, m *nettest.Match) {
		viewer, driver, e := twoKarts(m, far)
		nettest.Hold(driver, pedals{X: 0.5})
		m.RunUntil(2*sec, func() bool { return posOf(m.Authority(), e).X > 1.5 })
		viewer.Withhold(nettest.States())
		nettest.Hold(driver, pedals{X: 0.35})
		m.Run(sec)
		viewer.Release(nettest.States())
		m.Run(sec / 2)
		if r := viewer.Report(); len(gates.of(viewer)) != 1 || r.EventsConfirmed != 1 || r.EventsCancelled != 0 {
			t.Errorf("the gate played as %+v, with %+v", gates.of(viewer), r)
		}
	})
}

func TestAnEventThatTheServerMayWithholdIsNotGuessedForAnotherPlayer(t *testing.T) {
	honks := hearing[honked]{}
	listen := func(g *foretick.Game) {
		honks.listen(g)
		foretick.OnSend(g, func(_ *foretick.Context, h *honked, _ foretick.Recipient) bool { return h.Count == 2 })
	}
	served(t, pitch{more: listen}.game, func(t *testing.T, m *nettest.Match) {
		viewer, driver, _ := twoKarts(m, far)
		nettest.Script(driver, swerve(20))
		m.Run(3 * sec)
		if got := honks.of(viewer); len(got) != 1 || got[0].Value != (honked{Count: 2}) {
			t.Errorf("the viewer heard %+v; want the second honk alone, without its private field", got)
		}
	})
}
