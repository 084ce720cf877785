package projectiles

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/zeebo/xxh3"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/clocks"
)

// A Projectile is the component of a shot in flight. Its Transform says where it is and which way it goes.
type Projectile struct {
	Kind ID `net:"snap"`
	// Ends is the last tick of its flight, on clocks.Motion.
	Ends   foretick.Tick `net:"snap,owner,clock=motion"`
	Source ecs.Entity    `net:"owner"`

	// The rest is known to the authority alone.
	target ecs.Entity `net:"-"`
	power  float64    `net:"-"`
	key    uint32     `net:"-"`
	// launched is when it left, lag its shooter's view lag then, and was its place a tick ago.
	launched foretick.Tick `net:"-,clock=motion"`
	lag      float64       `net:"-"`
	was      geom.Vec3     `net:"-"`
	// struck lists, in its first hits places, what it has hit.
	struck [MaxPierce + 1]ecs.Entity `net:"-"`
	hits   uint8                     `net:"-"`
}

// A Shot says how a projectile leaves.
type Shot struct {
	Kind ID
	// Source is who shoots. The projectile has its owner and its team.
	Source     ecs.Entity
	From       geom.Vec3
	Yaw, Pitch float64
	// Target is what a Homing one follows.
	Target ecs.Entity
	// Range, if set, ends it sooner than its kind's does, as when it is thrown at a place.
	Range float64
	// Power is that of its effects: 1.
	Power float64
	// Key, if set, says what makes it the same shot when a rollback moves it to another tick, so
	// that its Impact plays once.
	Key uint64
}

// Launch makes a projectile, and returns it. In Simulate its shooter's client predicts it. In
// Rules everyone draws it in the past, the shooter too. A shot from or toward no finite place
// gives zero, and the host's log says so.
func Launch(c *foretick.Context, s Shot) ecs.Entity {
	c.RequirePhase("projectiles.Launch", foretick.Simulate, foretick.Rules)
	t, _ := foretick.Attached[table](c.Game())
	kind := t.kinds[s.Kind]
	if kind == nil {
		panic(fmt.Sprintf("projectiles: the game has no kind %d; list it in projectiles.Install", s.Kind))
	}
	if kind.Homing || ecs.Has[foretick.Unpredicted](c.World(), s.Source) {
		c.RequirePhase("projectiles.Launch for a Homing kind or an Unpredicted source", foretick.Rules)
	}
	if sum := s.From.X + s.From.Y + s.From.Z + s.Yaw + s.Pitch; math.IsNaN(sum) || math.IsInf(sum, 0) {
		c.Warn(fmt.Errorf("projectile %q was not launched: its From, Yaw and Pitch must be finite", kind.Name))
		return 0
	}
	reach := kind.Range
	if s.Range > 0 {
		reach = min(reach, s.Range)
	}
	owner, now := c.OwnerOf(s.Source), clocks.Motion.Now(c)
	p := Projectile{
		Kind: s.Kind, Ends: now + kind.ticksTo(c, reach), Source: s.Source,
		target: s.Target, power: s.Power, key: s.key(now), launched: now, was: s.From,
	}
	predicted := c.Phase() == foretick.Simulate
	if kind.Rewind && predicted {
		p.lag = c.ViewLag(owner)
	}
	e := foretick.SpawnWith(c, owner, body{p, foretick.Transform{Pos: s.From, Yaw: s.Yaw, Pitch: s.Pitch}})
	// It keeps its side through a save, which keeps no owners.
	if team := c.TeamOf(s.Source); team != 0 {
		ecs.Set(c.World(), e, foretick.OnTeam{Team: team})
	}
	if owner != 0 && !predicted {
		ecs.Set(c.World(), e, foretick.Unpredicted{})
	}
	return e
}

// forgetLag is for a save, where nobody is the shooter.
func forgetLag(_ *foretick.Context, _ ecs.Entity, p *Projectile) bool {
	p.lag = 0
	return true
}

type body struct {
	Projectile
	foretick.Transform
}

// ticksTo is how many ticks it takes to fly a distance.
func (k *Kind) ticksTo(c *foretick.Context, distance float64) foretick.Tick {
	return foretick.Tick(geom.Clamp(math.Round(distance/k.Speed/c.Dt()), 1, math.MaxInt32))
}

// key digests the Key, or else when and where the shot leaves.
func (s *Shot) key(now foretick.Tick) uint32 {
	parts := [...]uint64{s.Key, uint64(s.Kind), 0, 0, 0, 0, 0}
	if s.Key == 0 {
		parts[2] = uint64(now)
		for i, x := range [...]float64{s.From.X, s.From.Y, s.Yaw, s.Pitch} {
			parts[3+i] = math.Float64bits(x)
		}
	}
	var text [8 * len(parts)]byte
	for i, part := range parts {
		binary.LittleEndian.PutUint64(text[8*i:], part)
	}
	return uint32(xxh3.Hash(text[:]))
}
