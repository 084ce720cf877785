package combat

import (
	"math"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/revision"
	"github.com/foretick/foretick/rng"
)

// An Impact is where one pellet ended.
type Impact struct {
	From, To geom.Vec3
	// Normal points out of what it struck, and is zero if it struck nothing.
	Normal geom.Vec3
	// Target is the entity whose hitbox it hit, or zero.
	Target ecs.Entity
	Head   bool
}

// Rewound is a hitbox where the authority put it to judge a shot: the one that
// was hit, or else the one nearest to the line of fire.
type Rewound struct {
	Target ecs.Entity // zero if none was near
	// Hitbox has no height for a circle. For a box it is the cylinder around that.
	Hitbox geom.Cylinder `net:"step=1/64,length,snap"`
	Hit    bool
}

// A scene is what one shot could strike.
type scene struct {
	fixed   geom.Collider
	targets []target
	covers  []cover
	// fairCover is unset in a replay from before revision.FairCover.
	fairCover bool
}

func newScene(w *ecs.World) *scene {
	s := ecs.Scratch[scene](w)
	s.fixed, s.targets, s.covers = components.Collider(w), s.targets[:0], s.covers[:0]
	s.fairCover = revision.Of(w) >= revision.FairCover
	return s
}

func (s *scene) addTarget(t *target, origin geom.Vec3, reach float64) {
	if reach += t.Radius; t.Base.Sub(origin).XY().LenSq() <= reach*reach {
		s.targets = append(s.targets, *t)
	}
}

// cast follows one pellet. An obstacle does not shield its own hitbox.
func (s *scene) cast(from, delta geom.Vec3) (Impact, *target) {
	first, found := s.firstStrike(from, delta, 0)
	if !found {
		return Impact{From: from, To: from.Add(delta)}, nil
	}
	if first.cover != 0 && s.fairCover {
		if behind, _ := s.firstStrike(from, delta, first.cover); behind.target != nil && behind.target.entity == first.cover {
			first = behind
		}
	}
	impact, struck := Impact{From: from, To: first.Point, Normal: first.Normal}, first.target
	if struck != nil {
		impact.Target, impact.Head = struck.entity, struck.head > 0 && first.Point.Z >= struck.Base.Z+struck.Height-struck.head
	}
	return impact, struck
}

// A strike is a pellet meeting a hitbox or an obstacle. If it names neither, that is a wall.
type strike struct {
	geom.Hit
	target *target
	cover  ecs.Entity
}

// firstStrike returns what a pellet meets first, leaving out the obstacle of the entity through. Of two
// things at the same distance, a solid wins over a hitbox, and then the lower id.
func (s *scene) firstStrike(from, delta geom.Vec3, through ecs.Entity) (first strike, found bool) {
	first.Hit, found = s.fixed.Ray(from, delta)
	for i := range s.covers {
		c := &s.covers[i]
		if c.Entity == through {
			continue
		}
		if hit, ok := c.Placed.Ray(from, delta); ok && (!found || hit.Fraction < first.Fraction || hit.Fraction == first.Fraction && c.Entity < first.cover) {
			first, found = strike{Hit: hit, cover: c.Entity}, true
		}
	}
	across := delta.XY().Normalize()
	for i := range s.targets {
		t := &s.targets[i]
		if math.Abs(across.Cross(t.Base.Sub(from).XY())) > t.Radius {
			continue
		}
		hit, ok := t.ray(from, delta)
		if ok && (!found || hit.Fraction < first.Fraction || hit.Fraction == first.Fraction && first.target != nil && t.entity < first.target.entity) {
			first, found = strike{Hit: hit, target: t}, true
		}
	}
	return first, found
}

// nearest returns the target ahead of from that is closest to the line of fire,
// if any is within limit of it.
func (s *scene) nearest(from, direction geom.Vec3, limit float64) (best *target) {
	along := direction.XY().Normalize()
	for i := range s.targets {
		t := &s.targets[i]
		to := t.Base.Sub(from).XY()
		if off := math.Abs(along.Cross(to)); along.Dot(to) > 0 && (off < limit || off == limit && best != nil && t.entity < best.entity) {
			best, limit = t, off
		}
	}
	return best
}

