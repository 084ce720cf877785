package view

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/png"
	"os"
	"slices"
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

	last   time.Time
	screen *ebiten.Image // as last drawn
	err    error
}

func newLoop(w *window, s *play.Session, done <-chan struct{}) *loop {
	w.frame.Session, w.frame.Font = s, NewFont()
	l := &loop{window: w, done: done, overlay: NewOverlay(w.frame.Font, w.pages...), last: time.Now()}
	l.overlay.Show(w.options.Overlay)
	l.notices = notices{panel: newPanel(w.frame.Font), title: w.title}
	l.playback = playbackBar{panel: l.notices.panel}
	return l
}

// Update implements ebiten.Game.
func (l *loop) Update() error {
	f, now := &l.frame, time.Now()
	if l.finished() {
		if l.options.Screenshot != "" {
			l.err = SaveScreenshot(l.screen, l.options.Screenshot)
		}
		return ebiten.Termination
	}
	for _, d := range f.Devices {
		d.Poll()
	}
	f.Elapsed, l.last = min(now.Sub(l.last), longestFrame).Seconds(), now
	if p := f.Session.Playback(); p != nil {
		l.playback.update(p, f.Camera.Screen)
		f.Elapsed *= p.Speed()
	}
	l.attach()
	f.Session.Update(now)
	l.attach()
	l.overlay.Update(f.Session, now)
	l.notices.update(f.Session.Status(), now)
	f.Debug, f.Page = l.overlay.Shown(), l.overlay.Page()
	if inpututil.IsKeyJustPressed(ebiten.KeyF9) {
		f.Speaker.Muted = !f.Speaker.Muted
	}
	if inpututil.IsKeyJustPressed(ebiten.KeyF11) {
		ebiten.SetFullscreen(!ebiten.IsFullscreen())
	}
	if f.Context != nil {
		l.follow()
		f.Camera.Update(f.Elapsed)
		l.update(f)
	}
	return nil
}

func (l *loop) attach() {
	if l.frame.Context = l.frame.Session.Context(); l.frame.Context != nil {
		ecs.Local[shown](l.frame.Context.World()).frame = &l.frame
	}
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
	return ebiten.IsWindowBeingClosed() ||
		l.frame.Session.Status().State == play.Ended && (l.options.Unattended || inpututil.IsKeyJustPressed(ebiten.KeyEscape))
}

func (l *loop) follow() {
	f := &l.frame
	if own := f.Session.Players(); len(own) > 0 {
		f.Following = own[0]
		return
	}
	l.owners = owners(f.Context.World(), l.owners[:0])
	if inpututil.IsKeyJustPressed(ebiten.KeyF) || !slices.Contains(l.owners, f.Following) {
		f.Following = after(l.owners, f.Following)
	}
}

// Draw implements ebiten.Game.
func (l *loop) Draw(screen *ebiten.Image) {
	l.screen = screen
	if l.frame.Context != nil {
		l.draw(screen, &l.frame)
	}
	if p := l.frame.Session.Playback(); p != nil {
		l.playback.draw(screen, p)
	}
	l.notices.draw(screen, l.frame.Context != nil)
	l.overlay.Draw(screen)
}

// Layout implements ebiten.Game.
func (l *loop) Layout(width, height int) (int, int) {
	// The limits keep a game's layout whole, and a very wide window from seeing further.
	width = min(max(screenHeight*width/max(height, 1), screenHeight*4/3), screenHeight*21/9)
	l.frame.Camera.Screen = pixels(float64(width), screenHeight)
	return width, screenHeight
}

// SaveScreenshot writes what is on the screen to a PNG file. Call it while
// Ebitengine is running.
func SaveScreenshot(screen *ebiten.Image, path string) error {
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
