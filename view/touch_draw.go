package view

import (
	"cmp"
	"image/color"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/foretick/foretick/geom"
)

// Draw draws the controls, while the touch screen is in use.
func (t *Touchscreen) Draw(screen *ebiten.Image, font *Font) {
	if !t.inUse {
		return
	}
	if t.panel == nil {
		t.panel = newPanel(font)
	}
	for _, button := range t.offered {
		t.panel.drawTouch(screen, button, button.Center(t.screen), t.pressing(button))
	}
	if t.Device == nil {
		return
	}
	for _, b := range t.Device.buttons {
		if t.shows(b) {
			t.drawBound(screen, b)
		}
	}
}

// pressing reports whether a finger that holds no control landed on a button.
func (t *Touchscreen) pressing(button Touch) bool {
	for _, f := range t.fingers {
		if f.button == nil && button.gap(t.screen, f.origin) <= 0 {
			return true
		}
	}
	return false
}

// drawBound draws a button, or a stick: a knob that slides in a ring.
func (t *Touchscreen) drawBound(screen *ebiten.Image, b *Button) {
	p, knob := t.panel, b.Touch
	if knob.Bare && !b.touched {
		return
	}
	knob.Label = cmp.Or(knob.Label, b.Name)
	if knob.Bare {
		knob.Label = ""
	}
	at := knob.Center(t.screen)
	tilts := b.Stick != NoStick || knob.Aims
	if tilts && (b.touched || knob.radius() >= stickTravel) {
		ring := max(knob.radius(), stickTravel)
		p.shapes.Disc(at, ring, Fade(p.back, 0.3))
		p.shapes.Circle(at, ring, 1.5, Fade(p.dim, 0.7))
		knob.Radius = min(knob.radius(), usualRadius)
	}
	if tilts && b.touched {
		at = at.Add(b.drag.Scale(stickTravel))
	}
	p.drawTouch(screen, knob, at, b.touched)
}

func (p *panel) drawTouch(screen *ebiten.Image, button Touch, at geom.Vec2, pressed bool) {
	const size, lineHeight = 12, 13
	fill := Fade(p.back, 0.55)
	if pressed {
		fill = Fade(p.accent, 0.6)
	}
	p.shapes.Disc(at, button.radius(), fill)
	p.shapes.Circle(at, button.radius(), 1.5, color.NRGBA{255, 255, 255, 150})
	p.shapes.Flush(screen)
	words := strings.Fields(button.Label)
	at.Y -= lineHeight*float64(len(words))/2 + 1
	for _, word := range words {
		p.Draw(screen, word, at, Style{Size: size, Align: Center, Shadow: true})
		at.Y += lineHeight
	}
}
