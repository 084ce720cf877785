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
	random := rand.New(rand.NewPCG(seed, 0))
	fights := behave == foretick.Fight
	goal := 0.0
	return foretick.Control(func(c *foretick.Context, p foretick.PlayerID) (in Input) {
		w := c.World()
		me, alive := ecs.Read[foretick.Transform](w, players.LocalPawn(c, p))
		crate, found := ecs.Read[foretick.Transform](w, TheCrate(w))
		if !alive || !found {
			return in
		}
		carrier := c.OwnerOf(TheCrate(w))
		whim := random.IntN(40) == 0
		if carrier != p && fights && (carrier == 0 || whim) {
			goal = crate.Pos.X
		} else if whim {
			goal = random.Float64()*30 - 15
		}
		if way := goal - me.Pos.X; math.Abs(way) > 0.3 {
			in.Run = int8(math.Copysign(1, way))
		}
		in.Jump = random.IntN(60) == 0
		in.Grab = fights
		in.Fire = fights && carrier != 0 && carrier != p
		return in
	})
}
