package main

import (
	"context"
	"fmt"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/foretick/foretick/assets"
	"github.com/foretick/foretick/examples/horde/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/view"
)

// A window is the ebiten.Game. It runs at Ebitengine's default 60 updates a
// second; the session keeps its own clock, so any rate would do.
type window struct {
	*app
	done     context.Context
	hardware hardware
	thumbs   *thumbs
	size     geom.Vec2 // of the screen, in pixels
	compact  bool      // it is a phone's or a tablet's

	art     sprites
	batch   *view.Batch
	font    *view.Font
	overlay *view.Overlay
	frame   view.Frame // for its Camera and its Speaker
	sounds  *view.SoundBank

	cave    caveImage
	effects effects
	screen  *ebiten.Image // as last drawn
}

func newWindow(ctx context.Context, a *app) (*window, error) {
	sounds, err := loadSounds()
	if err != nil {
		return nil, err
	}
	w := &window{app: a, done: ctx, art: atlasIndex(), font: view.NewFont(), sounds: sounds}
	w.hardware.last, w.overlay = map[device]gesture{}, view.NewOverlay(w.font)
	w.frame.Camera, w.thumbs = wholeCave(), newThumbs()
	atlas, err := assets.HordeFS.ReadFile(atlasFile)
	if err == nil {
		w.batch, err = view.DecodeAtlas(atlas, atlasPixelsPerMetre/game.Tile)
	}
	return w, err
}

func show(ctx context.Context, a *app) error {
	w, err := newWindow(ctx, a)
	if err != nil {
		return err
	}
	ebiten.SetWindowTitle("Horde")
	ebiten.SetWindowSize(screenWidth, screenHeight)
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	ebiten.SetWindowClosingHandled(true)
	if err = ebiten.RunGame(w); err != nil && w.screen == nil {
		return fmt.Errorf("cannot open a window: %w; add -headless to run without one", err)
	}
	return err
}

// Update implements ebiten.Game.
func (w *window) Update() error {
	if w.screen != nil && (w.quit || w.done.Err() != nil || ebiten.IsWindowBeingClosed()) {
		if w.screenshot != "" {
			if err := view.WriteScreenshot(w.screen, w.screenshot); err != nil {
				return err
			}
		}
		return ebiten.Termination
	}
	now, in := time.Now(), w.hardware.poll()
	w.pollTouch(&in)
	w.update(now, in)
	if w.session != nil {
		w.overlay.Update(w.session, now)
	}
	w.react(in)
	if inpututil.IsKeyJustPressed(ebiten.KeyF9) {
		w.frame.Speaker.Muted = !w.frame.Speaker.Muted
	}
	if inpututil.IsKeyJustPressed(ebiten.KeyF11) {
		ebiten.SetFullscreen(!ebiten.IsFullscreen())
	}
	return nil
}

// Draw implements ebiten.Game.
func (w *window) Draw(screen *ebiten.Image) {
	if w.screen == nil {
		uncover()
	}
	w.screen = screen
	switch scene := w.scene(); scene {
	case titleScene:
		w.drawTitle()
	case connectingScene:
		w.drawConnecting()
	default:
		c := w.session.Context()
		w.drawWorld(c)
		switch scene {
		case lobbyScene:
			w.drawLobby(c.World())
		case shopScene:
			w.drawShop(c.World())
		case overScene:
			w.drawOver(c.World())
		}
		w.drawBar(c)
	}
	w.thumbs.Draw(screen, w.font)
	w.drawNotices()
	if w.session != nil {
		w.overlay.Draw(screen)
	}
}

func xy(x, y float64) geom.Vec2 { return geom.Vec2{X: x, Y: y} }
