package nettest_test

import (
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/internal/fixture"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/net/play"
)

type (
	// Side puts odd players on team 1, and even ones on team 2.
	Side struct {
		Player foretick.PlayerID
		Team   foretick.Team
	}
	// Troop is a unit of the player For.
	Troop struct {
		For    foretick.PlayerID
		Mana   int32 `net:"team"`
		Orders int32 `net:"owner"`
	}
	// Cry is an event with a field for each clearance.
	Cry struct {
		N      int32
		Plan   int32 `net:"team"`
		Secret int32 `net:"owner"`
	}
	// cries are those that a machine has heard.
	cries struct{ all []Cry }
	cloak struct{}
)

func teamOf(p foretick.PlayerID) foretick.Team { return foretick.Team(2 - p%2) }

func sided(g *foretick.Game) {
	foretick.Replicate[Side](g)
	foretick.Replicate[Troop](g)
	foretick.Register[cloak](g)
	foretick.UseTeams(g, func(s *Side) (foretick.PlayerID, foretick.Team) { return s.Player, s.Team })
	foretick.DeclareEvent[Cry](g, foretick.EventOptions{Reliable: true})
	foretick.OnEvent(g, func(c *foretick.Context, e foretick.Event[Cry]) {
		heard := ecs.Local[cries](c.World())
		heard.all = append(heard.all, e.Value)
	})
	g.AddSystem(foretick.Rules, "sides", func(c *foretick.Context) {
		for _, j := range c.Joins() {
			ecs.Set(c.World(), c.Spawn(0), Side{j.Player, teamOf(j.Player)})
		}
	})
}

func troop(c *foretick.Context, p foretick.PlayerID, x float64) ecs.Entity {
	e := c.Spawn(p)
	ecs.Set(c.World(), e, foretick.Transform{Pos: geom.Vec3{X: x}})
	ecs.Set(c.World(), e, Troop{p, 5, 7})
	return tagged[foretick.Unpredicted](c, e)
}

func heard(c *nettest.Client) []Cry { return ecs.Local[cries](c.World()).all }

func TestATeamHearsItsEventsUnderEveryModel(t *testing.T) {
	nettest.EveryModel(t, with(sided), nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		if m.Model() == foretick.Offline {
			return // one machine has every player
		}
		link := nettest.Link{RTT: 80 * ms, Loss: 0.05}
		owner, enemy, mate := m.Join(link), m.Join(link), m.Join(link)
		m.Ready()
		m.Run(sec)
		m.InRules(func(c *foretick.Context) {
			e := troop(c, owner.Player(), 3)
			foretick.Emit(c, e, foretick.ToViewers(), Cry{1, 2, 3})
			foretick.Emit(c, e, foretick.ToOwnersTeam(), Cry{2, 2, 3})
			foretick.Emit(c, e, foretick.ToTeam(teamOf(enemy.Player())), Cry{3, 2, 3})
		})
		m.Run(3 * sec)
		want := map[*nettest.Client][]Cry{owner: {{1, 2, 3}, {2, 2, 3}}, mate: {{1, 2, 0}, {2, 2, 0}}, enemy: {{1, 0, 0}, {3, 2, 0}}}
		for c, list := range want {
			for i := range list {
				if m.Model().Peers() {
					list[i].Plan, list[i].Secret = 2, 3 // peers keep no secrets
				}
			}
			if !slices.Equal(heard(c), list) {
				t.Errorf("player %d heard %v; want %v", c.Player(), heard(c), list)
			}
		}
	})
}

