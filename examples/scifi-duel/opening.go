package main

import (
	"fmt"
	"image/color"
	"strings"

	"github.com/foretick/foretick/examples/scifi-duel/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/match"
	"github.com/foretick/foretick/systems/sequence"
	"github.com/foretick/foretick/view"
)

// An opening is the playhead of a round's first seconds.
type opening struct{ sequence.Playhead }

// left falls smoothly from 1 to 0 between two frames, and is 0 while there is no opening.
func (o opening) left(from, to float64) float64 {
	if !o.Active() {
		return 0
	}
	t := geom.Clamp((to-o.Frame)/(to-from), 0, 1)
	return t * t * (3 - 2*t)
}

// wide is 1 while the whole arena is in view, and 0 once play's camera has taken over.
func (o opening) wide() float64 { return o.left(50, 115) }

// sweep drifts across the whole arena, and then closes in on the view that play has.
func (o opening) sweep(f *view.Frame) {
	wide, radius := o.wide(), game.ArenaOf(f.Context.World()).Radius
	drift := xy(radius/4, radius/10).Scale(o.left(0, game.OpeningFrames) - 0.7)
	f.Camera.Center = f.Camera.Center.Lerp(drift, wide)
	f.Camera.Height = geom.Lerp(f.Camera.Height, 1.9*radius, wide)
}

// drawOpening closes a visor over the screen, and spells out the title on it.
func (h *hud) drawOpening() {
	const visor = 96
	size, shut, lit := h.Camera.Screen, h.opening.left(95, game.OpeningFrames), 1-h.opening.left(0, 30)
	title, names := fmt.Sprint("ROUND ", match.State(h.world).Round), []string{}
	loud, quiet := view.Style{Size: 44, Bold: true, Align: view.Center}, view.Style{Size: 22, Color: view.Fade(gold, lit), Align: view.Center}
	if h.layout.compact {
		loud.Size, quiet.Size = 26, 15
	}
	for _, p := range h.ranking {
		names = append(names, h.name(p.Player, size.X/float64(min(len(h.ranking), 4))-3*quiet.Size, quiet))
	}
	caption := strings.Join(names, "   vs   ")
	if h.Context.Mode() == game.Raid {
		title, caption = "CAPITAL RAID", "Wreck its shield generators, and then its core"
	} else if inMelee(h.Frame) {
		title, caption = "MELEE", fmt.Sprint(len(names), " ships. The most kills win.")
	} else if len(names) > 4 {
		caption = fmt.Sprint(len(names), " ships. The last one flying wins.")
	}
	top, bottom := visor*shut, size.Y-visor*shut
	for _, edge := range [...]struct{ panel, line float64 }{{top - visor, top - 2}, {bottom, bottom}} {
		h.batch.Rect(xy(0, edge.panel), xy(size.X, visor), color.NRGBA{2, 3, 8, 255})
		h.batch.Rect(xy(size.X*(1-lit)/2, edge.line), xy(size.X*lit, 2), view.Fade(ice, shut))
	}
	spaced := strings.Join(strings.Split(title[:int(lit*float64(len(title)))], ""), " ")
	h.text(spaced, xy(size.X/2, top-visor+22), loud)
	h.text(caption, xy(size.X/2, bottom+34), quiet)
}
