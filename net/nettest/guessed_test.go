package nettest_test

import (
	"slices"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/nettest"
)

type (
	laps    struct{ Done int32 }
	flashed struct{ At geom.Vec2 }
	bumped  struct{ With ecs.Entity }
)

// withEvent is a pitch with one more event, which a Simulate system emits.
func withEvent[E any](p pitch, o foretick.EventOptions, plays hearing[E], emit func(*foretick.Context)) func() *foretick.Game {
	p.more = func(g *foretick.Game) {
		foretick.Replicate[laps](g)
		foretick.Replicate[cooldown](g)
		foretick.DeclareEvent[E](g, o)
		plays.listen(g)
		g.AddSystem(foretick.Simulate, "emit", emit)
	}
	return p.game
}

func TestAnEventThatAnotherPlayerCausesPlaysOnceWhateverItsSource(t *testing.T) {
	for name, sourceAt := range map[string]func(*foretick.Context, foretick.PlayerID, foretick.Transform) ecs.Entity{
		"none": func(*foretick.Context, foretick.PlayerID, foretick.Transform) ecs.Entity { return 0 },
		"a spawn": func(c *foretick.Context, p foretick.PlayerID, at foretick.Transform) ecs.Entity {
			e := c.Spawn(p)
			ecs.Set(c.World(), e, at)
			ecs.Set(c.World(), e, cone{c.Tick() + 30})
			ecs.Set(c.World(), e, foretick.PredictedByViewers{})
			return e
		},
	} {
		plays := hearing[flashed]{}
		game := withEvent(pitch{}, foretick.EventOptions{}, plays, func(c *foretick.Context) {
			for q := ecs.NewFilter3[foretick.Transform, laps, foretick.Owner](c.World()).Query(); q.Next(); {
				if at, l, owner := q.Get(); int32(at.Pos.X/gateSpacing) > l.Done {
					l.Done++
					foretick.Emit(c, sourceAt(c, owner.Player, *at), foretick.ToViewers(), flashed{})
				}
			}
		})
		served(t, game, func(t *testing.T, m *nettest.Match) {
			viewer, driver, e := twoKarts(m, far)
			inRulesSet(m, e, laps{})
			nettest.Script(driver, swerve(5))
			m.Run(10 * sec)
			nettest.Hold(driver, pedals{})
			m.Run(sec)
			if l, _ := ecs.Read[laps](m.Authority(), e); len(plays.of(viewer)) != int(l.Done) || l.Done < 5 {
				t.Errorf("with %s for a source, %d of %d played", name, len(plays.of(viewer)), l.Done)
			}
		})
	}
}

func TestAnotherPlayersSpawnIsGuessedOnlyByThoseWhoWillPredictIt(t *testing.T) {
	for name, c := range map[string]struct {
		radius float64
		tag    func(*ecs.World, ecs.Entity)
		seen   int
	}{
		"out of its radius": {5, func(*ecs.World, ecs.Entity) {}, 1},
		"unpredicted":       {0, func(w *ecs.World, e ecs.Entity) { ecs.Set(w, e, foretick.Unpredicted{}) }, 1},
		"for its owner":     {0, func(w *ecs.World, e ecs.Entity) { ecs.Set(w, e, foretick.OwnerOnly{}) }, 0},
		"for its team":      {0, func(w *ecs.World, e ecs.Entity) { ecs.Set(w, e, foretick.TeamOnly{}) }, 0},
	} {
		drops := hearing[coneDropped]{}
		more := func(g *foretick.Game) {
			drops.listen(g)
			g.AddSystem(foretick.Simulate, "tag", func(ctx *foretick.Context) {
				for q := ecs.NewFilter1[cone](ctx.World()).Without(ecs.Type[foretick.PredictedByViewers]()).Read(); q.Next(); {
					ecs.Set(ctx.World(), q.Entity(), foretick.PredictedByViewers{Radius: c.radius})
					c.tag(ctx.World(), q.Entity())
				}
			})
		}
		served(t, pitch{more: more}.game, func(t *testing.T, m *nettest.Match) {
			viewer, driver, _ := twoKarts(m, far)
			nettest.Hold(driver, pedals{Drop: true})
			most := 0
			for range 90 {
				m.Run(sec / 60)
				most = max(most, ecs.NewFilter1[cone](viewer.World()).Count())
			}
			if most != c.seen || len(drops.of(viewer)) != c.seen || len(drops.of(driver)) != 1 {
				t.Errorf("of one that is %s, the viewer had %d and heard %d; want %d", name, most, len(drops.of(viewer)), c.seen)
			}
		})
	}
}

