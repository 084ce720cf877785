package combat

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/clocks"
)

// MaxSlots is how many weapons a Shooter carries.
const MaxSlots = 4

// A Slot is a weapon and its ammunition.
type Slot struct {
	Weapon          WeaponID `net:"snap"`
	Loaded, Reserve uint16   `net:"private,snap"`
}

// A Mount is what a Shooter is, for the choice of aim tolerance.
type Mount uint8

// The mounts.
const (
	OnFoot Mount = iota
	OnTurret
	OnVehicle
)

// A Shooter is the component of something that carries weapons. Its entity needs
// a Transform and a components.Intent. Rules may change its Slots at any time,
// as a pickup does. Others see only which weapons it has, which is in hand, and
// whether it is reloading. So only its owner predicts its shots, even if others predict the entity.
type Shooter struct {
	Slots     [MaxSlots]Slot
	Equipped  uint8 `net:"snap,enum=4"`
	Reloading bool
	// Eye is how far above the Transform shots start. It shrinks with the
	// Hitbox in a crouch.
	Eye   float64 `net:"step=1/64,length,snap"`
	Mount Mount   `net:"private,snap,enum=3"`

	// ReadyAt is when it can next fire, ReloadedAt when its reload ends, and
	// FiredAt when it last fired. All are times on clocks.Weapons.
	ReadyAt    foretick.Tick `net:"private,snap"`
	ReloadedAt foretick.Tick `net:"owner,snap"`
	FiredAt    foretick.Tick `net:"private,snap"`
	// ViewChanged is the tick of the last change of view. A new holder, a swap and
	// the Aim button set it, and a game may, as for a change of camera.
	ViewChanged foretick.Tick `net:"private,snap"`

	// Last is the Key of its latest shot, and Holder the player whom that source
	// and epoch were assigned to. A game leaves these and the rest alone.
	Last   Key               `net:"private,snap"`
	Holder foretick.PlayerID `net:"private,snap"`
	// Burst is the number of the latest Trigger, and BurstEnds when the authority
	// will end that burst, or zero if none is running.
	Burst     uint32        `net:"private,snap"`
	BurstEnds foretick.Tick `net:"private,snap"`
}

// Arm makes e, which has a Transform, a shooter with these weapons and the first
// in hand. Its Eye is 1.4 m up, where cover 1 m high hides a walker who crouches.
func Arm(c *foretick.Context, e ecs.Entity, slots ...Slot) {
	if len(slots) > MaxSlots {
		panic("combat: a shooter has at most 4 slots; swap weapons in and out of them")
	}
	s := Shooter{Eye: 1.4 * c.Game().Scale()}
	copy(s.Slots[:], slots)
	ecs.Set(c.World(), e, s)
	if !ecs.Has[components.Intent](c.World(), e) {
		ecs.Set(c.World(), e, components.Intent{})
	}
}

// exportShooter leaves out the times and keys, which mean nothing in another match.
func exportShooter(_ *foretick.Context, _ ecs.Entity, s *Shooter) bool {
	*s = Shooter{Slots: s.Slots, Equipped: s.Equipped, Eye: s.Eye, Mount: s.Mount}
	return true
}

// HumanHitbox fits a walker with the default parameters. It is in metres, so in a game with another
// scale use HumanHitbox().Scaled(g.Scale()).
func HumanHitbox() components.Hitbox {
	return components.Hitbox{Radius: 0.40625, Height: 1.8125, CrouchHeight: 0.953125, Head: 0.25}
}

// InHand returns the equipped slot.
func (s *Shooter) InHand() *Slot { return &s.Slots[s.Equipped%MaxSlots] }

// Eye returns where e's shots would start if it stood at pos.
func Eye(w *ecs.World, e ecs.Entity, pos geom.Vec3) geom.Vec3 {
	s, armed := ecs.Read[Shooter](w, e)
	if !armed {
		return pos
	}
	height := s.Eye
	if box, _ := ecs.Read[components.Hitbox](w, e); box.Height > 0 {
		body, _ := ecs.Read[components.Body](w, e)
		height = float64(height * (heightOf(box, body) / box.Height))
	}
	pos.Z += height
	return pos
}

// restrained reports whether a shooter may not fire for now.
func restrained(c *foretick.Context, e ecs.Entity) bool {
	return ecs.Has[components.Frozen](c.World(), e) || components.RestraintOf(c, e).Disarmed
}

func (a *armoury) tendWeapons(c *foretick.Context) {
	w, now := c.World(), clocks.Weapons.Now(c)
	for q := ecs.NewFilter2[Shooter, components.Intent](w).Without(ecs.Type[components.Dead]()).Query(); q.Next(); {
		s, in := q.Get()
		if in.Pressed.Has(components.Aim) {
			s.ViewChanged = c.Tick()
		}
		if slot := s.wanted(in.Pressed); slot != s.Equipped {
			if next := a.weapon(s.Slots[slot].Weapon); next != nil {
				s.Equipped, s.Reloading, s.BurstEnds, s.ViewChanged = slot, false, 0, c.Tick()
				s.ReadyAt = max(s.ReadyAt, now+c.Ticks(next.Draw))
			}
		}
		if weapon := a.weapon(s.InHand().Weapon); weapon != nil {
			s.reload(weapon, in.Pressed.Has(components.Reload), now, now+c.Ticks(weapon.Reload))
		} else {
			s.Reloading, s.BurstEnds = false, 0
		}
	}
}

// wanted is the slot that the buttons ask for, or else the equipped one.
func (s *Shooter) wanted(pressed components.Buttons) uint8 {
	for i := range uint8(MaxSlots) {
		if pressed.Has(components.Slot1 << i) {
			return i
		}
	}
	for i := uint8(1); i < MaxSlots && pressed.Has(components.NextWeapon); i++ {
		if slot := (s.Equipped + i) % MaxSlots; s.Slots[slot].Weapon != 0 {
			return slot
		}
	}
	return s.Equipped
}

func (s *Shooter) reload(weapon *Weapon, asked bool, now, wouldEnd foretick.Tick) {
	slot := s.InHand()
	rounds := uint16(max(0, min(weapon.Magazine-int(slot.Loaded), int(slot.Reserve))))
	if !s.Reloading && rounds > 0 && (asked || slot.Loaded == 0) {
		s.Reloading, s.ReloadedAt = true, wouldEnd
	}
	if s.Reloading && now >= s.ReloadedAt {
		s.Reloading, slot.Loaded, slot.Reserve = false, slot.Loaded+rounds, slot.Reserve-rounds
	}
}

// check says why the weapon in hand cannot fire at a time, or returns Pending.
func (s *Shooter) check(weapon *Weapon, now foretick.Tick) Outcome {
	switch {
	case s.Reloading:
		return Reloading
	case weapon.Magazine > 0 && s.InHand().Loaded == 0:
		return Empty
	case now < s.ReadyAt:
		return TooFast
	}
	return Pending
}
