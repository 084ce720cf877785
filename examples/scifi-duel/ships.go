package main

import (
	"math"
	"math/rand/v2"

	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/examples/scifi-duel/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/presets"
	"github.com/foretick/foretick/systems/match"
	"github.com/foretick/foretick/view"
)

// A trim is the animation of one ship.
type trim struct {
	pos, vel geom.Vec2
	// burn is how hard the engine looks to be working, and glow how lit the shield is.
	burn, glow float64
}

// animateShips judges each engine from how its ship is drawn moving, which costs no bytes.
func (s *scene) animateShips(f *view.Frame, elapsed float64) {
	w := f.Context.World()
	for at := range view.Each[presets.Ship](f.Context) {
		drive, driven := ecs.Read[game.Drive](w, at.Entity)
		if !driven {
			continue
		}
		ship, pos, nose := at.Value, at.Pos, game.Heading(at.Yaw)
		t := view.AddLook(f.Context, at.Entity, trim{pos: pos, glow: 1})
		if elapsed < 1e-4 {
			continue
		}
		was, ease := t.pos, math.Exp(-10*elapsed)
		t.pos, t.vel, t.glow = pos, pos.Sub(was).Scale(1/elapsed).Lerp(t.vel, ease), t.glow*math.Exp(-5*elapsed)
		burn := 0.3 + geom.Clamp(t.vel.Dot(nose)/45, 0, 0.7)
		if drive.Boosting {
			burn = 2
		}
		t.burn = geom.Lerp(burn, t.burn, ease)
		if !f.Camera.Sees(pos, offstage) {
			continue
		}
		if ship.Hull < 0.4*ship.MaxHull && rand.Float64() < 25*elapsed {
			s.puff(pos, game.Heading(anyWay()).Scale(4), view.Fade(soot, 0.8), 0.7, 1)
			s.sparks(1, pos, flame, 14)
		}
		if ship.Hull == 0 {
			continue
		}
		const spacing = 0.5 // m between puffs of the trail
		owner := f.Context.OwnerOf(at.Entity)
		for n, i := min(24, math.Floor(pos.Dist(was)/spacing+rand.Float64())), 0.0; i < n; i++ {
			s.puff(was.Lerp(pos, i/n).Sub(nose.Scale(2.4)), nose.Scale(-6*t.burn), view.Fade(colourOf(owner), 0.22), 0.35, 0.55)
		}
		if owner == f.Following && s.clock > s.humAt {
			s.humAt = s.clock + 0.11
			s.sounds.Play(f, soundEngine, 0.4*t.burn)
		}
	}
}

func (s *scene) drawShips(f *view.Frame) {
	w := f.Context.World()
	for at := range view.Each[presets.Ship](f.Context) {
		t, ship, pose := view.LookOf[trim](f.Context, at.Entity), at.Value, at.Pose()
		if t == nil {
			continue
		}
		colour, nose := colourOf(f.Context.OwnerOf(at.Entity)), game.Heading(at.Yaw)
		if ecs.Has[components.Dead](w, at.Entity) {
			pose.Tint = soot
			s.batch.Sprite(s.sprites.Fuselage, pose)
			continue
		}
		s.batch.Sprite(s.sprites.Glow, view.Pose{Pos: pose.Pos, Scale: 2.8, Tint: view.Fade(colour, 0.2)})
		for _, side := range [...]float64{-0.55, 0.55} {
			jet, length := pose.Pos.Add(xy(-2.5, side).Rotate(at.Yaw)), 4*t.burn*between(0.85, 1.15)
			s.batch.Streak(jet, jet.Sub(nose.Scale(length)), 0.75, ice, view.Fade(colour, 0))
			s.batch.Sprite(s.sprites.Glow, view.Pose{Pos: jet, Scale: 0.3 + 0.15*t.burn})
		}
		s.batch.Sprite(s.sprites.Wings, view.Pose{Pos: pose.Pos, Yaw: at.Yaw, Tint: colour})
		s.batch.Sprite(s.sprites.Fuselage, pose)
		s.batch.Sprite(s.sprites.Bubble, view.Pose{Pos: pose.Pos, Tint: view.Fade(ice, 0.02+0.2*ship.Shield/max(ship.MaxShield, 1)+t.glow)})
		if ecs.Has[game.Grace](w, at.Entity) {
			s.batch.Circle(pose.Pos, 4.2, 0.25, view.Fade(white, 0.6+0.3*math.Sin(14*s.clock)))
		}
	}
}

func (s *scene) drawCapital(f *view.Frame) {
	if f.Context.Mode() != game.Raid {
		return
	}
	w, hull := f.Context.World(), view.Pose{Yaw: game.CapitalYaw(s.flight)}
	if match.State(w).Winner.Team == game.Raiders {
		hull.Tint = soot
	}
	s.batch.Sprite(s.sprites.Capital, hull)
	shielded := game.Standing(w, game.Generator) > 0
	for q := ecs.NewFilter1[game.Part](w).Query(); q.Next(); {
		part := q.Get()
		pose := view.Pose{Pos: part.At(s.flight), Yaw: hull.Yaw + math.Copysign(math.Pi/2, part.Mount.Y)}
		if aim, fired := s.aims[part.Slot]; fired {
			pose.Yaw = aim
		}
		if part.Wrecked {
			pose.Tint = soot
		} else if part.Kind >= game.Generator {
			pose.Yaw = 1.5 * s.flight
		}
		s.batch.Sprite([...]view.Sprite{s.sprites.Turret, s.sprites.Launcher, s.sprites.Generator, s.sprites.Core}[part.Kind], pose)
		if part.Kind == game.Core && shielded {
			s.batch.Sprite(s.sprites.Bubble, view.Pose{Pos: pose.Pos, Scale: 1.25, Tint: view.Fade(ice, 0.8+0.2*math.Sin(5*s.clock))})
		} else if !part.Wrecked {
			s.batch.Arc(pose.Pos, game.PartRadius+0.5, -math.Pi/2, 2*math.Pi*part.Health, 0.35, view.Fade(red, 0.85))
		}
	}
}

// smoulder keeps wrecked parts burning, and a beaten capital ship blowing up.
func (s *scene) smoulder(f *view.Frame, elapsed float64) {
	w := f.Context.World()
	beaten := match.State(w).Winner.Team == game.Raiders
	for q := ecs.NewFilter1[game.Part](w).Query(); q.Next(); {
		at := q.Get().At(s.flight)
		if q.Get().Wrecked && rand.Float64() < 14*elapsed {
			s.flash(s.sprites.Glow, at.Add(game.Heading(anyWay())), view.Fade(flame, 0.7), 0.5, 1.2, 0.5)
			s.sparks(1, at, gold, 12)
		}
		if beaten && rand.Float64() < 0.35*elapsed {
			s.explode(at.Scale(rand.Float64()), between(6, 14))
			s.sounds.PlayAt(f, soundBlast, 0.6, at)
		}
	}
}