func TestAnArmyIsOwnedWithoutBeingPredicted(t *testing.T) {
	type march struct{ Unit ecs.Entity }
	newGame := with(func(g *foretick.Game) {
		sided(g)
		foretick.HandleCommand(g, foretick.CommandOptions{}, func(c *foretick.Context, _ foretick.Caller, m march) (foretick.None, error) {
			ecs.Set(c.World(), m.Unit, fixture.Drifter{Vel: geom.Vec2{Y: 2}})
			return foretick.None{}, nil
		})
	})
	nettest.Run(t, newGame, seeing(100), func(t *testing.T, m *nettest.Match) {
		owner, enemy, mate := m.Join(lossy), m.Join(lossy), m.Join(lossy)
		m.Ready()
		var guard, blind, scout, seen, unseen ecs.Entity
		m.InRules(func(c *foretick.Context) {
			guard, blind, scout = troop(c, owner.Player(), 60), troop(c, owner.Player(), 500), troop(c, owner.Player(), 900)
			ecs.Set(c.World(), scout, foretick.Vision{Radius: 20, Shared: true})
			seen, unseen = troop(c, enemy.Player(), 915), troop(c, enemy.Player(), 501)
		})
		m.Run(3 * sec)
		send(t, owner, march{guard})
		m.Run(2 * sec)
		m.RequireConverged()
		for c, want := range map[*nettest.Client][]ecs.Entity{owner: {guard, blind, scout, seen}, mate: {guard, scout, seen}, enemy: {guard, seen, unseen}} {
			for _, e := range []ecs.Entity{guard, blind, scout, seen, unseen} {
				if c.World().Alive(e) != slices.Contains(want, e) || ecs.Has[foretick.Predicted](c.World(), e) {
					t.Errorf("player %d has %v: %t; want just %v, and none predicted", c.Player(), e, c.World().Alive(e), want)
				}
			}
		}
		for c, want := range map[*nettest.Client]Troop{owner: {1, 5, 7}, mate: {1, 5, 0}, enemy: {1, 0, 0}} {
			if got := *ecs.Get[Troop](c.World(), guard); got != want {
				t.Errorf("player %d has %+v; want %+v", c.Player(), got, want)
			}
		}
		if tier, y := owner.Context().TierOf(guard), posOf(owner.World(), guard).Y; tier != foretick.TierImportant || y < 2 {
			t.Errorf("the guard is %v, and has marched %v m", tier, y)
		}
	})
}

func TestRevealAndHideTakeHoldOnTheirTick(t *testing.T) {
	nettest.Run(t, with(sided), seeing(100), func(t *testing.T, m *nettest.Match) {
		owner, enemy, mate := m.Join(lossy), m.Join(lossy), m.Join(lossy)
		watcher := m.Spectate(lossy)
		m.Ready()
		var spy, pack ecs.Entity
		m.InRules(func(c *foretick.Context) {
			spy, pack = troop(c, owner.Player(), 5), c.Spawn(0)
			ecs.Set(c.World(), pack, ecs.ChildOf{Parent: spy})
		})
		for n, step := range []struct {
			name string
			do   func(c *foretick.Context) error
			see  []*nettest.Client
		}{
			{"hidden from all, inside a query", func(c *foretick.Context) (err error) {
				for q := ecs.NewFilter1[Troop](c.World()).Query(); q.Next(); {
					_ = c.Hide(spy, foretick.ToAll())
					err = c.Reveal(spy, foretick.ToOwnersTeam())
				}
				return err
			}, []*nettest.Client{mate}},
			{"found out", func(c *foretick.Context) error { return c.Reveal(spy, foretick.ToPlayers(enemy.Player())) }, []*nettest.Client{mate, enemy}},
			{"far away", func(c *foretick.Context) error {
				ecs.Get[foretick.Transform](c.World(), spy).Pos.X = 5000
				return c.Hide(spy, foretick.ToPlayers(mate.Player()))
			}, []*nettest.Client{enemy}},
			{"as it was", func(c *foretick.Context) error {
				ecs.Remove[foretick.Visibility](c.World(), spy)
				return nil
			}, []*nettest.Client{watcher}},
		} {
			m.Run(sec + time.Duration(n)*sec/60)
			m.InRules(func(c *foretick.Context) {
				if err := step.do(c); err != nil {
					t.Error(err)
				}
				foretick.Emit(c, pack, foretick.ToViewers(), Cry{N: int32(n)})
			})
			m.Run(3 * sec)
			for _, c := range []*nettest.Client{owner, enemy, mate, watcher} {
				want := c == owner || slices.Contains(step.see, c)
				if has, hears := c.World().Alive(pack), slices.Contains(heard(c), Cry{N: int32(n)}); has != want || hears != want || c.World().Alive(spy) != want {
					t.Errorf("%s: player %d has the pack: %t, and heard it: %t; want %t", step.name, c.Player(), has, hears, want)
				}
			}
		}
	})
}

