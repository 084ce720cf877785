package combat_test

import (
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/systems/combat"
	"github.com/foretick/foretick/systems/internal/looptest"
)

func TestAbuseOfAStreamIsAStrikeAndTouchesNoState(t *testing.T) {
	for name, forge := range map[string]func(l *looptest.Loop, k *combat.Key){
		"unassigned source": func(_ *looptest.Loop, k *combat.Key) { k.Source = 999 },
		"foreign source":    func(l *looptest.Loop, k *combat.Key) { *k = nextRequest(l, 2).Key },
		"future epoch":      func(_ *looptest.Loop, k *combat.Key) { k.Epoch += 50 },
		"no sequence":       func(_ *looptest.Loop, k *combat.Key) { k.Seq = 0 },
	} {
		l := setup{weapon: pistol}.start()
		r, before := nextRequest(l, 1), l.World().Hash()
		forge(l, &r.Key)
		if ask(l, 1, r, 0); l.Effects(engine.StrikeEffect) != 1 || l.World().Hash() != before {
			t.Errorf("%s: %d strikes, state changed %t; want 1 and false", name, l.Effects(engine.StrikeEffect), l.World().Hash() != before)
		}
		if got := ask(l, 1, nextRequest(l, 1), 0); got != combat.Hit {
			t.Errorf("%s: the next honest shot was %v", name, got)
		}
	}
}

func TestAStaleEpochIsRejectedAndAdvancesNothing(t *testing.T) {
	for name, end := range map[string]func(*foretick.Context){
		"respawn":         func(c *foretick.Context) { spawnerOf(c).Respawn(c, 1) },
		"change of owner": func(c *foretick.Context) { spawnerOf(c).Possess(c, 2, players.PawnOf(c.World(), 1)) },
		"wrap":            func(c *foretick.Context) { shooter(c.World(), 1).Last.Seq = 60000 },
	} {
		l := setup{weapon: pistol}.start()
		first := nextRequest(l, 1)
		ask(l, 1, first, 0)
		l.Step(10)
		late := nextRequest(l, 1)
		l.InRules(end)
		before := l.World().Hash()
		if got := ask(l, 1, late, 0); got != combat.Stale || l.Effects(engine.StrikeEffect) != 0 || l.World().Hash() != before {
			t.Errorf("%s: got %v with %d strikes; want stale, none, and no change", name, got, l.Effects(engine.StrikeEffect))
		}
		if got := ask(l, 1, first, 0); got != combat.Hit {
			t.Errorf("%s: a repeat of a resolved shot was %v", name, got)
		}
		heir := shooter(l.World(), 1)
		if heir == nil {
			heir = shooter(l.World(), 2)
		}
		if key := heir.Last; key.Source != late.Key.Source || key.Epoch <= late.Key.Epoch || key.Seq != 0 {
			t.Errorf("%s: the key went from %+v to %+v; want the same source in a new epoch", name, late.Key, key)
		}
	}
}

func TestARejectionIsCachedAndSpendsNothing(t *testing.T) {
	for want, spoil := range map[combat.Outcome]func(*combat.Shooter, *combat.ShotRequest){
		combat.NotEquipped: func(_ *combat.Shooter, r *combat.ShotRequest) { r.Slot = 1 },
		combat.Empty:       func(s *combat.Shooter, _ *combat.ShotRequest) { s.Slots[0].Loaded, s.Slots[0].Reserve = 0, 0 },
		combat.Reloading:   func(s *combat.Shooter, r *combat.ShotRequest) { s.Reloading, s.ReloadedAt = true, r.Tick+2 },
		combat.TooFast:     func(s *combat.Shooter, r *combat.ShotRequest) { s.ReadyAt = r.Tick + 5 },
		combat.BadTiming:   func(_ *combat.Shooter, r *combat.ShotRequest) { r.Tick += 100 },
		combat.BadAim:      func(_ *combat.Shooter, r *combat.ShotRequest) { r.Yaw = 1 },
	} {
		l := setup{weapon: pistol}.start()
		r := nextRequest(l, 1)
		honest := r
		spoil(shooter(l.World(), 1), &r)
		before := spent(l.World(), 1)
		got := ask(l, 1, r, 0)
		l.Step(10)
		honest.Tick = l.Tick() + 1
		if again := ask(l, 1, honest, 0); got != want || again != want || spent(l.World(), 1) != before || damageTo(l.World(), 2) != 0 {
			t.Errorf("want %v twice and nothing spent; got %v, then %v, with %d spent", want, got, again, spent(l.World(), 1)-before)
		}
	}
}

func TestADuplicateGetsTheSameAnswerAndSpendsNothing(t *testing.T) {
	l := setup{weapon: pistol}.start()
	r := nextRequest(l, 1)
	looptest.Queue(l, 1, r, 0)
	first := ask(l, 1, r, 0)
	second, _ := looptest.Result[combat.ShotReply](l, 1)
	l.Step(10)
	third := ask(l, 1, r, 0)
	if first != combat.Hit || second.Outcome != combat.Hit || third != combat.Hit || spent(l.World(), 1) != 1 || damageTo(l.World(), 2) != 10 {
		t.Errorf("got %v, %v, %v with %d spent and %v damage", first, second, third, spent(l.World(), 1), damageTo(l.World(), 2))
	}
}

