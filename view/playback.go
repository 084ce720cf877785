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

func (b *playbackBar) update(p *play.Playback, screen geom.Vec2) {
	pressed, speed := inpututil.IsKeyJustPressed, p.Speed()
	if speed != 0 {
		b.resume = speed
	}
	switch {
	case pressed(ebiten.KeySpace) && speed != 0:
		p.SetSpeed(0)
	case pressed(ebiten.KeySpace):
		p.SetSpeed(orOne(b.resume))
	case pressed(ebiten.KeyUp):
		p.SetSpeed(min(b.resume*2, fastest))
	case pressed(ebiten.KeyDown):
		p.SetSpeed(max(b.resume/2, slowest))
	}
	first, last, at := float64(p.First()), float64(p.Last()), float64(p.Tick())
	x, y := ebiten.CursorPosition()
	switch {
	case pressed(ebiten.KeyLeft):
		at -= seekStep
	case pressed(ebiten.KeyRight):
		at += seekStep
	case pressed(ebiten.KeyHome):
		at = first
	case inpututil.IsMouseButtonJustPressed(ebiten.MouseButtonLeft) && float64(y) > screen.Y-barHeight:
		at = geom.Lerp(first, last, (float64(x)-barMargin)/(screen.X-2*barMargin))
	default:
		return
	}
	p.Seek(foretick.Tick(geom.Clamp(at, first, last)))
}

func (b *playbackBar) draw(screen *ebiten.Image, p *play.Playback) {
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
	b.Draw(screen, state, pixels(barMargin, top+13), Style{Size: 13})
	b.Draw(screen, "Space pause    ↑ ↓ speed    ← → or click to seek    F follow", pixels(size.X-barMargin, top+13), Style{Size: 13, Color: b.dim, Align: Right})
}
