package main

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/assets"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/examples/car-ball/game"
	"github.com/foretick/foretick/systems/match"
	"github.com/foretick/foretick/view"
)

// A scene is all that the window remembers. None of it is simulation state.
type scene struct {
	sprites sprites
	batch   *view.Batch
	sounds  *view.SoundBank
	replay  *goalReplay
	memory
}

// A memory is the part of a scene that belongs to one world.
type memory struct {
	clock float64 // seconds
	// marks lie on the grass, and sparks fly over the cars.
	marks, sparks view.Particles

	// goal is the latest, and goalAt when it was shown.
	goal   game.Scored
	goalAt float64
	// atWhistle is the followed car as the match ended. Its figures count on while the cars drive about.
	atWhistle game.Car
	// counted is the number of the countdown that last sounded.
	counted int
	// roarAt is when the sound of boost is next due.
	roarAt float64
}

func newScene() (*scene, error) {
	s := &scene{sprites: atlasIndex()}
	s.reset()
	atlas, err := assets.CarBallFS.ReadFile(atlasFile)
	if err != nil {
		return nil, err
	}
	s.batch, err = view.DecodeAtlas(atlas, atlasPixelsPerMetre)
	if err != nil {
		return nil, err
	}
	s.sounds, err = loadSounds()
	s.replay = newGoalReplay(s)
	return s, err
}

func (s *scene) reset() {
	s.memory = memory{marks: view.Particles{Max: 700}, sparks: view.Particles{Max: 900, Drag: 3}}
}

// listen has the scene hear a game's events, and returns the game.
func (s *scene) listen(g *foretick.Game) *foretick.Game {
	view.UseLooks[carLook](g)
	view.UseLooks[ballLook](g)
	view.OnEvent(g, s.struck)
	view.OnEvent(g, s.refilled)
	view.OnEvent(g, s.scored)
	view.OnEvent(g, s.phaseChanged)
	return g
}

func (s *scene) update(f *view.Frame) {
	moveCamera(f)
	f.Touch.Hidden = match.State(f.Context.World()).Phase == components.Intermission // the result needs the room
	s.animate(f)
	s.soundCountdown(f)
	s.replay.update(s, f)
}

func (s *scene) animate(f *view.Frame) {
	s.clock += f.Elapsed
	s.marks.Update(f.Context, f.Elapsed)
	s.sparks.Update(f.Context, f.Elapsed)
	s.animateCars(f)
	s.rollBall(f)
}

func (s *scene) draw(screen *ebiten.Image, f *view.Frame) {
	s.drawWorld(screen, f)
	hud{scene: s, Frame: f, screen: screen}.draw()
}

func (s *scene) drawWorld(screen *ebiten.Image, f *view.Frame) {
	s.batch.Camera = &f.Camera
	s.drawPitch(screen, f)
	s.marks.Draw(s.batch)
	s.drawPads(f)
	s.drawCars(f)
	s.drawBall(f)
	s.drawNets()
	s.sparks.Draw(s.batch)
	s.batch.Flush(screen)

	s.batch.Camera = nil
}
