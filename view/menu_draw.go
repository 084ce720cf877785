package view

import (
	"fmt"
	"image/color"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/text"
)

// sentence begins an error's text with a capital.
func sentence(s string) string {
	first, size := utf8.DecodeRuneInString(s)
	if size == 0 {
		return s
	}
	return string(unicode.ToUpper(first)) + s[size:]
}

// A menuLayout is where the parts of a page lie, in pixels from the top.
type menuLayout struct {
	title, heading, lead, rows float64
	headingSize                float64
	leadLines, noteLines       int
	// foot is the room under the rows.
	foot float64
}

const noteLine = 21 // pixels

// layOutMenu drops the game's title and the line of keys where a phone on its side has no room for them.
func layOutMenu(screen geom.Vec2, leadLines int) menuLayout {
	const shortScreen, narrowScreen = 560, 600
	l := menuLayout{title: 48, heading: 78, lead: 130, headingSize: 36, noteLines: 3, foot: 110}
	if screen.Y < shortScreen {
		l = menuLayout{heading: 10, lead: 44, headingSize: 24, noteLines: 2, foot: 54}
	} else if screen.X < narrowScreen {
		l.headingSize, l.lead, l.noteLines = 26, 120, 4
		leadLines += leadLines / 2
	}
	l.leadLines = leadLines
	l.rows = l.lead + float64(noteLine*leadLines) + l.headingSize/2 - 1
	return l
}

func (p *panel) drawMenu(screen *ebiten.Image, m *menu, title string, overWorld, byTouch bool) {
	size, l := p.veil(screen, overWorld), m.layout
	middle, across := size.X/2, min(wideForm, size.X-2*formMargin)
	if l.title > 0 {
		p.Draw(screen, title, pixels(middle, l.title), Style{Size: 20, Color: p.accent, Bold: true, Align: Center})
	}
	heading, quiet := Style{Size: l.headingSize, Bold: true, Align: Center}, Style{Size: 16, Color: p.dim, Align: Center}
	if m.task != nil {
		p.Draw(screen, p.Fit(m.doing+"…", across, heading), pixels(middle, size.Y*0.42), heading)
		if !m.leaving {
			p.Draw(screen, map[bool]string{false: "Press Esc to give up", true: "Tap to give up"}[byTouch], pixels(middle, size.Y*0.42+64), quiet)
		}
		return
	}
	p.Draw(screen, p.Fit(m.heading(), across, heading), pixels(middle, l.heading), heading)
	p.drawLines(screen, m.lead(), pixels(middle, l.lead), across, l.leadLines, quiet)
	end := p.drawForm(screen, m)
	note, style := m.rows[m.focus].hint, quiet
	if m.problem != "" {
		note, style.Color = sentence(m.problem), p.warn
	}
	p.drawLines(screen, note, pixels(middle, end+6), across, l.noteLines, style)
	if l.title > 0 && !byTouch {
		quiet.Size = 13
		p.Draw(screen, "↑ ↓ choose      ← → change      Enter accept      Esc back", pixels(middle, size.Y-30), quiet)
	}
}

// drawLines wraps a paragraph, and cuts its last line if there are too many.
func (p *panel) drawLines(screen *ebiten.Image, paragraph string, at geom.Vec2, width float64, most int, s Style) {
	lines := p.Wrap(paragraph, width, s)
	if len(lines) > most && most > 0 {
		lines[most-1] = p.Fit(strings.Join(lines[most-1:], " "), width, s)
	}
	for i, line := range lines[:min(len(lines), most)] {
		p.Draw(screen, line, at.Add(pixels(0, float64(noteLine*i))), s)
	}
}

// drawForm returns where the rows end.
func (p *panel) drawForm(screen *ebiten.Image, m *menu) float64 {
	end := min(len(m.rows), m.first+m.visible)
	for i := m.first; i < end; i++ {
		at, size := m.place(i), pixels(m.width, rowPitch-rowGap)
		if i == m.focus {
			p.shapes.Rect(at, size, color.NRGBA{32, 66, 98, 255})
			p.fill(screen, at, pixels(4, size.Y), p.accent)
		} else {
			p.fill(screen, at, size, color.NRGBA{28, 35, 48, 255})
		}
		at.Y += 9
		switch r := m.rows[i]; {
		case r.room != nil:
			p.drawRoom(screen, r, at, m.width, !m.means.Browser)
		case r.text != nil && i == m.focus && !m.swiped:
			p.drawField(screen, r, at, m.width, m.composing, true)
		case r.text != nil:
			p.drawField(screen, r, at, m.width, "", false)
		default:
			p.drawChoice(screen, r, at, m.width)
		}
	}
	if n, shown := float64(len(m.rows)), float64(m.visible); n > shown {
		track := shown*rowPitch - rowGap
		p.fill(screen, m.corner.Add(pixels(m.width+5, track*float64(m.first)/n)), pixels(4, track*shown/n), p.dim)
	}
	return m.place(end).Y
}

