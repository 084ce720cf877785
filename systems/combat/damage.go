package combat

import (
	"cmp"
	"math"
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/attributes"
)

// DamageConfig is a game's rules of damage. Each field is optional.
type DamageConfig struct {
	// FriendlyFire lets teammates damage each other. Anyone can hurt themselves, and what
	// they own. A foretick.OnTeam on a Blow's Target, or on its By, counts over the player's team.
	FriendlyFire bool
	// Health points at the number that damage wears down, or returns nil for what
	// cannot be hurt. The default is components.Health's Current.
	Health func(w *ecs.World, e ecs.Entity) *float64
	// Absorb is given all of a target's damage in one tick, and returns
	// how much of it reaches health. It is the place for shields and armour.
	Absorb func(c *foretick.Context, target ecs.Entity, damage float64) float64
	// OnHurt is called in Rules for each blow that lands, before Absorb, and before it is taken off health.
	OnHurt func(c *foretick.Context, b Blow)
	// OnKill is called in Rules for each death, once all of the tick's dead are
	// components.Dead. It may despawn the victim, which then scores nothing.
	OnKill func(c *foretick.Context, k Killed)
}

func (d *DamageConfig) empty() bool {
	return !d.FriendlyFire && d.Health == nil && d.Absorb == nil && d.OnHurt == nil && d.OnKill == nil
}

// damageRules are a game's DamageConfig, filled in. Health is nil until it is installed.
type damageRules struct{ DamageConfig }

// InstallDamage adds Damage, Kill, DamageSystem and the events Hurt and Killed to a game that
// needs no guns.
func InstallDamage(g *foretick.Game, c DamageConfig) {
	rules, _ := foretick.Attached[damageRules](g)
	if rules.Health != nil {
		panic("combat: the rules of damage were given twice; call InstallDamage once, ahead of Install, and leave them out of Install's Config")
	}
	if c.Health == nil {
		attributes.Install[components.Health](g)
		c.Health = currentHealth
	}
	rules.DamageConfig = c
	foretick.Replicate[components.Dead](g)
	foretick.Register[wounds](g)
	foretick.DeclareEvent[Hurt](g, foretick.EventOptions{})
	foretick.DeclareEvent[Killed](g, foretick.EventOptions{Reliable: true, Wait: true})
	foretick.OnSend(g, redactHurt)
	g.AddSystem(foretick.Rules, DamageSystem, rules.applyWounds)
}

func currentHealth(w *ecs.World, e ecs.Entity) *float64 {
	if h := ecs.Get[components.Health](w, e); h != nil {
		return &h.Current
	}
	return nil
}

func damageRulesOf(g *foretick.Game) *damageRules {
	rules, _ := foretick.Attached[damageRules](g)
	if rules.Health == nil {
		panic("combat: the game has no damage; call combat.InstallDamage or combat.Install first")
	}
	return rules
}

// HealthOf points at the number that damage to e wears down. It is nil for what cannot be hurt,
// as all is in a game without damage.
func HealthOf(c *foretick.Context, e ecs.Entity) *float64 {
	if rules, _ := foretick.Attached[damageRules](c.Game()); rules.Health != nil {
		return rules.Health(c.World(), e)
	}
	return nil
}

// Alive reports whether e exists and is not components.Dead.
func Alive(w *ecs.World, e ecs.Entity) bool { return w.Alive(e) && !ecs.Has[components.Dead](w, e) }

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
	// Effect is the effects.ID of the effect that dealt it, or zero, for OnHurt to read.
	Effect uint8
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
	return damageRulesOf(c.Game()).damage(c, b)
}

func (d *damageRules) damage(c *foretick.Context, b Blow) bool {
	w, victim := c.World(), c.OwnerOf(b.Target)
	if !(b.Amount > 0) || d.Health(w, b.Target) == nil || ecs.Has[components.Dead](w, b.Target) {
		return false
	}
	if !d.FriendlyFire && friendly(c, b, victim) {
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
	if d.OnHurt != nil {
		d.OnHurt(c, b)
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

func (d *damageRules) applyWounds(c *foretick.Context) {
	w := c.World()
	hurt := ecs.Scratch[casualties](w)
	hurt.entities, hurt.killed = hurt.entities[:0], hurt.killed[:0]
	for q := ecs.NewFilter1[wounds](w).Read(); q.Next(); {
		if q.Get().Total > 0 {
			hurt.entities = append(hurt.entities, q.Entity())
		}
	}
	slices.Sort(hurt.entities)
	for _, e := range hurt.entities {
		if k, dies := d.wound(c, e); dies {
			die(c, k)
			hurt.killed = append(hurt.killed, k)
		}
	}
	for i := 0; d.OnKill != nil && i < len(hurt.killed); i++ {
		d.OnKill(c, hurt.killed[i])
	}
}

func die(c *foretick.Context, k Killed) {
	ecs.Set(c.World(), k.Target, components.Dead{Tick: c.Tick(), Victim: k.Victim, Killer: k.Killer})
	emitKilled(c, k)
}

// Kill has b's Target die at once, whatever its team, armour and health, as after a long fall.
// b's Attacker takes the kill. It reports whether the target was alive and could be hurt. It
// belongs to Rules, outside any query.
func Kill(c *foretick.Context, b Blow) bool {
	c.RequirePhase("combat.Kill", foretick.Rules)
	d := damageRulesOf(c.Game())
	health := d.Health(c.World(), b.Target)
	if health == nil || ecs.Has[components.Dead](c.World(), b.Target) {
		return false
	}
	*health = 0
	k := Killed{b.Target, b.Attacker, c.OwnerOf(b.Target), b.Weapon}
	die(c, k)
	if d.OnKill != nil {
		d.OnKill(c, k)
	}
	return true
}

type casualties struct {
	entities []ecs.Entity
	killed   []Killed
}

func (d *damageRules) wound(c *foretick.Context, e ecs.Entity) (k Killed, dies bool) {
	w := c.World()
	pending := ecs.Get[wounds](w, e)
	if pending == nil || ecs.Has[components.Dead](w, e) {
		ecs.Remove[wounds](w, e)
		return k, false
	}
	taken := *pending
	*pending = wounds{}
	amount := float64(float64(taken.Total) / woundUnits)
	if d.Absorb != nil {
		amount = d.Absorb(c, e, amount)
	}
	health := d.Health(w, e)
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
