package combat_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/systems/clocks"
	"github.com/foretick/foretick/systems/combat"
	"github.com/foretick/foretick/systems/internal/looptest"
)

func holdFire(l *looptest.Loop, p foretick.PlayerID, ticks int) {
	for i := range ticks {
		looptest.Hold(l, p, press(components.Fire|components.Pulse*components.Buttons(i/12%2)), 0)
		l.Step(1)
	}
}

func TestAHeldTriggerFiresAtTheRateUntilItsPlayerGoesSilent(t *testing.T) {
	l := setup{weapon: rifle}.start()
	if holdFire(l, 1, 120); spent(l.World(), 1) != 20 || damageTo(l.World(), 2) != 200 {
		t.Fatalf("2 s fired %d for %v damage", spent(l.World(), 1), damageTo(l.World(), 2))
	}
	if l.Step(600); spent(l.World(), 1) != 24 {
		t.Errorf("a repeated input fired %d more; want 4, up to half a second from the last pulse", spent(l.World(), 1)-20)
	}
}

func TestAnEmptyMagazineReloadsFromTheReserve(t *testing.T) {
	l := setup{weapon: rifle}.start()
	shooter(l.World(), 1).Slots[0].Loaded = 2
	if holdFire(l, 1, 60); !shooter(l.World(), 1).Reloading || damageTo(l.World(), 2) != 20 {
		t.Fatalf("after 1 s: %+v", shooter(l.World(), 1))
	}
	if holdFire(l, 1, 300); damageTo(l.World(), 2) != 70 || shooter(l.World(), 1).Slots[0] != (combat.Slot{Weapon: rifle}) {
		t.Errorf("2 and 5 rounds did %v damage and left %+v", damageTo(l.World(), 2), shooter(l.World(), 1).Slots[0])
	}
}

func TestASwapCancelsAReloadAndTakesTime(t *testing.T) {
	l := setup{weapon: rifle}.start()
	shooter(l.World(), 1).Slots[0].Loaded = 2
	tap(l, 1, components.Reload)
	reloading := shooter(l.World(), 1).Reloading
	tap(l, 1, components.Slot3) // empty
	tap(l, 1, components.NextWeapon)
	tap(l, 1, components.Fire)
	l.Step(100)
	if s := shooter(l.World(), 1); !reloading || s.Equipped != 1 || s.Slots[0].Loaded != 2 || s.Last.Seq != 0 {
		t.Errorf("reloading %t, then %+v", reloading, s)
	}
}

func TestTracersAreThePelletsThatWereTraced(t *testing.T) {
	var impacts []combat.Impact
	l := setup{weapon: shotgun, extra: func(g *foretick.Game) {
		foretick.OnEvent(g, func(c *foretick.Context, e foretick.Event[combat.Fired]) {
			impacts = append(impacts, combat.Tracers(c, e, nil)...)
		})
	}}.start()
	for range 10 {
		holdFire(l, 1, 30) // one shot, since it is not automatic
		tap(l, 1, 0)
	}
	hits := 0
	for _, i := range impacts {
		if path := i.To.Sub(i.From); math.Abs(path.XY().Angle()) > 0.101 || path.Len() > 20.001 {
			t.Errorf("a pellet went %v", path)
		}
		if i.Target != 0 {
			hits++
		}
	}
	if traced := int(damageTo(l.World(), 2) / 5); len(impacts) != 80 || hits < 20 || hits > 50 || hits < traced-1 || hits > traced+1 {
		t.Errorf("%d pellets drawn, %d of them hits; %d hits traced", len(impacts), hits, traced)
	}
}

func TestHeadsCrouchesAndWalls(t *testing.T) {
	for name, c := range map[string]struct {
		pitch  float64
		victim components.Buttons
		wall   geom.Collider
		damage float64
	}{
		"body":     {damage: 10},
		"head":     {pitch: 0.03, damage: 30},
		"crouched": {victim: components.Crouch},
		"wall":     {wall: geom.Box{Min: geom.Vec3{X: 4, Y: -1}, Max: geom.Vec3{X: 5, Y: 1, Z: 3}}},
	} {
		l := setup{weapon: rifle}.start()
		components.SetCollider(l.World(), c.wall)
		looptest.Hold(l, 2, press(c.victim), 0)
		looptest.Hold(l, 1, players.MoveInput{Pitch: c.pitch, Buttons: components.Fire}, 0)
		if l.Step(1); damageTo(l.World(), 2) != c.damage || spent(l.World(), 1) != 1 {
			t.Errorf("%s: %v damage, want %v", name, damageTo(l.World(), 2), c.damage)
		}
	}
}

func TestAnNPCFiresAnyWeaponByItsIntent(t *testing.T) {
	l := setup{weapon: rifle}.start()
	l.InRules(func(c *foretick.Context) {
		npc := addDummy(c, geom.Vec3{X: 5})
		combat.Arm(c, npc, combat.Slot{Weapon: hose})
		ecs.Get[components.Intent](c.World(), npc).Hold(components.Fire, c.Tick())
	})
	if l.Step(120); damageTo(l.World(), 2) != 200 {
		t.Errorf("%v damage in 2 s, want 200", damageTo(l.World(), 2))
	}
}

func TestAHitstopHoldsTheWeapons(t *testing.T) {
	l := setup{weapon: rifle}.start()
	l.InRules(func(c *foretick.Context) { clocks.Hitstop(c, 500*time.Millisecond, clocks.Weapons) })
	if holdFire(l, 1, 60); spent(l.World(), 1) != 5 {
		t.Errorf("fired %d in a second that was half stopped, want 5", spent(l.World(), 1))
	}
}

func TestABadWeaponIsNamed(t *testing.T) {
	defer func() {
		if text, _ := recover().(string); !strings.Contains(text, "weapon 1 (sling): its Interval") {
			t.Errorf("got %q", text)
		}
	}()
	combat.Install(foretick.NewGame("bad"), combat.Config{Weapons: []combat.Weapon{{Name: "sling"}}})
}
