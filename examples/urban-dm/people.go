package main

import (
	"math"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/examples/urban-dm/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/systems/combat"
	"github.com/foretick/foretick/view"
)

// A figure is how a pawn looks on this machine.
type figure struct {
	last   geom.Vec3
	walked float64 // m
	moving bool
	// These are times on the scene's clock.
	bornAt, firedAt, hurtAt float64

	airborne, reloading bool
}

func (s *scene) animatePeople(f *view.Frame) {
	w := f.Context.World()
	for v := range view.Each[players.Pawn](f.Context) {
		if ecs.Has[game.Car](w, v.Entity) {
			continue
		}
		pos := v.Pos.WithZ(v.Z)
		fig := view.AddLook(f.Context, v.Entity, figure{last: pos, bornAt: s.clock, firedAt: math.Inf(-1), hurtAt: math.Inf(-1)})
		step := pos.Sub(fig.last)
		if f.Elapsed > 0 {
			fig.last, fig.walked, fig.moving = pos, fig.walked+step.XY().Len(), step.XY().Len() > 0.5*f.Elapsed
		}
		body, _ := foretick.Drawn[components.Body](f.Context, v.Entity)
		arms, _ := foretick.Drawn[combat.Shooter](f.Context, v.Entity)
		if !body.Grounded && !fig.airborne && step.Z >= 0 {
			s.sounds.PlayAt(f, soundJump, 0.3, v.Pos)
		}
		if arms.Reloading && !fig.reloading {
			s.sounds.PlayAt(f, soundReload, 0.5, v.Pos)
		}
		if in := ecs.Get[components.Intent](w, v.Entity); in != nil && f.Context.IsLocal(f.Context.OwnerOf(v.Entity)) &&
			in.Held.Has(components.Fire) && arms.InHand().Loaded+arms.InHand().Reserve == 0 && s.clock > fig.firedAt+0.4 {
			fig.firedAt = s.clock
			s.sounds.Play(f, soundEmpty, 0.6)
		}
		fig.airborne, fig.reloading = !body.Grounded, arms.Reloading
	}
}

// nearer is how much larger a thing looks for being z metres up.
func nearer(z float64) float64 { return 1 + 0.18*z }

// drawPeople draws the dead, and then the living over them.
func (s *scene) drawPeople(f *view.Frame) {
	w := f.Context.World()
	for _, dead := range []bool{true, false} {
		for v := range view.OnScreen[players.Pawn](f, 2) {
			fig := view.LookOf[figure](f.Context, v.Entity)
			if fig == nil || ecs.Has[components.Dead](w, v.Entity) != dead {
				continue
			}
			if dead {
				s.batch.Sprite(s.sprites.Corpse, view.Pose{Pos: v.Pos, Yaw: v.Yaw + math.Pi, Tint: colourOf(f.Context.OwnerOf(v.Entity))})
			} else {
				s.drawPerson(f, v, fig)
			}
		}
	}
}

func (s *scene) drawPerson(f *view.Frame, at view.Placed[players.Pawn], fig *figure) {
	const stride, kickback = 0.55, 0.12 // m
	pawn := at.Entity
	b, art, owner := s.batch, &s.sprites, f.Context.OwnerOf(pawn)
	body, _ := foretick.Drawn[components.Body](f.Context, pawn)
	arms, _ := foretick.Drawn[combat.Shooter](f.Context, pawn)
	pose := view.Pose{Pos: at.Pos, Yaw: at.Yaw, Scale: 1.15 * nearer(at.Z), Tint: colourOf(owner)}
	if body.Crouched {
		pose.Scale *= 0.85
	}
	b.Sprite(art.Shadow, view.Pose{Pos: pose.Pos.Add(xy(0.12, 0.16).Scale(1 + 2*at.Z)), Scale: 1.2})
	if f.Watches(owner) {
		b.Sprite(art.Ring, view.Pose{Pos: pose.Pos, Scale: 0.8, Tint: view.Fade(pose.Tint, 0.7)})
	}
	if age := (s.clock - fig.bornAt) / 0.6; age < 1 {
		b.Sprite(art.Ring, view.Pose{Pos: pose.Pos, Scale: 3 - 2.2*age, Tint: view.Fade(pose.Tint, age)})
	}
	frame := 0
	if fig.moving {
		frame = int(fig.walked/stride) % 4
	}
	if s.clock < fig.hurtAt+0.08 {
		pose.Tint = white
	}
	b.Sprite([...]view.Sprite{art.Body0, art.Body1, art.Body2, art.Body3}[frame], pose)

	gun := art.HoldingRifle
	if arms.InHand().Weapon == game.Shotgun {
		gun = art.HoldingShotgun
	}
	pose.Pos, pose.Tint = pose.Pos.Sub(heading(at.Yaw).Scale(kickback*max(0, 1-(s.clock-fig.firedAt)/0.1))), white
	if arms.Reloading {
		pose.Yaw -= 0.6
	}
	b.Sprite(gun, pose)
}

// drawGhosts shows what the network hides: where the server last put each pawn,
// and the hitbox that it judged the last shot against.
func (s *scene) drawGhosts(f *view.Frame) {
	w, radius := f.Context.World(), combat.HumanHitbox().Radius
	for q := ecs.NewFilter1[players.Pawn](w).Without(ecs.Type[components.Dead](), ecs.Type[game.Car]()).Query(); q.Next(); {
		told, known := foretick.Authoritative[foretick.Transform](f.Context, q.Entity())
		if drawn, ok := view.PlaceOf(f.Context, q.Entity()); ok && known {
			s.batch.Sprite(s.sprites.Body0, view.Pose{Pos: told.Pos.XY(), Yaw: told.Yaw, Scale: 1.15, Tint: view.Fade(cyan, 0.35)})
			s.batch.Circle(told.Pos.XY(), radius+0.15, 0.04, cyan)
			s.batch.Line(drawn, told.Pos.XY(), 0.03, cyan)
		}
	}
	if r, ok := combat.LastRewound(w, f.Following); ok {
		verdict := gold
		if r.Hit {
			verdict = red
		}
		s.batch.Circle(r.Hitbox.Base.XY(), r.Hitbox.Radius, 0.08, verdict)
	}
}
