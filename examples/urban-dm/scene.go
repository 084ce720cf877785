package main

import (
	"math"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/assets"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/level"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/systems/combat"
	"github.com/foretick/foretick/systems/smoothing"
	"github.com/foretick/foretick/view"
)

// viewHeight is how many metres of the city fit on the screen from top to bottom.
const viewHeight = 18

// A scene is all that the window remembers. None of it is simulation state.
type scene struct {
	sprites   sprites
	batch     *view.Batch
	sounds    map[string]*view.Sound
	level     *level.Level
	tiles     *view.Tiles
	painted   bool
	walls     []level.Object
	scoreKeys []*view.Button

	clock float64   // seconds
	eye   geom.Vec2 // the middle of play's view
	// watched are the players whose view this is: all who play here, or else the one followed.
	watched []foretick.PlayerID

	effects
	chat      chat
	kills     []killNote
	hits      []hitNote
	bagNotes  []bagNote
	banner    banner
	impacts   []combat.Impact
	standings []components.PlayerState
}

func newScene() (*scene, error) {
	s := &scene{sprites: atlasIndex()}
	atlas, err := assets.FS.ReadFile(atlasFile)
	if err == nil {
		s.batch, err = view.DecodeAtlas(atlas, atlasPixelsPerMetre)
	}
	if err == nil {
		s.sounds, err = loadSounds()
	}
	return s, err
}

// reset forgets a world, and keeps the assets: a slow browser would lose its link while it loaded them again.
func (s *scene) reset() {
	*s = scene{sprites: s.sprites, batch: s.batch, sounds: s.sounds, scoreKeys: s.scoreKeys}
}

func (s *scene) watches(p foretick.PlayerID) bool { return slices.Contains(s.watched, p) }

// placeOf is where an entity is drawn.
func placeOf(f *view.Frame, e ecs.Entity) (geom.Vec2, bool) {
	at, ok := smoothing.Drawn(f.Context, e)
	return at.Pos.XY(), ok
}

func (s *scene) update(f *view.Frame) {
	if l := level.Of(f.Context.World()); l != s.level {
		s.level, s.tiles, s.painted, s.walls = l, view.NewTiles(l), painted(l), l.Objects("wall")
	}
	if s.watched = append(s.watched[:0], f.Session.Players()...); len(s.watched) == 0 && f.Following != 0 {
		s.watched = append(s.watched, f.Following)
	}
	s.clock += f.Elapsed
	// Play's camera carries on under the opening, which ends on it.
	if f.Camera.Center, f.Camera.Height = s.eye, viewHeight; roaming(f) {
		f.Camera.Height = roamHeight
	}
	s.moveCamera(f)
	s.eye = f.Camera.Center
	s.swoop(f)
	s.animatePeople(f)
	s.animateDoors(f)
	s.effects.update(f.Elapsed)
	s.chat.update(f, s.clock)
	if len(f.Devices) > 0 {
		ebiten.SetCursorMode(ebiten.CursorModeHidden)
	}
}

// moveCamera frames the watched players, and leans towards the mouse.
func (s *scene) moveCamera(f *view.Frame) {
	const lag, lean, margin = 0.09, 0.22, 8
	camera, low, high := &f.Camera, xy(math.Inf(1), math.Inf(1)), xy(math.Inf(-1), math.Inf(-1))
	for _, p := range s.watched {
		if at, ok := placeOf(f, players.PawnOf(f.Context.World(), p)); ok {
			low, high = xy(min(low.X, at.X), min(low.Y, at.Y)), xy(max(high.X, at.X), max(high.Y, at.Y))
		}
	}
	bounds := s.level.Bounds()
	if low.X > high.X {
		if camera.Center == (geom.Vec2{}) {
			camera.Center = bounds.Min.Add(bounds.Max).Scale(0.5).XY()
		}
		return
	}
	target := low.Lerp(high, 0.5)
	camera.Height = max(camera.Height, high.Y-low.Y+margin, (high.X-low.X+margin)*camera.Screen.Y/camera.Screen.X)
	if len(f.Devices) == 1 {
		if pointer, pointing := f.Devices[0].Pointer(); pointing {
			target = target.Add(camera.ToWorld(pointer).Sub(camera.Center).ClampLen(viewHeight).Scale(lean))
		}
	}
	// It may look past the map's edge, so that a player in a corner is not under the HUD.
	const beyondX, beyondY = 3.5, 1.5 // m
	half := camera.Screen.Scale(0.5 / camera.Zoom()).Sub(xy(beyondX, beyondY))
	within := func(v, lo, hi, half float64) float64 {
		half = min(half, (hi-lo)/2)
		return geom.Clamp(v, lo+half, hi-half)
	}
	camera.Follow(xy(within(target.X, bounds.Min.X, bounds.Max.X, half.X), within(target.Y, bounds.Min.Y, bounds.Max.Y, half.Y)), lag, f.Elapsed)
}

func (s *scene) draw(screen *ebiten.Image, f *view.Frame) {
	screen.Fill(night)
	if s.batch.Camera = &f.Camera; s.painted {
		s.tiles.Draw(screen, &f.Camera)
	} else {
		s.drawPlan()
	}
	s.drawMarks(s.batch)
	s.drawPickups(f)
	s.drawDoors(f)
	s.drawCity(f)
	s.drawPeople(f)
	s.drawGrenades(f)
	s.drawSparks(s.batch)
	if f.Debug {
		s.drawGhosts(f)
	}
	s.batch.Flush(screen)
	s.batch.Camera = nil
	h := hud{s, f, screen, f.Context.World()}
	h.draw()
}
