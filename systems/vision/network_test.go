package vision_test

import (
	"bytes"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/save"
	"github.com/foretick/foretick/systems/vision"
)

var (
	steady = nettest.Link{RTT: 100 * time.Millisecond}
	lossy  = nettest.Link{RTT: 100 * time.Millisecond, Jitter: 10 * time.Millisecond, Loss: 0.03}
)

func withRadius(metres float64) nettest.Config {
	return nettest.Config{Tune: func(p *foretick.Profile) {
		p.InterestRadius = metres
		p.Tiers.CriticalRadius, p.Tiers.ImportantRadius = 1, 2 // so that all is in the slowest tier
	}}
}

// withAndWithoutRadius runs a test under the server model.
func withAndWithoutRadius(t *testing.T, newGame func() *foretick.Game, body func(t *testing.T, m *nettest.Match)) {
	for _, metres := range []float64{0, 5} {
		t.Run(fmt.Sprint("radius ", metres), func(t *testing.T) { nettest.Run(t, newGame, withRadius(metres), body) })
	}
}

func TestEveryModelGivesTheSameAnswers(t *testing.T) {
	nettest.EveryModel(t, foggy, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		us, them := m.Join(lossy), m.Join(lossy)
		m.Ready()
		enemy := heroOf(m.Authority(), them.Player())
		hide := func(c *foretick.Context) { must(c.Hide(enemy, foretick.ToAll())) }
		reveal := func(c *foretick.Context) { must(c.Reveal(enemy, foretick.ToTeam(blue))) }
		undo := func(c *foretick.Context) { ecs.Remove[foretick.Visibility](c.World(), enemy) }
		for i, step := range []struct {
			at   geom.Vec2
			say  func(*foretick.Context)
			want bool
		}{
			{inTheOpen, undo, true}, {behindWall, undo, false}, {inTheOpen, hide, false}, {inBrush, reveal, true},
			{farAway, reveal, true}, {inBrush, undo, false}, {inTheOpen, undo, true}, {farAway, undo, false},
		} {
			m.InRules(func(c *foretick.Context) {
				put(c, enemy, step.at)
				step.say(c)
			})
			m.Run(500 * time.Millisecond)
			if got := vision.Sees(us.Context(), blue, enemy); got != step.want || us.Context().PlayerSees(us.Player(), enemy) != step.want {
				t.Errorf("step %d: Sees is %v; want %v", i, got, step.want)
			}
			if !vision.Sees(them.Context(), red, enemy) {
				t.Errorf("step %d: red cannot see its own hero", i)
			}
			if !vision.SeesPlace(us.Context(), blue, inTheOpen) || vision.SeesPlace(us.Context(), blue, behindWall) {
				t.Errorf("step %d: SeesPlace is wrong", i)
			}
		}
		m.RequireConverged()
	})
}

func TestARevealedEnemyAppearsWithinARoundTripAndTwoSends(t *testing.T) {
	withAndWithoutRadius(t, foggy, func(t *testing.T, m *nettest.Match) {
		us := m.Join(steady)
		m.Ready()
		var enemy, child ecs.Entity
		m.InRules(func(c *foretick.Context) {
			enemy, child = minion(c, red, farAway), c.Spawn(0)
			ecs.Set(c.World(), child, ecs.ChildOf{Parent: enemy})
		})
		const limit = 100*time.Millisecond + 2*time.Second/30
		for i := range 6 {
			m.Run(time.Second + time.Duration(i)*70*time.Millisecond)
			if us.World().Alive(enemy) || us.World().Alive(child) {
				t.Fatal("the client has a hidden enemy, or its child")
			}
			m.InRules(func(c *foretick.Context) { put(c, enemy, inTheOpen) })
			m.RunUntil(limit, func() bool { return us.World().Alive(enemy) && us.World().Alive(child) })
			m.InRules(func(c *foretick.Context) { put(c, enemy, inBrush) })
		}
	})
}

