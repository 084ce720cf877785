// Package view shows a session in an Ebitengine window, and is the only part of
// Foretick that imports it.
//
// Window is all that a game needs to hand to launch.Main. Its parts (Device,
// Camera, Batch, Tiles, Font, Speaker and Overlay) also work one by one in an
// ebiten.Game of your own.
package view

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/launch"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/players"
)

// The screen is always screenHeight pixels high, and as wide as the window's shape makes it.
const screenWidth, screenHeight = 1280, 720

// An Option changes a window.
type Option struct{ apply func(*window) }

// WithTitle names the window. The default is the game's name.
func WithTitle(title string) Option { return Option{func(w *window) { w.title = title }} }

// WithUpdate calls update once a frame while there is a world, after the session
// has run and before drawing. It is the place to read keys and move the camera.
func WithUpdate(update func(*Frame)) Option { return Option{func(w *window) { w.update = update }} }

// WithControls says how a device becomes a player's input. It is called once for
// each player, before there is a session. The default is WalkerControls.
func WithControls(controls func(*Device, *Camera) foretick.Controls) Option {
	return Option{func(w *window) { w.controls = controls }}
}

// WithReset calls reset when a new world replaces the one shown, before its first
// event: after the menu, travel, a reconnect or a migration. It is the place to
// forget effects, and anything kept by entity. Load nothing there: a browser runs
// nothing else meanwhile, and loses its link after 5 s.
func WithReset(reset func()) Option { return Option{func(w *window) { w.reset = reset }} }

// WithPage adds a page to the overlay.
func WithPage(p Page) Option { return Option{func(w *window) { w.pages = append(w.pages, p) }} }

// Window returns a window that calls draw once a frame while there is a world.
// It shows its own screens while a session connects, waits, stalls or fails, and
// has these keys:
//
//	Esc   the menu: play, host, browse, join by address
//	F3    the overlay's next page     F9     mute
//	F4    the next simulated link     F11    full screen
//	F     follow the next player, when there is none of your own
//	Space, Up, Down, Left, Right, Home    a replay's pause, speed and place
func Window(draw func(screen *ebiten.Image, f *Frame), options ...Option) launch.Window {
	w := &window{draw: draw, update: func(*Frame) {}, reset: func() {}}
	w.controls = func(d *Device, c *Camera) foretick.Controls { return players.Control(WalkerControls(d, c)) }
	w.frame.Camera = Camera{Height: 20, Screen: pixels(screenWidth, screenHeight)}
	for _, o := range options {
		o.apply(w)
	}
	return w
}

type window struct {
	title    string
	draw     func(*ebiten.Image, *Frame)
	update   func(*Frame)
	controls func(*Device, *Camera) foretick.Controls
	reset    func()
	pages    []Page

	options launch.WindowOptions
	frame   Frame
	devices []*Device
}

const headlessHint = "add -headless to run without one"

// Prepare implements launch.Window.
func (w *window) Prepare(o launch.WindowOptions) ([]foretick.Controls, error) {
	switch runtime.GOOS {
	case "linux", "freebsd", "netbsd", "openbsd":
		if os.Getenv("DISPLAY") == "" {
			return nil, errors.New("cannot open a window: there is no display (DISPLAY is not set); " + headlessHint)
		}
	}
	w.options = o
	var controls []foretick.Controls
	for seat := range o.Players {
		d := NewDevice(seat, o.Players)
		w.devices, controls = append(w.devices, d), append(controls, w.controls(d, &w.frame.Camera))
	}
	return controls, nil
}

// Show implements launch.Window.
func (w *window) Show(ctx context.Context, s *play.Session) error {
	if w.title == "" {
		w.title = w.options.Title
	}
	ebiten.SetWindowTitle(w.title)
	ebiten.SetWindowSize(screenWidth, screenHeight)
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	ebiten.SetWindowClosingHandled(true)
	// The session keeps its own clock, so Ebitengine's would only drop time.
	ebiten.SetTPS(ebiten.SyncWithFPS)
	ctx, cancel := context.WithCancel(ctx)
	l := newLoop(ctx, w, s)
	if l.menu != nil {
		defer l.menu.wait()
	}
	defer cancel()
	if page := w.options.Page; page != "" && !l.overlay.Open(page) {
		var titles []string
		for _, p := range l.overlay.pages {
			titles = append(titles, p.Title)
		}
		return fmt.Errorf("the overlay has no page %q; it has %v", page, titles)
	}
	if err := ebiten.RunGame(l); err != nil {
		return fmt.Errorf("cannot open a window on the display: %w; %s", err, headlessHint)
	}
	return l.err
}
