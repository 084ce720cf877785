package game_test

import (
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/examples/urban-dm/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/nettest"
)

// byDoor is 1.2 m to the left of a door in a wall that runs down the map.
var byDoor = geom.Vec3{X: 24.05, Y: 8}

func TestADoorStopsAWalkerUntilUsedAndNeverShutsOnOne(t *testing.T) {
	nettest.Run(t, game.New, endless, func(t *testing.T, m *nettest.Match) {
		const doorX = 25.25
		both := start(m, far, byDoor, byDoor.Add(geom.Vec3{Y: 0.5}))
		x := func() float64 { return pawnOf[foretick.Transform](m.Authority(), both[0]).Pos.X }
		var east game.Input
		east.Walker.Move.X = 0.3
		nettest.Hold(both[0], east)
		if m.Run(2 * time.Second); x() < byDoor.X+0.5 || x() > doorX {
			t.Fatalf("the walker is at %v; want it against the door", x())
		}

		// Two hands on the same tick must not undo each other.
		at := m.Tick() + 30
		for _, c := range both {
			nettest.Script(c, func(c *foretick.Context, _ foretick.PlayerID) (in game.Input) {
				if c.Tick() == at {
					return press(components.Use)
				}
				return in
			})
		}
		if m.Run(time.Second); len(openDoors(m.Authority())) != 1 {
			t.Fatal("the door did not open")
		}
		if m.Run(12 * time.Second); len(openDoors(m.Authority())) != 1 {
			t.Fatal("the door shut on the walker")
		}
		nettest.Hold(both[0], east)
		if m.Run(2 * time.Second); x() < doorX+1 || len(openDoors(both[1].World())) != 0 {
			t.Errorf("the walker is at %v; want it through, and the door shut behind", x())
		}
	})
}