// overhear plays a match in which red has a secret and moves between two places, and returns all
// that was sent to blue's first player, to one who joins late, to a spectator, and after a reconnect.
func overhear(t *testing.T, config nettest.Config, secret uint32, first, second geom.Vec2) (heard [4][][]byte) {
	nettest.Run(t, foggy, config, func(t *testing.T, m *nettest.Match) {
		us, them, spectator := m.Join(steady), m.Join(steady), m.Spectate(steady)
		captures := [4]func() [][]byte{0: us.Capture(), 2: spectator.Capture()}
		m.Ready()
		act := func(at geom.Vec2) {
			m.InRules(func(c *foretick.Context) {
				enemy := heroOf(c.World(), them.Player())
				put(c, enemy, at)
				ecs.Set(c.World(), enemy, hero{secret})
				ecs.Set(c.World(), minion(c, red, at), hero{secret})
				blast := minion(c, red, at) // it does not last the tick
				foretick.Emit(c, blast, foretick.ToViewers(), fired{secret})
				c.World().Despawn(blast)
			})
			nettest.Hold(them, controls{Fire: true})
			m.Run(500 * time.Millisecond)
			nettest.Hold(them, controls{})
		}
		act(first)
		identity := play.NewIdentity([32]byte{1})
		late := m.JoinWith(steady, func(c *play.Config) { c.Identity = identity })
		captures[1] = late.Capture()
		m.Ready()
		act(second)
		late.Kill()
		m.Run(time.Second)
		late.Restart()
		captures[3] = late.Capture()
		m.Ready()
		act(first)
		if heroOf(late.World(), late.Player()) == 0 {
			t.Fatal("the player did not get their hero back")
		}
		for i, capture := range captures {
			heard[i] = capture()
		}
	})
	return heard
}

func TestAHiddenEnemyIsNeverOnTheWire(t *testing.T) {
	for _, metres := range []float64{0, 5} {
		config := withRadius(metres)
		// If what is sent does not depend on what is hidden, nothing can be learned from it.
		one, other := overhear(t, config, 0x11111111, behindWall, inBrush), overhear(t, config, 0x22222222, xy(28, 20.5), xy(21, 26))
		shown, shownOther := overhear(t, config, 0x11111111, inTheOpen, inTheOpen), overhear(t, config, 0x22222222, inTheOpen, inTheOpen)
		for i, who := range []string{"the first player", "the late joiner", "the spectator", "the one who reconnects"} {
			if len(one[i]) < 10 || !slices.EqualFunc(one[i], other[i], bytes.Equal) {
				t.Errorf("radius %v: the %d payloads sent to %s depend on what was hidden", metres, len(one[i]), who)
			}
			if slices.EqualFunc(shown[i], shownOther[i], bytes.Equal) {
				t.Errorf("radius %v: what is sent to %s does not depend on what is in plain view", metres, who)
			}
		}
	}
}

func TestShotsAndTheirEventsAreSeenOnlyInTheOpen(t *testing.T) {
	heard := map[*ecs.World]int{}
	listening := func() *foretick.Game {
		g := foggy()
		foretick.OnEvent(g, func(c *foretick.Context, _ foretick.Event[fired]) { heard[c.World()]++ })
		return g
	}
	withAndWithoutRadius(t, listening, func(t *testing.T, m *nettest.Match) {
		us, them := m.Join(lossy), m.Join(lossy)
		m.Ready()
		for _, at := range []geom.Vec2{inBrush, inTheOpen} {
			m.InRules(func(c *foretick.Context) {
				put(c, heroOf(c.World(), them.Player()), at)
				blast := minion(c, red, at)
				foretick.Emit(c, blast, foretick.ToViewers(), fired{})
				c.World().Despawn(blast)
			})
			m.Run(time.Second)
			blasts := heard[us.World()]
			nettest.Hold(them, controls{Fire: true})
			m.Run(time.Second)
			shots, events := ecs.NewFilter1[shot](us.World()).Count(), heard[us.World()]-blasts
			if want := at == inTheOpen; shots > 0 != want || events > 0 != want || blasts > 0 != want {
				t.Errorf("from %v blue has %d shots, and heard %d of them and %d blasts", at, shots, events, blasts)
			}
			nettest.Hold(them, controls{})
			m.Run(time.Second)
		}
	})
}

func TestTheInterestFilterStillHasTheLastWord(t *testing.T) {
	filtered := func() *foretick.Game {
		g := foggy()
		g.SetInterestFilter(func(c *foretick.Context, _ foretick.PlayerID, e ecs.Entity) bool { return !ecs.Has[shot](c.World(), e) })
		return g
	}
	withAndWithoutRadius(t, filtered, func(t *testing.T, m *nettest.Match) {
		us := m.Join(lossy)
		m.Ready()
		var plain, refused, fogged, tower, friend ecs.Entity
		m.InRules(func(c *foretick.Context) {
			plain, refused, fogged = minion(c, red, inTheOpen), minion(c, red, inTheOpen), minion(c, red, inBrush)
			tower, friend = minion(c, red, farAway), minion(c, blue, farAway)
			ecs.Set(c.World(), refused, shot{Until: 1 << 20})
			ecs.Set(c.World(), tower, foretick.AlwaysRelevant{})
		})
		m.RequireConverged()
		w := us.World()
		got := [...]bool{w.Alive(plain), w.Alive(refused), w.Alive(fogged), w.Alive(tower), w.Alive(friend)}
		if want := [...]bool{true, false, false, true, true}; got != want {
			t.Errorf("the client has %v; want %v", got, want)
		}
	})
}

