package view

import (
	"bytes"
	"errors"
	"image"
	"image/draw"
	_ "image/gif" // the formats that a level's images may have
	_ "image/jpeg"
	_ "image/png"
	"iter"
	"log/slog"

	"github.com/hajimehoshi/ebiten/v2"
	_ "golang.org/x/image/bmp"

	"github.com/foretick/foretick/level"
)

// pageSide is in pixels. Every GPU takes a texture of 4,096, but Ebitengine pads what it is given.
const pageSide = 2048

// A sheet is one of a level's images, cut into pages that each fit a texture.
type sheet struct {
	bounds image.Rectangle               // empty if the image cannot be used
	pages  map[image.Point]*ebiten.Image // by column and row, each in the sheet's own coordinates
}

// newSheet may decode what a host sent, because package level has bounded its pixels.
func newSheet(l *level.Level, name string) *sheet {
	decoded, err := decodeSheet(l, name)
	if err != nil {
		slog.Warn("view: the map's tiles from this image are not drawn", "image", name, "err", err)
		return &sheet{}
	}
	s := &sheet{decoded.Bounds(), map[image.Point]*ebiten.Image{}}
	for at, part := range pagesOf(s.bounds) {
		// A turned tile is sampled a little past its part's edge, so a page repeats a pixel of each neighbour.
		page := image.NewRGBA(part.Inset(-1).Intersect(s.bounds))
		draw.Draw(page, page.Rect, decoded, page.Rect.Min, draw.Src)
		s.pages[at] = ebiten.NewImageFromImageWithOptions(page, &ebiten.NewImageFromImageOptions{PreserveBounds: true})
	}
	return s
}

func decodeSheet(l *level.Level, name string) (image.Image, error) {
	file, ok := l.Image(name)
	if !ok {
		return nil, errors.New("the map was loaded without it")
	}
	decoded, _, err := image.Decode(bytes.NewReader(file))
	return decoded, err
}

// pagesOf yields each page that r touches, with the part of r that lies on it.
func pagesOf(r image.Rectangle) iter.Seq2[image.Point, image.Rectangle] {
	pages := covering(point(r.Min), point(r.Max), pageSide, pageSide)
	return func(yield func(image.Point, image.Rectangle) bool) {
		for y := pages.Min.Y; y < pages.Max.Y; y++ {
			for x := pages.Min.X; x < pages.Max.X; x++ {
				part := image.Rect(x*pageSide, y*pageSide, (x+1)*pageSide, (y+1)*pageSide).Intersect(r)
				if !part.Empty() && !yield(image.Pt(x, y), part) {
					return
				}
			}
		}
	}
}

// draw draws a tile, in as many parts as it has pages.
func (s *sheet) draw(dst *ebiten.Image, tile stamp) {
	for at, part := range pagesOf(tile.source.Intersect(s.bounds)) {
		inTile := point(part.Min.Sub(tile.source.Min))
		o := ebiten.DrawImageOptions{ColorScale: tile.color}
		o.GeoM.Translate(inTile.X, inTile.Y)
		o.GeoM.Concat(tile.place)
		dst.DrawImage(s.pages[at].SubImage(part).(*ebiten.Image), &o)
	}
}