// A spray deals out the paths of a shot's pellets. They follow from the shot's
// epoch and number, so every machine draws the ones that the authority traced.
type spray struct {
	weapon     *Weapon
	yaw, pitch float64
	random     rng.Source
}

func newSpray(c *foretick.Context, weapon *Weapon, epoch uint32, number uint16, yaw, pitch float64) spray {
	return spray{weapon, yaw, pitch, rng.Keyed(c.Seed(), "spread", uint64(epoch), uint64(number))}
}

func (s *spray) next() geom.Vec3 {
	w := s.weapon
	return geom.Direction(s.yaw+s.random.Range(-w.Spread, w.Spread), s.pitch+s.random.Range(-w.PitchSpread, w.PitchSpread)).Scale(w.Range)
}

// trace tests a shot against a view, and adds a blow for each target that it hits.
func (v *volley) trace(c *foretick.Context, seen view, shot Shot, number uint16, weapon *Weapon) (Outcome, Rewound) {
	s, first := newScene(c.World()), len(v.blows)
	if seen.lag > 0 {
		seen.look(c, shot.Shooter, cone{shot.Origin.XY(), geom.Direction(shot.Yaw, 0).XY(), weapon.Range, min(weapon.Spread, math.Pi/2), 0})
	}
	seen.gather(s, shot.Shooter, shot.Origin, weapon.Range)
	seen.gatherCovers(s, shot.Shooter)
	pellets := newSpray(c, weapon, shot.Key.Epoch, number, shot.Yaw, shot.Pitch)
	var rewound Rewound
	for range weapon.Pellets {
		impact, struck := s.cast(shot.Origin, pellets.next())
		if struck == nil {
			continue
		}
		rewound = Rewound{struck.entity, struck.Cylinder, true}
		i := first
		for i < len(v.blows) && v.blows[i].Target != struck.entity {
			i++
		}
		if i == len(v.blows) {
			v.blows = append(v.blows, Blow{Target: struck.entity, Attacker: shot.Player, Weapon: shot.Weapon, From: shot.Origin, By: shot.Shooter})
		}
		if impact.Head {
			v.blows[i].Amount += float64(weapon.Damage * weapon.HeadFactor)
		} else {
			v.blows[i].Amount += weapon.Damage
		}
	}
	if rewound.Hit {
		return Hit, rewound
	}
	const nearMiss = 3 // metres
	if t := s.nearest(shot.Origin, geom.Direction(shot.Yaw, shot.Pitch), nearMiss*c.Game().Scale()); t != nil {
		rewound = Rewound{t.entity, t.Cylinder, false}
	}
	return Missed, rewound
}

// Tracers returns, in impacts[:0], where a shot's pellets go in the world as it
// is drawn. It returns none for a projectile, or if the shooter is gone. It
// belongs to Present, and decides nothing.
func Tracers(c *foretick.Context, shot foretick.Event[Fired], impacts []Impact) []Impact {
	w, f := c.World(), shot.Value
	impacts = impacts[:0]
	weapon := armouryOf(c.Game()).weapon(f.Weapon)
	at, ok := foretick.Drawn[foretick.Transform](c, shot.Source)
	if !ok || weapon == nil || weapon.Launch != nil {
		return impacts
	}
	s, origin := newScene(w), Eye(w, shot.Source, at.Pos)
	shown := drawn(c)
	seen := view{from: shown, to: shown}
	seen.gather(s, shot.Source, origin, weapon.Range)
	seen.gatherCovers(s, shot.Source)
	pellets := newSpray(c, weapon, f.Key.Epoch, f.Number, f.Yaw, f.Pitch)
	for range weapon.Pellets {
		impact, _ := s.cast(origin, pellets.next())
		impacts = append(impacts, impact)
	}
	return impacts
}
