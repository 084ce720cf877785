package main

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/examples/scifi-duel/game"
	"github.com/foretick/foretick/systems/match"
	"github.com/foretick/foretick/view"
)

// listen turns events into sights and sounds. Each plays once, however often its
// tick is simulated. A hit plays on a guess, but a kill waits to be confirmed.
func (s *scene) listen(g *foretick.Game) {
	view.UseLooks[trim](g)
	view.OnEvent(g, s.fired)
	view.OnEvent(g, s.launched)
	view.OnEvent(g, s.struck)
	view.OnEvent(g, s.destroyed)
	view.OnEvent(g, s.bumped)
	view.OnEvent(g, s.phaseChanged)
}

func (s *scene) fired(f *view.Frame, e foretick.Event[game.Fired]) {
	at, ok := s.placeOf(f, e.Source)
	if !ok {
		return
	}
	w, by, way, barrel := f.Context.World(), f.Context.OwnerOf(e.Source), e.Value.Vel.Normalize(), game.ShipRadius
	if part := ecs.Get[game.Part](w, e.Source); part != nil {
		s.aims[part.Slot], barrel = way.Angle(), game.PartRadius
	}
	muzzle, volume := at.Add(way.Scale(barrel)), 0.3
	if !ecs.Has[game.Salvo](w, e.Source) {
		s.echoes = append(s.echoes, echo{Bolt: game.Bolt{From: muzzle, Vel: e.Value.Vel}, by: by})
	}
	if f.Watches(by) {
		volume = 0.6
		f.Camera.Shake(0.1)
	}
	s.flash(s.sprites.Flare, muzzle.Add(way), colourOf(by), 0.8, 0, 0.07)
	s.playFor(f, f.Watches(by), soundBolt, volume, at)
}

func (s *scene) launched(f *view.Frame, e foretick.Event[game.Launched]) {
	if at, ok := s.placeOf(f, e.Source); ok {
		s.playFor(f, f.Watches(f.Context.OwnerOf(e.Source)), soundLaunch, 0.8, at)
		s.sparks(6, at, white, 20)
	}
}

func (s *scene) struck(f *view.Frame, e foretick.Event[game.Struck]) {
	hit, volume := e.Value, 0.3
	own := f.Watches(hit.By) || f.Watches(f.Context.OwnerOf(e.Source))
	if inMelee(f) && !own && !f.Camera.Sees(hit.Pos, offstage) {
		return
	}
	if t := view.LookOf[trim](f.Context, e.Source); t != nil && hit.Shielded {
		t.glow = 1
	}
	if f.Watches(f.Context.OwnerOf(e.Source)) {
		f.Camera.Shake(0.3)
		if volume = 0.9; !hit.Shielded {
			s.hurtAt = s.clock
		}
	} else if f.Watches(hit.By) {
		volume = 0.6
	}
	switch {
	case hit.Heavy:
		s.explode(hit.Pos, game.BlastRadius)
		s.playFor(f, own, soundBlast, 0.9, hit.Pos)
		f.Camera.Shake(0.7 * prominence(f, own) * max(0, 1-hit.Pos.Dist(f.Camera.Center)/f.Camera.Height))
	case hit.Shielded:
		s.sparks(5, hit.Pos, ice, 26)
		s.playFor(f, own, soundShield, volume, hit.Pos)
	case e.Source != 0:
		s.sparks(8, hit.Pos, gold, 32)
		s.flash(s.sprites.Flare, hit.Pos, gold, 1.2, 0, 0.1)
		s.playFor(f, own, soundHull, volume, hit.Pos)
	default:
		s.sparks(4, hit.Pos, grey, 16)
	}
}

func (s *scene) destroyed(f *view.Frame, e foretick.Event[game.Destroyed]) {
	d, w := e.Value, f.Context.World()
	own := f.Watches(d.Killer) || f.Watches(d.Victim)
	if f.Camera.Sees(d.Pos, offstage) {
		s.explode(d.Pos, 15)
		s.sparks(30, d.Pos, colourOf(d.Victim), 70)
	}
	s.playFor(f, own, soundWreck, 1, d.Pos)
	f.Camera.Shake(prominence(f, own) * max(0, 1-d.Pos.Dist(f.Camera.Center)/(2*f.Camera.Height)))
	killer, victim := "The capital ship", [...]string{"a turret", "a launcher", "a shield generator", "the core"}[d.Part]
	if d.Killer != 0 {
		killer = game.NameOf(w, d.Killer)
	}
	if d.Victim != 0 {
		victim = game.NameOf(w, d.Victim)
	}
	const most = 5
	s.news = append(s.news[max(0, len(s.news)+1-most):], notice{killer, victim, colourOf(d.Killer), s.clock, own})
	if inMelee(f) && f.Watches(d.Killer) {
		s.kill = notice{killer, victim, colourOf(d.Victim), s.clock, own}
	}
}

func (s *scene) bumped(f *view.Frame, e foretick.Event[game.Bumped]) {
	if at, ok := s.placeOf(f, e.Source); ok && f.Watches(f.Context.OwnerOf(e.Source)) {
		s.sparks(6, at, grey, 18)
		s.sounds.PlayAt(f, soundBump, 0.8, at)
		f.Camera.Shake(0.3)
	}
}

func (s *scene) phaseChanged(f *view.Frame, e foretick.Event[match.PhaseChanged]) {
	sound := soundLose
	switch v := e.Value; {
	case v.Phase == components.Warmup:
		return
	case v.Phase == components.Playing:
		sound = soundStart
	case f.Watches(v.Winner.Player) || v.Winner.Team == game.Raiders:
		sound = soundWin
	}
	s.sounds.Play(f, sound, 0.8)
}
