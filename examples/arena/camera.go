package main

import (
	"cmp"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/examples/arena/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/match"
	"github.com/foretick/foretick/view"
)

// viewHeight is how many metres fit across the screen's short side.
const viewHeight = 22

// moveCamera frames the watched heroes and leans towards the mouse, unless there is something else to look at.
func (s *scene) moveCamera(f *view.Frame) {
	// The lean is slight, or a target would slide out from under the pointer.
	const lag, lean, room = 0.12, 0.07, 6
	camera, heroes := &f.Camera, f.Framing()
	camera.Height = max(viewHeight, heroes.Height(camera, room))
	target := heroes.Center().Add(xy(0, 0.8)) // the HUD hides more below than above
	if heroes.Empty() {
		target = cmp.Or(camera.Center, s.level.Size().Scale(0.5))
	}
	if pointer, pointing := pointerOf(f); pointing && len(f.Devices) == 1 {
		target = target.Add(camera.ToWorld(pointer).Sub(camera.Center).ClampLen(viewHeight).Scale(lean))
	}
	if place, peeking := s.peek(f); peeking {
		target = place
	}
	if winner := match.State(f.Context.World()).Winner.Team; winner != 0 && roundIsOver(f.Context.World()) {
		target = game.BaseOf(f.Context.World(), game.Rival(winner)).Core
	}
	// It may look past the map's bottom edge, so that a hero there is not under the HUD.
	const underHUD = 5 // metres
	low, high := s.level.Bounds().Min.XY(), s.level.Bounds().Max.XY()
	high.Y = max(high.Y, heroes.Center().Y+underHUD)
	if f.Compact() && !heroes.Empty() {
		// A phone has controls or panels along every edge.
		hero, clearance := heroes.Center(), 1.2*thumbs/camera.Zoom()
		low = xy(min(low.X, hero.X-clearance), min(low.Y, hero.Y-clearance))
		high = xy(max(high.X, hero.X+clearance), max(high.Y, hero.Y+clearance))
	}
	camera.Follow(camera.Confine(target, low, high), lag, f.Elapsed)
}

// peek returns the place on the minimap where the left button is held.
func (s *scene) peek(f *view.Frame) (geom.Vec2, bool) {
	pointer, pointing := pointerOf(f)
	if !pointing || !ebiten.IsMouseButtonPressed(ebiten.MouseButtonLeft) {
		return geom.Vec2{}, false
	}
	return s.minimap.placeAt(pointer)
}

// pointerOf returns the mouse's pixel, and whether a person plays with it.
func pointerOf(f *view.Frame) (geom.Vec2, bool) {
	if len(f.Devices) == 0 {
		return geom.Vec2{}, false
	}
	return f.Devices[0].Pointer()
}

func roundIsOver(w *ecs.World) bool { return match.State(w).Phase > components.Playing }
