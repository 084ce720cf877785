package main

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/foretick/foretick/accounts"
	"github.com/foretick/foretick/assets"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/level"
	"github.com/foretick/foretick/systems/combat"
	"github.com/foretick/foretick/view"
)

// viewHeight is how many metres of the city fit across the screen's short side.
const viewHeight = 18

// A scene is all that the window remembers. None of it is simulation state.
type scene struct {
	sprites   sprites
	batch     *view.Batch
	sounds    *view.SoundBank
	level     *level.Level
	tiles     *view.Tiles
	painted   bool
	walls     []level.Object
	scoreKeys []*view.Button
	killCam   *killCam

	clock float64   // seconds
	eye   geom.Vec2 // the middle of play's view

	marks, sparks view.Particles // under people, and over them

	chat      chat
	kills     []killNote
	hits      []hitNote
	bagNotes  []bagNote
	banner    banner
	impacts   []combat.Impact
	standings []components.PlayerState
	topTen    []accounts.Row
	board     board
}

func newScene() (*scene, error) {
	s := &scene{sprites: atlasIndex()}
	s.reset()
	atlas, err := assets.UrbanFS.ReadFile(atlasFile)
	if err == nil {
		s.batch, err = view.DecodeAtlas(atlas, atlasPixelsPerMetre)
	}
	if err == nil {
		s.sounds, err = loadSounds()
	}
	s.killCam = newKillCam(s)
	return s, err
}

// reset forgets a world, and keeps the assets: a slow browser would lose its link while it loaded them again.
func (s *scene) reset() {
	*s = scene{sprites: s.sprites, batch: s.batch, sounds: s.sounds, scoreKeys: s.scoreKeys, killCam: s.killCam}
	s.marks.Max = 200
	s.sparks.Drag = 5
}

func (s *scene) update(f *view.Frame) {
	if l := level.Of(f.Context.World()); l != s.level {
		s.level, s.tiles, s.painted, s.walls = l, view.NewTiles(l), painted(l), l.Objects("wall")
	}
	s.clock += f.Elapsed
	// Play's camera carries on under the opening, which ends on it.
	if f.Camera.Center, f.Camera.Height = s.eye, viewHeight; roaming(f) {
		f.Camera.Height = roamHeight
	}
	s.moveCamera(f)
	s.eye = f.Camera.Center
	s.swoop(f)
	s.animate(f)
	s.killCam.update(s, f)
	s.updateTouch(f)
	s.chat.update(f)
	if len(f.Devices) > 0 {
		ebiten.SetCursorMode(ebiten.CursorModeHidden)
	}
}

func (s *scene) animate(f *view.Frame) {
	s.animatePeople(f)
	s.animateDoors(f)
	s.marks.Update(f.Context, f.Elapsed)
	s.sparks.Update(f.Context, f.Elapsed)
}

// moveCamera frames the watched players, and leans towards the mouse.
func (s *scene) moveCamera(f *view.Frame) {
	const lag, lean, margin = 0.09, 0.22, 4
	camera, pawns := &f.Camera, f.Framing()
	bounds := s.level.Bounds()
	if pawns.Empty() {
		if camera.Center == (geom.Vec2{}) {
			camera.Center = bounds.Min.Add(bounds.Max).Scale(0.5).XY()
		}
		return
	}
	target := pawns.Center()
	camera.Height = max(camera.Height, pawns.Height(camera, margin))
	if len(f.Devices) == 1 {
		if pointer, pointing := f.Devices[0].Pointer(); pointing {
			target = target.Add(camera.ToWorld(pointer).Sub(camera.Center).ClampLen(viewHeight).Scale(lean))
		}
	}
	// It may look past the map's edge, so that a player in a corner is not under the HUD.
	beyond := xy(3.5, 1.5) // m
	if f.Compact() {
		beyond = layoutOf(f).clearance.Scale(1 / camera.Zoom())
	}
	camera.Follow(camera.Confine(target, bounds.Min.XY().Sub(beyond), bounds.Max.XY().Add(beyond)), lag, f.Elapsed)
}

func (s *scene) draw(screen *ebiten.Image, f *view.Frame) {
	s.drawWorld(screen, f)
	h := hud{s, f, screen, f.Context.World(), layoutOf(f)}
	h.draw()
}

func (s *scene) drawWorld(screen *ebiten.Image, f *view.Frame) {
	screen.Fill(night)
	if s.batch.Camera = &f.Camera; s.painted {
		s.tiles.Draw(screen, &f.Camera)
	} else {
		s.drawPlan()
	}
	s.marks.Draw(s.batch)
	s.drawPickups(f)
	s.drawDoors(f)
	s.drawCity(f)
	s.drawPeople(f)
	s.drawGrenades(f)
	s.sparks.Draw(s.batch)
	if f.Debug {
		s.drawGhosts(f)
	}
	s.batch.Flush(screen)
	s.sparks.DrawText(screen, f.Font, &f.Camera)
	s.batch.Camera = nil
}
