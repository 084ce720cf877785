package view

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/net/play"
)

// longestFrame keeps effects from leaping after a hitch.
const longestFrame = 250 * time.Millisecond

// A loop is the ebiten.Game behind a window.
type loop struct {
	*window
	done     <-chan struct{}
	overlay  *Overlay
	notices  notices
	playback playbackBar
	owners   []foretick.PlayerID
	chosen   bool   // the user has picked whom to follow
	narrated string //nolint:unused // a browser's

	menu     *menu // nil in a replay
	gestures gestures
	world    *ecs.World // the latest to have been shown
	jumps    int        // its count of jumps in time

	// turn is held by whoever updates or draws, since a hidden page is updated apart from Ebitengine.
	turn   sync.Mutex
	last   time.Time
	screen *ebiten.Image // as last drawn
	err    error
}

func newLoop(ctx context.Context, w *window, s *play.Session) *loop {
	w.frame.Session, w.frame.Font, w.frame.Devices = s, NewFont(), w.devices
	l := &loop{window: w, done: ctx.Done(), overlay: NewOverlay(w.frame.Font, w.config.Pages...), last: time.Now()}
	l.overlay.Show(w.options.Overlay)
	l.notices = notices{panel: newPanel(w.frame.Font), title: w.config.Title, hasMenu: w.options.Menu != nil, devices: w.devices}
	l.playback = playbackBar{panel: l.notices.panel}
	if w.options.Menu != nil {
		l.menu = newMenu(ctx, w.options.Menu, func() { l.watch(nil) })
		l.menu.controls.touch = &w.frame.Touch
		if len(w.devices) > 0 {
			l.menu.controls.device = w.devices[0]
		}
		l.menu.unattended = w.options.Unattended
		if page := w.options.MenuPage; page != "" {
			l.menu.show(page)
		}
	}
	return l
}

// Update implements ebiten.Game.
func (l *loop) Update() error {
	l.turn.Lock()
	defer l.turn.Unlock()
	f, now := &l.frame, time.Now()
	if l.finished() {
		if l.options.Screenshot != "" {
			l.err = WriteScreenshot(l.screen, l.options.Screenshot)
		}
		return ebiten.Termination
	}
	l.updateTouch()
	if l.menu != nil {
		l.updateMenu(now)
	}
	for _, d := range l.devices {
		d.Poll()
	}
	if inpututil.IsKeyJustPressed(ebiten.KeyF9) {
		f.Speaker.Muted = !f.Speaker.Muted
	}
	if inpututil.IsKeyJustPressed(ebiten.KeyF11) && !inBrowser { // a browser does that itself
		ebiten.SetFullscreen(!ebiten.IsFullscreen())
	}
	l.elapse(now)
	if f.Session != nil {
		l.updateMatch(now)
	}
	l.narrate()
	return nil
}

func (l *loop) elapse(now time.Time) {
	l.frame.Elapsed = min(now.Sub(l.last), longestFrame).Seconds()
	l.last = now
}

func (l *loop) updateMenu(now time.Time) {
	g, was := l.gestures.read(now, l.menu, &l.frame.Touch), l.menu.open
	// Esc first belongs to a message that is being written.
	g.escape = g.escape && (was || !slices.ContainsFunc(l.devices, func(d *Device) bool { return d.typing }))
	g.escape = l.frame.Touch.takeTapOn(menuButton()) || g.escape
	l.menu.update(g, l.frame.Camera.Screen)
	l.watch(l.menu.session())
	if l.frame.Session != nil {
		l.notices.code = l.menu.launcher.Code()
	}
	// The key or click that closes the menu is not for the game.
	busy := was || l.menu.open
	for _, d := range l.devices {
		d.muted = busy || d.muted && ebiten.IsMouseButtonPressed(ebiten.MouseButtonLeft)
	}
	if l.frame.Devices = l.devices; busy {
		l.frame.Devices = nil
		ebiten.SetCursorMode(ebiten.CursorModeVisible)
	}
}

// watch turns the window to a session, or away from all.
func (l *loop) watch(s *play.Session) {
	f := &l.frame
	if s == f.Session {
		return
	}
	if f.Context != nil {
		ecs.Local[shown](f.Context.World()).frame = nil
	}
	f.Session, f.Context = s, nil
}

