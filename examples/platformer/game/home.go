package game

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/players"
)

// GoHome is the command that takes a player back to the start.
type GoHome struct{}

func goHome(c *foretick.Context, from foretick.Caller, _ GoHome) (foretick.None, error) {
	w := c.World()
	if c.OwnerOf(TheCrate(w)) == from.Player {
		return foretick.None{}, foretick.Rejection("not while you have the crate")
	}
	if at := ecs.Get[foretick.Transform](w, players.PawnOf(w, from.Player)); at != nil {
		at.Teleport(place(c, from.Player).Pos)
	}
	return foretick.None{}, nil
}
