package main

import (
	"image"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/examples/urban-dm/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/view"
)

// drawRadar maps the walls around the camera, the watched players, and whoever has just fired.
func (h *hud) drawRadar() {
	const metres, heardFor = 64, 2.5
	bounds, corner, side := h.level.Bounds(), h.layout.radar, h.layout.radarSide
	from := xy(
		max(bounds.Min.X, min(h.Camera.Center.X-metres/2, bounds.Max.X-metres)),
		max(bounds.Min.Y, min(h.Camera.Center.Y-metres/2, bounds.Max.Y-metres)))
	place := func(p geom.Vec2) geom.Vec2 { return corner.Add(p.Sub(from).Scale(side / metres)) }

	h.batch.Flush(h.screen)
	h.batch.Rect(corner, xy(side, side), ink)
	for _, o := range h.walls {
		if o.Center.Dist(h.Camera.Center) < 2*metres {
			c := corners(o)
			h.batch.Polygon(view.Fade(grey, 0.4), place(c[0]), place(c[1]), place(c[2]), place(c[3]))
		}
	}
	for q := ecs.NewFilter2[game.Citizen, foretick.Transform](h.world).Query(); q.Next(); {
		_, at := q.Get()
		h.batch.Rect(place(at.Pos.XY()).Sub(xy(1, 1)), xy(2, 2), green)
	}
	for q := ecs.NewFilter2[game.Car, foretick.Transform](h.world).Query(); q.Next(); {
		_, at := q.Get()
		middle, half, paint := place(at.Pos.XY()), heading(at.Yaw).Scale(4), view.Fade(cyan, 0.6)
		if h.Watches(h.Context.OwnerOf(q.Entity())) {
			paint = white
		}
		h.batch.Line(middle.Sub(half), middle.Add(half), 3.5, paint)
	}
	for v := range view.Each[players.Pawn](h.Context) {
		fig := view.LookOf[figure](h.Context, v.Entity)
		if fig == nil {
			continue
		}
		owner, at := h.Context.OwnerOf(v.Entity), place(v.Pos)
		if heard := 1 - (h.clock-fig.firedAt)/heardFor; h.Watches(owner) {
			h.batch.Polygon(white, at.Add(heading(v.Yaw).Scale(7)), at.Add(heading(v.Yaw+2.4).Scale(5)), at.Add(heading(v.Yaw-2.4).Scale(5)))
		} else if heard > 0 && !ecs.Has[components.Dead](h.world, v.Entity) {
			h.batch.Rect(at.Sub(xy(2.5, 2.5)), xy(5, 5), view.Fade(colourOf(owner), 2*heard))
		}
	}
	h.batch.Flush(h.screen.SubImage(image.Rect(0, 0, int(side), int(side)).Add(image.Pt(int(corner.X), int(corner.Y)))).(*ebiten.Image))
}
