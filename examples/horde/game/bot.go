package game

import (
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/rng"
	"github.com/foretick/foretick/systems/grid"
)

// A bot mines the nearest ore while it can, and keeps away from bugs and other miners.
type bot struct {
	random rng.Source
	digs   bool
	// It keeps to input until rethink, as a person would.
	input   Input
	rethink foretick.Tick
}

func newBot(seed uint64, behave foretick.Behaviour) foretick.Controls {
	b := &bot{random: rng.New(seed), digs: behave != foretick.Walk}
	return foretick.Control(b.sample)
}

func (b *bot) sample(c *foretick.Context, p foretick.PlayerID) Input {
	w := c.World()
	at := ecs.Get[foretick.Transform](w, players.LocalPawn(c, p))
	if at == nil || c.Tick() < b.rethink && b.rethink <= after(c, time.Second) {
		return b.input
	}
	if stage := ecs.Resource[Run](w).Stage; stage == Wave {
		b.input, b.rethink = b.steer(w, at.Pos.XY()), after(c, 150*time.Millisecond)
	} else if b.input, b.rethink = (Input{}), after(c, 600*time.Millisecond); !MinerOf(w, p).Ready {
		b.shop(c, p, stage)
	}
	return b.input
}

// shop buys something, or else is ready. If a command fails, it soon tries again.
func (b *bot) shop(c *foretick.Context, p foretick.PlayerID, stage Stage) {
	progress, first := ecs.Resource[Progress](c.World()), Upgrade(b.random.IntN(int(Upgrades)))
	for i := range Upgrades {
		if u := (first + i) % Upgrades; stage == Shop && progress.CanBuy(u) {
			_, _ = foretick.SendCommand(c, p, Buy{u, progress.Levels[u]})
			return
		}
	}
	_, _ = foretick.SendCommand(c, p, Ready{stage, true})
}

func (b *bot) steer(w *ecs.World, pos geom.Vec2) Input {
	const wary, leash = 70, 220 // pixels from anyone, and from the camp
	cells := grid.Of(w)
	home := cells.Center(grid.Point{X: Columns / 2, Y: Rows / 2})
	goal, nearest := home, 1e9
	consider := func(place geom.Vec2) {
		if d := place.Dist(pos); d < nearest && within(place, home, leash) {
			goal, nearest = place, d
		}
	}
	for i := range Columns * Rows {
		if b.digs && cells.At(point(i)) == Ore {
			consider(cells.Center(point(i)))
		}
	}
	for q := ecs.NewFilter1[foretick.Transform](w).With(ecs.Type[Pickup]()).Query(); q.Next(); {
		consider(q.Get().Pos.XY())
	}
	move := goal.Sub(pos).Normalize().Add(geom.Vec2{X: 0.4}.Rotate(b.random.Range(-3.2, 3.2)))
	avoid := func(place geom.Vec2) {
		if away := pos.Sub(place); within(pos, place, wary) {
			move = move.Add(away.Normalize().Scale(3 * (1 - away.Len()/wary)))
		}
	}
	for q := ecs.NewFilter1[foretick.Transform](w).With(ecs.Type[Bug]()).Query(); q.Next(); {
		avoid(q.Get().Pos.XY())
	}
	for _, m := range standing(w) {
		avoid(m.Pos)
	}
	return Input{Move: move.Normalize(), Dig: b.digs && cells.Solid(cells.Locate(pos).Add(ahead(move)))}
}
