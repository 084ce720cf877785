package urban

import (
	"math"

	"github.com/foretick/foretick/assets/generate/internal/pack"
	"github.com/foretick/foretick/assets/generate/internal/paint"
	"github.com/foretick/foretick/geom"
)

// side is the width of the city in metres.
const side = 64

const (
	red    paint.Color = 0xbf4a3c
	blue   paint.Color = 0x3f74ab
	teal   paint.Color = 0x3d8f86
	cream  paint.Color = 0xdedcd2
	orange paint.Color = 0xd98a36
)

// A city is nine blocks round a plaza. Every yard, alley and building has at
// least two ways out, and vehicles break each street's sight line.
type city struct {
	*pack.Map
	ground, shadows, top paint.Canvas
	walls                []paint.Shape
	doorless             bool
}

// build lays the streets of a plan, and the nine blocks between them.
func (c *city) build(p streetPlan) {
	c.Map = pack.NewMap(int(p.side), int(p.side))
	c.Stamina = 6 // seconds of sprinting
	c.ground, c.shadows, c.top = c.Layer("ground"), c.Layer("shadows"), c.Layer("structures")
	c.streets(p)
	for _, district := range []func(){c.tenements, c.shop, c.park, c.carPark, c.plaza, c.warehouse, c.cafe, c.houses, c.depot} {
		district()
	}
}

func newCity() *city {
	c := &city{}
	c.build(streetPlan{side, [][2]float64{{-3, 20}, {23, 18}, {47, 20}}, []float64{20, 44}, []float64{1, 4, 7, 10, 28, 31, 34, 52, 55, 58, 61}})
	c.traffic()
	for _, at := range []float64{0, side - wallThickness} {
		c.wall(0, at, side, false)
		c.wall(at, 0, side, true)
	}
	c.paintWalls()
	c.spawns()
	c.pickups()
	c.fadeShadows()
	return c
}

// newQuarter is the same blocks with clear streets, and a third road each way so
// that copies of it join up.
func newQuarter() *city {
	c, roads := &city{doorless: true}, []float64{-5, 20, 44, 69}
	c.build(streetPlan{74, [][2]float64{{-2, 19}, {23, 18}, {47, 19}, {72, 19}}, roads, []float64{4, 7, 10, 28, 31, 34, 52, 55, 58}})
	c.paintWalls()
	for _, x := range roads[1:] {
		for _, y := range roads[1:] {
			c.Add(pack.Object{Class: "crossing", X: x, Y: y})
		}
	}
	c.Add(pack.Object{Class: "spawn", X: 32, Y: 24})
	c.fadeShadows()
	return c
}

// Shadows are painted solid and faded together, so that overlaps are no darker.
func (c *city) fadeShadows() {
	for i, v := range c.shadows.Image.Pix {
		c.shadows.Image.Pix[i] = uint8(int(v) * 36 / 100)
	}
}

func cobbles() surface { return slabs(0x77746f, 16, 8, 8, 16) }

func (c *city) tenements() {
	c.pave(0, 0, 15, 15, cobbles())
	c.pitchedRoof(0, 0, 15, 4, 0x5c6b84)
	c.flatRoof(0, 4, 3, 11, 0x8f5442)
	c.chimney(1.125, 6.125)
	c.glazing(1, 9, 1, 3, 0x6fa3bd)
	c.flatRoof(6, 7, 9, 8, 0x3f5878)
	c.airConditioner(7.125, 8)
	c.airConditioner(7.125, 10)
	c.glazing(11, 8, 3, 3, 0x6fa3bd)
	c.fixture(11, 12, 2, 2, 0x8b929b)
	c.chimney(8.125, 13.125)
	c.ribbed(9, 4, 2, 1, 1.125, teal)
	c.crate(5, 11)
}

func (c *city) shop() {
	c.pave(25, 0, 14, 4, cobbles())
	c.room(25, 4, 14, 11, slabs(0xc5cfc8, 16, 16, 0, 9), []float64{10}, nil, []float64{6}, []float64{3})
	c.pave(34, 4.5, 4.5, 10, slabs(0x8f9694, 32, 32, 0, 10))
	c.wall(33.5, 4, 11, true, 5)
	c.shelves(28, 6, 4, 1)
	c.shelves(28, 9, 4, 1)
	c.furniture(25.5, 12, 3.5, 1, 1)
	c.crate(37.5, 13.5)
	c.crate(36.5, 13.5)
	c.crate(37.5, 8)
	c.ribbed(29, 3, 2, 1, 1.125, blue)
	c.barrel(32, 0.5, red)
}

