package main

import (
	"fmt"
	"image"
	"image/color"
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/presets"
	"github.com/foretick/foretick/view"
)

const tiersTitle = "Tiers"

func tierName(t foretick.Tier) string {
	return [...]string{
		foretick.TierCritical: "Critical", foretick.TierImportant: "Important", foretick.TierBackground: "Background", foretick.TierScheduled: "Scheduled",
	}[t]
}

func tierColour(t foretick.Tier) color.NRGBA {
	return [...]color.NRGBA{
		foretick.TierCritical: red, foretick.TierImportant: gold, foretick.TierBackground: green, foretick.TierScheduled: cyan,
	}[t]
}

// placed calls visit with each simulation entity that has a place, and its tier.
func placed(c *foretick.Context, visit func(e ecs.Entity, tier foretick.Tier)) {
	for q := ecs.NewFilter1[foretick.Transform](c.World()).Query(); q.Next(); {
		if e := q.Entity(); !ecs.IsLocal(e) {
			visit(e, c.TierOf(e))
		}
	}
}

func tiersPage() view.Page {
	return view.Page{Title: tiersTitle, Rows: func(s *play.Session) (rows [][2]string) {
		var counts [4]int
		if c := s.Context(); c != nil {
			placed(c, func(_ ecs.Entity, tier foretick.Tier) { counts[tier]++ })
		}
		for tier, n := range counts {
			rows = append(rows, [2]string{tierName(foretick.Tier(tier)), fmt.Sprint(n, " entities")})
		}
		if players := s.Report().Players; len(players) > 0 {
			rows = append(rows, [2]string{"down, mean and peak", fmt.Sprintf("%.0f, %.0f kbps", players[0].DownKbps, players[0].DownPeakKbps)})
		}
		return rows
	}}
}

// drawTiers rings what is on the screen in the colour of its tier, and maps all that this machine is sent.
func (h *hud) drawTiers() {
	side := math.Floor(min(560, h.Camera.Screen.X-2*margin, h.corner().Y-margin-62))
	p := presets.Urban().Filled()
	corner, scale := xy(h.corner().X-side, margin+62), side/(2.2*p.InterestRadius)
	middle := corner.Add(xy(side/2, side/2))
	eye, ok := view.PlaceOf(h.Context, players.PawnOf(h.world, h.Following))
	if !ok {
		eye = h.Camera.Center
	}
	place := func(at geom.Vec2) geom.Vec2 { return middle.Add(at.Sub(eye).Scale(scale)) }
	placed(h.Context, func(e ecs.Entity, tier foretick.Tier) {
		if at, _ := view.PlaceOf(h.Context, e); h.Camera.Sees(at, 1) {
			h.batch.Circle(h.Camera.ToScreen(at), 0.9*h.Camera.Zoom(), 2.5, tierColour(tier))
		}
	})
	h.box(corner, xy(side, side), color.NRGBA{12, 16, 24, 255})
	for _, o := range h.walls {
		if at := place(o.Center); o.Size.X*o.Size.Y > 3 && at.Dist(middle) < side/2 {
			h.batch.Rect(at.Sub(o.Size.Scale(scale/2)), o.Size.Scale(scale), view.Fade(grey, 0.14))
		}
	}
	radii := [...]float64{p.Tiers.CriticalRadius, p.Tiers.ImportantRadius, p.InterestRadius}
	for tier, r := range radii {
		h.batch.Circle(middle, r*scale, 1.5, view.Fade(tierColour(foretick.Tier(tier)), 0.7))
	}
	placed(h.Context, func(e ecs.Entity, tier foretick.Tier) {
		at, _ := view.PlaceOf(h.Context, e)
		if at = place(at); ecs.Has[players.Pawn](h.world, e) {
			h.batch.Circle(at, 5, 1.5, white)
		}
		h.batch.Rect(at.Sub(xy(1.5, 1.5)), xy(3, 3), tierColour(tier))
	})
	h.batch.Flush(h.screen.SubImage(image.Rect(0, 0, int(side), int(side)).Add(image.Pt(int(corner.X), int(corner.Y)))).(*ebiten.Image))
	for _, r := range radii {
		h.text(fmt.Sprint(r, " m"), middle.Sub(xy(0, r*scale+17)), view.Style{Size: 13, Bold: true, Align: view.Center, Shadow: true})
	}

	legend := [...]string{
		fmt.Sprintf("%d Hz: players, and within %v m", p.SendRate, radii[0]),
		fmt.Sprintf("%v Hz: encounters, and within %v m", p.Tiers.ImportantRate, radii[1]),
		fmt.Sprintf("%v Hz: the rest, to %v m", p.Tiers.BackgroundRate, radii[2]),
		fmt.Sprintf("%v Hz: those of them on a schedule", p.Tiers.ScheduleRate),
	}
	h.box(xy(margin, 186), xy(310, 96), darkInk)
	for tier, words := range legend {
		at := xy(margin+10, 196+20*float64(tier))
		h.text(tierName(foretick.Tier(tier)), at, view.Style{Size: 13, Bold: true, Color: tierColour(foretick.Tier(tier))})
		h.text(words, at.Add(xy(82, 1)), view.Style{Size: 12})
	}
}
