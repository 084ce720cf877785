package main

import (
	"cmp"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/examples/scifi-duel/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/systems/smoothing"
	"github.com/foretick/foretick/view"
)

func (s *scene) controls(d *view.Device, camera *view.Camera) foretick.Controls {
	bind := func(name string, touch view.Touch, key ebiten.Key, pad ebiten.StandardGamepadButton, mouse ...ebiten.MouseButton) *view.Button {
		return d.Bind(view.Binding{Name: name, Keys: []ebiten.Key{key}, Mouse: mouse, Pad: []ebiten.StandardGamepadButton{pad}, Touch: touch})
	}
	d.Bind(view.Binding{Name: "Thrust", Stick: view.MoveStick, Touch: view.Touch{Corner: view.BottomLeft, At: xy(84, 84), Radius: 56}})
	d.Bind(view.Binding{Name: "Aim", Stick: view.AimStick})
	fire := bind("Guns", view.Touch{At: xy(84, 84), Radius: 56, Aims: true}, ebiten.KeyJ, ebiten.StandardGamepadButtonFrontBottomRight, ebiten.MouseButtonLeft)
	torpedo := bind("Torpedo", view.Touch{At: xy(182, 52), Radius: 29}, ebiten.KeyK, ebiten.StandardGamepadButtonFrontTopRight, ebiten.MouseButtonRight)
	boost := bind("Boost", view.Touch{At: xy(174, 118)}, ebiten.KeyShiftLeft, ebiten.StandardGamepadButtonFrontBottomLeft)
	brake := bind("Brake", view.Touch{At: xy(122, 172)}, ebiten.KeySpace, ebiten.StandardGamepadButtonFrontTopLeft)
	s.scoreKeys = append(s.scoreKeys, bind("Scores, in a melee", view.Touch{}, ebiten.KeyTab, ebiten.StandardGamepadButtonCenterLeft))
	return foretick.Control(func(c *foretick.Context, p foretick.PlayerID) game.Input {
		in := game.Input{Thrust: d.Move(), Fire: fire.Down(), Torpedo: torpedo.Down(), Boost: boost.Down(), Brake: brake.Down()}
		at, ok := smoothing.Drawn(c, players.LocalPawn(c, p))
		if !ok {
			return in
		}
		// With nothing to point by, the nose follows the thrust.
		in.Aim = at.Yaw
		if way := cmp.Or(d.Aim(camera, at.Pos.XY()), in.Thrust); way != (geom.Vec2{}) {
			in.Aim = way.Angle()
		}
		return in
	})
}

// updateTouch works the Scores button, and keeps the controls off what fills the screen.
func (s *scene) updateTouch(f *view.Frame) {
	if inMelee(f) && f.Touch.Tapped(view.Touch{Label: "Scores", Corner: view.TopRight, At: xy(31, 81), Radius: 23}) {
		s.scoresOpen = !s.scoresOpen
	}
	s.scoresOpen = s.scoresOpen && f.Touch.InUse()
	f.Touch.Hidden = s.scoresOpen || s.opening.Active() || meleeIsOver(f)
}