func TestALaterSequenceGivesUpOnThoseBefore(t *testing.T) {
	l := setup{weapon: pistol}.start()
	early := nextRequest(l, 1)
	late := early
	late.Key.Seq = 200
	ask(l, 1, late, 0)
	s := streamOf(l.World(), late.Key.Epoch)
	got := [...]combat.Outcome{s.Outcome(72), s.Outcome(73), s.Outcome(199), s.Outcome(200), s.Outcome(201)}
	if want := [...]combat.Outcome{combat.Forgotten, combat.Lost, combat.Lost, combat.Hit, combat.Pending}; got != want {
		t.Errorf("got %v, want %v", got, want)
	}
	if l.Step(10); ask(l, 1, early, 0).Fired() || spent(l.World(), 1) != 1 {
		t.Error("a request that had been given up on was fired")
	}
}

func TestRequestsCannotBeatTheRateOfFire(t *testing.T) {
	l := setup{weapon: pistol}.start()
	for range 600 {
		ask(l, 1, nextRequest(l, 1), 0)
	}
	if n := spent(l.World(), 1); n < 100 || n > 101 {
		t.Errorf("a request on each tick of 10 s fired %d; want 100 or 101", n)
	}
}

func TestAimToleranceFollowsTheSituation(t *testing.T) {
	for _, c := range []struct {
		name  string
		limit float64
		enter func(*looptest.Loop)
	}{
		{"hip", 0.05, func(*looptest.Loop) {}},
		{"aimed", 0.02, func(l *looptest.Loop) { looptest.Hold(l, 1, press(components.Aim), 0); l.Step(20) }},
		{"recoil", 0.12, func(l *looptest.Loop) { ask(l, 1, nextRequest(l, 1), 0); l.Step(6) }},
		{"view change", 0.25, func(l *looptest.Loop) { tap(l, 1, components.Aim) }},
		{"turret", 0.1, func(l *looptest.Loop) { shooter(l.World(), 1).Mount = combat.OnTurret }},
		{"vehicle", 0.2, func(l *looptest.Loop) { shooter(l.World(), 1).Mount = combat.OnVehicle }},
	} {
		for _, share := range []float64{0.95, 1.05} {
			l := setup{weapon: pistol}.start()
			c.enter(l)
			r := nextRequest(l, 1)
			r.Yaw = c.limit * share
			if got := ask(l, 1, r, 0); (got == combat.BadAim) != (share > 1) || got.Fired() != (share < 1) {
				t.Errorf("%s, %v off: %v", c.name, r.Yaw, got)
			}
		}
	}
}

func TestALateRequestStartsFromWhereTheShooterWas(t *testing.T) {
	l := setup{weapon: pistol}.start()
	r := nextRequest(l, 1)
	l.Step(2)
	l.InRules(func(c *foretick.Context) { pawnsOwn[foretick.Transform](c.World(), 1).Pos = geom.Vec3{Y: 3} })
	if got := ask(l, 1, r, 0); got != combat.Hit {
		t.Errorf("the late request: %v", got)
	}
	if l.Step(10); ask(l, 1, nextRequest(l, 1), 0) != combat.Missed {
		t.Error("a request from the new place did not miss")
	}
}

func TestABurstEnds(t *testing.T) {
	trigger := func(l *looptest.Loop, number uint32, down bool) {
		key := shooter(l.World(), 1).Last
		looptest.Queue(l, 1, combat.Trigger{Source: key.Source, Epoch: key.Epoch, Number: number, Down: down}, 0)
		l.Step(1)
	}
	for name, c := range map[string]struct {
		end   func(*looptest.Loop)
		shots float64
	}{
		"at its limit":        {func(*looptest.Loop) {}, 10},
		"on a stop":           {func(l *looptest.Loop) { trigger(l, 6, false) }, 3},
		"not on a stale stop": {func(l *looptest.Loop) { trigger(l, 4, false) }, 10},
		"despite a stale start": {func(l *looptest.Loop) {
			trigger(l, 7, false)
			trigger(l, 6, true)
		}, 3},
		"on a swap": {func(l *looptest.Loop) { tap(l, 1, components.Slot2); tap(l, 1, components.Slot1) }, 3},
		"on death": {func(l *looptest.Loop) {
			pawn := players.PawnOf(l.World(), 1)
			l.InRules(func(c *foretick.Context) { ecs.Set(c.World(), pawn, components.Dead{}) })
			l.InRules(func(c *foretick.Context) { ecs.Remove[components.Dead](c.World(), pawn) })
		}, 3},
	} {
		l := setup{weapon: hose}.start()
		trigger(l, 5, true)
		l.Step(13)
		c.end(l)
		if l.Step(200); damageTo(l.World(), 2) != 10*c.shots {
			t.Errorf("%s: %v shots, want %v", name, damageTo(l.World(), 2)/10, c.shots)
		}
	}
}
