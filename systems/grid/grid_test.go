package grid_test

import (
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/systems/grid"
)

const air, rock, claimed grid.Cell = 0, 1, 2

var (
	far   = nettest.Link{RTT: 150 * time.Millisecond}
	lossy = nettest.Link{RTT: 150 * time.Millisecond, Loss: 0.05}
	east  = players.MoveInput{Move: geom.Vec2{X: 1}}
	dig   = players.MoveInput{Buttons: components.Use}
	// door is the cell of the first wall that lies east of where players start.
	door = grid.Point{X: 4, Y: 8}
)

// Quarry counts the edits that Rules allowed.
type Quarry struct{ Dug int }

// newMine has a wall in every 100th column from the 4th, and Use digs the cell to
// the east. Rules refuse to dig what is claimed, which a client does not know.
func newMine(columns, rows int) func() *foretick.Game {
	return func() *foretick.Game {
		g := foretick.NewGame("mine")
		g.AddMode(foretick.Mode{Name: "mine", Profile: foretick.Profile{InterestRadius: 40}})
		foretick.RegisterResource[Quarry](g)
		players.Install(g, players.Config{Place: func(*foretick.Context, foretick.PlayerID) foretick.Transform {
			return foretick.Transform{Pos: geom.Vec3{X: 3.5, Y: 8.5}}
		}})
		grid.Install(g, grid.Config{
			Columns: columns, Rows: rows,
			Fill: func(_ *foretick.Context, at grid.Point) grid.Cell {
				if at.X%100 == door.X {
					return rock
				}
				return air
			},
			OnEdit: func(c *foretick.Context, _ foretick.PlayerID, _ grid.Point, from, _ grid.Cell) bool {
				if from != claimed {
					ecs.Resource[Quarry](c.World()).Dug++
				}
				return from != claimed
			},
		})
		g.AddSystem(foretick.Simulate, "dig", func(c *foretick.Context) {
			cells := grid.Of(c.World())
			for q := ecs.NewFilter2[foretick.Transform, components.Intent](c.World()).Query(); q.Next(); {
				if at, in := q.Get(); in.Pressed.Has(components.Use) {
					grid.Edit(c, c.OwnerOf(q.Entity()), cells.Locate(at.Pos.XY()).Add(grid.Point{X: 1}), air)
				}
			}
		}, foretick.After(players.IntentSystem))
		return g
	}
}

func pawn(w *ecs.World, c *nettest.Client) *foretick.Transform {
	return ecs.Get[foretick.Transform](w, players.PawnOf(w, c.Player()))
}

func cell(c *nettest.Client, at grid.Point) grid.Cell { return grid.Of(c.World()).At(at) }

func digThrough(t *testing.T, m *nettest.Match) {
	a, b := m.Join(far), m.Join(lossy)
	m.Ready()
	nettest.Hold(a, east)
	nettest.Hold(b, east)
	m.Run(time.Second)
	shot := func() bool {
		_, hit := components.Collider(b.World()).Ray(geom.Vec3{X: 1, Y: 8.5, Z: 1}, geom.Vec3{X: 9})
		return hit
	}
	if x := pawn(m.Authority(), a).Pos.X; x < 3.55 || x > 3.6 || !shot() {
		t.Fatalf("the wall at 4 let a pawn reach %v; stops shots: %v", x, shot())
	}
	before := a.Report().Corrections
	nettest.Hold(a, players.MoveInput{Move: east.Move, Buttons: components.Use})
	m.RunUntil(time.Second, func() bool { return cell(a, door) == air })
	if m.Model() == foretick.Server && grid.Of(m.Authority()).At(door) != rock {
		t.Error("the dig was not predicted")
	}
	for range 150 {
		if m.Run(17 * time.Millisecond); cell(a, door) != air {
			t.Fatal("the dug cell came back")
		}
	}
	m.RequireConverged()
	if xa, xb := pawn(m.Authority(), a).Pos.X, pawn(m.Authority(), b).Pos.X; min(xa, xb) < 8 || shot() || cell(b, door) != air {
		t.Errorf("pawns are at %v and %v; the hole stops shots: %v", xa, xb, shot())
	}
	if r := a.Report(); r.Corrections != before || ecs.Resource[Quarry](m.Authority()).Dug != 1 {
		t.Errorf("%d corrections for the digger, %v; %+v", r.Corrections-before, a.Mispredictions(), ecs.Resource[Quarry](m.Authority()))
	}
}

func TestAWallStopsWalkersAndShotsUntilItIsDug(t *testing.T) {
	nettest.EveryModel(t, newMine(32, 16), nettest.Config{}, digThrough)
	nettest.SyncTest(t, newMine(32, 16), nettest.Config{}, digThrough)
	nettest.OrderTest(t, newMine(32, 16), nettest.Config{}, digThrough)
}

