package view

import (
	"bytes"
	"image/color"
	"math"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/text/v2"
	"github.com/rivo/uniseg"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/gomedium"

	"github.com/foretick/foretick/geom"
	safetext "github.com/foretick/foretick/internal/text"
)

// An Align says which part of a line of text lies at its position.
type Align uint8

// The alignments.
const (
	Left Align = iota
	Center
	Right
)

// A Style says how text looks. The zero value is white, 16 pixels high, and
// aligned left.
type Style struct {
	Size   float64
	Color  color.NRGBA
	Align  Align
	Bold   bool
	Shadow bool // for text that lies over the world
}

// A Font draws text in the Go typeface. What that lacks, such as Chinese, Japanese, Korean and
// Vietnamese, it draws in a bitmap face. A browser fetches that when it is first needed.
type Font struct {
	regular, bold text.GoTextFace
	fallback      fallback
}

// NewFont returns a font. Keep it, since it caches its glyphs.
func NewFont() *Font {
	load := func(ttf []byte) text.GoTextFace {
		source, err := text.NewGoTextFaceSource(bytes.NewReader(ttf))
		if err != nil {
			panic("view: the built-in typeface is unreadable: " + err.Error())
		}
		return text.GoTextFace{Source: source}
	}
	return &Font{regular: load(gomedium.TTF), bold: load(gobold.TTF)}
}

func (f *Font) face(s Style) *text.GoTextFace {
	face := &f.regular
	if s.Bold {
		face = &f.bold
	}
	if face.Size = s.Size; s.Size == 0 {
		face.Size = 16
	}
	return face
}

// Width is the length of a line in pixels.
func (f *Font) Width(line string, s Style) (width float64) {
	for run, falls := range f.fallback.runs(line) {
		width += f.runWidth(run, falls, f.face(s))
	}
	return width
}

func (f *Font) runWidth(run string, falls bool, face *text.GoTextFace) float64 {
	if falls {
		return f.fallback.width(run, face.Size)
	}
	return text.AdvanceAt(run, len(run), face)
}

func (f *Font) drawRuns(dst *ebiten.Image, line string, at geom.Vec2, face *text.GoTextFace, c color.NRGBA) {
	for run, falls := range f.fallback.runs(line) {
		if falls {
			f.fallback.draw(dst, run, pixels(math.Round(at.X), at.Y+math.Round(face.Metrics().HAscent)), face.Size, c)
		} else {
			var o text.DrawOptions
			o.GeoM.Translate(math.Round(at.X), at.Y) // on whole pixels each glyph is cached once
			o.ColorScale.ScaleWithColor(c)
			text.Draw(dst, run, face, &o)
		}
		if len(run) < len(line) {
			at.X += f.runWidth(run, falls, face)
		}
	}
}

// Draw draws one line with its top at the given pixel, and returns its width.
func (f *Font) Draw(dst *ebiten.Image, line string, at geom.Vec2, s Style) float64 {
	if s.Color == (color.NRGBA{}) {
		s.Color = color.NRGBA{255, 255, 255, 255}
	}
	width := f.Width(line, s)
	pass := func(drop float64, c color.NRGBA) {
		f.drawRuns(dst, line, pixels(math.Round(at.X-width*float64(s.Align)/2)+drop, math.Round(at.Y)+drop), f.face(s), c)
	}
	if s.Shadow {
		pass(max(1, math.Round(s.Size/20)), Fade(color.NRGBA{A: s.Color.A}, 0.8))
	}
	pass(0, s.Color)
	return width
}

// Wrap breaks text into lines of at most width pixels: between words, or inside one that is too long, as Chinese may be.
func (f *Font) Wrap(paragraph string, width float64, s Style) []string {
	var lines []string
	for _, word := range strings.Fields(paragraph) {
		if n := len(lines) - 1; n >= 0 && f.Width(lines[n]+" "+word, s) <= width {
			lines[n] += " " + word
		} else {
			lines = f.appendBroken(lines, word, width, s)
		}
	}
	return lines
}

func (f *Font) appendBroken(lines []string, word string, width float64, s Style) []string {
	if f.Width(word, s) <= width {
		return append(lines, word)
	}
	line := ""
	for characters := uniseg.NewGraphemes(word); characters.Next(); line += characters.Str() {
		if line != "" && f.Width(line+characters.Str(), s) > width {
			lines, line = append(lines, line), ""
		}
	}
	return append(lines, line)
}

// Fit cuts a line, such as a player's name, to a width in pixels. What it cuts ends in "…".
func (f *Font) Fit(line string, width float64, s Style) string {
	for kept := line; kept != "" && f.Width(line, s) > width; {
		kept = safetext.Cut(kept, len(kept)*15/16)
		line = kept + "…"
	}
	return line
}
