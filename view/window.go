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

// Config says what a game does in its window. Every field is optional.
type Config struct {
	// Title defaults to the game's name.
	Title string
	// Draw is called once in each update while there is a world.
	Draw func(screen *ebiten.Image, f *Frame)
	// Update is called before it, after the session has run. It is the place to read
	// keys and move the camera.
	Update func(*Frame)
	// Controls says how a device becomes a player's input. It is called once for
	// each player, before there is a session. The default is WalkerControls, so
	// a game whose input holds no players.MoveInput must set it.
	Controls func(*Device, *Camera) foretick.Controls
	// Reset is called when a new world replaces the one shown, before its first
	// event: after the menu, travel, a reconnect or a migration. It is called after a jump in
	// time too, such as a seek in a replay. It is the place to
	// forget effects, and anything kept by entity. Load nothing there: a browser runs
	// nothing else meanwhile, and loses its link after 5 s.
	Reset func()
	// Pages are added to the overlay.
	Pages []Page
	// FitDisplay has the screen fill a phone or a tablet, either way up, with a short side of 400 to
	// 720 pixels. Draw must then lay out by Camera.Screen. Without it, and on a desktop, the
	// screen is 720 pixels high and from 4:3 to 21:9.
	FitDisplay bool
}

// Window returns a window for launch.Main. It shows its own screens while a session
// connects, waits, stalls or fails, and has these keys:
//
//	Esc   the menu: play, host, browse, join by address, the controls
//	F3    the overlay's next page     F9     mute
//	F4    the next simulated link     F11    full screen
//	F     follow the next player, when there is none of your own
//	Space, Up, Down, Left, Right, Home    a replay's pause, speed and place
//
// On a touch screen it has buttons for the menu, following and a replay. The menu's is in the
// top right corner, and takes 56 pixels each way.
func Window(c Config) launch.Window {
	if c.Draw == nil {
		c.Draw = func(*ebiten.Image, *Frame) {}
	}
	if c.Update == nil {
		c.Update = func(*Frame) {}
	}
	if c.Reset == nil {
		c.Reset = func() {}
	}
	if c.Controls == nil {
		c.Controls = func(d *Device, c *Camera) foretick.Controls { return players.Control(WalkerControls(d, c)) }
	}
	return &window{config: c, frame: Frame{Camera: Camera{Height: 20, Screen: pixels(screenWidth, screenHeight)}}}
}

type window struct {
	config  Config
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
		w.devices, controls = append(w.devices, d), append(controls, w.config.Controls(d, &w.frame.Camera))
	}
	return controls, nil
}

// Show implements launch.Window.
func (w *window) Show(ctx context.Context, s *play.Session) error {
	if w.config.Title == "" {
		w.config.Title = w.options.Title
	}
	ebiten.SetWindowTitle(w.config.Title)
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
	l.frame.Speaker.wake()
	go l.playWhileHidden()
	err := ebiten.RunGame(l)
	if err != nil && inBrowser {
		return fmt.Errorf("this browser cannot draw the game: %w", err)
	} else if err != nil {
		return fmt.Errorf("cannot open a window on the display: %w; %s", err, headlessHint)
	}
	return l.err
}
