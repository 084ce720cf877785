package view

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/foretick/foretick/geom"
)

// A Sprite is a rectangle of an atlas, in pixels, and the point from its corner
// by which it is placed and turned.
type Sprite struct {
	Rect  image.Rectangle
	Pivot image.Point
}

// A Pose says how to draw a sprite.
type Pose struct {
	Pos geom.Vec2
	Yaw float64
	// Scale multiplies its size, and Stretch its length along X too. Zero means 1.
	Scale, Stretch float64
	// Tint multiplies its colours. The zero value leaves them alone.
	Tint color.NRGBA
}

// Fade returns c with its opacity multiplied by a share from 0 to 1.
func Fade(c color.NRGBA, share float64) color.NRGBA {
	// It stops short of the zero colour, which in a Pose or a Style means white.
	c.A = max(1, uint8(float64(c.A)*min(max(share, 0), 1)))
	return c
}

// A Batch collects sprites of one atlas, and plain shapes, and draws them in the
// order given with one call to the GPU.
type Batch struct {
	// Camera, if set, puts positions and lengths in the world. Without one they
	// are in pixels.
	Camera *Camera

	sheet    image.Image // the atlas, over a white strip for the shapes
	texture  *ebiten.Image
	density  float64
	vertices []ebiten.Vertex
	indices  []uint32
}

// strip is the height in pixels of the white strip, and of the gap above it.
const strip = 4

// NewBatch returns a batch that draws only shapes.
func NewBatch() *Batch { return newBatch(image.NewRGBA(image.Rect(0, 0, strip, 0)), 1) }

// DecodeAtlas returns a batch that also draws the sprites of an image file, in
// which pixelsPerUnit pixels make one unit of the world.
func DecodeAtlas(file []byte, pixelsPerUnit float64) (*Batch, error) {
	atlas, _, err := image.Decode(bytes.NewReader(file))
	if err != nil {
		return nil, fmt.Errorf("cannot read the atlas: %w", err)
	}
	return newBatch(atlas, pixelsPerUnit), nil
}

func newBatch(atlas image.Image, density float64) *Batch {
	size := atlas.Bounds().Size()
	sheet := image.NewRGBA(image.Rect(0, 0, max(size.X, strip), size.Y+2*strip))
	draw.Draw(sheet, atlas.Bounds(), atlas, image.Point{}, draw.Src)
	draw.Draw(sheet, sheet.Rect.Add(image.Pt(0, size.Y+strip)), image.White, image.Point{}, draw.Src)
	return &Batch{sheet: sheet, density: density}
}

func (b *Batch) place(p geom.Vec2) geom.Vec2 {
	if b.Camera == nil {
		return p
	}
	return b.Camera.ToScreen(p)
}

func (b *Batch) zoom() float64 {
	if b.Camera == nil {
		return 1
	}
	return b.Camera.Zoom()
}

func (b *Batch) vertex(pixel geom.Vec2, source image.Point, c color.NRGBA) {
	b.vertices = append(b.vertices, ebiten.Vertex{
		DstX: float32(pixel.X), DstY: float32(pixel.Y), SrcX: float32(source.X), SrcY: float32(source.Y),
		ColorR: float32(c.R) / 255, ColorG: float32(c.G) / 255, ColorB: float32(c.B) / 255, ColorA: float32(c.A) / 255,
	})
}

func (b *Batch) plain(pixel geom.Vec2, c color.NRGBA) {
	b.vertex(pixel, image.Pt(strip/2, b.sheet.Bounds().Dy()-strip/2), c)
}

// fan joins the last n vertices into a convex polygon.
func (b *Batch) fan(n int) {
	first := uint32(len(b.vertices) - n)
	for i := first + 2; i < first+uint32(n); i++ {
		b.indices = append(b.indices, first, i-1, i)
	}
}

func orOne(v float64) float64 {
	if v == 0 {
		return 1
	}
	return v
}

// Sprite adds a sprite, unless it is off the screen.
func (b *Batch) Sprite(s Sprite, p Pose) {
	scale, r := orOne(p.Scale), s.Rect
	if b.Camera != nil {
		scale /= b.density
		if !b.Camera.Sees(p.Pos, scale*(float64(r.Dx())*orOne(p.Stretch)+float64(r.Dy()))) {
			return
		}
	}
	if p.Tint == (color.NRGBA{}) {
		p.Tint = color.NRGBA{255, 255, 255, 255}
	}
	sin, cos := math.Sincos(p.Yaw)
	at, scale := b.place(p.Pos), scale*b.zoom()
	for _, corner := range [...]image.Point{r.Min, {r.Max.X, r.Min.Y}, r.Max, {r.Min.X, r.Max.Y}} {
		d := corner.Sub(r.Min).Sub(s.Pivot)
		x, y := float64(d.X)*scale*orOne(p.Stretch), float64(d.Y)*scale
		b.vertex(geom.Vec2{X: at.X + x*cos - y*sin, Y: at.Y + x*sin + y*cos}, corner, p.Tint)
	}
	b.fan(4)
}

