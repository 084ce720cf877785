package grid_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/rng"
	"github.com/foretick/foretick/systems/grid"
)

func open(t testing.TB, install func(*foretick.Game)) (s *play.Session, step func()) {
	s, err := play.Offline(func() *foretick.Game {
		g := foretick.NewGame("grid")
		install(g)
		return g
	}, play.Config{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	now := time.Unix(0, 0)
	step = func() { now = now.Add(time.Second / 60); s.Update(now) }
	for s.World() == nil && s.Status().Err == nil {
		step()
	}
	return s, step
}

// eachScale gives body a walled grid of 20 by 19 cells, a fifth of them solid, in metres and in pixels.
func eachScale(t *testing.T, body func(g *grid.Grid, scale float64, spot func() geom.Vec2, r *rng.Source)) {
	for _, scale := range []float64{1, 24} {
		s, _ := open(t, func(g *foretick.Game) {
			g.SetScale(scale)
			grid.Install(g, grid.Config{
				Columns: 20, Rows: 19, Origin: geom.Vec3{X: -10 * scale, Y: -10 * scale}, Outside: rock,
				Fill: func(c *foretick.Context, _ grid.Point) grid.Cell {
					return grid.Cell(c.RandomSequence("rock").IntN(5) / 4)
				},
			})
		})
		r := rng.New(7)
		spot := func() geom.Vec2 { return geom.Vec2{X: r.Range(-9, 8), Y: r.Range(-9, 8)}.Scale(scale) }
		body(grid.Of(s.World()), scale, spot, &r)
	}
}

func solidBoxes(g *grid.Grid) (boxes []geom.Box) {
	for y := -1; y <= 19; y++ {
		for x := -1; x <= 20; x++ {
			if at := (grid.Point{X: x, Y: y}); g.Solid(at) {
				boxes = append(boxes, g.Box(at))
			}
		}
	}
	return boxes
}

func TestTracesFindWhatTestingEveryCellDoes(t *testing.T) {
	eachScale(t, func(g *grid.Grid, scale float64, spot func() geom.Vec2, r *rng.Source) {
		boxes, hits := solidBoxes(g), 0
		for i := range 600 {
			body := geom.Cylinder{Base: spot().WithZ(r.Range(0, 4) * scale), Radius: r.Range(0, 1.2) * scale, Height: scale}
			delta := spot().Scale(r.Range(0, 2)).WithZ(r.Range(-2, 2) * scale)
			switch i % 8 {
			case 0, 1:
				delta.X = 0
			case 2, 3:
				delta.X, delta.Y = 0, 0
			}
			trace := func(c geom.Collider) float64 {
				hit, ok := c.Ray(body.Base, delta)
				if i%2 == 0 {
					hit, ok = c.Sweep(body, delta)
				}
				if !ok {
					return 2
				}
				return hit.Fraction
			}
			want := 2.0
			for _, b := range boxes {
				want = min(want, trace(b))
			}
			if got := trace(g); got != want {
				t.Fatalf("scale %v: %+v along %v stops at %v; want %v", scale, body, delta, got, want)
			} else if got <= 1 {
				hits++
			}
		}
		if hits < 200 || hits > 550 {
			t.Errorf("%d of 600 traces hit", hits)
		}
		for _, bad := range []float64{math.NaN(), math.Inf(1), -1e300} {
			g.Ray(geom.Vec3{X: bad}, geom.Vec3{Y: bad})
			g.Slide(geom.Vec2{Y: bad}, 1, geom.Vec2{X: bad})
		}
	})
}

func TestSlideNeverEntersAWall(t *testing.T) {
	eachScale(t, func(g *grid.Grid, scale float64, spot func() geom.Vec2, _ *rng.Source) {
		boxes, half, pos := solidBoxes(g), 0.3*scale, spot()
		for g.Solid(g.Locate(pos)) {
			pos = spot()
		}
		pos = g.Center(g.Locate(pos))
		round := func(x float64) float64 { return math.Round(x/scale*1024) * scale / 1024 }
		var slid, travelled float64
		for range 5000 {
			delta := spot().Scale(0.3)
			to := g.Slide(pos, half, delta)
			if moved := to.Sub(pos); math.Abs(moved.X) < math.Abs(delta.X)/2 && math.Abs(moved.Y-delta.Y) < 1e-9 {
				slid++
			}
			travelled += to.Dist(pos) / scale
			pos = geom.Vec2{X: round(to.X), Y: round(to.Y)}
			for _, b := range boxes {
				if pos.X+half > b.Min.X && pos.X-half < b.Max.X && pos.Y+half > b.Min.Y && pos.Y-half < b.Max.Y {
					t.Fatalf("scale %v: at %v, inside %v", scale, pos, b)
				}
			}
		}
		if slid < 100 || travelled < 1000 {
			t.Errorf("slid %v times in %v m", slid, travelled)
		}
	})
}

func TestMistakesAreNamed(t *testing.T) {
	small := grid.Config{Columns: 1, Rows: 1}
	for want, install := range map[string]func(*foretick.Game){
		"from 1 to 4096": func(g *foretick.Game) { grid.Install(g, grid.Config{}) },
		"positive":       func(g *foretick.Game) { grid.Install(g, grid.Config{Columns: 1, Rows: 1, Side: -1}) },
		"after level.Install": func(g *foretick.Game) {
			grid.Install(g, small)
			g.OnLoad(func(c *foretick.Context) error { components.SetCollider(c.World(), geom.Floor{}); return nil })
		},
		"Rules phase": func(g *foretick.Game) {
			grid.Install(g, small)
			g.AddSystem(foretick.Simulate, "dig", func(c *foretick.Context) { grid.Set(c, grid.Point{}, rock) })
		},
	} {
		func() {
			var got string
			defer func() {
				if text, _ := recover().(string); !strings.Contains(got+text, want) {
					t.Errorf("got %q; want %q in it", got+text, want)
				}
			}()
			s, _ := open(t, install)
			got = s.Status().Reason
		}()
	}
}

// BenchmarkIdleTick is a tick in which something spawns and a cell is read, but none changes.
func BenchmarkIdleTick(b *testing.B) {
	for name, side := range map[string]int{"1 chunk": 16, "4096 chunks": 1024} {
		b.Run(name, func(b *testing.B) {
			_, step := open(b, func(g *foretick.Game) {
				grid.Install(g, grid.Config{Columns: side, Rows: side})
				g.AddSystem(foretick.Rules, "read", func(c *foretick.Context) {
					c.World().Despawn(c.Spawn(0))
					grid.Of(c.World()).At(grid.Point{X: 3})
				})
			})
			for b.Loop() {
				step()
			}
		})
	}
}
