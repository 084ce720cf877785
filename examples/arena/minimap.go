package main

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/view"
)

// A minimap is the whole field in a corner.
type minimap struct {
	area            rect
	room            geom.Vec2 // what it was baked to fit
	camera          view.Camera
	terrain, canvas *ebiten.Image
	fog             view.Fog
}

// placeAt returns the place on the field under a pixel, and whether that is on the minimap.
func (m *minimap) placeAt(pixel geom.Vec2) (geom.Vec2, bool) {
	if !m.area.holds(pixel) {
		return geom.Vec2{}, false
	}
	return m.camera.ToWorld(pixel.Sub(m.area.at)), true
}

func (m *minimap) pixelOf(place geom.Vec2) geom.Vec2 { return m.camera.ToScreen(place).Add(m.area.at) }

// bakeMinimap draws the terrain large and shrinks it, which smooths it.
func (s *scene) bakeMinimap(room geom.Vec2) {
	const oversample = 4
	m, field := &s.minimap, s.level.Size()
	m.room = room
	size := field.Scale(min(room.X/field.X, room.Y/field.Y))
	width, height := max(int(size.X), 1), max(int(size.Y), 1)
	m.camera = view.Camera{Center: s.level.Bounds().Min.XY().Add(field.Scale(0.5)), Height: field.Y, Screen: xy(float64(width), float64(height))}
	m.terrain = ebiten.NewImage(width, height)
	m.canvas = ebiten.NewImageWithOptions(m.terrain.Bounds(), &ebiten.NewImageOptions{Unmanaged: true})
	m.fog.Color = s.fog.Color

	large, camera := ebiten.NewImage(oversample*width, oversample*height), m.camera
	defer large.Deallocate()
	camera.Screen = camera.Screen.Scale(oversample)
	s.drawTerrain(large, &camera)
	s.batch.Flush(large)
	s.batch.Camera = nil
	shrink := ebiten.DrawImageOptions{Filter: ebiten.FilterLinear}
	shrink.GeoM.Scale(1.0/oversample, 1.0/oversample)
	m.terrain.DrawImage(large, &shrink)
}

func (h *hud) drawMinimap() {
	m := &h.minimap
	if m.room != h.layout.minimap.size {
		h.flush()
		h.bakeMinimap(h.layout.minimap.size)
	}
	m.area = rect{h.corner().Sub(m.camera.Screen), m.camera.Screen}
	if h.layout.compact {
		m.area.at = h.layout.minimap.at
	}
	m.canvas.DrawImage(m.terrain, nil)
	m.fog.Draw(m.canvas, &m.camera, h.Context, h.sight.fogged(), h.Elapsed)
	var place ebiten.DrawImageOptions
	place.GeoM.Translate(m.area.at.X, m.area.at.Y)
	h.screen.DrawImage(m.canvas, &place)
	h.frame(m.area, 3, ink)

	low, high := m.pixelOf(h.Camera.ToWorld(geom.Vec2{})), m.pixelOf(h.Camera.ToWorld(h.Camera.Screen))
	end := m.area.at.Add(m.area.size)
	low = xy(max(low.X, m.area.at.X), max(low.Y, m.area.at.Y))
	high = xy(min(high.X, end.X), min(high.Y, end.Y))
	h.frame(rect{low, high.Sub(low)}, 1, view.Fade(white, 0.6))
	for _, u := range h.units {
		if !u.dead {
			h.drawBlip(u, m.pixelOf(u.pos))
		}
	}
}

func (h *hud) drawBlip(u unit, at geom.Vec2) {
	tint, dot := colourOf(u.team), rect{at: at}
	switch {
	case u.kind.IsHero():
		if h.Watches(u.player) {
			tint = white
		}
		h.batch.Disc(at, 9, tint)
		h.portrait(u.kind, u.team, at, 7.5)
	case u.kind.IsBuilding():
		if h.pulse(u.hurtAt, 0.3) > 0 {
			tint = white
		}
		dot = dot.grown(3.5 * u.kind.Stats().Radius)
		h.fill(dot.grown(1), ink)
		h.fill(dot, tint)
	default:
		h.fill(dot.grown(1.5), tint)
	}
}