func TestACellDugOutOfSightIsRightOnArrival(t *testing.T) {
	nettest.EveryModel(t, newMine(224, 16), nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		distant, near := grid.Point{X: 204, Y: 8}, grid.Point{X: 4, Y: 2}
		a := m.Join(lossy)
		m.Ready()
		goTo := func(x float64) {
			m.InRules(func(c *foretick.Context) { pawn(c.World(), a).Teleport(geom.Vec3{X: x, Y: 8.5}) })
			m.Run(time.Second)
			m.RequireConverged()
		}
		digUnseen := func(at grid.Point) {
			m.InRules(func(c *foretick.Context) { grid.Set(c, at, air) })
			m.Run(time.Second)
			if known := grid.Of(a.World()).Known(at); known != (m.Model() != foretick.Server) {
				t.Errorf("knows %v from 200 m: %v", at, known)
			}
		}
		check := func(c *nettest.Client, at grid.Point) {
			if got, beside := cell(c, at), cell(c, at.Add(grid.Point{Y: 1})); got != air || beside != rock {
				t.Errorf("player %d has %v at %v, and %v beside it", c.Player(), got, at, beside)
			}
		}
		digUnseen(distant)
		goTo(200)
		check(a, distant)
		digUnseen(near) // in a chunk that the client once had
		goTo(2)
		check(a, near)

		late := m.Join(lossy)
		m.Ready()
		m.RequireConverged()
		check(late, near)
	})
}

func TestAWronglyPredictedDigIsUndone(t *testing.T) {
	nettest.EveryModel(t, newMine(32, 16), nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		a := m.Join(far)
		m.Ready()
		m.InRules(func(c *foretick.Context) { grid.Set(c, door, claimed) })
		m.Run(time.Second)
		nettest.Hold(a, players.MoveInput{Move: east.Move, Buttons: components.Use})
		var guessed time.Duration
		for range 60 {
			if m.Run(17 * time.Millisecond); cell(a, door) == air {
				guessed += 17 * time.Millisecond
			}
		}
		if (guessed > 0) != (m.Model() == foretick.Server) || guessed > 2*far.RTT {
			t.Errorf("the cell was open for %v", guessed)
		}
		if x := pawn(a.World(), a).Pos.X; cell(a, door) != claimed || x > 3.6 {
			t.Errorf("the cell is %v, and the pawn at %v", cell(a, door), x)
		}
		m.RequireConverged()
	})
}

// A peer guesses that another goes on digging a tunnel, when they have stopped.
func TestADigRollsBack(t *testing.T) {
	newGame := func() *foretick.Game {
		g := newMine(16, 256)()
		g.AddSystem(foretick.Rules, "tunnel", func(c *foretick.Context) {
			if foretick.InputOf[players.MoveInput](c, 1).Buttons.Has(components.Aim) {
				q := ecs.Resource[Quarry](c.World())
				grid.Set(c, grid.Point{X: door.X, Y: q.Dug}, air)
				q.Dug++
			}
		})
		return g
	}
	nettest.Run(t, newGame, nettest.Config{Model: foretick.Rollback, InputDelay: -1}, func(t *testing.T, m *nettest.Match) {
		a, b := m.Join(nettest.Link{RTT: 80 * time.Millisecond}), m.Join(nettest.Link{RTT: 80 * time.Millisecond})
		m.Ready()
		length := func() (n int) {
			for cell(b, grid.Point{X: door.X, Y: n}) == air && n < 256 {
				n++
			}
			return n
		}
		nettest.Hold(a, players.MoveInput{Buttons: components.Aim})
		m.Run(500 * time.Millisecond)
		nettest.Hold(a, players.MoveInput{})
		longest := 0
		for range 30 {
			m.Run(17 * time.Millisecond)
			longest = max(longest, length())
		}
		m.RequireConverged()
		if want := ecs.Resource[Quarry](m.Authority()).Dug; length() != want || longest <= want {
			t.Errorf("the tunnel was guessed at %d cells and is now %d; want more than, and then, %d", longest, length(), want)
		}
	})
}

func TestOnlyChangedCellsAreSent(t *testing.T) {
	// measure returns what a digger and an onlooker are sent in 3 s.
	measure := func(side int, act func(*nettest.Match, *nettest.Client)) (bytes [2]int) {
		nettest.Run(t, newMine(side, side), nettest.Config{}, func(_ *testing.T, m *nettest.Match) {
			a, b := m.Join(far), m.Join(far)
			m.Run(5 * time.Second)
			start, end := [2]int{a.Report().PayloadDown, b.Report().PayloadDown}, m.Tick()+180
			act(m, a)
			m.RunUntil(4*time.Second, func() bool { return m.Tick() >= end })
			bytes = [2]int{a.Report().PayloadDown - start[0], b.Report().PayloadDown - start[1]}
		})
		return bytes
	}
	rest := func(*nettest.Match, *nettest.Client) {}
	tiny, idle := measure(1, rest), measure(256, rest)
	set := measure(256, func(m *nettest.Match, _ *nettest.Client) {
		m.InRules(func(c *foretick.Context) { grid.Set(c, door, air) })
	})
	edited := measure(256, func(_ *nettest.Match, a *nettest.Client) { nettest.Hold(a, dig) })
	t.Logf("at rest: %d bytes with 1 chunk, %d with 256; a Set adds %d; an Edit adds %d for an onlooker and %d for the digger",
		tiny[1], idle[1], set[1]-idle[1], edited[1]-idle[1], edited[0]-idle[0])
	if idle[1] > tiny[1] {
		t.Error("chunks that do not change cost bytes")
	}
	if cost := set[1] - idle[1]; cost < 1 || cost > 60 {
		t.Errorf("a cell cost %d bytes", cost)
	}
}
