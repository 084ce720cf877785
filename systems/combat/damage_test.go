package combat_test

import (
	"math"
	"slices"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/systems/combat"
	"github.com/foretick/foretick/systems/internal/looptest"
)

func TestTwoPlayersCanKillEachOther(t *testing.T) {
	var feed []combat.Killed
	l := setup{weapon: rifle, health: 10, extra: func(g *foretick.Game) {
		foretick.OnEvent(g, func(_ *foretick.Context, e foretick.Event[combat.Killed]) { feed = append(feed, e.Value) })
	}}.start()
	looptest.Hold(l, 1, press(components.Fire), 0)
	looptest.Hold(l, 2, players.MoveInput{Yaw: math.Pi, Buttons: components.Fire}, 0)
	l.Step(20)
	w := l.World()
	want := []combat.Killed{{players.PawnOf(w, 1), 2, 1, rifle}, {players.PawnOf(w, 2), 1, 2, rifle}}
	if !slices.Equal(feed, want) || spent(w, 1) != 1 || spent(w, 2) != 1 {
		t.Errorf("got %v after %d and %d shots; want %v after one each", feed, spent(w, 1), spent(w, 2), want)
	}
}

func TestTheHeaviestBlowTakesTheKillInAnyOrder(t *testing.T) {
	blows := []combat.Blow{{Attacker: 3, Amount: 40}, {Attacker: 1, Amount: 30}, {Attacker: 2, Amount: 40}}
	for turn := range 6 {
		l := setup{weapon: rifle}.start()
		var dummy ecs.Entity
		l.InRules(func(c *foretick.Context) {
			dummy = addDummy(c, geom.Vec3{Y: 5})
			if turn >= 3 { // with a query open, which defers new components
				defer ecs.NewFilter1[foretick.Transform](c.World()).Query().Close()
			}
			for i := range blows {
				b := blows[(i+turn)%3]
				b.Target = dummy
				combat.Damage(c, b)
			}
		})
		if dead := ecs.Get[components.Dead](l.World(), dummy); dead == nil || dead.Killer != 2 {
			t.Errorf("order %d: %+v; want a kill for player 2", turn, dead)
		}
	}
}

func TestTeammatesAreSparedUnlessFriendlyFireIsOn(t *testing.T) {
	for friendly, want := range map[bool]float64{false: 0, true: 10} {
		l := setup{weapon: rifle, teams: 1, config: combat.Config{FriendlyFire: friendly}}.start()
		if tap(l, 1, components.Fire); damageTo(l.World(), 2) != want || spent(l.World(), 1) != 1 {
			t.Errorf("friendly fire %t: %v damage", friendly, damageTo(l.World(), 2))
		}
	}
}

func TestWhatIsOnATeamNeitherHurtsItNorIsHurtByIt(t *testing.T) {
	for team, want := range map[foretick.Team]bool{1: false, 2: true} {
		l := setup{weapon: rifle, teams: 1}.start()
		l.InRules(func(c *foretick.Context) {
			tower := addDummy(c, geom.Vec3{Y: 5})
			ecs.Set(c.World(), tower, foretick.OnTeam{Team: team})
			hurt := combat.Damage(c, combat.Blow{Target: tower, Attacker: 1, Amount: 1})
			hurts := combat.Damage(c, combat.Blow{Target: players.PawnOf(c.World(), 1), By: tower, Amount: 1})
			if hurt != want || hurts != want {
				t.Errorf("a tower of team %d is hurt by team 1: %t, and hurts it: %t", team, hurt, hurts)
			}
		})
	}
}

func TestAbsorbStandsBetweenDamageAndHealth(t *testing.T) {
	half := func(_ *foretick.Context, _ ecs.Entity, damage float64) float64 { return damage / 2 }
	l := setup{weapon: rifle, config: combat.Config{Absorb: half}}.start()
	if tap(l, 1, components.Fire); damageTo(l.World(), 2) != 5 {
		t.Errorf("%v damage, want 5", damageTo(l.World(), 2))
	}
}

func TestABlastFadesAndIsStoppedByCover(t *testing.T) {
	l := setup{weapon: rifle}.start()
	hurt := 0
	l.InRules(func(c *foretick.Context) {
		addDoor(c)
		hurt = combat.Blast(c, combat.Blow{Attacker: 1, Amount: 100, From: geom.Vec3{X: 4.40625, Z: 0.5}}, 8)
	})
	if near, hidden := damageTo(l.World(), 1), damageTo(l.World(), 2); hurt != 1 || near != 50 || hidden != 0 {
		t.Errorf("hurt %d: %v in the open and %v behind the door; want 1, 50 and 0", hurt, near, hidden)
	}
}
