package combat

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/systems/clocks"
)

// A hand is what this machine remembers of one player's trigger. The world may
// lag behind it, as it does under input delay.
type hand struct {
	down, bursting bool
	last           Key
	number         uint32
	readyAt        foretick.Tick
}

// Pull tells a local player's weapon whether its trigger is down, and where they
// aim at full precision. It sends what a PerShot or StartStop weapon needs, and
// does nothing for any other entity. Call it on every tick in the Input phase;
// package players does so for each pawn.
func Pull(c *foretick.Context, p foretick.PlayerID, shooter ecs.Entity, down bool, yaw, pitch float64) {
	a, _ := foretick.Attached[armoury](c.Game())
	if !a.installed {
		return
	}
	w, hands := c.World(), ledgerOf(c).hands
	h := hands[p]
	pressed := down && !h.down
	h.down = down
	if s, armed := ecs.Read[Shooter](w, shooter); armed && s.assignedTo(p) && !ecs.Has[components.Dead](w, shooter) {
		if h.last.Epoch != s.Last.Epoch {
			h = hand{down: down, bursting: s.BurstEnds != 0, last: s.Last}
		}
		weapon := a.weapon(s.InHand().Weapon)
		able := weapon != nil && down && !restrained(c, shooter)
		h.startStop(c, p, &s, able && weapon.Protocol == StartStop)
		if able && weapon.Protocol == PerShot && (pressed || weapon.Automatic) {
			h.request(c, p, &s, weapon, yaw, pitch)
		}
	}
	hands[p] = h
}

// startStop sends a change of the trigger, or tries again on the next tick.
func (h *hand) startStop(c *foretick.Context, p foretick.PlayerID, s *Shooter, down bool) {
	if down == h.bursting {
		return
	}
	t := Trigger{s.Last.Source, s.Last.Epoch, max(h.number, s.Burst) + 1, down}
	if _, err := foretick.SendCommand(c, p, t); err == nil {
		h.number, h.bursting = t.Number, down
	}
}

func (h *hand) request(c *foretick.Context, p foretick.PlayerID, s *Shooter, weapon *Weapon, yaw, pitch float64) {
	now := clocks.Weapons.Now(c)
	if now < h.readyAt || !clocks.Weapons.Running(c) || s.check(weapon, now) != Pending {
		return
	}
	key := s.Last
	if key.Seq = max(key.Seq, h.last.Seq) + 1; key.Seq == 0 {
		return
	}
	if _, err := foretick.SendCommand(c, p, ShotRequest{key, s.Equipped, c.Tick(), yaw, pitch}); err == nil {
		h.last, h.readyAt = key, now+max(c.Ticks(weapon.Interval), 1)
		ledgerOf(c).open(c, p, key)
	}
}