func (c *city) park() {
	c.pave(49, 0, 15, 15, grass)
	gravel := grain(0xc2b08a, 2)
	paths := []paint.Shape{paint.Rect(49, 7, 7, 2, 0), paint.Rect(55, 8, 2, 7, 0), paint.Disc(56, 8, 3)}
	for _, p := range paths {
		c.ground.Fill(p.Grow(0.09375).Within(paint.Rect(49, 0, 15, 15, 0)), 0x8b7c5c)
	}
	for _, p := range paths {
		c.ground.Texture(p, gravel)
	}
	c.tree(56, 8, 0xcf7f93)
	for _, p := range [][2]float64{{52, 3}, {61, 3}, {61, 11}} {
		c.tree(p[0], p[1], leaf)
	}
	c.tree(52, 12, 0x8a9a3e)
	c.planter(49, 2, 1, 4)
	c.planter(49, 14, 5, 1)
	c.planter(58, 14, 4, 1)
	c.furniture(55, 4, 2, 0.75, 0.5)
	c.furniture(59.25, 7, 0.75, 2, 0.5)
}

func (c *city) carPark() {
	c.pave(0, 25, 15, 14, grain(0x50555d, 1))
	for x := 1.0; x < 14; x += 3 {
		c.ground.Fill(paint.Rect(x, 25, 0.125, 5, 0), roadPaint.Alpha(70))
		c.ground.Fill(paint.Rect(x, 34, 0.125, 5, 0), roadPaint.Alpha(70))
	}
	c.car(2.5, 27.5, 3, cream)
	c.car(8.5, 27.5, 1, red)
	c.car(5.5, 36.5, 1, blue)
	c.car(11.5, 36.5, 3, orange)
	c.flatRoof(12, 25, 3, 4, 0x4f7f86)
	c.airConditioner(12.625, 26.5)
	c.planter(14, 34, 1, 5)
	c.barrier(7, 31, 0.5, 2)
}

func (c *city) plaza() {
	c.pave(25, 25, 14, 14, slabs(0xb9a286, 16, 16, 8, 11))
	c.ground.Fill(paint.Rect(25, 25, 14, 14, 0).Edge(0.25), 0x86705c)
	c.ground.Texture(paint.Disc(32, 32, 5.25).Edge(0.5), slabs(0x9a6a55, 8, 8, 0, 14))
	c.fountain(32, 32)
	for _, p := range [][2]float64{{26, 26}, {35, 37}} {
		c.planter(p[0], p[1], 3, 1)
	}
	c.planter(26, 27, 1, 2)
	c.planter(37, 35, 1, 2)
	c.tree(37, 27, leaf)
	c.tree(27, 37, leaf)
	c.furniture(31, 25.25, 2, 0.75, 0.5)
	c.furniture(31, 38, 2, 0.75, 0.5)
}

func (c *city) warehouse() {
	c.pave(61, 25, 3, 14, cobbles())
	c.room(49, 25, 12, 14, slabs(0x8a9097, 64, 64, 0, 12), []float64{8}, []float64{9}, []float64{2}, []float64{5})
	c.ground.Fill(paint.Rect(53, 30, 4, 4, 0).Edge(0.125), yellowPaint.Alpha(80))
	c.ribbed(51, 27, 4, 1.5, 2.5, orange)
	c.ribbed(55, 35.5, 4, 1.5, 2.5, blue)
	for _, p := range [][2]float64{{59.5, 29}, {58.5, 29}, {59.5, 30}, {53, 33}, {56, 30}, {49.5, 35}} {
		c.crate(p[0], p[1])
	}
	c.barrel(59.5, 37.5, red)
}

func (c *city) cafe() {
	c.pave(0, 49, 15, 15, cobbles())
	c.room(4, 49, 11, 9, slabs(0xb08a60, 64, 8, 32, 20), []float64{6}, []float64{5}, []float64{1}, nil)
	c.pave(4.5, 49.5, 3.5, 8, slabs(0xd3d0c4, 16, 16, 0, 12))
	c.wall(8, 49, 9, true, 3)
	c.ribbed(4.5, 49.5, 1, 4, 1, 0xaab1b8)
	c.table(12.5, 50.5)
	c.table(10.5, 53.5)
	c.furniture(8.5, 56.5, 3.5, 1, 1)
	c.flatRoof(0, 61, 15, 3, 0x7a4558)
	c.airConditioner(3.125, 62)
	c.glazing(8, 62, 4, 1, 0x6fa3bd)
	c.ribbed(0.5, 53, 1, 2, 1.125, teal)
	c.barrel(11, 60, blue)
}

