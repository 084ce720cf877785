package main

import (
	"image"
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/examples/horde/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/rng"
	"github.com/foretick/foretick/systems/grid"
	"github.com/foretick/foretick/systems/smoothing"
	"github.com/foretick/foretick/view"
)

// A caveImage is the cave as it was last painted. Only what is around a changed cell is painted again.
type caveImage struct {
	image *ebiten.Image
	cells [game.Rows][game.Columns]grid.Cell
	stale image.Rectangle // in cells
}

// focus is where the first miner here is, or else the middle of the cave.
func (w *window) focus(c *foretick.Context) geom.Vec2 {
	for _, m := range game.Crew(c.World()) {
		if at, placed := view.PlaceOf(c, m.Entity); placed && c.IsLocal(m.Player) {
			return at
		}
	}
	return wholeCave().Center
}

func (w *window) drawWorld(c *foretick.Context) {
	steady := wholeCave()
	w.aimCamera(w.focus(c))
	if w.cave.image == nil {
		w.cave.image = ebiten.NewImage(screenWidth, screenHeight)
	}
	if w.batch.Camera = &steady; !w.cave.stale.Empty() {
		w.paintCave(grid.Of(c.World()))
	}
	var placed ebiten.DrawImageOptions
	corner := w.frame.Camera.ToScreen(steady.ToWorld(geom.Vec2{}))
	placed.GeoM.Scale(w.frame.Camera.Zoom(), w.frame.Camera.Zoom())
	placed.GeoM.Translate(corner.X, corner.Y)
	w.screen.DrawImage(w.cave.image, &placed)

	w.batch.Camera = &w.frame.Camera
	w.effects.floor.Draw(w.batch)
	for at := range view.Each[game.Pickup](c) {
		sprite, left := w.art.Gem, float64(at.Value.Until)-float64(c.Tick())
		if at.Value.Heart {
			sprite = w.art.Heart
		}
		w.batch.Sprite(w.art.Glow, view.Pose{Pos: at.Pos, Tint: ink(jewel, 0.25)})
		w.batch.Sprite(sprite, view.Pose{Pos: at.Pos, Scale: 1 + 0.1*math.Sin(left/6), Tint: ink(0xffffff, left/90)})
	}
	for q := ecs.NewFilter1[game.Bug](c.World()).Read(); q.Next(); {
		if b := view.LookOf[bugLook](c, q.Entity()); b != nil {
			w.batch.Sprite(w.bugSprite(b.breed, b.walked), view.Pose{Pos: b.pos, Yaw: b.heading.Angle()})
		}
	}
	for _, m := range game.Crew(c.World()) {
		w.drawMiner(c, m)
	}
	w.effects.air.Draw(w.batch)
	w.batch.Camera = nil
	w.batch.Flush(w.screen)
}

// bugSprite swings the legs once for every few pixels walked.
func (w *window) bugSprite(breed game.Breed, walked float64) view.Sprite {
	a := &w.art
	return [...][2]view.Sprite{{a.MiteA, a.MiteB}, {a.RunnerA, a.RunnerB}, {a.BeetleA, a.BeetleB}}[breed][int(walked/4)%2]
}

