package agents_test

import (
	"context"
	"path/filepath"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/systems/agents"
)

var (
	steady = nettest.Link{RTT: 100 * time.Millisecond}
	lossy  = nettest.Link{RTT: 100 * time.Millisecond, Jitter: 10 * time.Millisecond, Loss: 0.03}
)

type click struct {
	Held bool
	At   geom.Vec2 `net:"step=1/16,min=-64,max=64"`
}

// tour has places in the open, across the wall, in the sealed room, in a wall and in the tower.
var tour = []geom.Vec2{xy(26, 9), xy(12, 10), xy(32, 15), xy(20, 15), xy(14, 6), xy(25, 22), xy(16, 4)}

// clickToMove has a hero for each player, and minions that chase them or tour the map. Its budget
// is small, so searches take many ticks. If doors is set, one shuts and opens, and one slides.
func clickToMove(minions int, doors bool) func() *foretick.Game {
	return func() *foretick.Game {
		g := newGame(twoDoors, agents.Config{WorkPerTick: 300})
		foretick.UseInput[click](g)
		g.AddSystem(foretick.Start, "populate", func(c *foretick.Context) {
			block(c, xy(14, 6), 1)
			for i := range minions {
				spawn(c, 0, xy(float64(3+i%10), float64(10+i/10)))
			}
			if doors {
				block(c, northGap, 1.5)
				block(c, southGap, 1.5)
			}
		})
		g.AddSystem(foretick.Simulate, "click", obeyClicks, foretick.Before(agents.MoveSystem))
		g.AddSystem(foretick.Rules, "heroes", spawnHeroes)
		g.AddSystem(foretick.Rules, "minions", orderMinions)
		g.AddSystem(foretick.Rules, "doors", workDoors)
		g.SetBot(func(uint64, foretick.Behaviour) foretick.Controls {
			return foretick.Control(func(c *foretick.Context, p foretick.PlayerID) click {
				return click{true, tour[(int(c.Tick())/150+int(p))%len(tour)]}
			})
		})
		return g
	}
}

func obeyClicks(c *foretick.Context) {
	for q := ecs.NewFilter2[agents.Agent, foretick.Owner](c.World()).Query(); q.Next(); {
		a, owner := q.Get()
		if in := foretick.InputOf[click](c, owner.Player); in.Held {
			must(a.GoTo(in.At))
		}
	}
}

func spawnHeroes(c *foretick.Context) {
	for _, j := range c.Joins() {
		spawn(c, j.Player, xy(4, float64(2+j.Player%6)))
	}
	for _, p := range c.Leaves() {
		c.World().Despawn(heroOf(c.World(), p))
	}
}

func orderMinions(c *foretick.Context) {
	w := c.World()
	hero := heroOf(w, 1)
	for q := ecs.NewFilter1[agents.Agent](w).Without(ecs.Type[foretick.Owner]()).Query(); q.Next(); {
		n := int(q.Entity() % 1024)
		if hero != 0 && n%2 == 0 {
			must(q.Get().GoTo(posOf(w, hero)))
		} else {
			must(q.Get().GoTo(tour[(int(c.Tick())/200+n)%len(tour)]))
		}
	}
}

func workDoors(c *foretick.Context) {
	for q := ecs.NewFilter2[foretick.Transform, components.Obstacle](c.World()).Query(); q.Next(); {
		switch at, o := q.Get(); {
		case at.Pos.X != northGap.X:
		case at.Pos.Y == northGap.Y:
			o.Open = c.Tick()/100%3 != 0
		default:
			at.Pos.Y = southGap.Y - 2 + float64(2*geom.Cos(float64(c.Tick())/40))
		}
	}
}

func heroOf(w *ecs.World, p foretick.PlayerID) (e ecs.Entity) {
	for q := ecs.NewFilter1[foretick.Owner](w).With(ecs.Type[agents.Agent]()).Read(); q.Next(); {
		if q.Get().Player == p {
			e = q.Entity()
		}
	}
	return e
}

func countOf(w *ecs.World, status agents.Status) (n int) {
	for q := ecs.NewFilter1[agents.Agent](w).Read(); q.Next(); {
		if a := q.Get(); a.Status() == status {
			n++
		}
	}
	return n
}

