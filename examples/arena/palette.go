package main

import (
	"image/color"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/geom"
)

var (
	white  = color.NRGBA{255, 255, 255, 255}
	grey   = color.NRGBA{165, 175, 190, 255}
	slate  = color.NRGBA{44, 52, 68, 255}
	ink    = color.NRGBA{12, 16, 24, 232}
	forest = color.NRGBA{20, 40, 32, 255}
	gold   = color.NRGBA{255, 208, 96, 255}
	blue   = color.NRGBA{84, 164, 255, 255}
	red    = color.NRGBA{255, 92, 80, 255}
	green  = color.NRGBA{104, 220, 120, 255}
	azure  = color.NRGBA{72, 132, 240, 255} // mana
	frost  = color.NRGBA{160, 232, 255, 255}
	flame  = color.NRGBA{255, 140, 48, 255}
	venom  = color.NRGBA{170, 240, 60, 255}
	violet = color.NRGBA{200, 150, 255, 255}
	dust   = color.NRGBA{214, 190, 150, 200}
	soot   = color.NRGBA{20, 14, 12, 190}
)

func colourOf(team foretick.Team) color.NRGBA {
	return [...]color.NRGBA{grey, blue, red}[min(team, 2)]
}

func teamName(team foretick.Team) string { return [...]string{"Nobody", "Blue", "Red"}[min(team, 2)] }

func xy(x, y float64) geom.Vec2 { return geom.Vec2{X: x, Y: y} }

func heading(yaw float64) geom.Vec2 { return geom.Direction(yaw, 0).XY() }
