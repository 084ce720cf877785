package view

import (
	"strings"

	"github.com/hajimehoshi/ebiten/v2"
)

// The warning's layout, in pixels. The narrowest screen takes some 600 characters.
const (
	warningSize       = 12
	warningLineHeight = 14
	warningMargin     = 2
	warningSides      = 12
	maxWarningLines   = 4
)

// A warningStrip shows play.Status.Warning along the bottom edge. It may stay for a whole
// match, so it is small and lets the game show through.
type warningStrip struct {
	// lines is text as it was last wrapped, to width.
	text  string
	width float64
	lines []string
}

func (w *warningStrip) wrap(p *panel, text string, width float64) []string {
	if text == w.text && width == w.width {
		return w.lines
	}
	style := Style{Size: warningSize}
	lines := p.Wrap(text, width, style)
	if last := maxWarningLines - 1; len(lines) > maxWarningLines {
		lines = append(lines[:last], strings.Join(lines[last:], " "))
	}
	for i, line := range lines {
		lines[i] = p.fit(line, width, style)
	}
	*w = warningStrip{text, width, lines}
	return lines
}

func (w *warningStrip) draw(screen *ebiten.Image, p *panel, text string, floor float64) {
	size := point(screen.Bounds().Size())
	lines := w.wrap(p, text, size.X-2*warningSides)
	if len(lines) == 0 {
		return
	}
	height := float64(len(lines))*warningLineHeight + 2*warningMargin
	top := size.Y - floor - height
	p.fill(screen, pixels(0, top), pixels(size.X, height), Fade(p.back, 0.8))
	for i, line := range lines {
		at := pixels(size.X/2, top+warningMargin+float64(i)*warningLineHeight)
		p.Draw(screen, line, at, Style{Size: warningSize, Color: p.warn, Align: Center})
	}
}