func TestAnotherPlayersSpawnIsNotGuessedOutOfItsParentsRadius(t *testing.T) {
	var post ecs.Entity
	more := func(g *foretick.Game) {
		g.AddSystem(foretick.Simulate, "tie", func(c *foretick.Context) {
			for q := ecs.NewFilter1[cone](c.World()).Without(ecs.Type[ecs.ChildOf]()).Read(); q.Next(); {
				ecs.Set(c.World(), q.Entity(), ecs.ChildOf{Parent: post})
			}
		})
	}
	served(t, pitch{sharedCones: true, more: more}.game, func(t *testing.T, m *nettest.Match) {
		viewer, driver, _ := twoKarts(m, far)
		post = addPuck(m, geom.Vec3{X: 50}, foretick.PredictedByViewers{Radius: 5})
		m.Run(sec / 2)
		nettest.Hold(driver, pedals{Drop: true})
		var counts []int
		guessed := 0
		for range 90 {
			m.Run(sec / 60)
			counts = append(counts, count[cone](viewer.World()))
			guessed += ecs.NewFilter1[cone](viewer.World()).With(ecs.Type[foretick.Predicted]()).Count()
		}
		if got := slices.Compact(counts); !slices.Equal(got, []int{0, 1, 0}) || guessed > 0 {
			t.Errorf("the viewer had %v cones, and guessed one in %d frames", got, guessed)
		}
	})
}

func TestAWrongGuessDoesNotStandForAnEventAboutAnotherEntity(t *testing.T) {
	for _, o := range []foretick.EventOptions{{}, {Merge: 100 * ms}} {
		var ahead, aside ecs.Entity
		plays := hearing[bumped]{}
		game := withEvent(pitch{}, o, plays, func(c *foretick.Context) {
			for q := ecs.NewFilter2[foretick.Transform, laps](c.World()).Query(); q.Next(); {
				switch at, l := q.Get(); {
				case l.Done > 0:
				case at.Pos.X > 10:
					l.Done++
					foretick.Emit(c, q.Entity(), foretick.ToViewers(), bumped{ahead})
				case at.Pos.Y > laneWidth+1:
					l.Done++
					foretick.Emit(c, q.Entity(), foretick.ToViewers(), bumped{aside})
				}
			}
		})
		served(t, game, func(t *testing.T, m *nettest.Match) {
			viewer, driver, e := twoKarts(m, far)
			ahead, aside = addPuck(m, geom.Vec3{X: 100}, foretick.PredictedByViewers{}), addPuck(m, geom.Vec3{X: 200}, foretick.PredictedByViewers{})
			inRulesSet(m, e, laps{})
			m.Run(sec)
			nettest.Script(driver, func(c *foretick.Context, _ foretick.PlayerID) pedals {
				if posOf(c.World(), e).X > 9 {
					return pedals{Y: 1}
				}
				return pedals{X: 1}
			})
			m.Run(3 * sec)
			if got := plays.of(viewer); len(got) != 2 || got[1].Value.With != aside || viewer.Report().EventsCancelled != 1 {
				t.Errorf("with %+v the viewer heard %+v; want the wrong guess, cancelled, and then what happened", o, got)
			}
		})
	}
}

func TestAMergedEventThatNamesAShortLivedSpawnPlaysOnce(t *testing.T) {
	plays := hearing[bumped]{}
	game := withEvent(pitch{plainKarts: true}, foretick.EventOptions{Merge: 100 * ms}, plays, func(c *foretick.Context) {
		for q := ecs.NewFilter2[cone, foretick.Owner](c.World()).Read(); q.Next(); {
			if k, owner := q.Get(); c.Tick()+3 == k.Until {
				foretick.Emit(c, kartOf(c.World(), owner.Player), foretick.ToViewers(), bumped{q.Entity()})
			}
		}
	})
	nettest.EveryModel(t, game, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		_, driver, _ := twoKarts(m, far)
		nettest.Hold(driver, pedals{Drop: true})
		m.Run(2 * sec)
		if got := plays.of(driver); len(got) != 1 || driver.Report().EventsCancelled != 0 {
			t.Errorf("the driver heard %+v", got)
		}
	})
}

func TestEventsForTwoPlayersOnACouchDoNotMerge(t *testing.T) {
	plays := hearing[flashed]{}
	game := withEvent(pitch{}, foretick.EventOptions{Merge: 100 * ms}, plays, func(*foretick.Context) {})
	nettest.EveryModel(t, game, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		couch := m.JoinTogether(far, 2)
		m.Join(far)
		m.Ready()
		m.InRules(func(c *foretick.Context) {
			for _, player := range couch {
				foretick.Emit(c, 0, foretick.ToPlayers(player.Player()), flashed{})
			}
		})
		m.Run(sec)
		if got := plays.of(couch[0]); len(got) != 2 {
			t.Errorf("they heard %+v", got)
		}
	})
}

func TestManyEventsOfOtherPlayersAreConfirmedInTime(t *testing.T) {
	plays := hearing[flashed]{}
	game := withEvent(pitch{}, foretick.EventOptions{}, plays, func(c *foretick.Context) {
		for q := ecs.NewFilter1[kart](c.World()).Read(); q.Next(); {
			foretick.Emit(c, q.Entity(), foretick.ToViewers(), flashed{geom.Vec2{X: 0.1, Y: 0.2}})
		}
	})
	served(t, game, func(t *testing.T, m *nettest.Match) {
		const karts = 10
		var viewer *nettest.Client
		for range karts {
			viewer = m.Join(nettest.Link{RTT: 150 * ms, Loss: 0.1})
		}
		m.Run(4 * sec)
		r := viewer.Report()
		if open := r.EventsPlayed - r.EventsConfirmed - r.EventsCancelled; open > karts*25 || r.EventsConfirmed < karts*160 || r.EventsCancelled > r.EventsConfirmed/25 || r.LongestSilenceMillis > 300 {
			t.Errorf("%d guesses are open: %+v", open, r)
		}
	})
}

