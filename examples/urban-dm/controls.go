package main

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/examples/urban-dm/game"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/view"
)

// stickReach is how many metres a stick at full tilt aims and throws.
const stickReach = 9

func (s *scene) controls(d *view.Device, camera *view.Camera) foretick.Controls {
	walker := view.WalkerControls(d, camera)
	throw := d.Bind(view.Binding{
		Name: "Grenade", Keys: []ebiten.Key{ebiten.KeyG}, Mouse: []ebiten.MouseButton{ebiten.MouseButtonRight},
		Pad: []ebiten.StandardGamepadButton{ebiten.StandardGamepadButtonFrontTopRight}, Touch: d.Button("Use").Touch,
	})
	// No weapon here has sights, so Use moves to the place of Aim.
	d.Button("Use").Touch = d.Button("Aim").Touch
	d.Button("Aim").Binding = view.Binding{Mouse: d.Button("Aim").Mouse, Pad: d.Button("Aim").Pad}
	d.Button("Slot 1").Name = "Rifle"
	d.Button("Slot 2").Name = "Shotgun"
	// Only a person heals, and only a car is refuelled, so the two share a place.
	for slot, name := range map[string]string{"Slot 3": "Heal", "Slot 4": "Refuel"} {
		item := d.Button(slot)
		item.Name = name
		item.Touch.At = xy(176, 178)
	}
	s.scoreKeys = append(s.scoreKeys, d.Bind(view.Binding{
		Name: "Scores", Keys: []ebiten.Key{ebiten.KeyTab}, Pad: []ebiten.StandardGamepadButton{ebiten.StandardGamepadButtonCenterLeft},
	}))
	d.Bind(view.Binding{Name: "Chat", Keys: []ebiten.Key{ebiten.KeyEnter}}) // the chat box reads it
	return foretick.Control(func(c *foretick.Context, p foretick.PlayerID) game.Input {
		in, pawn := game.Input{Walker: walker(c, p).Input()}, players.LocalPawn(c, p)
		in.Walker.Pitch = game.Elevation(c, pawn, in.Walker.Yaw)
		if at := ecs.Get[foretick.Transform](c.World(), pawn); throw.Down() && at != nil {
			in.Walker.Buttons, in.Reach = in.Walker.Buttons|game.Throw, stickReach
			if _, pointing := d.Pointer(); pointing {
				in.Reach = d.Aim(camera, at.Pos.XY()).Len()
			}
		}
		return in
	})
}

// updateTouch works the buttons under the window's own, and hides the controls that would do nothing.
func (s *scene) updateTouch(f *view.Frame) {
	if f.Touch.Tapped(view.Touch{Label: "Scores", Corner: view.TopRight, At: xy(31, 81), Radius: 23}) {
		s.board++
	}
	if s.board > topTenBoard || s.board == topTenBoard && len(s.topTen) == 0 || !f.Touch.InUse() {
		s.board = noBoard
	}
	f.Touch.Hidden = s.board != noBoard || roundIsOver(f) || openingCue(f, 115, game.OpeningFrames) < 0.5
	if len(f.Devices) == 0 {
		return
	}
	if f.Touch.Tapped(view.Touch{Label: "Chat", Corner: view.TopRight, At: xy(31, 131), Radius: 23}) {
		s.chat.box.Open()
	}
	d, w := f.Devices[0], f.Context.World()
	driving := ecs.Has[game.Car](w, players.PawnOf(w, f.Following))
	for _, name := range []string{"Fire", "Grenade", "Reload", "Crouch", "Next weapon"} {
		d.Button(name).Hidden = driving
	}
	d.Button("Heal").Hidden = driving || !roaming(f)
	d.Button("Refuel").Hidden = !driving
	d.Button("Jump").Touch.Label, d.Button("Sprint").Touch.Label = "", ""
	if driving {
		d.Button("Jump").Touch.Label, d.Button("Sprint").Touch.Label = "Brake", "Boost"
	}
}
