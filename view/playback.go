package view

import (
	"fmt"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/play"
)

const (
	slowest, fastest = 1.0 / 8, 16
	// seekStep is how far an arrow key moves in a replay: 5 s at 60 Hz.
	seekStep = 300

	barMargin, barHeight = 16, 34
)

// A playbackBar is a replay's controls.
type playbackBar struct {
	*panel
	resume float64 // the speed to go back to after a pause
}

func (b *playbackBar) update(p *play.Playback, screen geom.Vec2, touch *Touchscreen) {
	pressed, speed := inpututil.IsKeyJustPressed, p.Speed()
	button := func(nth float64, label string, key ebiten.Key) bool {
		tapped := touch.Tapped(Touch{Label: label, Corner: BottomLeft, At: pixels(42+60*nth, barHeight+42)})
		return tapped || pressed(key)
	}
	slower, pause, faster := button(0, "Slower", ebiten.KeyDown), button(1, "Pause", ebiten.KeySpace), button(2, "Faster", ebiten.KeyUp)
	if speed != 0 {
		b.resume = speed
	}
	switch {
	case pause && speed != 0:
		p.SetSpeed(0)
	case pause:
		p.SetSpeed(orOne(b.resume))
	case faster:
		p.SetSpeed(min(b.resume*2, fastest))
	case slower:
		p.SetSpeed(max(b.resume/2, slowest))
	}
	first, last, at := float64(p.First()), float64(p.Last()), float64(p.Tick())
	onBar := func(pixel geom.Vec2) bool { return pixel.Y > screen.Y-barHeight }
	spot, picked := touch.takeTap(onBar)
	if inpututil.IsMouseButtonJustPressed(ebiten.MouseButtonLeft) {
		x, y := ebiten.CursorPosition()
		spot = pixels(float64(x), float64(y))
		picked = onBar(spot)
	}
	switch {
	case pressed(ebiten.KeyLeft):
		at -= seekStep
	case pressed(ebiten.KeyRight):
		at += seekStep
	case pressed(ebiten.KeyHome):
		at = first
	case picked:
		at = geom.Lerp(first, last, (spot.X-barMargin)/(screen.X-2*barMargin))
	default:
		return
	}
	p.Seek(foretick.Tick(geom.Clamp(at, first, last)))
}

func (b *playbackBar) draw(screen *ebiten.Image, p *play.Playback, byTouch bool) {
	size := point(screen.Bounds().Size())
	top := size.Y - barHeight
	b.fill(screen, pixels(0, top), pixels(size.X, barHeight), b.back)
	b.bar(screen, pixels(barMargin, top+4), pixels(size.X-2*barMargin, 5), (float64(p.Tick())-float64(p.First()))/max(float64(p.Last())-float64(p.First()), 1))
	state := fmt.Sprintf("Replay   %g×", p.Speed())
	if p.Speed() == 0 {
		state = "Replay   paused"
	}
	if state += fmt.Sprintf("   tick %d of %d", p.Tick(), p.Last()); p.Cut() {
		state += " (cut short)"
	}
	used := b.Draw(screen, state, pixels(barMargin, top+13), Style{Size: 13})
	hint, quiet := "Space pause    ↑ ↓ speed    ← → or click to seek    F follow", Style{Size: 13, Color: b.dim, Align: Right}
	if byTouch {
		hint = "Tap to seek"
	}
	if used+b.Width(hint, quiet) <= size.X-3*barMargin {
		b.Draw(screen, hint, pixels(size.X-barMargin, top+13), quiet)
	}
}
