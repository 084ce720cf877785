package main

import (
	"math"
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/abilities"
	"github.com/foretick/foretick/view"
)

// A warning marks the ground that a cast is about to strike.
type warning struct {
	cast            abilities.CastID
	team            foretick.Team
	pos             geom.Vec2
	radius          float64
	began, castTime float64 // seconds
}

func (s *scene) warn(k cast) {
	s.warnings = append(s.warnings, warning{k.ID, k.team, k.to, k.ability.Radius, s.clock, k.ability.CastTime.Seconds()})
}

func (s *scene) dropWarning(id abilities.CastID) {
	s.warnings = slices.DeleteFunc(s.warnings, func(w warning) bool { return w.cast == id })
}

// drawChannels marks the ground that a hero keeps striking about itself.
func (s *scene) drawChannels(f *view.Frame) {
	for _, u := range s.units {
		if !u.kind.IsHero() || u.dead {
			continue
		}
		caster, _ := ecs.Read[abilities.Caster](f.Context.World(), u.entity)
		id, channelling, _ := caster.Casting(f.Context)
		if a, _ := abilities.Of(f.Context.Game(), id); channelling && a.Target == abilities.Self {
			s.batch.Disc(u.pos, a.Radius, view.Fade(flame, 0.18))
			s.batch.Circle(u.pos, a.Radius, 0.1, colourOf(u.team))
		}
	}
}

// drawWarnings fills each circle as its meteor falls.
func (s *scene) drawWarnings() {
	// The event that ends one never comes if its caster goes out of sight.
	const overdue = 0.25 // seconds
	s.warnings = slices.DeleteFunc(s.warnings, func(w warning) bool { return s.clock > w.began+w.castTime+overdue })
	for _, w := range s.warnings {
		done, tint := min((s.clock-w.began)/w.castTime, 1), colourOf(w.team)
		s.batch.Disc(w.pos, w.radius, view.Fade(tint, 0.2))
		s.batch.Disc(w.pos, w.radius*done, view.Fade(flame, 0.35))
		s.batch.Circle(w.pos, w.radius, 0.12, tint)
		sky := xy(6, -12)
		rock := view.Pose{Pos: w.pos.Add(sky.Scale(1 - done*done)), Yaw: sky.Angle() + math.Pi, Scale: 4.5, Tint: view.Fade(flame, 3*done)}
		s.batch.Streak(rock.Pos.Add(sky.Scale(0.35)), rock.Pos, 1, view.Fade(flame, 0), rock.Tint)
		s.batch.Sprite(s.sprites.Orb, rock)
		s.batch.Sprite(s.sprites.Glow, view.Pose{Pos: rock.Pos, Scale: 1.6, Tint: view.Fade(gold, 3*done)})
	}
}
