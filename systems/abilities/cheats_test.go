package abilities_test

import (
	"math"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/systems/abilities"
	"github.com/foretick/foretick/systems/internal/looptest"
)

func TestNobodyAimsOverTheWallsOfAFlatGame(t *testing.T) {
	y := newYard(abilities.Ability{Target: abilities.Direction, Projectile: bolt}, abilities.Ability{Target: abilities.Point, Range: 11, Radius: 2, OnTargets: list{hurt}})
	y.InRules(func(c *foretick.Context) {
		addWall(c, 3)
		ecs.Set(c.World(), y.pawn(2), components.CircleHitbox{Radius: 0.5})
	})
	y.cast(0, abilities.Aim{Pitch: 0.8}, 0)
	refusal := y.try(1, abilities.Aim{Point: geom.Vec3{X: 5, Z: 6}}, 0)
	y.Step(second)
	if damageTo(y.World(), 2) != 0 || refusal != abilities.Obstructed {
		t.Errorf("it dealt %v, and the point got %q", damageTo(y.World(), 2), refusal)
	}
}

func TestOneWhoIsHiddenIsAnsweredAsOneWhoIsGone(t *testing.T) {
	filtered := false
	for name, conceal := range map[string]func(*foretick.Context, ecs.Entity){
		"gone":     func(c *foretick.Context, e ecs.Entity) { c.World().Despawn(e) },
		"hidden":   func(c *foretick.Context, e ecs.Entity) { _ = c.Hide(e, foretick.ToPlayers(1)) },
		"filtered": func(*foretick.Context, ecs.Entity) { filtered = true },
	} {
		filtered = false
		l := looptest.New(duel(func(g *foretick.Game) {
			g.SetInterestFilter(func(*foretick.Context, foretick.PlayerID, ecs.Entity) bool { return !filtered })
		}, smite)())
		l.Join(1, 2)
		caster, target := players.PawnOf(l.World(), 1), players.PawnOf(l.World(), 2)
		l.InRules(func(c *foretick.Context) { conceal(c, target) })
		before := of[abilities.Caster](l.World(), 1)
		// The second slot is empty, which would otherwise be said first.
		for slot := range uint8(2) {
			looptest.Queue(l, 1, abilities.Request{Caster: caster, Number: 1 + uint32(slot), Slot: slot, Aim: abilities.Aim{Entity: target}}, 0)
			l.Step(1)
			if _, rejection := looptest.Result[abilities.Reply](l, 0); rejection != string(foretick.ErrNoEntity) || of[abilities.Caster](l.World(), 1) != before {
				t.Errorf("%s: slot %d got %q, or changed the caster", name, slot, rejection)
			}
		}
	}
}

func TestARequestsNumberSpoilsNoBodyForItsNextOwner(t *testing.T) {
	nettest.Run(t, duel(nil, abilities.Ability{Costs: costing(1)}), nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		cheat, heir := m.Join(lossy), m.Join(lossy)
		m.Ready()
		m.Run(time.Second)
		body := players.PawnOf(m.Authority(), 1)
		nettest.Forge(cheat, abilities.Request{Caster: body, Number: math.MaxInt32})
		m.Run(time.Second)
		m.InRules(func(c *foretick.Context) { players.SpawnerOf(c.Game()).Possess(c, 2, body) })
		m.Run(time.Second)
		id, err := abilities.Ask(heir.Context(), body, 0, none)
		m.Run(time.Second)
		if left, _ := mana.Get(m.Authority(), body); err != nil || id.Number != 1 || left != 98 {
			t.Errorf("got %+v and %v, with %v mana left", id, err, left)
		}
	})
}
