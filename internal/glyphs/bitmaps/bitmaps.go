// Package bitmaps takes the fallback face's glyphs from package bitmapfont. That weighs 450 KB, so a browser build links none of it.
package bitmaps

import (
	"unicode"

	"github.com/hajimehoshi/bitmapfont/v4"
	"golang.org/x/image/math/fixed"

	"github.com/foretick/foretick/internal/glyphs"
)

// Glyph is a glyphs.Source.
func Glyph(code rune) (g glyphs.Glyph, ok bool) {
	bounds, mask, corner, _, ok := bitmapfont.Face.Glyph(fixed.Point26_6{}, code)
	if !ok {
		return g, false
	}
	g.Width = uint8(bounds.Dx())
	for y := range glyphs.Height {
		for x := range bounds.Dx() {
			if _, _, _, alpha := mask.At(corner.X+x, corner.Y+y).RGBA(); alpha != 0 {
				g.Rows[y] |= 0x8000 >> x
			}
		}
	}
	return g, g.Rows != [glyphs.Height]uint16{} || unicode.Is(unicode.Zs, code)
}
