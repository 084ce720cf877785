package combat

import (
	"cmp"
	"math"
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
)

// A Blow is damage on its way to a target.
type Blow struct {
	Target   ecs.Entity
	Attacker foretick.PlayerID // zero for an NPC or the world
	Weapon   WeaponID
	Amount   float64
	// From is where it came from, for a damage indicator.
	From geom.Vec3
	// By is what dealt it from there, such as a shooter or a grenade. A server tells the victim
	// of From only if they can see that. With none they must be able to see all that is at From,
	// which under an interest filter they never can.
	By ecs.Entity
}

// Hurt is the event of a blow landing on the event's source. The victim hears it, and so
// does the attacker if they can see the source.
type Hurt struct {
	Attacker, Victim foretick.PlayerID
	Weapon           WeaponID
	Amount           float64   `net:"step=1/4,min=0"`
	From             geom.Vec3 `net:"step=1/4,length"`
	// Unseen is set if it came from out of the victim's sight. From is then their own place.
	Unseen bool
}

// Killed is the event of a death, heard once it is confirmed. Everyone hears of a pawn's. Of any
// other, only its killer, its owner and those who can see it do.
type Killed struct {
	Target         ecs.Entity // a client may not be able to see it
	Killer, Victim foretick.PlayerID
	Weapon         WeaponID
}

// wounds is the damage that an entity has taken since DamageSystem last ran.
// Whole numbers add up the same in any order.
type wounds struct {
	Total, Heaviest int64 // in woundUnits
	Attacker        foretick.PlayerID
	Weapon          WeaponID
}

const (
	woundUnits = 1024 // to one point of health
	maxBlow    = 1e9
)

// Damage lands a blow, which DamageSystem takes off the target's health on this
// tick or, if it has run already, the next. It reports whether the target can be
// hurt by that attacker. It belongs to Rules.
//
// All of a tick's blows land together, so two players can kill each other. The
// heaviest blow takes the kill, and of equals that of the lowest player.
func Damage(c *foretick.Context, b Blow) bool {
	c.RequirePhase("combat.Damage", foretick.Rules)
	return armouryOf(c.Game()).damage(c, b)
}

func (a *armoury) damage(c *foretick.Context, b Blow) bool {
	w, victim := c.World(), c.OwnerOf(b.Target)
	if !(b.Amount > 0) || a.Health(w, b.Target) == nil || ecs.Has[components.Dead](w, b.Target) {
		return false
	}
	if !a.FriendlyFire && friendly(c, b, victim) {
		return false
	}
	taken := ecs.Get[wounds](w, b.Target)
	if taken == nil {
		// Inside a query the component comes later, so this tick's blows meet here.
		taken = ecs.Scratch[firstWounds](w).of(c.Tick(), b.Target)
		defer func() { ecs.Set(w, b.Target, *taken) }()
	}
	amount := int64(math.Round(min(b.Amount, maxBlow) * woundUnits))
	taken.Total += amount
	if cmp.Or(cmp.Compare(amount, taken.Heaviest), cmp.Compare(taken.Attacker, b.Attacker), cmp.Compare(taken.Weapon, b.Weapon)) > 0 {
		taken.Heaviest, taken.Attacker, taken.Weapon = amount, b.Attacker, b.Weapon
	}
	if victim != 0 || b.Attacker != 0 {
		emitHurt(c, b, victim)
	}
	if a.OnHurt != nil {
		a.OnHurt(c, b)
	}
	return true
}

// friendly reports whether a blow comes from the target's team, and not from its owner.
func friendly(c *foretick.Context, b Blow, victim foretick.PlayerID) bool {
	team := teamOf(c, b.Target, victim)
	return team != 0 && team == teamOf(c, b.By, b.Attacker) && (victim == 0 || victim != b.Attacker)
}

// teamOf is an entity's own team, or else a player's.
func teamOf(c *foretick.Context, e ecs.Entity, p foretick.PlayerID) foretick.Team {
	if on, ok := ecs.Read[foretick.OnTeam](c.World(), e); ok {
		return on.Team
	}
	return cmp.Or(c.TeamOfPlayer(p), components.TeamOf(c.World(), p))
}

// firstWounds holds this tick's wounds of entities that had never been hurt.
type firstWounds struct {
	tick     foretick.Tick
	entities []ecs.Entity
	wounds   []wounds
}

