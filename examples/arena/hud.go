package main

import (
	"image/color"
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/examples/arena/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/view"
)

// A hud draws one frame's text and gauges, in pixels. Shapes go to the batch, and text waits for
// flush, so that a whole layer takes few calls to the GPU.
type hud struct {
	*scene
	*view.Frame
	screen *ebiten.Image
	world  *ecs.World
	layout layout
}

// A caption is text that waits to be drawn over the batch.
type caption struct {
	text  string
	at    geom.Vec2
	style view.Style
}

// A rect is a part of the screen.
type rect struct{ at, size geom.Vec2 }

func (r rect) holds(p geom.Vec2) bool {
	d := p.Sub(r.at)
	return d.X >= 0 && d.Y >= 0 && d.X < r.size.X && d.Y < r.size.Y
}

func (r rect) middle() geom.Vec2 { return r.at.Add(r.size.Scale(0.5)) }

func (r rect) grown(by float64) rect { return rect{r.at.Sub(xy(by, by)), r.size.Add(xy(2*by, 2*by))} }

// in returns a point, given from its top left corner.
func (r rect) in(x, y float64) geom.Vec2 { return r.at.Add(xy(x, y)) }

func (h *hud) draw() {
	h.drawLabels()
	h.sparks.DrawText(h.screen, h.Font, &h.Camera)
	if h.layout.compact && h.chat.Typing() {
		// The on-screen keyboard covers the lower half.
		h.chat.Draw(h.screen, h.Font, xy(margin, 0.4*h.Camera.Screen.Y), h.Camera.Screen.X-margin-buttonColumn)
		return
	}
	h.drawClock()
	switch {
	case roundIsOver(h.world):
		h.drawResult()
	case h.wantsScores() && h.layout.compact:
		h.drawScoreboard(h.layout.sheet.at.Y)
	case h.wantsScores():
		h.drawPanels()
		h.drawScoreboard(110)
	case h.wantsPick() && h.layout.compact:
		h.drawSmallPick()
	case h.wantsPick():
		h.drawPick()
	case h.layout.compact:
		h.drawSmallPanels()
	default:
		h.drawKeys()
		h.drawKillFeed()
		h.drawBanner()
		h.drawPanels()
	}
	h.flush()
	h.chat.Draw(h.screen, h.Font, h.layout.chat, h.layout.chatWidth)
}

// name is a player's name, cut to a width.
func (h *hud) name(p foretick.PlayerID, width float64, style view.Style) string {
	return h.FitName(p, nameOf(h.world, p), width, style)
}

func (h *hud) text(line string, at geom.Vec2, style view.Style) {
	h.captions = append(h.captions, caption{line, at, style})
}

// flush ends a layer.
func (h *hud) flush() {
	h.batch.Flush(h.screen)
	for _, c := range h.captions {
		h.Font.Draw(h.screen, c.text, c.at, c.style)
	}
	h.captions = h.captions[:0]
}

func (h *hud) fill(r rect, tint color.NRGBA) { h.batch.Rect(r.at, r.size, tint) }

// frame draws a line just outside a rectangle.
func (h *hud) frame(r rect, width float64, tint color.NRGBA) {
	out := r.grown(width)
	h.batch.Rect(out.at, xy(out.size.X, width), tint)
	h.batch.Rect(r.in(-width, r.size.Y), xy(out.size.X, width), tint)
	h.batch.Rect(r.in(-width, 0), xy(width, r.size.Y), tint)
	h.batch.Rect(r.in(r.size.X, 0), xy(width, r.size.Y), tint)
}

func (h *hud) plate(r rect) {
	h.fill(r, ink)
	h.frame(r, 1, slate)
}

// gauge fills a share of a rectangle from the left.
func (h *hud) gauge(r rect, share float64, tint color.NRGBA) {
	h.batch.Rect(r.at, xy(r.size.X*geom.Clamp(share, 0, 1), r.size.Y), tint)
}

func (h *hud) icon(sprite view.Sprite, r rect, tint color.NRGBA) {
	h.batch.Sprite(sprite, view.Pose{Pos: r.middle(), Scale: r.size.X / float64(sprite.Rect.Dx()), Tint: tint})
}

// portrait draws a hero in a disc of a radius.
func (h *hud) portrait(hero game.Kind, team foretick.Team, at geom.Vec2, radius float64) {
	h.batch.Disc(at, radius, slate)
	h.drawFigure(hero, team, view.Pose{Pos: at.Add(xy(0, 0.12*radius)), Yaw: -math.Pi / 2, Scale: radius / 79})
}

func (h *hud) corner() geom.Vec2 { return cornerOf(h.Frame) }

var (
	deskKeys = [][2]string{
		{"Right button", "move, attack"}, {"Q W E R", "hold to aim, release"}, {"A, S", "attack nearest, stop"},
		{"Tab, Enter", "scores, chat"}, {"F3, Esc", "net graph, menu"},
	}
	padKeys = [][2]string{
		{"Sticks", "move, aim"}, {"LB RB LT RT", "hold to aim, release"}, {"A, B", "attack nearest, stop"}, {"D-pad, X", "choose, buy"}, {"Back", "scores"},
	}
	spectatorKeys = [][2]string{{"F", "next player"}, {"Tab", "scores"}, {"F3", "net graph"}}
)

func (h *hud) drawKeys() {
	const lineHeight = 16
	list := deskKeys
	switch seat := h.seatOf(h.Following); {
	case h.Debug:
		return
	case len(h.Session.Players()) == 0:
		list = spectatorKeys
	case seat != nil && seat.onPad:
		list = padKeys
	}
	box := rect{xy(margin, margin), xy(216, float64(len(list))*lineHeight+10)}
	h.fill(box, view.Fade(ink, 0.7))
	for i, line := range list {
		y := 6 + float64(i)*lineHeight
		h.text(line[0], box.in(8, y), view.Style{Size: 12, Color: gold})
		h.text(line[1], box.in(92, y), view.Style{Size: 12})
	}
}
