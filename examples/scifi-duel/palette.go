package main

import (
	"image/color"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/geom"
)

var (
	void  = color.NRGBA{7, 9, 20, 255}
	ink   = color.NRGBA{10, 14, 30, 200}
	white = color.NRGBA{255, 255, 255, 255}
	grey  = color.NRGBA{150, 162, 188, 255}
	soot  = color.NRGBA{70, 66, 74, 255}
	ice   = color.NRGBA{111, 227, 255, 255}
	gold  = color.NRGBA{255, 205, 90, 255}
	flame = color.NRGBA{255, 140, 50, 255}
	red   = color.NRGBA{255, 76, 76, 255}
	green = color.NRGBA{110, 232, 150, 255}
)

// colourOf is a player's livery. Zero is the capital ship.
func colourOf(p foretick.PlayerID) color.NRGBA {
	if p == 0 {
		return red
	}
	liveries := [...]color.NRGBA{
		{70, 190, 255, 255}, {255, 150, 60, 255}, {120, 235, 130, 255}, {220, 130, 255, 255}, {255, 228, 90, 255},
		{80, 240, 220, 255}, {255, 140, 190, 255}, {150, 160, 255, 255}, {200, 245, 90, 255}, {235, 235, 245, 255},
	}
	return liveries[int(p-1)%len(liveries)]
}

func xy(x, y float64) geom.Vec2 { return geom.Vec2{X: x, Y: y} }
