package main

import (
	"image/color"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/geom"
)

var (
	white   = color.NRGBA{255, 255, 255, 255}
	grey    = color.NRGBA{165, 175, 190, 255}
	ink     = color.NRGBA{12, 16, 24, 222}
	darkInk = color.NRGBA{12, 16, 24, 238}
	night   = color.NRGBA{30, 36, 50, 255}
	gold    = color.NRGBA{255, 208, 96, 255}
	red     = color.NRGBA{255, 84, 72, 255}
	green   = color.NRGBA{112, 226, 140, 255}
	cyan    = color.NRGBA{96, 220, 255, 255}
	blood   = color.NRGBA{140, 16, 20, 255}
	soot    = color.NRGBA{18, 16, 16, 255}
)

// colourOf is the colour that a player wears, on every machine.
func colourOf(p foretick.PlayerID) color.NRGBA {
	colours := [...]color.NRGBA{
		{240, 240, 240, 255}, {80, 175, 255, 255}, {255, 105, 90, 255}, {255, 205, 70, 255}, {120, 225, 110, 255},
		{205, 135, 255, 255}, {255, 150, 60, 255}, {70, 230, 215, 255}, {255, 130, 195, 255}, {195, 220, 80, 255},
	}
	return colours[int(p)%len(colours)]
}

func xy(x, y float64) geom.Vec2 { return geom.Vec2{X: x, Y: y} }

func heading(yaw float64) geom.Vec2 { return geom.Direction(yaw, 0).XY() }
