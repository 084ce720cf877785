//go:build !js

package view

import (
	"github.com/foretick/foretick/internal/glyphs"
	"github.com/foretick/foretick/internal/glyphs/bitmaps"
)

// A glyphSource is linked in.
type glyphSource struct{}

func (*glyphSource) get() glyphs.Source { return bitmaps.Glyph }
