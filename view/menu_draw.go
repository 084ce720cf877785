package view

import (
	"fmt"
	"image/color"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/lobby"
)

const rowPad = 16 // pixels

// sentence begins an error's text with a capital.
func sentence(s string) string {
	first, size := utf8.DecodeRuneInString(s)
	if size == 0 {
		return s
	}
	return string(unicode.ToUpper(first)) + s[size:]
}

func (p *panel) drawMenu(screen *ebiten.Image, m *menu, title string, overWorld bool) {
	middle := p.veil(screen, overWorld).X / 2
	p.Draw(screen, title, pixels(middle, 48), Style{Size: 20, Color: p.accent, Bold: true, Align: Center})
	heading := Style{Size: 36, Bold: true, Align: Center}
	if m.task != nil {
		p.Draw(screen, p.Fit(m.doing+"…", wideForm, heading), pixels(middle, 300), heading)
		return
	}
	p.Draw(screen, p.Fit(m.heading(), wideForm, heading), pixels(middle, 78), heading)
	quiet := Style{Size: 15, Color: p.dim, Align: Center}
	if m.playing() && m.page == mainPage {
		s := m.session().Status()
		p.Draw(screen, strings.Join(strings.Fields(fmt.Sprint(s.Mode, " ", s.Model, " ", s.Address)), "  ·  "), pixels(middle, 130), quiet)
	}
	end := min(len(m.rows), m.top+visibleRows)
	for i := m.top; i < end; i++ {
		p.drawRow(screen, m.rows[i], m.place(i), m.width, i == m.focus)
	}
	if n := float64(len(m.rows)); n > visibleRows {
		const track = visibleRows*rowPitch - rowGap
		p.fill(screen, pixels(m.left+m.width+8, formTop+track*float64(m.top)/n), pixels(4, track*visibleRows/n), p.dim)
	}
	note, style := m.rows[m.focus].hint, Style{Size: 16, Color: p.dim, Align: Center}
	if m.problem != "" {
		note, style.Color = sentence(m.problem), p.warn
	}
	lines := p.Wrap(note, wideForm, style)
	for i, line := range lines[:min(len(lines), 3)] {
		p.Draw(screen, p.Fit(line, wideForm, style), pixels(middle, m.place(end).Y+float64(8+21*i)), style)
	}
	quiet.Size = 13
	p.Draw(screen, "↑ ↓ choose      ← → change      Enter accept      Esc back", pixels(middle, screenHeight-30), quiet)
}

func (p *panel) drawRow(screen *ebiten.Image, r row, at geom.Vec2, width float64, focused bool) {
	size := pixels(width, rowPitch-rowGap)
	if focused {
		p.shapes.Rect(at, size, color.NRGBA{32, 66, 98, 255})
		p.fill(screen, at, pixels(4, size.Y), p.accent)
	} else {
		p.fill(screen, at, size, color.NRGBA{28, 35, 48, 255})
	}
	at.Y += 9
	if r.room != nil {
		p.drawRoom(screen, *r.room, at, r.barred)
		return
	}
	p.Draw(screen, r.label, pixels(at.X+rowPad, at.Y), Style{Size: 18, Bold: r.text == nil && r.step == nil})
	from, to := at.X+width*valueShare+rowPad, at.X+width-rowPad
	value, faint := Style{Size: 18}, Style{Size: 18, Color: p.dim}
	switch {
	case r.step != nil:
		p.Draw(screen, "‹", pixels(from, at.Y), faint)
		p.Draw(screen, "›", pixels(to-6, at.Y), faint)
		value.Align = Center
		p.Draw(screen, p.Fit(r.value, to-from-2*rowPad, value), pixels((from+to)/2, at.Y), value)
	case r.text != nil:
		text := []rune(*r.text)
		if r.secret {
			text = []rune(strings.Repeat("•", len(text)))
		}
		for p.Width(string(text), value) > to-from {
			text = text[1:]
		}
		if len(text) == 0 {
			faint.Color = Fade(p.dim, 0.7)
			p.Draw(screen, r.value, pixels(from+4, at.Y), faint)
		}
		if end := from + p.Draw(screen, string(text), pixels(from, at.Y), value); focused {
			p.fill(screen, pixels(end+1, at.Y), pixels(2, 22), p.accent)
		}
	default:
		faint.Align = Right
		p.Draw(screen, p.Fit(r.value, to-from, faint), pixels(to, at.Y), faint)
	}
}

func (p *panel) drawRoom(screen *ebiten.Image, r lobby.Room, at geom.Vec2, barred bool) {
	loud, quiet := Style{Size: 18}, Style{Size: 16, Color: p.dim}
	seats, entry, ping := quiet, r.Entry(), "no answer"
	if r.Players >= r.Seats {
		seats.Color = p.warn
	}
	speed := Style{Size: 16, Color: p.dim, Align: Right}
	switch {
	case barred:
		quiet.Color = Fade(p.dim, 0.6)
		loud.Color, seats.Color, speed.Color = quiet.Color, quiet.Color, quiet.Color
		entry, ping = "", string(r.Device.Input)+" only"
		if r.Crossplay.Fence == foretick.ByPlatform {
			ping = string(r.Device.Platform) + " only"
		}
	case r.Ping > 0:
		speed.Color, ping = p.accent, fmt.Sprint(max(1, r.Ping.Milliseconds()), " ms")
	}
	x := at.X + rowPad
	for _, cell := range []struct {
		text  string
		width float64
		style Style
	}{{r.Name, 300, loud}, {r.Mode, 130, quiet}, {r.Region, 100, quiet}, {fmt.Sprint(r.Players, " / ", r.Seats), 100, seats}, {entry, 140, quiet}} {
		p.Draw(screen, p.Fit(cell.text, cell.width-12, cell.style), pixels(x, at.Y+loud.Size-cell.style.Size), cell.style)
		x += cell.width
	}
	p.Draw(screen, p.Fit(ping, 220, speed), pixels(at.X+wideForm-rowPad, at.Y+2), speed)
}
