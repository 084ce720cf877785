package main

import (
	"slices"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/examples/arena/game"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/systems/abilities"
	"github.com/foretick/foretick/systems/combat"
	"github.com/foretick/foretick/systems/projectiles"
	"github.com/foretick/foretick/view"
)

// listening returns a new scene, and a maker of games that it listens to.
func listening(t *testing.T) (*scene, func() *foretick.Game) {
	s, err := newScene()
	if err != nil {
		t.Fatalf("the atlas and sounds did not load: %v", err)
	}
	return s, func() *foretick.Game {
		g := game.New()
		s.listen(g)
		return g
	}
}

func frameOf(c *nettest.Client, watched ...foretick.PlayerID) *view.Frame {
	return &view.Frame{Context: c.Context(), Watched: watched, Camera: view.Camera{Height: viewHeight, Screen: xy(1280, 720)}}
}

func TestAPeerShowsNothingOfAnEnemyInTheFog(t *testing.T) {
	s, newGame := listening(t)
	nettest.Run(t, newGame, nettest.Config{Model: foretick.Rollback, Mode: game.Practice, Seats: 2}, func(t *testing.T, m *nettest.Match) {
		me, rival := m.Join(nettest.Link{}), m.Join(nettest.Link{})
		m.Ready()
		m.Run(time.Second)
		enemy := players.PawnOf(me.World(), rival.Player())
		at, there := view.PlaceOf(me.Context(), enemy)
		if !there {
			t.Fatal("the peer does not have the enemy, so there is nothing to hide")
		}
		for _, c := range []struct {
			watched []foretick.PlayerID
			heroes  int
		}{{nil, 0}, {[]foretick.PlayerID{me.Player()}, 1}, {[]foretick.PlayerID{me.Player(), rival.Player()}, 2}} {
			f := frameOf(me, c.watched...)
			f.Speaker.Muted = true
			s.reset()
			s.sight = sightOf(f)
			s.gatherUnits(f)
			heroes := slices.DeleteFunc(s.units, func(u unit) bool { return !u.kind.IsHero() })

			view.AddLook(f.Context, enemy, look{})
			s.castChanged(f, foretick.Event[abilities.Event]{Source: enemy, Value: abilities.Event{Ability: game.Meteor, Stage: abilities.Began}})
			s.impact(f, foretick.Event[projectiles.Impact]{Source: enemy, Value: projectiles.Impact{Kind: game.Frost, Pos: at.WithZ(1)}})
			s.impact(f, foretick.Event[projectiles.Impact]{Value: projectiles.Impact{Kind: game.Frost, Pos: at.WithZ(1), Missed: true}})
			s.hurt(f, foretick.Event[combat.Hurt]{Source: enemy, Value: combat.Hurt{Attacker: me.Player(), Amount: 9}})
			s.killed(f, foretick.Event[combat.Killed]{Value: combat.Killed{Target: enemy, Victim: rival.Player()}})
			signs := s.sparks.Len() + s.marks.Len() + len(s.warnings)
			if len(heroes) != c.heroes || (signs > 0) != (c.heroes == 2) {
				t.Errorf("watching %v shows %d heroes and %d signs of the enemy; want %d heroes, and signs only with both", c.watched, len(heroes), signs, c.heroes)
			}
		}
	})
}

func TestEveryHeroAbilityHasAnIconASoundAndWords(t *testing.T) {
	s, newGame := listening(t)
	g := newGame()
	for hero := range game.Heroes {
		slots := hero.Stats().Slots
		for _, id := range slots[game.AttackSlot+1:] {
			d := s.describe(g, id)
			if s.abilityIcon(id).Rect.Empty() || castSounds[id].name == "" || d.does == "" {
				t.Errorf("%s lacks an icon, a sound or a description", d.name)
			}
		}
	}
}