func (c *city) houses() {
	c.pave(25, 49, 14, 15, cobbles())
	c.pitchedRoof(25, 49, 6, 7, 0xb5603f)
	c.chimney(26.125, 52.125)
	c.pitchedRoof(34, 49, 5, 11, 0x4f8577)
	c.chimney(37.125, 56.125)
	c.flatRoof(25, 59, 6, 5, 0x8a6f45)
	c.glazing(26, 60, 4, 1, 0x2c4a7c)
	c.glazing(26, 61.5, 4, 1, 0x2c4a7c)
	c.crate(31, 53)
	c.barrel(31, 62.5, orange)
}

func (c *city) depot() {
	c.pave(49, 49, 15, 15, slabs(0x84827c, 64, 64, 0, 14))
	c.flatRoof(56, 56, 8, 8, 0x47607a)
	c.helipad(60, 60)
	c.ribbed(55, 50, 6, 2.5, 2.5, red)
	c.ribbed(50, 54, 2.5, 6, 2.5, teal)
	c.crate(50, 50)
	c.crate(51, 50)
	c.crate(55, 58)
	c.barrel(62.5, 55, blue)
	c.barrel(61.5, 55, orange)
}

func (c *city) traffic() {
	c.bus(28, 17.25, red)
	c.bus(29, 44.25, blue)
	c.car(7, 21.75, 0, teal)
	c.car(57, 21.75, 0, 0xe3b94d)
	c.car(6, 42.25, 2, 0x7d5f99)
	c.car(56, 42.25, 2, cream)
	c.car(18.25, 8, 1, blue)
	c.car(21.75, 31, 3, 0xe3b94d)
	c.car(21.75, 55, 3, red)
	c.car(42.25, 6, 1, cream)
	c.car(42.25, 33, 1, teal)
	c.car(45.75, 57, 3, orange)
	for _, p := range [][2]float64{{17, 35}, {44, 28}, {44, 11}, {41, 52}} {
		c.barrier(p[0], p[1], 3, 0.5)
	}
	c.barrier(11, 17, 0.5, 3)
	c.barrier(52, 44, 0.5, 3)
	for _, p := range [][2]float64{{16, 28}, {48, 36}, {40, 10}, {24, 52}} {
		c.tree(p[0], p[1], leaf)
	}
}

// spawns are ordered so that neighbours in the list are far apart, and face the plaza.
func (c *city) spawns() {
	places := [][2]float64{
		{4.5, 5.5}, {13, 5.5}, {4.5, 13.5}, {21, 2.5}, {27, 2}, {37, 2}, {30, 11.5}, {46, 3},
		{57, 2}, {62, 6.5}, {51.5, 10}, {61.5, 18.5}, {62.25, 28}, {51, 29.75}, {54, 37.25}, {61.5, 45},
		{62.25, 51}, {54, 62}, {43, 61.5}, {36, 62}, {27, 57.5}, {32.5, 51}, {19, 61.5}, {2, 59.5},
		{12.5, 52.75}, {2, 45.5}, {2.5, 36.5}, {5.5, 27}, {2.5, 18.5}, {19, 30}, {45.5, 34}, {33, 21.5},
	}
	for i := range places {
		p := places[i*13%len(places)]
		yaw := geom.Atan2(side/2-p[1], side/2-p[0])
		c.Add(pack.Object{Class: "spawn", X: p[0], Y: p[1], Degrees: int(math.Round(yaw / math.Pi * 180))})
	}
}

func (c *city) pickups() {
	for _, set := range []struct {
		kind   string
		places [][2]float64
	}{
		{"health", [][2]float64{{4.5, 8.5}, {58.5, 5.5}, {6.5, 55.5}, {54.5, 54.5}, {32, 24.25}, {32, 39.75}}},
		{"ammo", [][2]float64{{20, 20}, {44, 20}, {20, 44}, {44, 44}, {34.5, 2.5}, {62.5, 32.5}, {32.5, 57.5}, {8.5, 36.5}}},
		{"shotgun", [][2]float64{{55, 32}, {35.5, 11.5}, {3.5, 32}}},
		{"grenade", [][2]float64{{28, 28}, {36, 36}, {8.5, 59.5}, {52.5, 5.5}}},
	} {
		for _, p := range set.places {
			c.Add(pack.Object{Class: "pickup", X: p[0], Y: p[1], Kind: set.kind})
			c.ground.Fill(paint.Disc(p[0], p[1], 0.5), paint.Black.Alpha(18))
			c.ground.Fill(paint.Disc(p[0], p[1], 0.5).Edge(0.0625), paint.White.Alpha(45))
		}
	}
}
