package view

import (
	"bytes"
	"image"
	_ "image/gif" // the formats that a level's images may have
	_ "image/jpeg"
	_ "image/png"
	"math"

	"github.com/hajimehoshi/ebiten/v2"
	_ "golang.org/x/image/bmp"

	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/level"
)

const (
	// chunkSize is the side of a baked square, in the map's pixels. Each has a
	// border that repeats its neighbours' edges, so that filtering shows no seam.
	chunkSize, chunkBorder = 508, 2
	// spareChunks are kept besides those on the screen, at 1 MiB each.
	spareChunks = 48
	// overhang is how many cells beyond its own a large tile is looked for.
	overhang = 8
	// maxSheetSide is the largest texture, in pixels, that every GPU takes.
	maxSheetSide = 4096
)

// Tiles draws a level's tile layers and tile objects. It bakes them into chunks
// as they come into view and forgets those long unseen, so the time and memory
// that it takes follow the size of the screen and not that of the map.
type Tiles struct {
	level  *level.Level
	sheets map[string]*ebiten.Image // nil for an image that cannot be used
	chunks map[image.Point]*chunk
	frame  int
}

type chunk struct {
	image *ebiten.Image
	seen  int // the last frame that drew it
}

// NewTiles prepares to draw l. It leaves out tiles whose image is missing,
// unreadable, or over 4,096 pixels on a side.
func NewTiles(l *level.Level) *Tiles {
	return &Tiles{level: l, sheets: map[string]*ebiten.Image{}, chunks: map[image.Point]*chunk{}}
}

// covering returns the squares of a grid that a rectangle touches.
func covering(from, to geom.Vec2, width, height float64) image.Rectangle {
	return image.Rect(int(math.Floor(from.X/width)), int(math.Floor(from.Y/height)), int(math.Ceil(to.X/width)), int(math.Ceil(to.Y/height)))
}

// inView returns the chunks that the camera sees.
func (t *Tiles) inView(c *Camera) image.Rectangle {
	side, bounds := chunkSize/t.level.PixelsPerMetre(), t.level.Bounds()
	seen := covering(c.ToWorld(c.offset.Scale(-1)), c.ToWorld(c.Screen.Sub(c.offset)), side, side)
	return seen.Intersect(covering(bounds.Min.XY(), bounds.Max.XY(), side, side))
}

// Draw draws what the camera sees.
func (t *Tiles) Draw(dst *ebiten.Image, c *Camera) {
	t.frame++
	area, density := t.inView(c), t.level.PixelsPerMetre()
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			at := image.Pt(x, y)
			if t.chunks[at] == nil {
				baked := t.blank(area.Dx()*area.Dy() + spareChunks)
				t.bake(baked, at.Mul(chunkSize).Sub(image.Pt(chunkBorder, chunkBorder)))
				t.chunks[at] = &chunk{image: baked}
			}
			t.chunks[at].seen = t.frame
			t.place(dst, t.chunks[at].image, c.ToScreen(point(at.Mul(chunkSize)).Scale(1/density)),
				c.ToScreen(point(at.Add(image.Pt(1, 1)).Mul(chunkSize)).Scale(1/density)))
		}
	}
}

func point(p image.Point) geom.Vec2 { return geom.Vec2{X: float64(p.X), Y: float64(p.Y)} }

// place stretches a chunk between two corners. Neighbours get the very same
// corners, so no pixel falls between them.
func (t *Tiles) place(dst, baked *ebiten.Image, from, to geom.Vec2) {
	var v [4]ebiten.Vertex
	for i := range v {
		v[i] = ebiten.Vertex{
			DstX: float32([]float64{from.X, to.X}[i%2]), DstY: float32([]float64{from.Y, to.Y}[i/2]),
			SrcX: float32(chunkBorder + i%2*chunkSize), SrcY: float32(chunkBorder + i/2*chunkSize),
			ColorR: 1, ColorG: 1, ColorB: 1, ColorA: 1,
		}
	}
	dst.DrawTriangles32(v[:], []uint32{0, 1, 2, 1, 2, 3}, baked, &ebiten.DrawTrianglesOptions{Filter: ebiten.FilterLinear, DisableMipmaps: true})
}

