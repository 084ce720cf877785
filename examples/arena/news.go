package main

import (
	"image/color"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/examples/arena/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/systems/combat"
	"github.com/foretick/foretick/view"
)

// A note is a few words that soon fade.
type note struct {
	text string
	tint color.NRGBA
	at   float64
	// heard is set once its sound has been played.
	heard bool
}

// A killNote is a line of the kill feed.
type killNote struct {
	killer, victim party
	at             float64
}

// A party is one side of a kill. It keeps the name, since a player may leave.
type party struct {
	player foretick.PlayerID
	name   string
	team   foretick.Team
	hero   game.Kind
}

func partyOf(c *foretick.Context, p foretick.PlayerID) party {
	return party{p, nameOf(c.World(), p), c.TeamOfPlayer(p), game.ChoiceOf(c.World(), p).Hero}
}

func (s *scene) announce(text string, tint color.NRGBA) {
	s.banner = note{text: text, tint: tint, at: s.clock}
}

// refuse tells the player why something they asked for did not happen.
func (s *scene) refuse(err error) {
	s.refusal = note{text: sentence(err.Error()), tint: red, at: s.clock}
}

func (s *scene) playRefusal(f *view.Frame) {
	if s.refusal.text != "" && !s.refusal.heard {
		s.refusal.heard = true
		s.sounds.Play(f, soundRefusal, 0.5)
	}
}

func (s *scene) reportKill(f *view.Frame, k combat.Killed) {
	const most = 5
	kill := killNote{killer: partyOf(f.Context, k.Killer), victim: partyOf(f.Context, k.Victim), at: s.clock}
	if k.Killer == 0 {
		kill.killer.team = game.Rival(kill.victim.team)
		kill.killer.name = teamName(kill.killer.team) + "'s army"
	}
	s.kills = append(s.kills[max(0, len(s.kills)+1-most):], kill)
	if f.Watches(k.Killer) {
		s.announce(kill.victim.name+" is slain", gold)
	}
}

func (h *hud) drawKillFeed() {
	const seconds, height, portrait = 8, 28, 28
	style, y := view.Style{Size: 14, Bold: true}, h.layout.feed.Y
	for _, k := range h.kills[max(0, len(h.kills)-h.layout.feedLines):] {
		if h.clock > k.at+seconds {
			continue
		}
		k.killer.name = h.Font.Fit(k.killer.name, h.layout.name, style)
		k.victim.name = h.Font.Fit(k.victim.name, h.layout.name, style)
		width := h.Font.Width(k.killer.name, style) + h.Font.Width(k.victim.name, style) + 2*portrait + 44
		if k.killer.player == 0 {
			width -= portrait
		}
		line := rect{xy(h.layout.feed.X-width, y), xy(width, height)}
		h.fill(line, ink)
		if h.Watches(k.killer.player) || h.Watches(k.victim.player) {
			h.frame(line, 1, gold)
		}
		at := h.drawParty(k.killer, line.in(8, height/2), style)
		h.batch.Polygon(grey, at.Add(xy(10, -5)), at.Add(xy(19, 0)), at.Add(xy(10, 5)))
		h.drawParty(k.victim, at.Add(xy(26, 0)), style)
		y += height + 4
	}
}

// drawParty draws rightwards from the middle of its left edge, and returns that of its right.
func (h *hud) drawParty(p party, at geom.Vec2, style view.Style) geom.Vec2 {
	if p.player != 0 {
		h.portrait(p.hero, p.team, at.Add(xy(12, 0)), 12)
		at.X += 28
	}
	style.Color = colourOf(p.team)
	h.text(p.name, at.Sub(xy(0, 0.6*style.Size)), style)
	return at.Add(xy(h.Font.Width(p.name, style), 0))
}

// respawnIn returns the seconds until a player is back, and whether they are dead.
func (h *hud) respawnIn(p foretick.PlayerID) (float64, bool) {
	hero := players.PawnOf(h.world, p)
	respawn, _ := ecs.Read[components.Respawn](h.world, hero)
	return max(0, float64(respawn.At)-float64(h.Context.Tick())) * h.Context.Dt(), ecs.Has[components.Dead](h.world, hero)
}

func (h *hud) drawBanner() {
	const seconds = 2.5
	at, loud := xy(h.Camera.Screen.X/2, h.layout.bannerY), view.Style{Size: 32, Bold: true, Align: view.Center, Shadow: true}
	width := 300.0
	if h.layout.compact {
		width, loud.Size = 160, 18
	}
	if left, dead := h.respawnIn(h.Following); dead && len(h.Watched) == 1 {
		h.plate(rect{at.Sub(xy(width/2, 10)), xy(width, loud.Size+48)})
		loud.Color = red
		h.text("Slain", at, loud)
		h.text("Back in "+whole(left), at.Add(xy(0, loud.Size+8)), view.Style{Size: 18, Align: view.Center})
		return
	}
	if left := h.banner.at + seconds - h.clock; left > 0 {
		loud.Color = view.Fade(h.banner.tint, 3*left)
		h.text(h.Font.Fit(h.banner.text, h.Camera.Screen.X-2*margin, loud), at, loud)
	}
}

func (h *hud) drawRefusal(y float64) {
	const seconds = 1.6
	left := h.refusal.at + seconds - h.clock
	if h.refusal.text == "" || left <= 0 {
		return
	}
	style := view.Style{Size: 17, Bold: true, Align: view.Center, Color: view.Fade(h.refusal.tint, 3*left)}
	if h.layout.compact {
		style.Size = 14
	}
	width := h.Font.Width(h.refusal.text, style) + 24
	box := rect{xy((h.Camera.Screen.X-width)/2, y), xy(width, 28)}
	h.fill(box, view.Fade(ink, 3*left))
	h.text(h.refusal.text, box.in(width/2, 4), style)
}
