package main

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/examples/arena/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/systems/abilities"
	"github.com/foretick/foretick/systems/combat"
	"github.com/foretick/foretick/view"
)

// A seat is one person at this machine. It turns their device into orders for a game.Pilot.
type seat struct {
	scene  *scene
	device *view.Device
	camera *view.Camera
	keys   *keys
	player foretick.PlayerID
	pilot  game.Pilot

	// onPad is set while the gamepad has been used more recently than the mouse.
	onPad   bool
	pointer geom.Vec2
	// onTouch is set with onPad, since a touch screen has sticks too. A tap waits for the next tick.
	onTouch, tapped bool
	tap             geom.Vec2
	// stick is the left one on the last tick, and facing the way that it was last tilted.
	stick, facing geom.Vec2
	// aiming is the slot whose key is held, or zero.
	aiming int
	// dragging is set while the hero follows the held button.
	dragging bool
	// channelEnds keeps a button or a stick that is merely still held from interrupting a channel.
	channelEnds foretick.Tick

	picking, warmingUp bool
	// cursor is the card that a gamepad is on.
	cursor int
}

func (s *scene) addSeat(d *view.Device, camera *view.Camera) foretick.Controls {
	added := &seat{scene: s, device: d, camera: camera, keys: bindKeys(d)}
	added.reset()
	s.seats = append(s.seats, added)
	return foretick.Control(added.sample)
}

// seatOf is nil for a player who is no person at this machine.
func (s *scene) seatOf(p foretick.PlayerID) *seat {
	for _, seat := range s.seats {
		if seat.player == p && p != 0 {
			return seat
		}
	}
	return nil
}

func (s *seat) reset() {
	*s = seat{scene: s.scene, device: s.device, camera: s.camera, keys: s.keys, facing: xy(1, 0), picking: true}
}

// sample is called once a tick.
func (s *seat) sample(c *foretick.Context, p foretick.PlayerID) game.Input {
	s.player = p
	s.keys.poll()
	s.noticeDevice()
	hero := players.LocalPawn(c, p)
	if hero != 0 {
		s.choose(c)
	}
	if at, ok := ecs.Read[foretick.Transform](c.World(), hero); ok && combat.Alive(c.World(), hero) {
		s.steerByMouse(c, hero)
		s.steerByTap(c, hero)
		s.steerByStick(c, at.Pos.XY())
		s.fight(c, hero, at.Pos.XY())
	} else {
		s.aiming = 0
	}
	s.tapped = false
	return s.pilot.Next(c, p)
}

func (s *seat) noticeDevice() {
	pointer, pointing := s.device.Pointer()
	switch {
	case !pointing || s.device.LeftStick() != (geom.Vec2{}) || s.keys.previous.down || s.keys.next.down:
		s.onPad = true
	case pointer != s.pointer:
		s.onPad = false
	}
	s.pointer = pointer
}

func (s *seat) steerByMouse(c *foretick.Context, hero ecs.Entity) {
	at, onMinimap := s.scene.minimap.placeAt(s.pointer)
	if s.keys.order.pressed && onMinimap {
		s.dragging = false
		s.pilot.Move(at)
		return
	}
	at = s.camera.ToWorld(s.pointer)
	switch {
	case s.keys.order.pressed:
		s.channelEnds = 0
		s.orderAt(c, hero, at)
	case s.keys.order.down && s.dragging && c.Tick() >= s.channelEnds:
		s.pilot.Move(at)
	}
}

// orderAt attacks the enemy at a place, or else walks there.
func (s *seat) orderAt(c *foretick.Context, hero ecs.Entity, at geom.Vec2) {
	enemy := enemyUnder(c, hero, at)
	s.dragging = enemy == 0
	if enemy != 0 {
		s.pilot.Target = enemy
		return
	}
	s.pilot.Move(at)
	s.scene.marks.Add(ripple(at, 0.8, 0.15, 0.1, white))
}

func (s *seat) steerByStick(c *foretick.Context, from geom.Vec2) {
	// lead is how far ahead the goal is put, in metres. It must outrun the input delay of peers.
	const lead = 2.5
	was, centred := s.stick, geom.Vec2{}
	s.stick = s.device.LeftStick()
	if was == centred && s.stick != centred {
		s.channelEnds = 0
	}
	switch {
	case s.stick != centred && c.Tick() >= s.channelEnds:
		s.facing = s.stick.Normalize()
		s.pilot.Move(from.Add(s.facing.Scale(lead)))
	case s.stick == centred && was != centred && s.pilot.Target == 0:
		s.pilot.Stop()
	}
}

func (s *seat) fight(c *foretick.Context, hero ecs.Entity, from geom.Vec2) {
	if s.keys.attack.down {
		s.attackNearest(c, hero, from)
	}
	if s.keys.stop.pressed {
		s.stop()
	}
	for i, key := range s.keys.casts {
		slot := i + 1
		switch {
		case key.pressed && abilityIn(c, hero, slot).Target == abilities.Self:
			s.cast(c, hero, slot)
		case key.pressed:
			s.aiming = slot
		case key.released && s.aiming == slot:
			s.aiming = 0
			s.cast(c, hero, slot)
		}
	}
}

// stop drops the aim if there is one, and else the order.
func (s *seat) stop() {
	if s.aiming != 0 {
		s.aiming = 0
		return
	}
	s.dragging = false
	s.pilot.Stop()
}

func (s *seat) attackNearest(c *foretick.Context, hero ecs.Entity, from geom.Vec2) {
	const within = 9 // metres
	if s.pilot.Target != 0 && !s.keys.attack.pressed {
		return
	}
	if enemy := nearestEnemy(c, hero, from, within); enemy != 0 {
		s.pilot.Target = enemy
	}
}

func (s *seat) cast(c *foretick.Context, hero ecs.Entity, slot int) {
	a := abilityIn(c, hero, slot)
	at, unit := s.aim(c, hero, a)
	err := s.pilot.Cast(c, s.player, slot, at, unit) // abilities.OnRefused shows the reason
	if err == nil && a.Channel > 0 && !a.Mobile {
		s.channelEnds = c.Tick() + c.Ticks(a.CastTime+a.Channel)
	}
}

func abilityIn(c *foretick.Context, hero ecs.Entity, slot int) abilities.Ability {
	caster, _ := ecs.Read[abilities.Caster](c.World(), hero)
	a, _ := abilities.Of(c.Game(), caster.Slots[slot].Ability)
	return a
}
