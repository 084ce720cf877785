package main

import (
	"image/color"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/foretick/foretick/assets"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/examples/arena/game"
	"github.com/foretick/foretick/level"
	"github.com/foretick/foretick/systems/abilities"
	"github.com/foretick/foretick/systems/match"
	"github.com/foretick/foretick/view"
)

// A scene is all that the window remembers. None of it is simulation state.
type scene struct {
	kit
	level *level.Level
	tiles *view.Tiles
	clock float64 // seconds

	sight   sight
	fog     view.Fog
	minimap minimap
	// units are those that the watched team sees in this frame.
	units         []unit
	warnings      []warning
	marks, sparks view.Particles // under units, and over them

	chat      view.ChatBox
	chatToAll bool
	kills     []killNote
	banner    note
	refusal   note
	standings []components.PlayerState
	labels    []rect
	captions  []caption
	tooltip   tooltip
	// On a touch screen, buttons open the scores and the shop.
	scoresOpen, shopping bool
	// Where the cards were last drawn, for clicks.
	heroCards [game.Heroes]rect
	itemCards [game.Items]rect
}

// A kit is the part of a scene that outlasts a world.
type kit struct {
	sprites      sprites
	batch        *view.Batch
	sounds       *view.SoundBank
	seats        []*seat
	descriptions map[abilities.ID]description
}

func newScene() (*scene, error) {
	atlas, err := assets.ArenaFS.ReadFile(atlasFile)
	if err != nil {
		return nil, err
	}
	batch, err := view.DecodeAtlas(atlas, atlasPixelsPerMetre)
	if err != nil {
		return nil, err
	}
	sounds, err := loadSounds()
	if err != nil {
		return nil, err
	}
	s := &scene{kit: kit{sprites: atlasIndex(), batch: batch, sounds: sounds, descriptions: map[abilities.ID]description{}}}
	s.reset()
	return s, nil
}

func (s *scene) reset() {
	*s = scene{kit: s.kit}
	s.marks.Max = 200
	s.sparks.Drag = 4
	s.fog.Color = color.NRGBA{6, 10, 28, 150}
	s.chat.MaxBytes = game.MaxChat
	for _, seat := range s.seats {
		seat.reset()
	}
}

func (s *scene) update(f *view.Frame) {
	if l := level.Of(f.Context.World()); l != s.level {
		s.level = l
		s.tiles = view.NewTiles(l)
		s.minimap = minimap{}
	}
	s.clock += f.Elapsed
	s.sight = sightOf(f)
	s.standings = match.Standings(f.Context.World(), s.standings)
	s.moveCamera(f)
	s.gatherUnits(f)
	s.marks.Update(f.Context, f.Elapsed)
	s.sparks.Update(f.Context, f.Elapsed)
	s.updateTouch(f)
	s.updateChat(f)
	s.playRefusal(f)
}

func (s *scene) draw(screen *ebiten.Image, f *view.Frame) {
	s.drawTerrain(screen, &f.Camera)
	s.marks.Draw(s.batch)
	s.drawHomes(f)
	s.batch.Flush(screen)
	// What is left is all in sight, so the fog's soft edge need not dim it.
	s.fog.Draw(screen, &f.Camera, f.Context, s.sight.fogged(), f.Elapsed)
	s.drawTowerRanges(f)
	s.drawWarnings()
	s.drawChannels(f)
	s.drawAims(f)
	s.drawUnits(f)
	s.drawProjectiles(f)
	s.sparks.Draw(s.batch)
	s.batch.Flush(screen)

	s.batch.Camera = nil
	h := hud{s, f, screen, f.Context.World(), layoutOf(f)}
	h.draw()
}
