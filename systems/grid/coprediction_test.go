package grid_test

import (
	"slices"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/systems/grid"
)

func TestAViewerWhoPredictsADiggerSeesOnlyTheEditsThatAreMade(t *testing.T) {
	for was, want := range map[grid.Cell][]grid.Cell{rock: {rock, air}, claimed: {claimed}} {
		nettest.Run(t, newMine(32, 16), nettest.Config{}, func(t *testing.T, m *nettest.Match) {
			viewer, digger := m.Join(lossy), m.Join(far)
			m.Ready()
			e := players.PawnOf(m.Authority(), digger.Player())
			m.InRules(func(c *foretick.Context) {
				ecs.Set(c.World(), e, foretick.PredictedByViewers{})
				grid.Set(c, door, was)
			})
			nettest.Hold(digger, east)
			m.Run(2 * time.Second)
			nettest.Hold(digger, players.MoveInput{Move: east.Move, Buttons: components.Use})
			var seen []grid.Cell
			for range 150 {
				m.Run(17 * time.Millisecond)
				seen = append(seen, cell(viewer, door))
			}
			m.RequireConverged()
			if seen = slices.Compact(seen); !slices.Equal(seen, want) {
				t.Errorf("the viewer had %v in the cell; want %v", seen, want)
			}
			x, r := pawn(viewer.World(), digger).Pos.X, viewer.Report()
			if through := x > 8; through != (was == rock) || r.Corrections != 0 || !ecs.Has[foretick.Predicted](viewer.World(), e) {
				t.Errorf("the viewer has the digger at %v, with %+v", x, r)
			}
		})
	}
}