func (l *loop) updateMatch(now time.Time) {
	f := &l.frame
	if p := f.Session.Playback(); p != nil {
		l.playback.update(p, f.Camera.Screen, &f.Touch)
		f.Elapsed *= p.Speed()
	}
	l.updateSession(now)
	l.overlay.Update(f.Session, now)
	l.overlay.turnByTap(&f.Touch)
	l.notices.update(f.Session.Status(), now)
	f.Debug, f.Page = l.overlay.Shown(), l.overlay.Page()
	l.updateGame()
}

func (l *loop) updateSession(now time.Time) {
	l.attach()
	l.frame.Session.Update(now)
	l.attach()
}

func (l *loop) updateGame() {
	if f := &l.frame; f.Context != nil {
		l.follow()
		f.Camera.Update(f.Elapsed)
		l.config.Update(f)
	}
}

func (l *loop) attach() {
	f := &l.frame
	if f.Context = f.Session.Context(); f.Context == nil {
		return
	}
	w := f.Context.World()
	ecs.Local[shown](w).frame = f
	if l.world != nil && (l.world != w || l.jumps != f.Context.TimeJumps()) {
		l.config.Reset()
	}
	l.world, l.jumps = w, f.Context.TimeJumps()
}

func (l *loop) finished() bool {
	if l.screen == nil && l.options.Screenshot != "" {
		return false
	}
	select {
	case <-l.done:
		return true
	default:
	}
	ended := l.frame.Session != nil && l.frame.Session.Status().State == play.Ended
	if l.menu != nil {
		return ebiten.IsWindowBeingClosed() || l.menu.quit || ended && l.options.Unattended
	}
	return ebiten.IsWindowBeingClosed() || ended && (l.options.Unattended || inpututil.IsKeyJustPressed(ebiten.KeyEscape))
}

func (l *loop) follow() {
	f := &l.frame
	f.Watched = append(f.Watched[:0], f.Session.Players()...)
	if len(f.Watched) > 0 {
		f.Following = f.Watched[0]
		return
	}
	l.owners = owners(f.Context.World(), l.owners[:0])
	tapped := f.Touch.Tapped(followButton())
	next := tapped || inpututil.IsKeyJustPressed(ebiten.KeyF)
	l.chosen = l.chosen || next
	switch p := f.Session.Playback(); {
	case !l.chosen && p != nil && p.Player() != 0:
		f.Following = p.Player()
	case next || !slices.Contains(l.owners, f.Following):
		f.Following = after(l.owners, f.Following)
	}
	if f.Following != 0 {
		f.Watched = append(f.Watched, f.Following)
	}
}

// Draw implements ebiten.Game.
func (l *loop) Draw(screen *ebiten.Image) {
	l.turn.Lock()
	defer l.turn.Unlock()
	l.screen = screen
	if l.frame.Context != nil {
		l.config.Draw(screen, &l.frame)
	}
	if l.menu != nil && l.menu.open {
		l.notices.drawMenu(screen, l.menu, l.config.Title, l.frame.Context != nil, l.frame.Touch.InUse())
		return
	}
	if l.frame.Context != nil {
		l.frame.Touch.Draw(screen, l.frame.Font)
	}
	floor := 0.0
	if p := l.frame.Session.Playback(); p != nil {
		l.playback.draw(screen, p, l.frame.Touch.InUse())
		floor = barHeight
	}
	l.notices.byTouch = l.frame.Touch.InUse()
	l.notices.draw(screen, l.frame.Context != nil, floor)
	l.overlay.Draw(screen)
	l.drawMenuButton(screen)
}

// Layout implements ebiten.Game.
func (l *loop) Layout(width, height int) (int, int) {
	camera := &l.frame.Camera
	across, down, fits := l.frame.Touch.FitScreen(width, height)
	camera.fitted = fits && l.config.FitDisplay
	if !camera.fitted {
		across, down = desktopScreen(width, height)
	}
	camera.Screen = pixels(float64(across), float64(down))
	return across, down
}

// WriteScreenshot writes what is on the screen to a PNG file. Call it while
// Ebitengine is running.
func WriteScreenshot(screen *ebiten.Image, path string) error {
	picture := image.NewRGBA(screen.Bounds())
	screen.ReadPixels(picture.Pix)
	for i := 3; i < len(picture.Pix); i += 4 {
		picture.Pix[i] = 0xff // a window is black where nothing was drawn
	}
	var file bytes.Buffer
	if err := errors.Join(png.Encode(&file, picture), os.WriteFile(path, file.Bytes(), 0o666)); err != nil {
		return fmt.Errorf("cannot save the screenshot: %w", err)
	}
	return nil
}
