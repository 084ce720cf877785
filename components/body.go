package components

import (
	"math"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/placed"
)

// A Body is what a moving thing carries from tick to tick, beside its Transform.
type Body struct {
	// Vel is in m/s. Onlookers interpolate positions, so only the owner gets it.
	Vel                geom.Vec3 `net:"step=1/4096,length,owner" rev1:"step=1/256"`
	Grounded, Crouched bool
}

// A Hitbox is the upright cylinder, standing on an entity's Transform, that
// shots can hit. Lengths are in the game's units.
type Hitbox struct {
	Radius, Height float64 `net:"step=1/64,min=0,length,snap"`
	// CrouchHeight, unless zero, replaces Height while the entity's Body is crouched.
	CrouchHeight float64 `net:"step=1/64,min=0,length,snap"`
	// Head is how much of the top counts as the head.
	Head float64 `net:"step=1/64,min=0,length,snap"`
}

// Scaled converts a hitbox in metres to the units of a game with that Scale.
func (h Hitbox) Scaled(unitsPerMetre float64) Hitbox {
	return Hitbox{h.Radius * unitsPerMetre, h.Height * unitsPerMetre, h.CrouchHeight * unitsPerMetre, h.Head * unitsPerMetre}
}

// A CircleHitbox is a hitbox for a flat game: a circle around the entity's Transform, which is
// hit at any height.
type CircleHitbox struct {
	Radius float64 `net:"step=1/64,min=0,length,snap"`
}

// A BoxHitbox is a hitbox that its entity's Transform places and turns, as for a car or a tower.
// One with no height is a rectangle, which is hit at any height.
type BoxHitbox struct {
	// Box is relative to the Transform.
	Box geom.Box `net:"step=1/64,length,snap"`
}

// An Obstacle is a door or other moving cover: a box that stops bodies and
// shots, placed and turned by its entity's Transform.
type Obstacle struct {
	// Box is relative to the Transform.
	Box geom.Box `net:"step=1/64,length,snap"`
	// Open lets everything through.
	Open bool
}

// A Placed is a box at a position and a yaw. It is a geom.Collider.
type Placed struct {
	Box geom.Box
	Pos geom.Vec3
	Yaw float64
}

// Ray implements geom.Collider.
func (p Placed) Ray(from, delta geom.Vec3) (geom.Hit, bool) {
	f := placed.Frame{Pos: p.Pos, Yaw: p.Yaw}
	return f.Outward(p.Box.Ray(f.Point(from), f.Vector(delta)))
}

// Sweep implements geom.Collider.
func (p Placed) Sweep(body geom.Cylinder, delta geom.Vec3) (geom.Hit, bool) {
	f := placed.Frame{Pos: p.Pos, Yaw: p.Yaw}
	body.Base = f.Point(body.Base)
	return f.Outward(p.Box.Sweep(body, f.Vector(delta)))
}

// SeenPos returns t's position at the step that onlookers get, in a game with
// that many units to the metre. What is predicted against someone else's entity
// must use it, or client and server would differ by the rounding.
func SeenPos(t *foretick.Transform, scale float64) geom.Vec3 {
	step := scale / 64
	round := func(x float64) float64 { return float64(math.Round(x/step) * step) }
	return geom.Vec3{X: round(t.Pos.X), Y: round(t.Pos.Y), Z: round(t.Pos.Z)}
}

// Place returns the obstacle's box where onlookers have it, as SeenPos does.
func (o *Obstacle) Place(t *foretick.Transform, scale float64) Placed {
	const finest, fine, coarse = 2 * math.Pi / (1 << 22), 2 * math.Pi / (1 << 16), 2 * math.Pi / (1 << 9)
	// A tie is judged on the step that the yaw is kept to. One that the tick has yet to round
	// goes through 16 bits, as the hashes in stored replays have it.
	steps := math.Round(t.Yaw/fine) / (coarse / fine)
	if kept := math.Round(t.Yaw / finest); float64(kept*finest) == t.Yaw {
		steps = kept / (coarse / finest)
	}
	yaw := float64(math.Round(steps) * coarse)
	return Placed{o.Box, SeenPos(t, scale), geom.WrapAngle(yaw)}
}

// HasHitbox reports whether e has a hitbox of any shape.
func HasHitbox(w *ecs.World, e ecs.Entity) bool {
	return ecs.Has[Hitbox](w, e) || ecs.Has[CircleHitbox](w, e) || ecs.Has[BoxHitbox](w, e)
}
