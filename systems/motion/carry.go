package motion

import (
	"math"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/clearing"
)

// footingSlack is how far, in metres, a walker may seem to be off its platform and still ride it.
// An obstacle collides at the step that onlookers get, which is half of this.
const footingSlack = 1.0 / 32

// A footing is the obstacle that a walker stood on when it last moved, and where that was then.
// The walker keeps it, so it is carried by all that the obstacle has done since, whichever system
// did it and whenever. A walker gets one when it first stands on an obstacle.
type footing struct {
	On        ecs.Entity `net:"owner"`
	Pos       geom.Vec3  `net:"step=1/65536,length,owner"`
	Yaw       float64    `net:"angle=22,owner"`
	Teleports uint8      `net:"owner,snap"`
	// Landed is set for the tick after the walker came down on it.
	Landed bool `net:"owner"`
}

// footingOn returns where an obstacle is now, as finely as every machine knows it. The coarse
// place that it collides at would make a ride judder.
func footingOn(w *ecs.World, o *obstacle) footing {
	at, _ := ecs.Read[foretick.Transform](w, o.entity)
	f := footing{On: o.entity, Pos: o.Pos, Yaw: o.Yaw, Teleports: at.Teleports}
	if o.rigid == nil && predictedByAll(w, o.entity) {
		f.Pos = at.Pos.XY().WithZ(o.Pos.Z)
		f.Yaw = at.Yaw
	}
	return f
}

func predictedByAll(w *ecs.World, e ecs.Entity) bool {
	owner, _ := ecs.Read[foretick.Owner](w, e)
	return ecs.Has[foretick.AlwaysPredicted](w, e) && owner.Player == 0 && !ecs.Has[foretick.OnTeam](w, e)
}

// carry moves the body as its platform has moved since was, as far as everything else allows.
func (b body) carry(w *ecs.World, at geom.Vec3, was footing, reach float64) geom.Vec3 {
	platform := b.moving.find(was.On)
	if platform == nil {
		return at
	}
	now := footingOn(w, platform)
	now.Landed = was.Landed
	if now == was || now.Teleports != was.Teleports || !b.stoodOn(*platform, was, at) {
		return at
	}
	offset := at.XY().Sub(was.Pos.XY()).Rotate(now.Yaw - was.Yaw)
	move := now.Pos.XY().Add(offset).Sub(at.XY())
	climb := now.Pos.Z - was.Pos.Z

	platform.ignored = true
	if climb > 0 {
		at.Z, _ = b.rise(at, climb)
	}
	at, _ = b.travel(at, move, 1, reach)
	if climb < 0 {
		at.Z, _ = b.drop(at, -climb)
	}
	platform.ignored = false
	return at
}

// stoodOn is false for a body that Rules have moved off its platform.
func (b body) stoodOn(platform obstacle, was footing, at geom.Vec3) bool {
	platform.Pos, platform.Yaw = was.Pos, was.Yaw
	gap, _ := platform.outside(at.XY())
	slack := b.metres(footingSlack)
	return gap < b.radius+slack && math.Abs(at.Z-platform.top()) < slack
}

// platform returns the obstacle that the body stands most squarely on, or nil. One that is only
// under its rim does not take it off firm ground.
func (b body) platform(at geom.Vec3) *obstacle {
	give := b.metres(clearing.Give)
	var best *obstacle
	bestGap := b.radius
	for _, i := range b.moving.around(at, geom.Vec3{}, b.radius, &room{}) {
		o := &b.moving.obstacles[i]
		if math.Abs(at.Z-o.top()) > give {
			continue
		}
		if gap, _ := o.outside(at.XY()); gap < bestGap {
			best = o
			bestGap = gap
		}
	}
	if best == nil || bestGap <= 0 {
		return best
	}
	whole := geom.Cylinder{Base: at, Radius: b.radius, Height: b.height}
	if _, firm := b.moving.fixed.Sweep(whole, geom.Vec3{Z: -give}); firm {
		return nil
	}
	return best
}
