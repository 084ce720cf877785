package game

import (
	"cmp"
	"math"
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/systems/grid"
)

// minerRadius, in pixels, lets a miner into a tunnel of one cell with room to spare.
const minerRadius = 6

// Input is what a player holds down. Miners aim and fire by themselves.
type Input struct {
	Move geom.Vec2 `net:"step=1/15,min=-1,max=1"`
	Dig  bool
}

// A Class is a kind of miner.
type Class uint8

// The classes.
const (
	Gunner Class = iota
	Lancer
	Sapper
	Classes // how many there are
)

// A Kit is what a class carries.
type Kit struct {
	Name, Blurb string
	// Reload and Swing are the ticks between shots, and between blows of the pick.
	Reload, Swing int
	// A shot hits the first Targets bugs in a lane that is Range long and Width wide, in pixels.
	Range, Width float64
	Targets      int
}

// Kit returns the class's kit.
func (k Class) Kit() Kit {
	return [Classes]Kit{
		Gunner: {"Gunner", "Fires fast", 8, 12, 150, 12, 2},
		Lancer: {"Lancer", "Skewers a whole column", 36, 12, 260, 16, 12},
		Sapper: {"Sapper", "Sprays wide, digs fast", 24, 6, 90, 50, 8},
	}[k%Classes]
}

// A Miner is a player's pawn. Only Rules write it.
type Miner struct {
	Seat   uint8 `net:"snap,enum=4"`
	Class  Class `net:"snap,enum=3"`
	Ready  bool
	Hearts int `net:"snap,min=0,max=99"`
	// Nothing hurts them before Safe, and they cannot fire before Loaded.
	Safe   foretick.Tick `net:"snap"`
	Loaded foretick.Tick `net:"-"`
}

// A Swing is the part of a miner that their own machine predicts, with the Transform.
type Swing struct {
	// Until is when the pick can strike again.
	Until foretick.Tick `net:"snap"`
}

// A Member is one miner of the Crew. It is a copy.
type Member struct {
	Miner
	Entity ecs.Entity
	Player foretick.PlayerID
	Pos    geom.Vec2
}

// Crew lists the miners by seat, which is the order in which Rules serve them.
func Crew(w *ecs.World) (crew []Member) {
	for q := ecs.NewFilter3[Miner, foretick.Owner, foretick.Transform](w).Query(); q.Next(); {
		miner, owner, at := q.Get()
		crew = append(crew, Member{*miner, q.Entity(), owner.Player, at.Pos.XY()})
	}
	slices.SortFunc(crew, func(a, b Member) int { return cmp.Compare(a.Seat, b.Seat) })
	return crew
}

func standing(w *ecs.World) []Member {
	return slices.DeleteFunc(Crew(w), func(m Member) bool { return m.Hearts == 0 })
}

// MinerOf returns a player's miner, or nil.
func MinerOf(w *ecs.World, p foretick.PlayerID) *Miner {
	return ecs.Get[Miner](w, players.PawnOf(w, p))
}

func seatOf(w *ecs.World, p foretick.PlayerID) uint8 {
	return uint8(ecs.Get[players.Controller](w, players.ControllerOf(w, p)).Seat)
}

func camp(c *foretick.Context, p foretick.PlayerID) foretick.Transform {
	seat := int(seatOf(c.World(), p))
	return foretick.Transform{Pos: grid.Of(c.World()).Center(grid.Point{X: Columns/2 - 2 + seat%2*3, Y: Rows/2 - 2 + seat/2*3}).WithZ(0)}
}

func equip(c *foretick.Context, p foretick.PlayerID, pawn ecs.Entity) {
	w := c.World()
	miner := Miner{Seat: seatOf(w, p), Hearts: ecs.Resource[Progress](w).MaxHearts(), Safe: after(c, 2*mercy)}
	for _, j := range c.Joins() {
		if j.Player == p {
			miner.Class = foretick.PayloadOf[Pick](c, j).Class
		}
	}
	ecs.Set(w, pawn, miner)
	ecs.Set(w, pawn, Swing{})
}

func walk(c *foretick.Context) {
	w := c.World()
	cells, stride := grid.Of(w), float64(ecs.Resource[Progress](w).speed()*c.Dt())
	for q := ecs.NewFilter3[foretick.Transform, Miner, foretick.Owner](w).Query(); q.Next(); {
		at, miner, owner := q.Get()
		move := foretick.InputOf[Input](c, owner.Player).Move.ClampLen(1)
		if miner.Hearts == 0 || move == (geom.Vec2{}) {
			continue
		}
		from := at.Pos.XY()
		to := cells.Slide(from, minerRadius, move.Scale(stride))
		if here := cells.Locate(from); to.Dist(from) < stride/8 && !cells.Solid(here.Add(ahead(move))) {
			// They have caught a corner of the tunnel ahead, so line them up with it.
			to = cells.Slide(from, minerRadius, cells.Center(here).Sub(from).ClampLen(stride))
		}
		at.Pos, at.Yaw = to.WithZ(0), move.Angle()
	}
}

// ahead is the step to the neighbouring cell that lies most nearly in a direction.
func ahead(direction geom.Vec2) grid.Point {
	if math.Abs(direction.X) > math.Abs(direction.Y) {
		return grid.Point{X: int(math.Copysign(1, direction.X))}
	}
	return grid.Point{Y: int(math.Copysign(1, direction.Y))}
}

func dig(c *foretick.Context) {
	cells := grid.Of(c.World())
	for q := ecs.NewFilter4[foretick.Transform, Miner, Swing, foretick.Owner](c.World()).Query(); q.Next(); {
		at, miner, swing, owner := q.Get()
		if miner.Hearts == 0 || c.Tick() < swing.Until || !foretick.InputOf[Input](c, owner.Player).Dig {
			continue
		}
		swing.Until = c.Tick() + foretick.Tick(miner.Class.Kit().Swing)
		target := cells.Locate(at.Pos.XY()).Add(ahead(geom.Vec2{X: 1}.Rotate(at.Yaw)))
		if cell := cells.At(target); worn(cell) != cell {
			grid.Edit(c, owner.Player, target, worn(cell))
		}
	}
}
