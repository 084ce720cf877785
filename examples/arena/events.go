package main

import (
	"strings"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/examples/arena/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/systems/abilities"
	"github.com/foretick/foretick/systems/combat"
	"github.com/foretick/foretick/systems/match"
	"github.com/foretick/foretick/view"
)

func (s *scene) listen(g *foretick.Game) {
	view.UseLooks[look](g)
	view.UseLooks[flight](g)
	view.OnEvent(g, s.castChanged)
	view.OnEvent(g, s.impact)
	view.OnEvent(g, s.hurt)
	view.OnEvent(g, s.killed)
	view.OnEvent(g, s.earned)
	view.OnEvent(g, s.said)
	view.OnEvent(g, s.phaseChanged)
	abilities.OnRefused(g, view.WhenShown(s.refused))
	foretick.OnResult(g, view.WhenShown(s.bought))
	foretick.OnResult(g, view.WhenShown(s.picked))
	foretick.OnResult(g, view.WhenShown(s.sent))
	foretick.OnRenumber(g, view.WhenShown(s.renumber))
}

// seenPlace returns where an entity is drawn, and false if it is not in sight.
func seenPlace(f *view.Frame, e ecs.Entity) (geom.Vec2, bool) {
	at, ok := view.PlaceOf(f.Context, e)
	return at, ok && sightOf(f).sees(e)
}

// hurt shows the damage that a watched player deals or takes.
func (s *scene) hurt(f *view.Frame, e foretick.Event[combat.Hurt]) {
	const heavy = 75
	at, seen := seenPlace(f, e.Source)
	taken := f.Watches(e.Value.Victim)
	if !seen || !taken && !f.Watches(e.Value.Attacker) {
		return
	}
	amount := game.AfterArmour(f.Context, e.Source, e.Value.Amount)
	size, tint := 18.0, white
	if amount >= heavy {
		size, tint = 26, gold
	}
	if taken {
		tint = red
		f.Camera.Shake(min(amount/300, 0.5))
	}
	s.float(at, whole(amount), size, tint)
}

func (s *scene) killed(f *view.Frame, e foretick.Event[combat.Killed]) {
	k := e.Value
	if k.Victim != 0 {
		s.reportKill(f, k)
	}
	at, seen := seenPlace(f, k.Target)
	fallen, known := ecs.Read[game.Unit](f.Context.World(), k.Target)
	if !seen || !known {
		return
	}
	team := f.Context.TeamOf(k.Target)
	switch {
	case fallen.Kind.IsBuilding():
		s.explode(f, at, 2.5*fallen.Kind.Stats().Radius)
		s.announce(teamName(team)+" has lost a "+strings.ToLower(fallen.Kind.Stats().Name), colourOf(game.Rival(team)))
	case fallen.Kind.IsHero():
		s.scorch(at, 0.9, 8)
		s.sparks.Add(ripple(at, 0.5, 3, 0.2, colourOf(team)))
		s.spray(at, colourOf(team), 28, 12)
		s.sounds.PlayAt(f, soundFall, 0.8, at)
	default:
		s.puff(at, view.Fade(colourOf(team), 0.6), 5, 3)
	}
}

func (s *scene) earned(f *view.Frame, e foretick.Event[game.Earned]) {
	if !f.Watches(e.Value.Player) || e.Value.Gold == 0 {
		return
	}
	at, seen := seenPlace(f, e.Source)
	if !seen {
		at, _ = view.PlaceOf(f.Context, players.PawnOf(f.Context.World(), e.Value.Player))
	}
	s.float(at.Add(xy(0, 0.9)), "+"+whole(float64(e.Value.Gold))+" gold", 16, gold)
	s.spray(at, gold, 6, 5)
	s.sounds.Play(f, soundCoin, 0.4)
}

func (s *scene) phaseChanged(f *view.Frame, e foretick.Event[match.PhaseChanged]) {
	switch {
	case e.Value.Phase != components.Playing:
	case f.Context.Mode() == game.Practice:
		s.announce("Practice", gold)
	default:
		s.announce("Break their core!", gold)
		s.sounds.Play(f, soundHorn, 0.6)
	}
}

// refused leaves out the plain attack, which a Pilot simply tries again.
func (s *scene) refused(_ *view.Frame, r abilities.Refused) {
	if r.Slot != game.AttackSlot {
		s.refuse(r.Err)
	}
}

func (s *scene) bought(f *view.Frame, r foretick.Result[game.Buy, foretick.None]) {
	if r.Err != nil {
		s.refuse(r.Err)
		return
	}
	s.sounds.Play(f, soundCoin, 0.7)
}

func (s *scene) picked(f *view.Frame, r foretick.Result[game.Pick, foretick.None]) {
	if r.Err != nil {
		s.refuse(r.Err)
		return
	}
	s.sounds.Play(f, soundHeal, 0.5)
}

func (s *scene) renumber(_ *view.Frame, r foretick.Renumbering) {
	for _, seat := range s.seats {
		seat.pilot.Target = r.Of(seat.pilot.Target)
	}
}
