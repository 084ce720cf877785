package main

import (
	"math"

	"github.com/foretick/foretick/examples/horde/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/view"
)

// A desktop's screen, and the height of the bar along the top of any, in pixels.
const screenWidth, screenHeight, barHeight = 1280, 720, 40

// smallScale is how large cards and their words are on a phone.
const smallScale = 0.66

// Layout implements ebiten.Game.
func (w *window) Layout(displayWidth, displayHeight int) (int, int) {
	width, height, fits := w.thumbs.FitScreen(displayWidth, displayHeight)
	if !fits {
		width, height = screenWidth, screenHeight
	}
	w.size, w.compact = xy(float64(width), float64(height)), fits
	return width, height
}

func (w *window) middle() float64 { return math.Round(w.size.X / 2) }

func (w *window) scale() float64 {
	if w.compact {
		return smallScale
	}
	return 1
}

// upright reports whether the screen is too narrow for a row of cards.
func (w *window) upright() bool { return w.size.X < 700 }

// wholeCave is a desktop's camera.
func wholeCave() view.Camera {
	return view.Camera{Center: xy(game.Columns*game.Tile/2, (game.Rows*game.Tile-barHeight)/2), Height: screenHeight, Screen: xy(screenWidth, screenHeight)}
}

// aimCamera has a smaller screen show the part of a desktop's picture that is around a place.
func (w *window) aimCamera(at geom.Vec2) {
	whole, camera := wholeCave(), &w.frame.Camera
	camera.Screen = w.size
	camera.Height = w.size.Y / max(1, w.size.X/screenWidth, w.size.Y/screenHeight)
	var beyond geom.Vec2
	if w.size != whole.Screen {
		beyond = xy(130, 100) // so that a miner in a corner is not under a thumb
	}
	camera.Center = camera.Confine(at, whole.ToWorld(geom.Vec2{}).Sub(xy(beyond.X, 0)), whole.ToWorld(whole.Screen).Add(beyond))
}

// A plate is where a card lies.
type plate struct {
	top, size geom.Vec2 // top is the middle of its top edge
	scale     float64
}

// at returns a point, given from the top's middle on a desktop's card.
func (p plate) at(x, y float64) geom.Vec2 { return p.top.Add(xy(x, y).Scale(p.scale)) }

func (p plate) holds(pixel geom.Vec2) bool {
	d := pixel.Sub(p.top)
	return math.Abs(d.X) <= p.size.X/2 && d.Y >= 0 && d.Y <= p.size.Y
}

// A row is cards side by side, as a desktop has them. An upright phone wraps it.
type row struct {
	count    int
	size     geom.Vec2
	top, gap float64
}

func (w *window) place(r row, i int) plate {
	size, columns := r.size.Scale(w.scale()), r.count
	if w.compact {
		r.top, r.gap = max(116, w.size.Y/2-220), 8
	}
	if w.upright() {
		r.top, columns = 142, min(r.count, int((w.size.X+r.gap)/(size.X+r.gap)))
		if r.count > columns && r.count%columns == 1 {
			columns-- // so that none stands alone
		}
	}
	line := i / columns
	inLine := min(columns, r.count-line*columns)
	x := w.middle() + (float64(i%columns)-float64(inLine-1)/2)*(size.X+r.gap)
	return plate{xy(x, r.top+float64(line)*(size.Y+r.gap)), size, w.scale()}
}

func (w *window) shopCard(i int) plate {
	return w.place(row{count: int(game.Upgrades) + 1, size: xy(190, 270), top: 232, gap: 30}, i)
}

// titleY scales a height on a desktop's title screen about the screen's middle.
func (w *window) titleY(y float64) float64 { return w.size.Y/2 + (y-screenHeight/2)*w.scale() }

func (w *window) titleCard(i int) plate {
	return plate{xy(w.middle(), w.titleY(304)+float64(i)*58), xy(380*w.scale(), 44), 1}
}
