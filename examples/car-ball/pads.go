package main

import (
	"math"

	"github.com/foretick/foretick/examples/car-ball/game"
	"github.com/foretick/foretick/view"
)

func (s *scene) drawPads(f *view.Frame) {
	for at := range view.OnScreen[game.Pad](f, 3) {
		pad := at.Value
		radius := 0.7
		if pad.Big {
			radius = 1.35
		}
		s.batch.Disc(at.Pos, radius, view.Fade(ink, 0.55))
		if now := f.Context.Tick(); now < pad.ReadyAt {
			_, gone := pad.Gives()
			charged := 1 - float64(pad.ReadyAt-now)/float64(f.Context.Ticks(gone))
			s.batch.Arc(at.Pos, radius, -math.Pi/2, 2*math.Pi*charged, 0.12, view.Fade(gold, 0.45))
			continue
		}
		pulse := 0.4 + 0.1*math.Sin(4*s.clock)
		s.batch.Sprite(s.sprites.Glow, view.Pose{Pos: at.Pos, Scale: 1.6 * radius, Tint: view.Fade(gold, pulse)})
		s.batch.Circle(at.Pos, radius, 0.14, gold)
		s.batch.Sprite(s.sprites.Bolt, view.Pose{Pos: at.Pos, Scale: radius, Tint: gold})
	}
}
