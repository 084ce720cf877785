package game

import (
	"cmp"
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/grid"
)

// Lengths in pixels.
const (
	bugRadius = 5
	// elbowRoom is how far bugs keep from each other. It is under a Tile, so
	// that a bug's neighbours are in the nine cells around it.
	elbowRoom = 15
	// hatchAway is how near to a miner no bug hatches.
	hatchAway = 200
)

// hatchTicks is how long an empty cave takes to fill, if every egg hatches and no bug dies.
const hatchTicks = 300

// A Breed is a kind of bug.
type Breed uint8

// The breeds.
const (
	Mite Breed = iota
	Runner
	Beetle
)

// speed is in pixels a second.
func (b Breed) speed(wave int) float64 {
	return float64([...]int{Mite: 40, Runner: 64, Beetle: 28}[b] + 4*min(wave, 10))
}

func (b Breed) health(wave int) int {
	return [...]int{Mite: 1, Runner: 1, Beetle: 4}[b] * (1 + wave*(wave+3)/4)
}

// A Bug is one of the horde. Clients get only its breed and its place.
type Bug struct {
	Breed  Breed `net:"snap,enum=3"`
	Health int   `net:"-"`
}

// A crawler is a bug as a system sees it. Its pointers last until something spawns or despawns.
type crawler struct {
	*Bug
	entity ecs.Entity
	at     *foretick.Transform
	pos    geom.Vec2 // when it was listed
	next   int       // the one before it in the same cell, counting from 1
}

// A swarm is scratch space that lists the bugs. They are in the order of a query,
// on which no rule may depend.
type swarm struct {
	bugs []crawler
	last [Columns * Rows]int // in each cell, counting from 1
}

func swarmOf(w *ecs.World) *swarm {
	s := ecs.Scratch[swarm](w)
	s.bugs = s.bugs[:0]
	for q := ecs.NewFilter2[Bug, foretick.Transform](w).Query(); q.Next(); {
		bug, at := q.Get()
		s.bugs = append(s.bugs, crawler{Bug: bug, entity: q.Entity(), at: at, pos: at.Pos.XY()})
	}
	return s
}

// jostle is the push that a bug's neighbours give it. It is summed in whole numbers,
// which unlike floats come to the same in any order.
func (s *swarm) jostle(pos geom.Vec2, at grid.Point) geom.Vec2 {
	const parts = 1024
	var pushX, pushY int
	for y := max(at.Y-1, 0); y <= min(at.Y+1, Rows-1); y++ {
		for x := max(at.X-1, 0); x <= min(at.X+1, Columns-1); x++ {
			for i := s.last[y*Columns+x]; i != 0; i = s.bugs[i-1].next {
				if away := pos.Sub(s.bugs[i-1].pos); away.LenSq() < elbowRoom*elbowRoom && away.LenSq() > 0 {
					push := away.Scale(parts/away.Len() - parts/elbowRoom)
					pushX, pushY = pushX+int(push.X), pushY+int(push.Y)
				}
			}
		}
	}
	return geom.Vec2{X: float64(pushX), Y: float64(pushY)}.Scale(1.0 / parts)
}

func crawl(c *foretick.Context) {
	w := c.World()
	cells, crew, s := grid.Of(w), standing(w), swarmOf(w)
	paths, wave := flowTo(w, crew), ecs.Resource[Run](w).Wave
	clear(s.last[:])
	for i := range s.bugs {
		last := &s.last[index(cells.Locate(s.bugs[i].pos))]
		s.bugs[i].next, *last = *last, i+1
	}
	for _, b := range s.bugs {
		at := cells.Locate(b.pos)
		goal := cells.Center(point(int(paths.next[index(at)])))
		if paths.cost[index(at)] <= straight {
			goal = slices.MinFunc(crew, func(m, n Member) int { return cmp.Compare(m.Pos.Dist(b.pos), n.Pos.Dist(b.pos)) }).Pos
		}
		heading := goal.Sub(b.pos).Normalize().Add(s.jostle(b.pos, at).Scale(2)).ClampLen(1)
		b.at.Pos = cells.Slide(b.pos, bugRadius, heading.Scale(b.Breed.speed(wave)*c.Dt())).WithZ(0)
	}
}

// hatch tops the horde up, on the rim of the cave.
func hatch(c *foretick.Context) {
	w := c.World()
	full, wave := foretick.SettingsOf[Settings](c).Bugs, ecs.Resource[Run](w).Wave
	due := full*(int(c.Tick()%hatchTicks)+1)/hatchTicks - full*int(c.Tick()%hatchTicks)/hatchTicks
	crew, r := standing(w), c.RandomSequence("hatch")
	for range min(due, full-ecs.NewFilter1[Bug](w).Count()) {
		pos := geom.Vec2{X: r.Range(Tile/2, Columns*Tile-Tile/2), Y: r.Range(Tile/2, Rows*Tile-Tile/2)}
		if far := float64(r.IntN(2)); r.Chance(0.5) {
			pos.X = geom.Lerp(Tile/2, Columns*Tile-Tile/2, far)
		} else {
			pos.Y = geom.Lerp(Tile/2, Rows*Tile-Tile/2, far)
		}
		if slices.ContainsFunc(crew, func(m Member) bool { return m.Pos.Dist(pos) < hatchAway }) {
			continue
		}
		breed := Mite
		if roll := r.IntN(100); roll < 6+wave {
			breed = Beetle
		} else if roll < 12+4*wave {
			breed = Runner
		}
		bug := c.Spawn(0)
		ecs.Set(w, bug, Bug{breed, breed.health(wave)})
		ecs.Set(w, bug, foretick.Transform{Pos: pos.WithZ(0)})
	}
}
