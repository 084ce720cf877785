package urban

import (
	"math"

	"github.com/foretick/foretick/assets/generate/internal/paint"
)

// A surface gives the colour of each pixel. All repeat within a few metres, so that they share tiles.
type surface func(x, y int) paint.Color

const (
	roadPaint   paint.Color = 0xd9dbd6
	yellowPaint paint.Color = 0xe3b94d
	stone       paint.Color = 0xc9c5ba
)

// grain is a colour with specks of up to strength percent.
func grain(color paint.Color, strength int) surface {
	return func(x, y int) paint.Color {
		return color.Shade((paint.Noise(x%32, y%32, 3) - 1) * strength)
	}
}

// slabs are w by h pixels, each row shifted by stagger, with joints that are darker by joint percent.
func slabs(color paint.Color, w, h, stagger, joint int) surface {
	return func(x, y int) paint.Color {
		if x += y / h % 2 * stagger; x%w == 0 || y%h == 0 {
			return color.Shade(-joint)
		}
		return color.Shade(paint.Noise(x%64/w, y%64/h, 7) - 4)
	}
}

func grass(x, y int) paint.Color {
	color := paint.Color(0x5f8f4e).Shade(y / 32 % 2 * -4) // mown stripes
	return color.Shade([]int{8, -10, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}[paint.Noise(x%32, y%32/3, 12)])
}

func (c *city) pave(x, y, w, h float64, s surface) { c.ground.Texture(paint.Rect(x, y, w, h, 0), s) }

// A streetPlan is the same across and down, in metres.
type streetPlan struct {
	side          float64
	blocks        [][2]float64 // start and length
	roads, dashes []float64
}

// streets lays the roads, and between them blocks with kerbs and pavements.
func (c *city) streets(plan streetPlan) {
	c.pave(0, 0, plan.side, plan.side, grain(0x41464f, 1))
	for _, across := range plan.blocks {
		for _, down := range plan.blocks {
			block := paint.Rect(across[0], down[0], across[1], down[1], 1.5)
			c.ground.Soft(block.Grow(0.125).Edge(0.5), paint.Black.Alpha(35), 0.25)
			c.ground.Texture(block, slabs(0x999b9b, 32, 32, 0, 13))
			c.ground.Fill(block.Edge(0.28), 0x747779)
			c.ground.Fill(block.Edge(0.22), 0xbfc0bc)
		}
	}
	for _, middle := range plan.roads {
		markRoad(c.ground.At(0, middle, 0), plan)
		markRoad(c.ground.At(middle, 0, math.Pi/2), plan)
	}
	for _, p := range [][2]float64{{21.5, 21.5}, {42.5, 45.5}, {9.5, 42.5}, {45.5, 8.5}, {55.5, 18.5}, {18.5, 57.5}} {
		c.ground.Outlined(paint.Disc(p[0], p[1], 0.45), 0x555a61)
		for d := -0.1875; d < 0.2; d += 0.125 {
			c.ground.Fill(paint.Rect(p[0]-0.22, p[1]+d-0.02, 0.44, 0.04, 0), 0x33373e)
		}
	}
}

// markRoad paints a road that runs along the canvas's X axis.
func markRoad(road paint.Canvas, plan streetPlan) {
	for _, x := range plan.dashes {
		road.Fill(paint.Rect(x+0.25, -0.0625, 1.5, 0.125, 0), yellowPaint.Alpha(85))
	}
	for _, x := range plan.roads {
		for _, yaw := range []float64{0, math.Pi} {
			approach := road.At(x, 0, yaw)
			for y := -2.75; y < 2.5; y++ {
				approach.Fill(paint.Rect(-6, y, 2, 0.5, 0), roadPaint.Alpha(80))
			}
			approach.Fill(paint.Rect(-6.875, 0, 0.25, 2.75, 0), roadPaint.Alpha(80))
			for y := 2.375; y < 2.8; y += 0.125 {
				approach.Fill(paint.Rect(-7.875, y, 0.625, 0.0625, 0), paint.Black.Alpha(60)) // a drain
			}
		}
	}
}
