package glyphs_test

import (
	"testing"

	"github.com/foretick/foretick/internal/glyphs"
	"github.com/foretick/foretick/internal/glyphs/bitmaps"
)

func TestAPageGetsTheGlyphsThatAWindowHas(t *testing.T) {
	file := glyphs.Pack(bitmaps.Glyph)
	fetched, err := glyphs.Unpack(file)
	if err != nil {
		t.Fatal(err)
	}
	seen := map[glyphs.Glyph]rune{}
	for _, code := range "青い鳥파랑새ếệ你好ỳ們" {
		want, has := bitmaps.Glyph(code)
		if got, found := fetched(code); !has || !found || got != want || seen[got] != 0 {
			t.Errorf("%c: got %v, %v, and a window has %v, %v", code, got, found, want, has)
		}
		seen[want] = code
	}
	for _, code := range "\ue123\U0001f600" {
		if _, found := fetched(code); found {
			t.Errorf("%U has a glyph", code)
		}
	}
	for _, damaged := range [][]byte{nil, []byte("<html>"), file[:4], file[:len(file)/2]} {
		if _, err := glyphs.Unpack(damaged); err == nil {
			t.Errorf("a damaged file of %d bytes was read", len(damaged))
		}
	}
}