func TestAnEntityNamesOnlySoManyAndForgetsWhoLeaves(t *testing.T) {
	nettest.Run(t, with(sided), nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		stays, goes := m.Join(near), m.Join(near)
		m.Ready()
		var door ecs.Entity
		var errs []error
		hide := func(players ...foretick.PlayerID) {
			m.InRules(func(c *foretick.Context) { errs = append(errs, c.Hide(door, foretick.ToPlayers(players...))) })
			m.Run(sec)
		}
		m.InRules(func(c *foretick.Context) { door = c.Spawn(0) })
		crowd := []foretick.PlayerID{goes.Player()}
		for p := range foretick.PlayerID(63) {
			crowd = append(crowd, 100+p)
		}
		hide(crowd...)
		hide(stays.Player())
		shown := stays.World().Alive(door)
		goes.Leave()
		m.Run(sec)
		if hide(stays.Player()); errs[0] != nil || errs[1] == nil || errs[2] != nil || !shown || stays.World().Alive(door) {
			t.Errorf("got the errors %v; it was shown after the refusal: %t, and now: %t", errs, shown, stays.World().Alive(door))
		}
	})
}

func TestASourceThatNeverLastsATickHasItsOwnAudience(t *testing.T) {
	for _, inQuery := range []bool{false, true} {
		nettest.Run(t, with(func(g *foretick.Game) {
			sided(g)
			g.SetInterestFilter(func(c *foretick.Context, _ foretick.PlayerID, e ecs.Entity) bool {
				return ecs.NewFilter1[Side](c.World()).Count() > 0 && !ecs.Has[cloak](c.World(), e)
			})
		}), seeing(100), func(t *testing.T, m *nettest.Match) {
			owner, enemy := m.Join(lossy), m.Join(lossy)
			m.Ready()
			blasts := func(c *foretick.Context) {
				w, p := c.World(), owner.Player()
				cloaked := tagged[cloak](c, troop(c, p, 5))
				child := fixture.Drift(c, geom.Vec3{}, geom.Vec2{})
				ecs.Set(w, child, ecs.ChildOf{Parent: cloaked})
				hidden := troop(c, p, 5)
				_ = c.Hide(hidden, foretick.ToTeam(teamOf(enemy.Player())))
				sources := []ecs.Entity{troop(c, p, 5), troop(c, p, 500), child, cloaked, hidden, tagged[foretick.TeamOnly](c, troop(c, p, 5))}
				for n, e := range sources {
					foretick.Emit(c, e, foretick.ToViewers(), Cry{N: int32(n)})
				}
				for _, e := range slices.Backward(sources) {
					w.Despawn(e)
				}
			}
			m.InRules(func(c *foretick.Context) {
				if inQuery {
					q := ecs.NewFilter1[Side](c.World()).Query()
					defer q.Close()
				}
				blasts(c)
			})
			if m.Run(4 * sec); len(heard(owner)) != 6 || !slices.Equal(heard(enemy), []Cry{{}}) {
				t.Errorf("in a query: %t: the owner heard %v, and the enemy %v; want all, and the first", inQuery, heard(owner), heard(enemy))
			}
		})
	}
}

// fogged gives each player a scout that is hidden from the other team, and has every client
// report what it should not know.
func fogged(t *testing.T) func() *foretick.Game {
	return with(func(g *foretick.Game) {
		sided(g)
		g.AddMode(foretick.Mode{Name: "fog", Profile: foretick.Profile{InterestRadius: 50}})
		g.AddSystem(foretick.Rules, "scouts", func(c *foretick.Context) {
			for _, j := range c.Joins() {
				scout := troop(c, j.Player, 300)
				ecs.Set(c.World(), scout, fixture.Drifter{Vel: geom.Vec2{Y: 1}})
				ecs.Set(c.World(), scout, foretick.Vision{Radius: 80, Shared: true})
				if err := c.Hide(scout, foretick.ToTeam(3-teamOf(j.Player))); err != nil {
					t.Error(err)
				}
			}
		})
	})
}

