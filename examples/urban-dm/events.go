package main

import (
	"image/color"
	"math"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/examples/urban-dm/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/combat"
	"github.com/foretick/foretick/systems/match"
	"github.com/foretick/foretick/view"
)

// listen turns events into sights and sounds. Each plays once, however often its
// tick is simulated.
func (s *scene) listen(g *foretick.Game) {
	view.OnEvent(g, s.fired)
	view.OnEvent(g, s.hurt)
	view.OnEvent(g, s.killed)
	view.OnEvent(g, s.exploded)
	view.OnEvent(g, s.pickedUp)
	view.OnEvent(g, s.phaseChanged)
	view.OnChange(g, s.inventoryChanged)
	view.OnEvent(g, func(f *view.Frame, e foretick.Event[game.Said]) {
		s.chat.add(game.NameOf(f.Context.World(), e.Value.Player), colourOf(e.Value.Player), e.Value.Text, s.clock)
	})
}

func (s *scene) play(f *view.Frame, sound string, volume float64) {
	f.Speaker.Play(s.sounds[sound], volume, 0)
}

func (s *scene) playAt(f *view.Frame, sound string, volume float64, at geom.Vec2) {
	f.Speaker.PlayAt(s.sounds[sound], volume, &f.Camera, at)
}

func (s *scene) puff(at geom.Vec2, tint color.NRGBA, scale, grow, life float64) particle {
	return particle{sprite: s.sprites.Smoke, Pose: view.Pose{Pos: at, Scale: scale, Tint: tint}, grow: grow, life: life}
}

func (s *scene) spark(at geom.Vec2, scale, life float64) particle {
	return particle{sprite: s.sprites.Spark, Pose: view.Pose{Pos: at, Scale: scale, Tint: white}, life: life}
}

func (s *scene) fired(f *view.Frame, e foretick.Event[combat.Fired]) {
	const barrel = 1.1 // m
	at, ok := placeOf(f, e.Source)
	if !ok {
		return
	}
	shot, sound, kick := e.Value, soundRifle, 0.18
	if shot.Weapon == game.Shotgun {
		sound, kick = soundShotgun, 0.4
	}
	if s.playAt(f, sound, 0.55, at); s.watches(shot.Player) {
		f.Camera.Shake(kick)
	}
	if fig := figureOf(f.Context.World(), e.Source); fig != nil {
		fig.firedAt = s.clock
	}
	muzzle := at.Add(heading(shot.Yaw).Scale(barrel))
	s.sparks = append(s.sparks, particle{sprite: s.sprites.MuzzleFlash, Pose: view.Pose{Pos: muzzle, Yaw: shot.Yaw, Scale: between(0.7, 1) + kick, Tint: white}, life: 0.07})
	s.burst(1, s.puff(muzzle, view.Fade(white, 0.3), 0.4, 1, 0.5), shot.Yaw, 0.5, 3)
	s.impacts = combat.Tracers(f.Context, e, s.impacts)
	for _, hit := range s.impacts {
		to := hit.To.XY()
		if to.Dist(at) > barrel {
			s.tracers = append(s.tracers, tracer{from: muzzle, to: to})
		}
		if hit.Target != 0 {
			s.burst(4, s.puff(to, blood, 0.35, 0.6, 0.35), shot.Yaw, 0.6, 7)
		} else if hit.Normal != (geom.Vec3{}) {
			s.burst(2, s.spark(to, 0.7, 0.2), hit.Normal.XY().Angle(), 1, 5)
			s.burst(1, s.puff(to, view.Fade(grey, 0.5), 0.4, 1, 0.5), hit.Normal.XY().Angle(), 0.6, 2)
		}
	}
}

// hurt is the authority's word, where the blood of fired is only a guess.
func (s *scene) hurt(f *view.Frame, e foretick.Event[combat.Hurt]) {
	at, ok := placeOf(f, e.Source)
	h := e.Value
	if !ok || !s.watches(h.Attacker) && !s.watches(h.Victim) {
		return
	}
	if fig := figureOf(f.Context.World(), e.Source); fig != nil {
		fig.hurtAt = s.clock
	}
	s.mark(s.puff(at.Add(heading(anyWay()).Scale(0.3)), view.Fade(blood, 0.6), between(0.3, 0.6), 0, 12))
	note := hitNote{at: s.clock, pos: at, from: h.From.XY(), amount: h.Amount, taken: s.watches(h.Victim), unseen: h.Unseen, drift: between(-1, 1)}
	if s.hits = append(s.hits, note); note.taken {
		s.play(f, soundHurt, 0.7)
		f.Camera.Shake(0.25 + h.Amount/150)
	} else {
		s.play(f, soundHit, 0.7)
	}
}

func (s *scene) killed(f *view.Frame, e foretick.Event[combat.Killed]) {
	k, w := e.Value, f.Context.World()
	if k.Victim != 0 {
		s.kills = append(s.kills, killNote{k, s.clock, game.NameOf(w, k.Killer), game.NameOf(w, k.Victim)})
	}
	if at, ok := placeOf(f, k.Target); ok {
		s.playAt(f, soundDeath, 0.8, at)
		s.mark(s.puff(at, view.Fade(blood, 0.8), 1.6, 0, 20))
		s.burst(10, s.puff(at, blood, 0.4, 0.5, 0.5), 0, math.Pi, 7)
	}
	if s.watches(k.Killer) && k.Killer != k.Victim && k.Victim != 0 {
		s.banner = banner{"You got " + game.NameOf(w, k.Victim), s.clock}
	}
}

func (s *scene) exploded(f *view.Frame, e foretick.Event[game.Exploded]) {
	at := e.Value.Pos.XY()
	s.playAt(f, soundExplosion, 1, at)
	f.Camera.Shake(max(0, 1-at.Dist(f.Camera.Center)/viewHeight))
	s.mark(s.puff(at, view.Fade(soot, 0.6), 4, 0, 25))
	s.burst(12, s.puff(at, color.NRGBA{70, 66, 64, 170}, 1.8, 1.2, 1.4), 0, math.Pi, 14)
	s.burst(5, particle{sprite: s.sprites.Blast, Pose: view.Pose{Pos: at, Scale: 1, Tint: white}, grow: 3, life: 0.35}, 0, math.Pi, 12)
	s.burst(22, s.spark(at, 1, 0.5), 0, math.Pi, 28)
	const wave = 0.25 // seconds for the ring to reach the blast's edge
	s.sparks = append(s.sparks, particle{sprite: s.sprites.Ring, Pose: view.Pose{Pos: at, Scale: 0.1, Tint: view.Fade(white, 0.6)}, grow: game.BlastRadius / wave, life: wave})
}

func (s *scene) pickedUp(f *view.Frame, e foretick.Event[game.PickedUp]) {
	if at, ok := placeOf(f, e.Source); ok {
		s.playAt(f, soundPickup, 0.6, at)
		s.sparks = append(s.sparks, particle{sprite: s.pickupSprite(e.Value.Kind), Pose: view.Pose{Pos: at, Scale: 1, Tint: white}, grow: 3, life: 0.3})
	}
}

func (s *scene) phaseChanged(f *view.Frame, e foretick.Event[match.PhaseChanged]) {
	if roaming(f) {
		return
	}
	switch e.Value.Phase {
	case components.Playing:
		s.play(f, soundRoundStart, 0.8)
		s.kills = s.kills[:0]
	case components.Intermission:
		s.play(f, soundRoundEnd, 0.8)
	}
}
