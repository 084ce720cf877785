package grid_test

import (
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/save"
	"github.com/foretick/foretick/systems/grid"
	"github.com/foretick/foretick/systems/internal/looptest"
)

func TestImportedChunksTakeThePlaceOfThoseThatAreThere(t *testing.T) {
	g := foretick.NewGame("cave")
	grid.Install(g, grid.Config{Columns: 32, Rows: 16})
	l, at := looptest.New(g), grid.Point{X: 20, Y: 3}
	var f *save.File
	l.InRules(func(c *foretick.Context) {
		grid.Set(c, at, 5)
		f = save.ExportWorld(c)
		grid.Set(c, at, 9)
	})
	l.InRules(func(c *foretick.Context) {
		if _, err := save.Import(c, f); err != nil {
			t.Fatal(err)
		}
	})
	if chunks, cell := ecs.NewFilter1[grid.Chunk](l.World()).Count(), grid.Of(l.World()).At(at); chunks != 2 || cell != 5 {
		t.Errorf("it has %d chunks, and the cell is %d; want 2 and the saved 5", chunks, cell)
	}
}
