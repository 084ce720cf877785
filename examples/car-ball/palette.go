package main

import (
	"image/color"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/examples/car-ball/game"
)

var (
	white  = color.NRGBA{255, 255, 255, 255}
	grey   = color.NRGBA{176, 186, 204, 255}
	ink    = color.NRGBA{10, 14, 24, 255}
	blue   = color.NRGBA{64, 150, 255, 255}
	orange = color.NRGBA{255, 134, 40, 255}
	gold   = color.NRGBA{255, 214, 80, 255}

	grass      = color.NRGBA{38, 104, 62, 255}
	mownGrass  = color.NRGBA{44, 116, 69, 255}
	chalk      = color.NRGBA{178, 212, 188, 255}
	concrete   = color.NRGBA{20, 25, 38, 255}
	barrier    = color.NRGBA{48, 57, 80, 255}
	goalGround = color.NRGBA{24, 50, 44, 255}
)

func teamColour(team foretick.Team) color.NRGBA {
	if team == game.Orange {
		return orange
	}
	return blue
}

func teamName(team foretick.Team) string {
	if team == game.Orange {
		return "Orange"
	}
	return "Blue"
}
