package game

import (
	"math"
	"math/rand/v2"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/players"
)

// bot chases the crate and shoots at its carrier. With the crate, it wanders.
func bot(seed uint64, behave foretick.Behaviour) foretick.Controls {
	random, goal := rand.New(rand.NewPCG(seed, 0)), 0.0
	return foretick.Control(func(c *foretick.Context, p foretick.PlayerID) (in Input) {
		w, fights := c.World(), behave == foretick.Fight
		me, crate := ecs.Get[foretick.Transform](w, players.LocalPawn(c, p)), ecs.Get[foretick.Transform](w, TheCrate(w))
		if me == nil || crate == nil {
			return in
		}
		carrier, whim := c.OwnerOf(TheCrate(w)), random.IntN(40) == 0
		if carrier != p && fights && (carrier == 0 || whim) {
			goal = crate.Pos.X
		} else if whim {
			goal = random.Float64()*30 - 15
		}
		if way := goal - me.Pos.X; math.Abs(way) > 0.3 {
			in.Run = int8(math.Copysign(1, way))
		}
		in.Jump, in.Grab, in.Fire = random.IntN(60) == 0, fights, fights && carrier != 0 && carrier != p
		return in
	})
}
