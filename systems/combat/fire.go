package combat

import (
	"cmp"
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/systems/clocks"
)

// Fired is the event of a shot leaving a weapon, whose entity is the event's
// source. It plays once on each machine that can see the shooter: at once on the
// shooter's own. Tracers says where to draw it.
type Fired struct {
	Key        Key
	Player     foretick.PlayerID
	Weapon     WeaponID
	Yaw, Pitch float64 `net:"angle=12"`
	// Number counts the shots that have left the weapon in this epoch, and chooses the spread.
	Number uint16
}

// EventKey makes a shot the same event on whichever tick it is fired.
func (f Fired) EventKey() uint64 { return uint64(f.Key.Epoch)<<16 | uint64(f.Key.Seq) }

// A volley is what Simulate found on this tick, for Rules to act on. Keeping the
// two apart is what lets players kill each other on the same tick.
type volley struct {
	tick    foretick.Tick
	answers []answer
	blows   []Blow
	ready   []ecs.Entity
}

type answer struct {
	player  foretick.PlayerID
	key     Key
	outcome Outcome
	rewound Rewound
}

func volleyOf(c *foretick.Context) *volley {
	v := ecs.Scratch[volley](c.World())
	if v.tick != c.Tick() {
		v.tick, v.answers, v.blows = c.Tick(), v.answers[:0], v.blows[:0]
	}
	return v
}

func (a *armoury) fireHeld(c *foretick.Context) {
	w, v, now := c.World(), volleyOf(c), clocks.Weapons.Now(c)
	v.ready = v.ready[:0]
	armed := ecs.NewFilter2[Shooter, components.Intent](w).With(ecs.Type[foretick.Transform]()).Without(ecs.Type[components.Dead]())
	for q := armed.Query(); q.Next(); {
		s, in := q.Get()
		if now >= s.BurstEnds || ecs.Has[components.Frozen](w, q.Entity()) {
			s.BurstEnds = 0
		}
		if s.BurstEnds == 0 && !in.Held.Has(components.Fire) {
			continue
		}
		if components.RestraintOf(c, q.Entity()).Disarmed {
			s.BurstEnds = 0
			continue
		}
		weapon := a.weapon(s.InHand().Weapon)
		if weapon != nil && s.assignedTo(c.OwnerOf(q.Entity())) && a.pulled(c, s, in, weapon) && s.check(weapon, now) == Pending {
			v.ready = append(v.ready, q.Entity())
		}
	}
	// A launch spawns, and ids must not depend on the order of the query.
	slices.Sort(v.ready)
	for _, e := range v.ready {
		s, in, at := ecs.Get[Shooter](w, e), ecs.Get[components.Intent](w, e), ecs.Get[foretick.Transform](w, e)
		if s == nil || in == nil || at == nil || s.Last.Seq >= wrapAt {
			continue
		}
		s.Last.Seq++
		shot := Shot{s.Last, e, s.Holder, s.InHand().Weapon, Eye(w, e, at.Pos), in.Yaw, in.Pitch}
		a.fire(c, shot, c.ViewLag(s.Holder))
	}
}

func (s *Shooter) assignedTo(p foretick.PlayerID) bool { return s.Last.Epoch != 0 && s.Holder == p }

// pulled reports whether the trigger asks for a shot on this tick. An NPC sends
// no commands, so its weapons are all held.
func (a *armoury) pulled(c *foretick.Context, s *Shooter, in *components.Intent, weapon *Weapon) bool {
	switch {
	case s.Holder != 0 && weapon.Protocol == PerShot:
		return false
	case s.Holder != 0 && weapon.Protocol == StartStop:
		return s.BurstEnds != 0
	case !weapon.Automatic:
		return in.Pressed.Has(components.Fire)
	}
	return in.Held.Has(components.Fire) && (s.Holder == 0 || c.Tick()-in.Since <= c.Ticks(a.HoldTimeout))
}

// fire carries out a shot that has passed the weapon's checks.
func (a *armoury) fire(c *foretick.Context, shot Shot, viewLag float64) Outcome {
	v, weapon, result := volleyOf(c), a.weapon(shot.Weapon), answer{shot.Player, shot.Key, Launched, Rewound{}}
	count, number := acceptedIn(c.World(), shot.Key.Epoch), shot.Key.Seq
	if count != nil {
		number = count.Shots + 1
	}
	if weapon.Launch == nil {
		if seen, ok := rewind(c, shot.Player, viewLag); ok {
			result.outcome, result.rewound = v.trace(c, seen, shot, number, weapon)
		} else {
			result.outcome = CannotRewind
		}
	}
	if v.answers = append(v.answers, result); !result.outcome.Fired() {
		return result.outcome
	}
	s, now := ecs.Get[Shooter](c.World(), shot.Shooter), clocks.Weapons.Now(c)
	if count != nil {
		count.Shots = number
	}
	if weapon.Magazine > 0 {
		s.InHand().Loaded--
	}
	s.FiredAt, s.ReadyAt = now, max(s.ReadyAt, now)+max(c.Ticks(weapon.Interval), 1)
	if !weapon.Automatic {
		s.BurstEnds = 0
	}
	foretick.Emit(c, shot.Shooter, foretick.ToViewers(), Fired{shot.Key, shot.Player, shot.Weapon, shot.Yaw, shot.Pitch, number})
	if weapon.Launch != nil {
		weapon.Launch(c, shot)
	}
	return result.outcome
}

func settleShots(c *foretick.Context) {
	v := volleyOf(c)
	slices.SortStableFunc(v.answers, func(a, b answer) int { return cmp.Compare(a.key.Seq, b.key.Seq) })
	for _, result := range v.answers {
		if stream, _ := streamOf(c.World(), result.player, result.key); stream != nil {
			stream.resolve(result.key.Seq, result.outcome)
			if result.outcome == Hit || result.outcome == Missed {
				noteRewound(c, stream, result)
			}
		}
	}
	for _, blow := range v.blows {
		Damage(c, blow)
	}
	v.answers, v.blows = v.answers[:0], v.blows[:0]
}
