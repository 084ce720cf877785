package view

import (
	"strings"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
)

// The warning's layout, in pixels. The narrowest desktop screen takes some 600 characters.
const (
	warningSize       = 12
	warningLineHeight = 14
	warningMargin     = 1
	warningSides      = 12
	maxWarningLines   = 4
)

// warningReadTime is how long a new warning is shown whole. It may stay for the rest of the
// match, so it then shrinks to one line, which fits in the margin below a game's HUD.
const warningReadTime = 30 * time.Second

// A warningStrip shows play.Status.Warning along the bottom edge.
type warningStrip struct {
	text  string
	since time.Time // when text last changed
	read  bool

	// lines is text wrapped to width, or nil if that has yet to be done.
	lines []string
	width float64
}

func (w *warningStrip) update(text string, now time.Time) {
	if text != w.text {
		*w = warningStrip{text: text, since: now}
	}
	if !w.read && now.Sub(w.since) >= warningReadTime {
		w.read = true
		w.lines = nil
	}
}

func (w *warningStrip) wrap(p *panel, width float64) []string {
	if w.lines != nil && width == w.width {
		return w.lines
	}
	// A phone has as many more lines as it takes to say as much.
	most := max(maxWarningLines, int(maxWarningLines*(screenHeight*4/3-2*warningSides)/max(width, shortestSide-2*warningSides)))
	if w.read {
		most = 1
	}
	style := Style{Size: warningSize}
	lines := p.Wrap(w.text, width, style)
	if len(lines) > most {
		lines = append(lines[:most-1], strings.Join(lines[most-1:], " "))
	}
	for i, line := range lines {
		lines[i] = p.Fit(line, width, style)
	}
	w.lines, w.width = lines, width
	return lines
}

func (w *warningStrip) draw(screen *ebiten.Image, p *panel, floor float64) {
	size := point(screen.Bounds().Size())
	lines := w.wrap(p, size.X-2*warningSides)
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