func (p *panel) drawChoice(screen *ebiten.Image, r row, at geom.Vec2, width float64) {
	from, to := at.X+width*valueShare+rowPad, at.X+width-rowPad
	value, faint := Style{Size: 18, Align: Center}, Style{Size: 18, Color: p.dim}
	taken := p.Draw(screen, r.label, pixels(at.X+rowPad, at.Y), Style{Size: 18, Bold: r.step == nil})
	if r.step == nil {
		faint.Align = Right
		p.Draw(screen, p.Fit(r.value, width-taken-3*rowPad, faint), pixels(to, at.Y), faint)
		return
	}
	p.Draw(screen, "‹", pixels(from, at.Y), faint)
	p.Draw(screen, "›", pixels(to-6, at.Y), faint)
	p.Draw(screen, p.Fit(r.value, to-from-2*rowPad, value), pixels((from+to)/2, at.Y), value)
}

func (p *panel) drawField(screen *ebiten.Image, r row, at geom.Vec2, width float64, composing string, focused bool) {
	from, to := at.X+width*valueShare+rowPad, at.X+width-rowPad
	value := Style{Size: 18}
	p.Draw(screen, r.label, pixels(at.X+rowPad, at.Y), value)
	if focused && !drawsTyping {
		return
	}
	shown := *r.text + text.Line(composing)
	if r.secret {
		shown = strings.Repeat("•", utf8.RuneCountInString(shown))
	}
	for p.Width(shown, value) > to-from {
		_, size := utf8.DecodeRuneInString(shown)
		shown = shown[size:]
	}
	if shown == "" {
		faint := Style{Size: 18, Color: Fade(p.dim, 0.7)}
		p.Draw(screen, p.Fit(r.value, to-from, faint), pixels(from+4, at.Y), faint)
	}
	if end := from + p.Draw(screen, shown, pixels(from, at.Y), value); focused {
		p.fill(screen, pixels(end+1, at.Y), pixels(2, 22), p.accent)
	}
}

// drawRoom leaves out the mode and the region where the row is narrow.
func (p *panel) drawRoom(screen *ebiten.Image, entry row, at geom.Vec2, width float64, pinged bool) {
	type cell struct {
		text  string
		width float64
		style Style
	}
	r, loud, quiet := *entry.room, Style{Size: 18}, Style{Size: 16, Color: p.dim}
	seats, speed, access, last := quiet, quiet, r.Entry(), ""
	if r.Players >= r.Seats {
		seats.Color = p.warn
	}
	switch {
	case entry.barred != "":
		quiet.Color = Fade(p.dim, 0.6)
		loud.Color, seats.Color, speed.Color = quiet.Color, quiet.Color, quiet.Color
		access, last = "", entry.barred
	case r.Ping > 0:
		speed.Color, last = p.accent, fmt.Sprint(max(1, r.Ping.Milliseconds()), " ms")
	case pinged:
		last = "no answer"
	default:
		access, last = "", access
	}
	count := fmt.Sprint(r.Players, " / ", r.Seats)
	cells := []cell{{r.Name, 300, loud}, {r.Mode, 130, quiet}, {r.Region, 100, quiet}, {count, 100, seats}, {access, 140, quiet}}
	room := 220.0 // for the last
	if width < wideForm {
		room = 104
		cells = []cell{{r.Name, width - 2*rowPad - 76 - room, loud}, {count, 76, seats}}
	}
	x := at.X + rowPad
	for _, c := range cells {
		p.Draw(screen, p.Fit(c.text, c.width-12, c.style), pixels(x, at.Y+loud.Size-c.style.Size), c.style)
		x += c.width
	}
	speed.Align = Right
	p.Draw(screen, p.Fit(last, room, speed), pixels(at.X+width-rowPad, at.Y+2), speed)
}