// Polygon adds a filled convex polygon.
func (b *Batch) Polygon(c color.NRGBA, corners ...geom.Vec2) {
	for _, p := range corners {
		b.plain(b.place(p), c)
	}
	b.fan(len(corners))
}

// Rect adds a filled rectangle, given its top left corner.
func (b *Batch) Rect(at, size geom.Vec2, c color.NRGBA) {
	end := at.Add(size)
	b.Polygon(c, at, geom.Vec2{X: end.X, Y: at.Y}, end, geom.Vec2{X: at.X, Y: end.Y})
}

// Line adds a line with smooth edges.
func (b *Batch) Line(from, to geom.Vec2, width float64, c color.NRGBA) {
	b.Streak(from, to, width, c, c)
}

// Streak adds a line whose colour changes along its length.
func (b *Batch) Streak(from, to geom.Vec2, width float64, start, end color.NRGBA) {
	from, to = b.place(from), b.place(to)
	d := to.Sub(from)
	length := math.Hypot(d.X, d.Y)
	if length == 0 {
		return
	}
	side := geom.Vec2{X: -d.Y / length, Y: d.X / length}
	edges := b.edgesOf(width)
	for i, e := range edges[1:] {
		near, far := side.Scale(edges[i].at), side.Scale(e.at)
		b.plain(from.Add(near), Fade(start, edges[i].opacity))
		b.plain(to.Add(near), Fade(end, edges[i].opacity))
		b.plain(to.Add(far), Fade(end, e.opacity))
		b.plain(from.Add(far), Fade(start, e.opacity))
		b.fan(4)
	}
}

// Arc adds the part of a circle's outline that begins at the angle from and
// turns through sweep radians.
func (b *Batch) Arc(center geom.Vec2, radius, from, sweep, width float64, c color.NRGBA) {
	const piecesPerRadian = 6
	n := math.Ceil(min(math.Abs(sweep), 2*math.Pi) * piecesPerRadian)
	if !(n > 0) || radius == 0 {
		return
	}
	center = b.place(center)
	radius *= b.zoom()
	edges := b.edgesOf(width)
	for i := 0.0; i <= n; i++ {
		sin, cos := math.Sincos(from + sweep*i/n)
		for _, e := range edges {
			b.plain(center.Add(geom.Vec2{X: cos, Y: sin}.Scale(radius+e.at)), Fade(c, e.opacity))
		}
		if i > 0 {
			b.bridge(len(edges))
		}
	}
}

// bridge joins the last n vertices to the n before them. Pieces that share their corners leave no
// notches in a wide line.
func (b *Batch) bridge(n int) {
	last := uint32(len(b.vertices) - 1)
	for near := last + 1 - uint32(n); near < last; near++ {
		far := near - uint32(n)
		b.indices = append(b.indices, far, near, near+1, far, near+1, far+1)
	}
}

// An edge is a distance in pixels from the middle of a line, and the line's opacity there.
type edge struct{ at, opacity float64 }

// edgesOf returns what lies across a line: a pixel that fades in, the core, and one that fades out.
func (b *Batch) edgesOf(width float64) [4]edge {
	half := max(width*b.zoom()-1, 0) / 2
	return [...]edge{{-half - 1, 0}, {-half, 1}, {half, 1}, {half + 1, 0}}
}

// Circle adds a circle's outline.
func (b *Batch) Circle(center geom.Vec2, radius, width float64, c color.NRGBA) {
	b.Arc(center, radius, 0, 2*math.Pi, width, c)
}

// Disc adds a filled circle with a smooth edge.
func (b *Batch) Disc(center geom.Vec2, radius float64, c color.NRGBA) {
	const pieces = 32
	center, radius = b.place(center), radius*b.zoom()
	rim := func(i int, beyond float64) geom.Vec2 {
		return center.Add(geom.Vec2{X: max(radius+beyond, 0)}.Rotate(2 * math.Pi * float64(i) / pieces))
	}
	for i := range pieces {
		b.plain(rim(i, -0.5), c)
	}
	b.fan(pieces)
	// The outermost pixel fades.
	for i := range pieces {
		b.plain(rim(i, -0.5), c)
		b.plain(rim(i+1, -0.5), c)
		b.plain(rim(i+1, 0.5), Fade(c, 0))
		b.plain(rim(i, 0.5), Fade(c, 0))
		b.fan(4)
	}
}

// Flush draws what was added, and empties the batch.
func (b *Batch) Flush(dst *ebiten.Image) {
	if b.texture == nil {
		b.texture = ebiten.NewImageFromImage(b.sheet)
	}
	dst.DrawTriangles32(b.vertices, b.indices, b.texture, &ebiten.DrawTrianglesOptions{Filter: ebiten.FilterLinear, DisableMipmaps: true})
	b.vertices, b.indices = b.vertices[:0], b.indices[:0]
}
