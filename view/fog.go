package view

import (
	"cmp"
	"image"
	"image/color"
	"math"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/vision"
)

const (
	// fogCell is the least distance between two samples of the fog, in pixels. It is under twice this.
	fogCell = 10
	// fogTurns is how many frames it takes to ask about every sample once.
	fogTurns = 3
	// fogLag is the seconds in which the fog covers two thirds of a change.
	fogLag = 0.08
	// fogMargin is how many samples lie beyond the screen, for blurring and for a camera's shake.
	fogMargin = 4
)

// A Fog darkens what a team does not see, by the rules of package vision: beyond its eyes, behind
// walls, and in brush. It hides nothing, so leave out each entity that vision.Sees denies. The
// zero value is ready to use.
type Fog struct {
	// Color is laid over what is not seen. The default is a dark blue that lets a third through.
	Color color.NRGBA

	sight vision.Sight
	team  foretick.Team
	// The samples lie on a lattice that is fixed in the world, so they do not swim as the camera
	// moves. area is the part of it about the screen, and spacing is in the game's units.
	area           image.Rectangle
	spacing        float64
	samples, spare []fogSample
	turn           int

	soft, blurring []float32
	white          *ebiten.Image
	vertices       []ebiten.Vertex
	indices        []uint32
}

// A fogSample is how thick the fog is at a place, from 0 to 1, and what that is fading towards.
type fogSample struct{ shown, target float32 }

// Draw lays the fog of a team over dst. Call it once in each update, after the scene and before the HUD,
// with the seconds since the last update. It draws nothing for team zero, as for a spectator, or
// in a game with no fog.
func (f *Fog) Draw(dst *ebiten.Image, camera *Camera, c *foretick.Context, team foretick.Team, elapsed float64) {
	if !f.update(camera, c, team, elapsed) {
		return
	}
	if f.white == nil {
		f.white = ebiten.NewImage(1, 1)
		f.white.Fill(color.White)
	}
	// The shade is in the vertices. Stretching a small image would filter every pixel of the screen,
	// the clear ones too, which is dear without a GPU.
	dst.DrawTriangles32(f.vertices, f.indices, f.white, nil)
}

// update reports whether there is anything to draw.
func (f *Fog) update(camera *Camera, c *foretick.Context, team foretick.Team, elapsed float64) bool {
	zoom := camera.Zoom()
	if team == 0 || !(zoom > 0) || math.IsInf(zoom, 0) || !(camera.Screen.X > 0) || !(camera.Center.Len() < math.MaxInt32/zoom) {
		return false
	}
	f.sight.Update(c, team)
	spacing := math.Exp2(math.Ceil(math.Log2(fogCell / zoom)))
	if team != f.team || spacing != f.spacing {
		f.area = image.Rectangle{}
	}
	f.team = team
	f.spacing = spacing
	f.sample(covering(camera.ToWorld(geom.Vec2{}), camera.ToWorld(camera.Screen), spacing, spacing).Inset(-fogMargin), elapsed)
	f.blur()
	f.triangulate(camera)
	return len(f.indices) > 0
}

func (f *Fog) place(at image.Point) geom.Vec2 {
	return geom.Vec2{X: float64(at.X), Y: float64(at.Y)}.Scale(f.spacing)
}

func (f *Fog) thickness(at image.Point) float32 {
	if f.sight.Sees(f.place(at)) {
		return 0
	}
	return 1
}

// sample moves the samples to an area. It asks about those that are new, and this turn's share of the rest.
func (f *Fog) sample(area image.Rectangle, elapsed float64) {
	const settled = 1.0 / 64
	ease := float32(1 - math.Exp(-max(elapsed, 0)/fogLag))
	if elapsed == 0 {
		ease = 1 // time stands still, as in a paused replay, though a seek may change the world
	}
	f.turn = (f.turn + 1) % fogTurns
	next := f.spare[:0]
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			at := image.Pt(x, y)
			if !at.In(f.area) {
				thickness := f.thickness(at)
				next = append(next, fogSample{thickness, thickness})
				continue
			}
			s := f.samples[(y-f.area.Min.Y)*f.area.Dx()+x-f.area.Min.X]
			if (x+y+f.turn)%fogTurns == 0 {
				s.target = f.thickness(at)
			}
			s.shown += (s.target - s.shown) * ease
			if math.Abs(float64(s.target-s.shown)) < settled {
				s.shown = s.target
			}
			next = append(next, s)
		}
	}
	f.samples, f.spare = next, f.samples
	f.area = area
}

// blur averages each sample with its neighbours. Those on the edge take in the wrong ones, off the screen.
func (f *Fog) blur() {
	n := len(f.samples)
	f.soft = slices.Grow(f.soft[:0], n)[:n]
	f.blurring = slices.Grow(f.blurring[:0], n)[:n]
	for i, s := range f.samples {
		f.soft[i] = s.shown
	}
	for _, stride := range [...]int{1, f.area.Dx()} {
		for i, here := range f.soft {
			f.blurring[i] = (f.soft[max(i-stride, 0)] + here + f.soft[min(i+stride, n-1)]) / 3
		}
		f.soft, f.blurring = f.blurring, f.soft
	}
}

// triangulate makes a quad of each cell that is not clear, and one of each run that is all alike.
func (f *Fog) triangulate(camera *Camera) {
	f.vertices = f.vertices[:0]
	f.indices = f.indices[:0]
	width := f.area.Dx()
	for y := range f.area.Dy() - 1 {
		top, bottom := f.soft[y*width:][:width], f.soft[(y+1)*width:][:width]
		alike := func(a, b int) bool { return top[a] == top[b] && bottom[a] == bottom[b] }
		for x, end := 0, 0; x < width-1; x = end {
			end = x + 1
			for end+1 < width && alike(x, end) && alike(x, end+1) {
				end++
			}
			f.quad(camera, image.Rect(x, y, end, y+1).Add(f.area.Min), [4]float32{top[x], top[end], bottom[end], bottom[x]})
		}
	}
}

// quad takes the thickness at each corner, clockwise from the top left.
func (f *Fog) quad(camera *Camera, r image.Rectangle, thickness [4]float32) {
	if thickness == [4]float32{} {
		return
	}
	shade := cmp.Or(f.Color, color.NRGBA{6, 10, 24, 170})
	first := uint32(len(f.vertices))
	for i, corner := range [...]image.Point{r.Min, {r.Max.X, r.Min.Y}, r.Max, {r.Min.X, r.Max.Y}} {
		pixel := camera.ToScreen(f.place(corner))
		f.vertices = append(f.vertices, ebiten.Vertex{
			DstX: float32(pixel.X), DstY: float32(pixel.Y), SrcX: 0.5, SrcY: 0.5,
			ColorR: float32(shade.R) / 255, ColorG: float32(shade.G) / 255, ColorB: float32(shade.B) / 255,
			ColorA: float32(shade.A) / 255 * thickness[i],
		})
	}
	// A quad is cut along the diagonal whose ends are more alike, so a slanting edge has no teeth.
	var from uint32
	if math.Abs(float64(thickness[0]-thickness[2])) > math.Abs(float64(thickness[1]-thickness[3])) {
		from = 1
	}
	for _, corner := range [...]uint32{0, 1, 2, 0, 2, 3} {
		f.indices = append(f.indices, first+(from+corner)%4)
	}
}
