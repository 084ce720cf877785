package main

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/foretick/foretick/assets"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/examples/scifi-duel/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/match"
	"github.com/foretick/foretick/view"
)

// A scene is all that the window remembers. None of it is simulation state.
type scene struct {
	sprites sprites
	batch   *view.Batch
	sounds  *view.SoundBank
	// scoreKeys are the gamepads' buttons for the scoreboard.
	scoreKeys []*view.Button

	// clock is in seconds, and so is flight, the Flight clock as drawn between ticks.
	clock, flight float64
	// eye and zoom are the middle and the height, in metres, of play's view, which the opening ends on.
	eye     geom.Vec2
	zoom    float64
	opening opening
	humAt   float64
	hurtAt  float64
	din     din
	aims    map[uint8]float64 // where each turret last fired, by slot
	news    []notice
	kill    notice // the latest by a watched player in a melee
	ranking []components.PlayerState
	// scoresOpen is set by a tap on the Scores button.
	scoresOpen bool

	under, over view.Particles // the ships
	echoes      []echo
	targets     []target
}

func newScene() (*scene, error) {
	s := &scene{sprites: atlasIndex()}
	s.reset()
	atlas, err := assets.DuelFS.ReadFile(atlasFile)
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
	*s = scene{sprites: s.sprites, batch: s.batch, sounds: s.sounds, scoreKeys: s.scoreKeys, aims: map[uint8]float64{}, zoom: 110, hurtAt: -1}
	const drag = 2.5 // a second
	s.under = view.Particles{Drag: drag, Max: 8192}
	s.over = view.Particles{Drag: drag}
}

// placeOf is where a ship or a part is drawn.
func (s *scene) placeOf(f *view.Frame, e ecs.Entity) (geom.Vec2, bool) {
	if part := ecs.Get[game.Part](f.Context.World(), e); part != nil {
		return part.At(s.flight), true
	}
	return view.PlaceOf(f.Context, e)
}

func (s *scene) update(f *view.Frame) {
	c, was := f.Context, s.flight
	now := game.Seconds(c, game.Flight.Now(c))
	s.clock, s.flight = s.clock+f.Elapsed, geom.Clamp(s.flight+f.Elapsed, now-c.Dt(), now)
	s.ranking = match.Standings(c.World(), s.ranking)
	s.moveCamera(f)
	s.opening = opening{game.Opening.Playhead(c)}
	s.opening.sweep(f)
	s.updateTouch(f)
	// Effects follow the Flight clock, so a hitstop holds them too.
	passed := geom.Clamp(s.flight-was, 0, f.Elapsed)
	s.under.Update(c, passed)
	s.over.Update(c, passed)
	s.ageEchoes(f, passed)
	s.animateShips(f, passed)
	s.smoulder(f, passed)
}

func (s *scene) draw(screen *ebiten.Image, f *view.Frame) {
	screen.Fill(void)
	s.batch.Camera = nil
	s.drawSky(&f.Camera)
	s.batch.Flush(screen)
	s.batch.Camera = &f.Camera
	s.drawArena(f)
	s.drawCapital(f)
	s.under.Draw(s.batch)
	s.drawShots(f)
	s.drawShips(f)
	s.over.Draw(s.batch)
	s.batch.Flush(screen)
	s.batch.Camera = nil
	h := hud{s, f, screen, f.Context.World(), layoutOf(f)}
	h.draw()
}
