package view

import (
	"image"
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/level"
)

const (
	// chunkSize is the side of a baked square, in the map's pixels. Each has a
	// border that repeats its neighbours' edges, so that filtering shows no seam.
	chunkSize, chunkBorder = 508, 2
	// spareChunks are kept besides those on the screen, at 1 MiB each.
	spareChunks = 48
)

// Tiles draws a level's tile layers and tile objects, in Tiled's order. It bakes
// them into chunks as they come into view and forgets those long unseen, so the time
// and memory that an update takes follow the size of the screen and not that of the map.
type Tiles struct {
	// Scale is how many of the camera's units make a metre, as in Game.SetScale. Zero means 1.
	Scale float64

	level  *level.Level
	layout *layout
	sheets map[string]*sheet
	chunks map[image.Point]*chunk
	frame  int
}

type chunk struct {
	image *ebiten.Image
	seen  int // the last frame that drew it
}

// NewTiles prepares to draw l, and looks once at each of its cells. Tiles whose
// image is missing or damaged are left out, with a warning to slog.Default.
func NewTiles(l *level.Level) *Tiles {
	return &Tiles{level: l, layout: newLayout(l), sheets: map[string]*sheet{}, chunks: map[image.Point]*chunk{}}
}

// covering returns the squares of a grid that a rectangle touches.
func covering(from, to geom.Vec2, width, height float64) image.Rectangle {
	return image.Rect(int(math.Floor(from.X/width)), int(math.Floor(from.Y/height)), int(math.Ceil(to.X/width)), int(math.Ceil(to.Y/height)))
}

// inView returns the chunks that the camera sees.
func (t *Tiles) inView(c *Camera) image.Rectangle {
	side := chunkSize / t.level.PixelsPerMetre()
	seen := covering(c.ToWorld(c.offset.Scale(-1)), c.ToWorld(c.Screen.Sub(c.offset)), side, side)
	return seen.Intersect(covering(t.layout.extent.from, t.layout.extent.to, chunkSize, chunkSize))
}

// Draw draws what the camera sees.
func (t *Tiles) Draw(dst *ebiten.Image, c *Camera) {
	inMetres := *c
	inMetres.Center = c.Center.Scale(1 / orOne(t.Scale))
	inMetres.Height = c.Height / orOne(t.Scale)
	t.draw(dst, &inMetres)
}

func (t *Tiles) draw(dst *ebiten.Image, c *Camera) {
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
	for s := range t.layout.within(dst.Bounds().Add(origin)) {
		if t.sheets[s.image] == nil {
			t.sheets[s.image] = newSheet(t.level, s.image)
		}
		s.place.Translate(-float64(origin.X), -float64(origin.Y))
		t.sheets[s.image].draw(dst, s)
	}
}
