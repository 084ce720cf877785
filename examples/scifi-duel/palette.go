package main

import (
	"image/color"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/examples/scifi-duel/game"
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

// liveries are all light enough to read on the void. The first ten differ the most.
var liveries = [game.MeleeSeats]color.NRGBA{
	{70, 190, 255, 255}, {255, 150, 60, 255}, {120, 235, 130, 255}, {220, 130, 255, 255},
	{255, 228, 90, 255}, {80, 240, 220, 255}, {255, 140, 190, 255}, {150, 160, 255, 255},
	{200, 245, 90, 255}, {235, 235, 245, 255}, {255, 105, 95, 255}, {30, 200, 150, 255},
	{255, 90, 225, 255}, {255, 200, 155, 255}, {70, 140, 255, 255}, {90, 215, 45, 255},
	{215, 180, 30, 255}, {175, 220, 255, 255}, {255, 80, 150, 255}, {190, 255, 200, 255},
	{175, 110, 245, 255}, {205, 150, 110, 255}, {20, 185, 205, 255}, {250, 190, 245, 255},
	{155, 185, 90, 255}, {255, 250, 175, 255}, {255, 110, 20, 255}, {140, 180, 180, 255},
	{20, 255, 110, 255}, {200, 140, 195, 255}, {235, 255, 10, 255}, {10, 245, 255, 255},
}

// colourOf is a player's livery. Zero is the capital ship.
func colourOf(p foretick.PlayerID) color.NRGBA {
	if p == 0 {
		return red
	}
	return liveries[int(p-1)%len(liveries)]
}

func xy(x, y float64) geom.Vec2 { return geom.Vec2{X: x, Y: y} }
