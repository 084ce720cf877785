package docs_test

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/players"
)

type muddy struct{ players.PredictedMovement }

func (m muddy) Step(c *foretick.Context, pawn ecs.Entity, in players.MoveInput) {
	if at, _ := ecs.Read[foretick.Transform](c.World(), pawn); at.Pos.X > 10 {
		in.Buttons &^= components.Sprint | components.Jump
	}
	m.PredictedMovement.Step(c, pawn, in)
}

func Example_movement() {
	players.Install(g, players.Config{Movement: muddy{}})
}
