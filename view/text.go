package view

import (
	"bytes"
	"image/color"
	"math"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/text/v2"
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

// A Font draws text in the Go typeface.
type Font struct{ regular, bold text.GoTextFace }

// NewFont returns a font. Keep it, since it caches its glyphs.
func NewFont() *Font {
	load := func(ttf []byte) text.GoTextFace {
		source, err := text.NewGoTextFaceSource(bytes.NewReader(ttf))
		if err != nil {
			panic("view: the built-in typeface is unreadable: " + err.Error())
		}
		return text.GoTextFace{Source: source}
	}
	return &Font{load(gomedium.TTF), load(gobold.TTF)}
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
func (f *Font) Width(line string, s Style) float64 { return text.AdvanceAt(line, len(line), f.face(s)) }

// Draw draws one line with its top at the given pixel, and returns its width.
func (f *Font) Draw(dst *ebiten.Image, line string, at geom.Vec2, s Style) float64 {
	if s.Color == (color.NRGBA{}) {
		s.Color = color.NRGBA{255, 255, 255, 255}
	}
	width := f.Width(line, s)
	pass := func(drop float64, c color.NRGBA) {
		var o text.DrawOptions
		// On whole pixels each glyph is cached once.
		o.GeoM.Translate(math.Round(at.X-width*float64(s.Align)/2)+drop, math.Round(at.Y)+drop)
		o.ColorScale.ScaleWithColor(c)
		text.Draw(dst, line, f.face(s), &o)
	}
	if s.Shadow {
		pass(max(1, math.Round(s.Size/20)), Fade(color.NRGBA{A: s.Color.A}, 0.8))
	}
	pass(0, s.Color)
	return width
}

// Wrap breaks text between words into lines of at most width pixels.
func (f *Font) Wrap(paragraph string, width float64, s Style) []string {
	var lines []string
	for _, word := range strings.Fields(paragraph) {
		if n := len(lines) - 1; n >= 0 && f.Width(lines[n]+" "+word, s) <= width {
			lines[n] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}

// Fit cuts a line, such as a player's name, to a width in pixels. What it cuts ends in "…".
func (f *Font) Fit(line string, width float64, s Style) string {
	for kept := line; kept != "" && f.Width(line, s) > width; {
		kept = safetext.Cut(kept, len(kept)*15/16)
		line = kept + "…"
	}
	return line
}
