package main

import (
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/examples/scifi-duel/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/view"
)

// An echo stands in for a bolt on a machine that has no game.Salvo and only hears of it.
type echo struct {
	game.Bolt
	by  foretick.PlayerID
	age float64 // seconds
}

// A target is a living ship, where it is drawn.
type target struct {
	pos   geom.Vec2
	owner foretick.PlayerID
}

// ageEchoes ends each echo where its bolt looks to have ended.
func (s *scene) ageEchoes(f *view.Frame, elapsed float64) {
	c, solids := f.Context, game.SolidsOf(f.Context)
	for i := range s.echoes {
		s.echoes[i].age += elapsed
	}
	s.targets = s.targets[:0]
	for q := ecs.NewFilter1[game.Drive](c.World()).Without(ecs.Type[components.Dead]()).Read(); q.Next(); {
		at, _ := s.placeOf(f, q.Entity())
		s.targets = append(s.targets, target{at, c.OwnerOf(q.Entity())})
	}
	s.echoes = slices.DeleteFunc(s.echoes, func(e echo) bool {
		pos := e.At(e.age)
		gap, _ := solids.Nearest(pos)
		meets := func(t target) bool { return t.pos.Dist(pos) < game.ShipRadius && game.Hostile(c, e.by, t.owner) }
		return gap < 0 || e.age > game.BoltLife || slices.ContainsFunc(s.targets, meets)
	})
}

func (s *scene) drawBolt(b game.Bolt, age float64, by foretick.PlayerID) {
	const tail = 0.06 // seconds
	if age <= 0 {
		return
	}
	head, colour := b.At(age), view.Fade(colourOf(by), min(1, 6*(game.BoltLife-age)))
	s.batch.Sprite(s.sprites.Glow, view.Pose{Pos: head, Yaw: b.Vel.Angle(), Scale: 0.65, Stretch: 2, Tint: view.Fade(colour, 0.6)})
	s.batch.Streak(b.At(max(0, age-tail)), head, 0.6, view.Fade(colour, 0), colour)
	s.batch.Streak(b.At(max(0, age-tail/2)), head, 0.28, view.Fade(white, 0), white)
}

func (s *scene) drawShots(f *view.Frame) {
	c := f.Context
	for _, e := range s.echoes {
		s.drawBolt(e.Bolt, e.age, e.by)
	}
	for q := ecs.NewFilter1[game.Salvo](c.World()).Query(); q.Next(); {
		for _, b := range q.Get().Bolts {
			if b.Launch != 0 {
				s.drawBolt(b, s.flight-game.Seconds(c, b.Launch), c.OwnerOf(q.Entity()))
			}
		}
	}
	solids := game.SolidsOf(c)
	for q := ecs.NewFilter1[game.Torpedo](c.World()).Query(); q.Next(); {
		t := q.Get()
		age, colour := max(0, s.flight-game.Seconds(c, t.Launch)), colourOf(c.OwnerOf(q.Entity()))
		pos := t.At(age)
		// News of its end may be on the way still, but it is never drawn beyond a rock.
		if !solids.Open(t.At(max(0, age-0.3)), pos) {
			continue
		}
		s.batch.Streak(t.At(max(0, age-0.45)), pos, 0.9, view.Fade(colour, 0), view.Fade(colour, 0.7))
		s.batch.Streak(t.At(max(0, age-0.1)), pos, 0.6, view.Fade(flame, 0), gold)
		s.batch.Sprite(s.sprites.Flare, view.Pose{Pos: pos, Yaw: 9 * age, Scale: 1.3, Tint: colour})
		s.batch.Sprite(s.sprites.Torpedo, view.Pose{Pos: pos, Yaw: t.Yaw, Scale: 1.2})
	}
}