func (w *window) drawMiner(c *foretick.Context, m game.Member) {
	at, _ := smoothing.Drawn(c, m.Entity)
	pos, tint, opacity := at.Pos.XY(), seatColor(m.Seat), 1.0
	if m.Hearts == 0 {
		w.batch.Sprite(w.art.Miner, view.Pose{Pos: pos, Yaw: at.Yaw, Tint: ink(tint, 0.35)})
		return
	}
	if c.Tick() < m.Safe && c.Tick()/5%2 == 0 {
		opacity = 0.55
	}
	facing := xy(1, 0).Rotate(at.Yaw)
	w.batch.Sprite(w.art.Glow, view.Pose{Pos: pos, Scale: 4, Tint: ink(tint, 0.2)})
	w.batch.Sprite(w.art.Glow, view.Pose{Pos: pos.Add(facing.Scale(36)), Yaw: at.Yaw, Scale: 1.5, Stretch: 1.8, Tint: ink(white, 0.22)})
	w.batch.Circle(pos, 15, 1.5, ink(tint, 0.8))
	if swing := ecs.Get[game.Swing](c.World(), m.Entity); c.Tick() < swing.Until {
		left := min(float64(swing.Until-c.Tick())/float64(m.Class.Kit().Swing), 1)
		w.batch.Sprite(w.art.Pickaxe, view.Pose{Pos: pos, Yaw: at.Yaw + 1.4*(1-left), Scale: 1.15})
	}
	w.batch.Sprite(w.art.Miner, view.Pose{Pos: pos, Yaw: at.Yaw, Tint: ink(tint, opacity)})
	w.batch.Sprite(w.art.Lamp, view.Pose{Pos: pos, Yaw: at.Yaw})
}

func (w *window) paintCave(cells *grid.Grid) {
	// A cell's paint spills over its neighbours.
	area, around := w.cave.stale.Inset(-1), w.cave.stale.Inset(-2)
	pixel := func(corner image.Point) image.Point {
		at := w.batch.Camera.ToScreen(xy(float64(corner.X), float64(corner.Y)).Scale(game.Tile))
		return image.Pt(int(at.X), int(at.Y))
	}
	canvas := w.cave.image.SubImage(image.Rectangle{pixel(area.Min), pixel(area.Max)}).(*ebiten.Image)
	// each calls paint for those cells, with a pose and random numbers that are the cell's own.
	each := func(paint func(cell grid.Cell, p view.Pose, r *rng.Source)) {
		for y := around.Min.Y; y < around.Max.Y; y++ {
			for x := around.Min.X; x < around.Max.X; x++ {
				at, r := grid.Point{X: x, Y: y}, rng.Keyed(0, "cave", uint64(x), uint64(y))
				paint(cells.At(at), view.Pose{Pos: cells.Center(at), Yaw: float64(r.IntN(4)) * math.Pi / 2}, &r)
			}
		}
	}
	blocks := func(offset geom.Vec2, scale float64, rgb uint32, opacity float64) {
		each(func(cell grid.Cell, p view.Pose, _ *rng.Source) {
			if cell != game.Floor {
				w.batch.Sprite(w.art.Block, view.Pose{Pos: p.Pos.Add(offset), Scale: scale, Tint: ink(rgb, opacity)})
			}
		})
	}
	canvas.Fill(ink(earth, 1))
	w.batch.Sprite(w.art.Glow, view.Pose{Pos: cells.Center(grid.Point{X: game.Columns / 2, Y: game.Rows / 2}), Scale: 28, Stretch: 1.6, Tint: ink(0x8a5a40, 0.3)})
	each(func(_ grid.Cell, p view.Pose, r *rng.Source) {
		if p.Tint = ink(dim, r.Range(0.05, 0.16)); r.Chance(0.3) {
			w.batch.Sprite(w.art.Pebbles, p)
		}
	})
	blocks(xy(2, 5), 1.05, night, 0.45)
	blocks(xy(0, 0), 1.02, 0x352b44, 1)
	blocks(xy(0, -4), 0.95, 0x8d7f9c, 1)
	blocks(xy(0, -2.5), 0.95, stone, 1)
	each(func(cell grid.Cell, p view.Pose, _ *rng.Source) {
		switch p.Pos.Y -= 2.5; cell {
		case game.Bedrock:
			w.batch.Sprite(w.art.Block, view.Pose{Pos: p.Pos, Tint: ink(0x1c1628, 1)})
		case game.Rock:
			w.batch.Sprite(w.art.Rock, p)
		case game.Rubble:
			w.batch.Sprite(w.art.Cracks, p)
		case game.Ore:
			w.batch.Sprite(w.art.Ore, p)
		}
	})
	w.batch.Flush(canvas)
	w.cave.stale = image.Rectangle{}
}