func TestAPlayerWhoChangesTeamChangesSight(t *testing.T) {
	withAndWithoutRadius(t, foggy, func(t *testing.T, m *nettest.Match) {
		us, them, mate := m.Join(lossy), m.Join(lossy), m.Join(lossy)
		m.Ready()
		m.InRules(func(c *foretick.Context) {
			put(c, heroOf(c.World(), mate.Player()), xy(3, 3))
			for q := ecs.NewFilter1[seat](c.World()).Query(); q.Next(); {
				if q.Get().Player == us.Player() {
					q.Get().Team = red
				}
			}
		})
		m.Run(time.Second)
		m.RequireConverged()
		if heroOf(us.World(), them.Player()) == 0 || heroOf(us.World(), mate.Player()) != 0 || heroOf(mate.World(), us.Player()) != 0 {
			t.Error("want the new team seen, and the old one hidden both ways")
		}
	})
}

func TestSpectatorsSeeWhatEveryTeamDoesUnlessTheGameSays(t *testing.T) {
	for _, all := range []bool{false, true} {
		game := func() *foretick.Game { return newGame(vision.Config{SpectatorsSeeAll: all}) }
		withAndWithoutRadius(t, game, func(t *testing.T, m *nettest.Match) {
			us, spectator := m.Join(lossy), m.Spectate(lossy)
			m.Ready()
			m.Run(time.Second)
			if heroOf(spectator.World(), us.Player()) == 0 {
				t.Error("the spectator lacks a hero who is hidden from nobody")
			}
			m.Join(lossy)
			m.Ready()
			m.Run(time.Second)
			if got := heroOf(spectator.World(), us.Player()) != 0; got != all {
				t.Errorf("with SpectatorsSeeAll %v, whether the spectator has a hero in the fog is %v", all, got)
			}
		})
	}
}

// skirmish has bots walk in and out of each other's sight.
func skirmish(t *testing.T, m *nettest.Match) {
	us, them := m.Join(lossy), m.Join(lossy)
	us.Bot(foretick.Fight)
	them.Bot(foretick.Fight)
	m.Ready()
	if !m.Model().Peers() {
		m.Join(lossy)
	} else {
		m.Spectate(lossy) // it comes late, and must reach the same hashes
	}
	changes, was := 0, false
	for range 120 {
		m.Run(100 * time.Millisecond)
		if is := vision.Sees(us.Context(), blue, heroOf(us.World(), them.Player())); is != was {
			changes++
			was = is
		}
	}
	m.RequireConverged()
	if changes < 3 {
		t.Errorf("the enemy came and went %d times; want more", changes)
	}
}

func TestSync(t *testing.T)  { nettest.SyncTest(t, foggy, nettest.Config{}, skirmish) }
func TestOrder(t *testing.T) { nettest.OrderTest(t, foggy, nettest.Config{}, skirmish) }

func TestAMatchReplays(t *testing.T) {
	for _, model := range []foretick.Model{foretick.Server, foretick.Rollback} {
		path := filepath.Join(t.TempDir(), "match.replay")
		nettest.Run(t, foggy, nettest.Config{Model: model, Record: path}, skirmish)
		s, err := play.Replay(foggy, path, play.Config{})
		if err == nil {
			err = s.Run(context.Background())
		}
		if err != nil {
			t.Errorf("%s: %v", model, err)
		}
	}
}

func TestASavedWorldIsJudgedAfresh(t *testing.T) {
	var file *save.File
	w := newWatch(t, foggy())
	w.InRules(func(c *foretick.Context) { file = save.Export(c, w.target) })
	w.after("the eye goes, and a copy comes from a save", false, func(c *foretick.Context) {
		c.World().Despawn(w.eye)
		imported, err := save.Import(c, file)
		must(err)
		w.target = imported.Entities[0]
		if vision.Sees(c, blue, w.target) {
			t.Error("the save kept who saw it")
		}
	})
	w.after("a new eye", true, func(c *foretick.Context) { ward(c, blue, home) })
}

func TestGauntlet(t *testing.T) {
	if counts := nettest.Gauntlet(t, foggy, nettest.GauntletConfig{Sample: 5}); counts.Survived == 0 {
		t.Errorf("got %+v; want a match that was survived", counts)
	}
}