func TestFogLastsThroughJoinsReturnsTravelsMigrationsAndAReplay(t *testing.T) {
	file := filepath.Join(t.TempDir(), "fog.replay")
	nettest.Run(t, fogged(t), nettest.Config{Hosted: true, Record: file}, func(t *testing.T, m *nettest.Match) {
		clients := append([]*nettest.Client{known(m, lossy, play.NewIdentity(play.Key{1}))}, wandering(m, lossy, lossy)...)
		check := func(after string) {
			m.Run(8 * sec)
			m.RequireConverged()
			for _, c := range clients {
				var got, want []Troop
				for q := ecs.NewFilter1[Troop](c.World()).Query(); q.Next(); {
					got = append(got, *q.Get())
				}
				for q := ecs.NewFilter1[Troop](m.Authority()).Query(); q.Next(); {
					if p := q.Get().For; p == c.Player() {
						want = append(want, Troop{p, 5, 7})
					} else if teamOf(p) == teamOf(c.Player()) {
						want = append(want, Troop{p, 5, 0})
					}
				}
				byPlayer := func(a, b Troop) int { return int(a.For) - int(b.For) }
				slices.SortFunc(got, byPlayer)
				if slices.SortFunc(want, byPlayer); len(want) < 2 || !slices.Equal(got, want) {
					t.Errorf("after %s player %d has %v; want %v", after, c.Player(), got, want)
				}
			}
		}
		check("the start")
		clients = append(clients, wandering(m, lossy)...)
		check("a late join")
		clients[0].Kill()
		clients[0].Restart()
		check("a return")
		m.InRules(func(c *foretick.Context) { c.Travel(foretick.Destination{}) })
		check("a travel")
		m.Host().Kill()
		if check("a migration"); clients[1].Report().Migrations != 1 {
			t.Error("the host did not change")
		}
	})
	if replayedTo[fixture.Tally](t, fogged(t), file).Luck == 0 {
		t.Error("the replay is empty")
	}
}

func TestWhatATeamAlwaysPredictsKeepsItsSecretsFromOthers(t *testing.T) {
	nettest.Run(t, with(sided), seeing(100), func(t *testing.T, m *nettest.Match) {
		ours, theirs := m.Join(near), m.Join(near)
		m.Ready()
		var gate ecs.Entity
		m.InRules(func(c *foretick.Context) {
			gate = tagged[foretick.AlwaysPredicted](c, c.Spawn(0))
			ecs.Set(c.World(), gate, Troop{0, 5, 7})
			ecs.Set(c.World(), gate, foretick.OnTeam{Team: teamOf(ours.Player())})
		})
		m.Run(2 * sec)
		for c, want := range map[*nettest.Client]Troop{ours: {0, 5, 7}, theirs: {}} {
			if got := *ecs.Get[Troop](c.World(), gate); got != want || ecs.Has[foretick.Predicted](c.World(), gate) != (c == ours) {
				t.Errorf("player %d has %+v; want %+v, predicted by its team alone", c.Player(), got, want)
			}
		}
	})
}

func TestAReliableEventDoesNotWaitForWhatIsDrawnLate(t *testing.T) {
	nettest.Run(t, with(sided), seeing(500), func(t *testing.T, m *nettest.Match) {
		a := m.Join(near)
		m.Ready()
		m.Run(sec)
		var distant ecs.Entity
		m.InRules(func(c *foretick.Context) {
			distant = fixture.Drift(c, geom.Vec3{X: 300}, geom.Vec2{})
			foretick.Emit(c, distant, foretick.ToViewers(), Cry{N: 1})
		})
		m.Run(300 * ms)
		if len(heard(a)) != 1 || !a.World().Alive(distant) {
			t.Errorf("heard %v; the source is there: %t", heard(a), a.World().Alive(distant))
		}
	})
}

func TestAnArmyThatOutgrowsTheBudgetSetsOffWithoutJumping(t *testing.T) {
	nettest.Run(t, with(sided), seeing(30), func(t *testing.T, m *nettest.Match) {
		a := m.Join(near)
		m.Ready()
		army := make([]ecs.Entity, 800)
		m.InRules(func(c *foretick.Context) {
			for i := range army {
				army[i] = troop(c, a.Player(), 60+float64(i)/40)
			}
		})
		m.Run(6 * sec)
		m.InRules(func(c *foretick.Context) {
			for i, e := range army {
				ecs.Set(c.World(), e, fixture.Drifter{Vel: geom.Vec2{X: float64(i%7) / 7, Y: 4}})
			}
		})
		last, longest := make([]float64, len(army)), 0.0
		for range 300 {
			m.Run(sec / 60)
			for i, e := range army {
				drawn, _ := foretick.Drawn[foretick.Transform](a.Context(), e)
				longest, last[i] = max(longest, drawn.Pos.Y-last[i]), drawn.Pos.Y
			}
		}
		if longest > 0.3 || slices.Min(last) < 1 {
			t.Errorf("one moved %.2f in a frame, and the hindmost has come %.1f", longest, slices.Min(last))
		}
	})
}