func TestAConfirmedEventNamesADespawnedSpawnByTheIDThatItHad(t *testing.T) {
	plays := hearing[bumped]{}
	more := func(g *foretick.Game) {
		foretick.DeclareEvent[bumped](g, foretick.EventOptions{Merge: 100 * ms, Wait: true})
		plays.listen(g)
		g.AddSystem(foretick.Simulate, "emit", func(c *foretick.Context) {
			for q := ecs.NewFilter2[cone, foretick.Owner](c.World()).Read(); q.Next(); {
				if k, owner := q.Get(); c.Tick() == k.Until {
					foretick.Emit(c, kartOf(c.World(), owner.Player), foretick.ToViewers(), bumped{q.Entity()})
				}
			}
		}, foretick.Before("clear"))
	}
	served(t, pitch{sharedCones: true, more: more}.game, func(t *testing.T, m *nettest.Match) {
		viewer, driver, _ := twoKarts(m, far)
		nettest.Hold(driver, pedals{Drop: true})
		m.RunUntil(sec, func() bool { return count[cone](m.Authority()) == 1 })
		var id ecs.Entity
		for q := ecs.NewFilter1[cone](m.Authority()).Read(); q.Next(); {
			id = q.Entity()
		}
		m.Run(sec)
		for _, c := range []*nettest.Client{viewer, driver} {
			if got := plays.of(c); len(got) != 1 || got[0].Value.With != id {
				t.Errorf("player %d heard %+v; want %v", c.Player(), got, id)
			}
		}
	})
}

type cooldown struct {
	ReadyAt foretick.Tick `net:"private"`
}

// A viewer takes back both a private field and a spawn, so to it the driver is ready again on every tick.
func TestAnEventIsNotGuessedAgainWhenWhatHoldsItBackIsUndone(t *testing.T) {
	for name, ready := range map[string]func(*foretick.Context, foretick.PlayerID, *cooldown) bool{
		"a private cooldown": func(c *foretick.Context, _ foretick.PlayerID, cd *cooldown) bool {
			if c.Tick() < cd.ReadyAt {
				return false
			}
			cd.ReadyAt = c.Tick() + 30
			return true
		},
		"one cone at a time": func(c *foretick.Context, p foretick.PlayerID, _ *cooldown) bool {
			if ecs.NewFilter1[cone](c.World()).Count() > 0 {
				return false
			}
			pitch{}.dropCone(c, p, foretick.Transform{})
			return true
		},
	} {
		var ball ecs.Entity
		plays := hearing[flashed]{}
		game := withEvent(pitch{}, foretick.EventOptions{}, plays, func(c *foretick.Context) {
			for q := ecs.NewFilter2[cooldown, foretick.Owner](c.World()).Query(); q.Next(); {
				if cd, owner := q.Get(); foretick.InputOf[pedals](c, owner.Player).Horn && ready(c, owner.Player, cd) {
					foretick.Emit(c, q.Entity(), foretick.ToViewers(), flashed{})
					foretick.Emit(c, ball, foretick.ToViewers(), flashed{})
					foretick.Emit(c, 0, foretick.ToViewers(), flashed{})
				}
			}
		})
		served(t, game, func(t *testing.T, m *nettest.Match) {
			viewer, driver, e := twoKarts(m, far)
			inRulesSet(m, e, cooldown{})
			ball = addPuck(m, geom.Vec3{X: 20}, foretick.PredictedByViewers{})
			m.Run(sec)
			nettest.Hold(driver, pedals{Horn: true})
			m.Run(7 * sec / 4)
			nettest.Hold(driver, pedals{})
			m.Run(sec)
			kept, _ := ecs.Read[cooldown](viewer.World(), e)
			if len(plays.of(viewer)) != 4*3 || len(plays.of(driver)) != 4*3 || kept.ReadyAt != 0 {
				t.Errorf("with %s, the driver heard %d and the viewer %d, who has %+v", name, len(plays.of(driver)), len(plays.of(viewer)), kept)
			}
		})
	}
}

func TestAGuessedEventHasNoPrivateFieldOfAnotherPlayer(t *testing.T) {
	honks := hearing[honked]{}
	served(t, pitch{more: honks.listen}.game, func(t *testing.T, m *nettest.Match) {
		viewer, driver, _ := twoKarts(m, far)
		nettest.Script(driver, swerve(20))
		m.Run(3 * sec)
		got := honks.of(viewer)
		guessed := slices.ContainsFunc(got, func(e foretick.Event[honked]) bool { return e.Status == foretick.EventPredicted })
		if !guessed || slices.ContainsFunc(got, func(e foretick.Event[honked]) bool { return e.Value.Ammo != 0 }) {
			t.Errorf("the viewer heard %+v", got)
		}
	})
}
