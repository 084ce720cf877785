package main

import (
	"image/color"
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/examples/scifi-duel/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/presets"
	"github.com/foretick/foretick/view"
)

// A notice is news of a wreck. It keeps the names, since a player may leave.
type notice struct {
	killer, victim string
	colour         color.NRGBA
	at             float64
	own            bool // it concerns a watched player
}

// A hud draws one frame's gauges and words, in pixels.
type hud struct {
	*scene
	*view.Frame
	screen *ebiten.Image
	world  *ecs.World
	layout layout
}

func (h *hud) draw() {
	if fresh := 1 - (h.clock-h.hurtAt)/0.3; fresh > 0 {
		h.batch.Rect(geom.Vec2{}, h.Camera.Screen, view.Fade(red, 0.12*fresh))
	}
	if h.drawMarkers(); h.opening.Active() {
		h.drawOpening()
	} else {
		h.drawPanels()
	}
	h.drawPointer()
	h.batch.Flush(h.screen)
}

func (h *hud) drawPanels() {
	l, scores := h.layout, h.wantsScoreboard()
	h.drawScore()
	if scores && l.compact {
		h.drawScoreboard() // a phone has room for nothing else
		return
	}
	for i, p := range h.Watched {
		h.drawGauges(p, l.gauges.Add(xy(float64(i)*(l.gaugesSize.X+margin), 0)))
	}
	h.drawBanner()
	if inMelee(h.Frame) && !l.compact {
		h.drawLeaders()
	}
	if inMelee(h.Frame) {
		h.drawRadar()
		h.drawKill()
	}
	if scores {
		h.drawScoreboard()
	}
	h.drawNews()
	if len(h.Devices) > 0 && h.clock < 20 && !l.compact {
		h.drawHelp()
	}
}

func (h *hud) drawNews() {
	const seconds, verb = 6, " destroyed "
	for i, n := range h.news[max(0, len(h.news)-h.layout.newsLines):] {
		left := n.at + seconds - h.clock
		if left <= 0 {
			continue
		}
		style := view.Style{Size: 14, Bold: n.own, Color: view.Fade(n.colour, left), Align: view.Right, Shadow: true}
		room := h.layout.newsWidth - h.Font.Width(verb, style)
		// Each name has half of the room, and what the other leaves.
		killer := h.Font.Fit(n.killer, max(room/2, room-h.Font.Width(n.victim, style)), style)
		victim := h.Font.Fit(n.victim, room-h.Font.Width(killer, style), style)
		h.text(killer+verb+victim, h.layout.news.Add(xy(0, 20*float64(i))), style)
	}
}

// name is a player's name, cut to a width.
func (h *hud) name(p foretick.PlayerID, width float64, style view.Style) string {
	return h.FitName(p, game.NameOf(h.world, p), width, style)
}

func (h *hud) drawHelp() {
	const flying = "WASD thrust    Mouse aim    Left guns    Right torpedo    Shift boost    Space brake    "
	const radarRoom = 170 // pixels
	line, at := flying+"F3 network    Esc menu", h.Camera.Screen.Sub(xy(margin, margin+16))
	if inMelee(h.Frame) {
		line = flying + "Tab scores    Esc menu"
		at.X -= radarRoom
	}
	h.text(line, at, view.Style{Size: 13, Color: grey, Align: view.Right, Shadow: true})
}

func (h *hud) text(line string, at geom.Vec2, style view.Style) {
	h.batch.Flush(h.screen)
	h.Font.Draw(h.screen, line, at, style)
}

func (h *hud) bar(at, size geom.Vec2, share float64, colour color.NRGBA) {
	h.batch.Rect(at, size, view.Fade(colour, 0.2))
	h.batch.Rect(at, xy(size.X*geom.Clamp(share, 0, 1), size.Y), colour)
}

func (h *hud) drawPointer() {
	if len(h.Devices) == 0 {
		return
	}
	ebiten.SetCursorMode(ebiten.CursorModeHidden)
	if at, pointing := h.Devices[0].Pointer(); pointing {
		h.batch.Circle(at, 9, 1.5, white)
		h.batch.Rect(at.Sub(xy(1, 1)), xy(2, 2), white)
	}
}