func (f *firstWounds) of(tick foretick.Tick, e ecs.Entity) *wounds {
	if f.tick != tick {
		f.tick, f.entities, f.wounds = tick, f.entities[:0], f.wounds[:0]
	}
	i := slices.Index(f.entities, e)
	if i < 0 {
		i, f.entities, f.wounds = len(f.wounds), append(f.entities, e), append(f.wounds, wounds{})
	}
	return &f.wounds[i]
}

// Blast lands b on each hitbox within radius of b.From that no wall or obstacle
// shields, in order of id. The amount falls in a straight line to nothing at the
// radius. It returns how many were hurt, and belongs to Rules.
func Blast(c *foretick.Context, b Blow, radius float64) (hurt int) {
	c.RequirePhase("combat.Blast", foretick.Rules)
	s, full := newScene(c.World()), b.Amount
	now, _ := rewind(c, 0, 0)
	now.gather(s, 0, b.From, radius)
	// All are found before any lands, since OnHurt may set off a blast that reuses the scene.
	var blows []Blow
	for _, t := range s.targets {
		nearest := t.Base.XY().Add(b.From.Sub(t.Base).XY().ClampLen(t.Radius)).WithZ(geom.Clamp(b.From.Z, t.Base.Z, t.Base.Z+t.Height))
		for _, share := range [...]float64{0.5, 0.9} { // the waist, then the head
			part := t.Base.XY().WithZ(t.Base.Z + float64(t.Height*share))
			if !s.shields(t.entity, b.From, part.Sub(b.From)) {
				b.Target, b.Amount = t.entity, full*(1-nearest.Dist(b.From)/radius)
				blows = append(blows, b)
				break
			}
		}
	}
	slices.SortFunc(blows, func(a, b Blow) int { return cmp.Compare(a.Target, b.Target) })
	for _, blow := range blows {
		if Damage(c, blow) {
			hurt++
		}
	}
	return hurt
}

// shields reports whether a wall, or an obstacle other than the target, lies on a segment.
func (s *scene) shields(target ecs.Entity, from, delta geom.Vec3) bool {
	_, found := s.fixed.Ray(from, delta)
	for i := 0; !found && i < len(s.covers); i++ {
		if s.covers[i].Entity != target {
			_, found = s.covers[i].Placed.Ray(from, delta)
		}
	}
	return found
}

func (a *armoury) applyWounds(c *foretick.Context) {
	w := c.World()
	hurt := ecs.Scratch[casualties](w)
	hurt.entities, hurt.killed = hurt.entities[:0], hurt.killed[:0]
	for q := ecs.NewFilter1[wounds](w).Query(); q.Next(); {
		if q.Get().Total > 0 {
			hurt.entities = append(hurt.entities, q.Entity())
		}
	}
	slices.Sort(hurt.entities)
	for _, e := range hurt.entities {
		if k, dies := a.wound(c, e); dies {
			ecs.Set(w, e, components.Dead{Tick: c.Tick(), Victim: k.Victim, Killer: k.Killer})
			emitKilled(c, k)
			hurt.killed = append(hurt.killed, k)
		}
	}
	for i := 0; a.OnKill != nil && i < len(hurt.killed); i++ {
		a.OnKill(c, hurt.killed[i])
	}
}

type casualties struct {
	entities []ecs.Entity
	killed   []Killed
}

func (a *armoury) wound(c *foretick.Context, e ecs.Entity) (k Killed, dies bool) {
	w := c.World()
	pending := ecs.Get[wounds](w, e)
	if pending == nil || ecs.Has[components.Dead](w, e) {
		ecs.Remove[wounds](w, e)
		return k, false
	}
	taken := *pending
	*pending = wounds{}
	amount := float64(float64(taken.Total) / woundUnits)
	if a.Absorb != nil {
		amount = a.Absorb(c, e, amount)
	}
	health := a.Health(w, e)
	if health == nil || !(amount > 0) {
		return k, false
	}
	// A sliver would be rounded to nothing, and leave a living thing with no health.
	const sliver = 1.0 / 256
	if *health -= amount; *health >= sliver {
		return k, false
	}
	*health = 0
	return Killed{e, taken.Attacker, c.OwnerOf(e), taken.Weapon}, true
}