func TestClickToMoveIsPredictedInACrowd(t *testing.T) {
	nettest.Run(t, clickToMove(80, false), nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		us, them := m.Join(steady), m.Join(steady)
		m.Ready()
		m.Run(time.Second)
		us.Bot(foretick.Walk)
		them.Bot(foretick.Walk)
		hero := heroOf(m.Authority(), us.Player())
		var searchedTogether, touched int
		for range 400 {
			m.Run(50 * time.Millisecond)
			w := m.Authority()
			if statusOf(w, hero) == agents.Searching && countOf(w, agents.Searching) > 3 {
				searchedTogether++
			}
			for q := ecs.NewFilter1[agents.Agent](w).Without(ecs.Type[foretick.Owner]()).Read(); q.Next(); {
				if posOf(w, q.Entity()).Dist(posOf(w, hero)) < 2.5*radius {
					touched++
				}
			}
		}
		r := us.Report()
		if r.Corrections != 0 || r.SnapshotsCompared < 300 || r.MetresMoved < 50 || searchedTogether == 0 || touched < 100 {
			t.Errorf("%d corrections in %d snapshots, over %.0f m; it searched among others %d times and touched them %d times\n%v",
				r.Corrections, r.SnapshotsCompared, r.MetresMoved, searchedTogether, touched, r.Mispredicted)
		}
		for q := ecs.NewFilter1[agents.Agent](us.World()).Read(); q.Next(); {
			if known := q.Get() != (agents.Agent{}); known != (q.Entity() == hero) {
				t.Errorf("whether the client knows the Agent of %v is %v; want only its own", q.Entity(), known)
			}
		}
	})
}

func TestAMinionThatDoesNotMoveCostsOnlookersNothing(t *testing.T) {
	bytes := func(ordered bool) (n int) {
		game := func() *foretick.Game {
			g := newGame(twoDoors, agents.Config{})
			g.AddSystem(foretick.Start, "spawn", func(c *foretick.Context) { ecs.Set(c.World(), spawn(c, 0, xy(5, 5)), components.Frozen{}) })
			if ordered {
				g.AddSystem(foretick.Rules, "order", orderMinions)
			}
			return g
		}
		nettest.Run(t, game, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
			c := m.Join(steady)
			m.Run(10 * time.Second)
			if n = c.Report().PayloadDown; countOf(m.Authority(), agents.Moving) == 1 != ordered {
				t.Error("want the minion to have a path only if it was ordered")
			}
		})
		return n
	}
	if with, without := bytes(true), bytes(false); with != without {
		t.Errorf("a client was sent %d bytes while a minion's path changed, and %d while it had none", with, without)
	}
}

// roam has bots and minions walk while the doors work, and one more machine come late.
func roam(t *testing.T, m *nettest.Match) {
	us, them := m.Join(lossy), m.Join(lossy)
	us.Bot(foretick.Walk)
	them.Bot(foretick.Walk)
	m.Ready()
	m.Run(3 * time.Second)
	m.RunUntil(10*time.Second, func() bool { return countOf(m.Authority(), agents.Searching) > 3 })
	if m.Model().Peers() {
		m.Spectate(lossy)
	} else {
		m.Join(lossy).Bot(foretick.Walk)
	}
	m.Run(5 * time.Second)
	m.RequireConverged()
	if r := us.Report(); r.MetresMoved < 15 {
		t.Errorf("the hero walked %.0f m", r.MetresMoved)
	}
}

func TestEveryModel(t *testing.T) {
	nettest.EveryModel(t, clickToMove(20, true), nettest.Config{}, roam)
}
func TestSync(t *testing.T)  { nettest.SyncTest(t, clickToMove(20, true), nettest.Config{}, roam) }
func TestOrder(t *testing.T) { nettest.OrderTest(t, clickToMove(40, true), nettest.Config{}, roam) }

func TestAMatchReplays(t *testing.T) {
	path := filepath.Join(t.TempDir(), "match.replay")
	nettest.Run(t, clickToMove(20, true), nettest.Config{Record: path}, roam)
	s, err := play.Replay(clickToMove(20, true), path, play.Config{})
	if err == nil {
		err = s.Run(context.Background())
	}
	if err != nil {
		t.Error(err)
	}
}

func TestGauntlet(t *testing.T) {
	if counts := nettest.Gauntlet(t, clickToMove(4, true), nettest.GauntletConfig{Sample: 3}); counts.Survived == 0 {
		t.Errorf("got %+v; want a match that was survived", counts)
	}
}