func (h *hud) drawGauges(p foretick.PlayerID, at geom.Vec2) {
	pawn := players.PawnOf(h.world, p)
	ship, arms := ecs.Get[presets.Ship](h.world, pawn), ecs.Get[game.Armament](h.world, pawn)
	if ship == nil {
		return
	}
	size := h.layout.gaugesSize
	h.batch.Rect(at, size, ink)
	h.batch.Rect(at, xy(3, size.Y), colourOf(p))
	pitch := math.Round(size.Y / 4.7)
	at.Y += math.Round(0.55 * pitch)
	row := func(label string, share float64, colour color.NRGBA) {
		h.bar(at.Add(xy(88, 3)), xy(size.X-102, 9), share, colour)
		h.text(label, at.Add(xy(16, 0)), view.Style{Size: 12, Bold: true, Color: grey})
		at.Y += pitch
	}
	row("SHIELD", ship.Shield/max(ship.MaxShield, 1), ice)
	row("HULL", ship.Hull/max(ship.MaxHull, 1), green)
	// A server tells only a ship's owner about its reactor.
	if ship.MaxReactor == 0 || arms == nil {
		return
	}
	row("REACTOR", ship.Reactor/ship.MaxReactor, gold)
	wait := float64(arms.TorpedoAt) - float64(game.Guns.Now(h.Context))
	torpedo := foretick.TuningOf[game.Tuning](h.Context).Torpedo
	ready, colour := min(1-wait/float64(max(h.Context.Ticks(torpedo.Reload), 1)), ship.Reactor/torpedo.Cost), grey
	if ready >= 1 {
		colour = flame
	}
	row("TORPEDO", ready, colour)
}

// pointTo puts an arrow on the screen's edge for what lies beyond it. A melee's far ships are left to the radar.
func (h *hud) pointTo(pos geom.Vec2, colour color.NRGBA) {
	const threat = 25 // m beyond the edge
	if h.Camera.Sees(pos, 0) || inMelee(h.Frame) && !h.Camera.Sees(pos, threat) {
		return
	}
	half := h.Camera.Screen.Scale(0.5)
	to := h.Camera.ToScreen(pos).Sub(half)
	tip := half.Add(to.Scale(min((half.X-8)/math.Abs(to.X), (half.Y-8)/math.Abs(to.Y))))
	h.batch.Polygon(colour, tip, tip.Add(xy(-16, 7).Rotate(to.Angle())), tip.Add(xy(-16, -7).Rotate(to.Angle())))
}

// drawMarkers marks the followed ship, labels the others, and points to those that are off the screen.
func (h *hud) drawMarkers() {
	if h.Context.Mode() == game.Raid {
		h.pointTo(geom.Vec2{}, red)
	}
	for _, p := range h.ranking {
		pawn := players.PawnOf(h.world, p.Player)
		pos, ok := h.placeOf(h.Frame, pawn)
		ship := ecs.Get[presets.Ship](h.world, pawn)
		if !ok || ship == nil || ship.Hull == 0 {
			continue
		}
		if !h.Camera.Sees(pos, 0) {
			h.pointTo(pos, colourOf(p.Player))
			continue
		}
		at := h.Camera.ToScreen(pos.Sub(xy(0, 4.6)))
		if p.Player == h.Following {
			h.batch.Polygon(white, at, at.Add(xy(-6, -9)), at.Add(xy(6, -9)))
			continue
		} else if h.opening.wide() > 0.5 {
			continue
		}
		h.bar(at.Sub(xy(22, 9)), xy(44, 3), ship.Shield/max(ship.MaxShield, 1), ice)
		h.bar(at.Sub(xy(22, 5)), xy(44, 3), ship.Hull/max(ship.MaxHull, 1), green)
		style := view.Style{Size: 12, Color: colourOf(p.Player), Align: view.Center, Shadow: true}
		h.text(h.name(p.Player, 110, style), at.Sub(xy(0, 25)), style)
	}
}
