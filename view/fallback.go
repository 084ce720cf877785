package view

import (
	"bytes"
	"image"
	"image/color"
	"iter"
	"strings"
	"unicode"

	"github.com/go-text/typesetting/font"
	"github.com/hajimehoshi/ebiten/v2"
	"golang.org/x/image/font/gofont/gomedium"

	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/glyphs"
)

const (
	// glyphZoom is how much a glyph is enlarged before it is filtered to size, which keeps its edges crisp.
	glyphZoom = 3
	// keptGlyphs bounds the images that are kept.
	keptGlyphs = 2048
)

// A fallback is a bitmap face for the characters that the Go typeface lacks.
type fallback struct {
	source   glyphSource
	typeface *font.Face
	known    map[rune]*fallbackGlyph // nil for one that it has not
}

type fallbackGlyph struct {
	glyphs.Glyph
	image *ebiten.Image // made when it is first drawn
}

func (b *fallback) glyph(code rune) *fallbackGlyph {
	g, known := b.known[code]
	if known {
		return g
	}
	source := b.source.get()
	if source == nil {
		return nil // it is on its way
	}
	if len(b.known) == 0 || len(b.known) == keptGlyphs {
		b.known = map[rune]*fallbackGlyph{}
	}
	if pixels, has := source(code); has {
		g = &fallbackGlyph{Glyph: pixels}
	}
	b.known[code] = g
	return g
}

// needed reports whether a character is the fallback's to draw.
func (b *fallback) needed(code rune) bool {
	if code <= unicode.MaxLatin1 || unicode.In(code, unicode.Cf, unicode.Variation_Selector) {
		return false
	}
	if b.typeface == nil {
		b.typeface, _ = font.ParseTTF(bytes.NewReader(gomedium.TTF)) // NewFont has read it
	}
	_, inTypeface := b.typeface.NominalGlyph(code)
	return !inTypeface && b.glyph(code) != nil
}

// runs splits a line by face, and says of each part whether it is the fallback's. A word with an
// accent that the typeface lacks goes whole, so that its letters match.
func (b *fallback) runs(line string) iter.Seq2[string, bool] {
	lacksAccent := func(code rune) bool { return unicode.In(code, unicode.Latin, unicode.Mn) && b.needed(code) }
	return func(yield func(string, bool) bool) {
		if !strings.ContainsFunc(line, b.needed) {
			yield(line, false)
			return
		}
		start, offset, falls := 0, 0, false
		for word := range strings.SplitAfterSeq(line, " ") {
			whole := strings.ContainsFunc(word, lacksAccent)
			for i, code := range word {
				next := b.needed(code) || whole && b.glyph(code) != nil
				if next != falls && offset+i > start {
					if !yield(line[start:offset+i], falls) {
						return
					}
					start = offset + i
				}
				falls = next
			}
			offset += len(word)
		}
		yield(line[start:], falls)
	}
}

// place yields each glyph of a run, and its left edge in the glyphs' pixels. An accent lies on the letter before it.
func (b *fallback) place(run string, each func(g *fallbackGlyph, x float64)) (width float64) {
	for _, code := range run {
		g := b.glyph(code)
		if !unicode.Is(unicode.Mn, code) {
			width += float64(g.Width)
		}
		each(g, width-float64(g.Width))
	}
	return width
}

func (b *fallback) width(run string, size float64) float64 {
	return b.place(run, func(*fallbackGlyph, float64) {}) * size / glyphs.Em
}

// draw starts a run at a point on its baseline.
func (b *fallback) draw(dst *ebiten.Image, run string, at geom.Vec2, size float64, tint color.NRGBA) {
	scale := size / glyphs.Em
	b.place(run, func(g *fallbackGlyph, x float64) {
		o := ebiten.DrawImageOptions{Filter: ebiten.FilterLinear}
		o.GeoM.Scale(scale/glyphZoom, scale/glyphZoom)
		o.GeoM.Translate(at.X+x*scale, at.Y-glyphs.Baseline*scale)
		o.ColorScale.ScaleWithColor(tint)
		dst.DrawImage(g.picture(), &o)
	})
}

// picture has strokes that are a third heavier than the bitmap's, to go with the typeface.
func (g *fallbackGlyph) picture() *ebiten.Image {
	if g.image != nil {
		return g.image
	}
	ink := image.NewAlpha(image.Rect(0, 0, glyphs.Em*glyphZoom+1, glyphs.Height*glyphZoom))
	for i := range ink.Pix {
		x, y := i%ink.Stride, i/ink.Stride
		if g.At(x/glyphZoom, y/glyphZoom) || x > 0 && g.At((x-1)/glyphZoom, y/glyphZoom) {
			ink.Pix[i] = 0xff
		}
	}
	g.image = ebiten.NewImageFromImage(ink)
	return g.image
}