// blank returns an empty chunk: a new one, or at the limit the one longest unseen.
func (t *Tiles) blank(limit int) *ebiten.Image {
	if len(t.chunks) < limit {
		const side = chunkSize + 2*chunkBorder
		return ebiten.NewImageWithOptions(image.Rect(0, 0, side, side), &ebiten.NewImageOptions{Unmanaged: true})
	}
	var oldest *chunk
	var where image.Point
	for at, c := range t.chunks {
		if oldest == nil || c.seen < oldest.seen {
			oldest, where = c, at
		}
	}
	delete(t.chunks, where)
	oldest.image.Clear()
	return oldest.image
}

// bake draws the square of the map whose top left pixel is origin.
func (t *Tiles) bake(dst *ebiten.Image, origin image.Point) {
	width, height := t.level.TileSize()
	density, layers := t.level.PixelsPerMetre(), t.level.Layers()
	for i := range layers {
		layer := &layers[i]
		if !layer.Visible {
			continue
		}
		corner := point(origin).Sub(layer.Offset.Scale(density))
		cells := covering(corner, corner.Add(point(dst.Bounds().Size())), float64(width), float64(height)).Inset(-overhang).Intersect(layer.Area)
		for y := cells.Min.Y; y < cells.Max.Y; y++ {
			for x := cells.Min.X; x < cells.Max.X; x++ {
				if tile, ok := t.level.Tile(layer.At(x, y)); ok {
					m, size := orient(layer.At(x, y), point(tile.Source.Size()))
					at := point(image.Pt(x*width, (y+1)*height)).Add(tile.Offset.Scale(density)).Sub(corner)
					m.Translate(at.X+size.X/2, at.Y-size.Y/2)
					t.stamp(dst, tile, m, layer.Opacity)
				}
			}
		}
		for _, o := range layer.Objects {
			if tile, ok := t.level.Tile(o.Tile); ok && o.Visible {
				m, size := orient(o.Tile, point(tile.Source.Size()))
				m.Scale(o.Size.X*density/size.X, o.Size.Y*density/size.Y)
				m.Rotate(o.Yaw)
				m.Translate(o.Center.X*density-float64(origin.X), o.Center.Y*density-float64(origin.Y))
				t.stamp(dst, tile, m, layer.Opacity)
			}
		}
	}
}

// orient centres a tile on the origin and flips it. It also returns its new size.
func orient(cell level.Cell, size geom.Vec2) (ebiten.GeoM, geom.Vec2) {
	var m ebiten.GeoM
	m.Translate(-size.X/2, -size.Y/2)
	if cell&level.FlipDiagonal != 0 {
		var swap ebiten.GeoM
		for i := range 4 {
			swap.SetElement(i/2, i%2, float64(i/2^i%2))
		}
		m.Concat(swap)
		size.X, size.Y = size.Y, size.X
	}
	if cell&level.FlipX != 0 {
		m.Scale(-1, 1)
	}
	if cell&level.FlipY != 0 {
		m.Scale(1, -1)
	}
	return m, size
}

func (t *Tiles) stamp(dst *ebiten.Image, tile level.Tile, m ebiten.GeoM, opacity float64) {
	x, y := m.Apply(0, 0)
	farX, farY := m.Apply(float64(tile.Source.Dx()), float64(tile.Source.Dy()))
	reach := math.Hypot(farX-x, farY-y)
	if min(x, y) < -reach || max(x, y) > float64(dst.Bounds().Dx())+reach {
		return
	}
	if sheet := t.sheet(tile.Image); sheet != nil {
		o := ebiten.DrawImageOptions{GeoM: m}
		o.ColorScale.ScaleAlpha(float32(opacity))
		dst.DrawImage(sheet.SubImage(tile.Source).(*ebiten.Image), &o)
	}
}

// sheet checks an image's size before it decodes it, since a host sent it.
func (t *Tiles) sheet(name string) *ebiten.Image {
	if _, tried := t.sheets[name]; !tried {
		t.sheets[name] = nil
		file, _ := t.level.Image(name)
		c, _, err := image.DecodeConfig(bytes.NewReader(file))
		if err != nil || min(c.Width, c.Height) < 1 || max(c.Width, c.Height) > maxSheetSide {
			return nil
		}
		if decoded, _, err := image.Decode(bytes.NewReader(file)); err == nil {
			t.sheets[name] = ebiten.NewImageFromImage(decoded)
		}
	}
	return t.sheets[name]
}
