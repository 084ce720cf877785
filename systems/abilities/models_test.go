package abilities_test

import (
	"errors"
	"path/filepath"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/presets"
	"github.com/foretick/foretick/systems/abilities"
	"github.com/foretick/foretick/systems/combat"
	"github.com/foretick/foretick/systems/effects"
)

var lossy = nettest.Link{RTT: 100 * time.Millisecond, Jitter: 10 * time.Millisecond, Loss: 0.05}

// spellbook has one of each kind of cast.
func spellbook() []abilities.Ability {
	const cooldown = 600 * time.Millisecond
	return []abilities.Ability{
		{Cooldown: cooldown, Charges: 2, Costs: costing(3), OnCaster: list{haste, renew}},
		{Target: abilities.Direction, Cooldown: cooldown, CastTime: 100 * time.Millisecond, Costs: costing(2), Projectile: bolt},
		{Target: abilities.Direction, Range: 1.5, Leap: true, Cooldown: cooldown},
		{Radius: 8, Affects: combat.Everyone, Cooldown: cooldown, Channel: 200 * time.Millisecond, Pulse: 50 * time.Millisecond, Mobile: true, OnTargets: list{heal}},
		{Target: abilities.Entity, Range: 20, Cooldown: cooldown, Projectile: seeker},
		{Target: abilities.Point, Range: 30, Radius: 2, Cooldown: 4 * time.Second, OnTargets: list{hurt, stun}},
	}
}

// brawl walks in a circle, and casts whatever it can at its nearest rival.
func brawl(c *foretick.Context, p foretick.PlayerID) players.MoveInput {
	w, pawn, rival := c.World(), players.LocalPawn(c, p), players.PawnOf(c.World(), (p-1)^1+1)
	to, _ := foretick.Drawn[foretick.Transform](c, rival)
	slot, aim := int(c.Tick()%7), abilities.AimAt(of[foretick.Transform](w, p).Pos, to.Pos, rival)
	if abilities.Check(c, pawn, slot, aim) == nil {
		_, _ = abilities.Ask(c, pawn, slot, aim)
	}
	return players.MoveInput{Move: geom.Direction(float64(c.Tick())/20, 0).XY()}
}

// A hearing is one event on one machine, by the first player there.
type hearing struct {
	listener foretick.PlayerID
	id       abilities.CastID
	stage    abilities.Stage
	pulse    uint32
}

func listening(heard map[hearing]int) func(*foretick.Game) {
	return func(g *foretick.Game) {
		foretick.OnEvent(g, func(c *foretick.Context, e foretick.Event[abilities.Event]) {
			for p := range c.LocalPlayers() {
				heard[hearing{p, e.Value.ID, e.Value.Stage, e.Value.Pulse}]++
			}
		})
	}
}

func fight(t *testing.T, m *nettest.Match) {
	clients := []*nettest.Client{m.Join(lossy), m.Join(lossy)}
	m.Ready()
	for _, c := range clients {
		nettest.Script(c, brawl)
	}
	m.Run(3 * time.Second)
	late := m.Join(lossy)
	nettest.Script(late, brawl)
	// Its commands come late, and so run on other ticks than it guessed.
	for range 5 {
		clients[0].Delay(true)
		m.Run(300 * time.Millisecond)
		clients[0].Delay(false)
		m.Run(700 * time.Millisecond)
	}
	m.RequireConverged()
	for _, c := range append(clients, late) {
		if r := c.Report(); r.Counters["casts"] < 10 || r.PacketsLost == 0 && m.Model() != foretick.Offline {
			t.Errorf("player %d cast %d times, and lost %d packets", r.ID, r.Counters["casts"], r.PacketsLost)
		}
	}
	if w := m.Authority(); damageTo(w, 1) < 30 || damageTo(w, 2) < 30 {
		t.Errorf("they took only %v and %v", damageTo(w, 1), damageTo(w, 2))
	}
}

func TestEachStageOfACastPlaysOnceUnderEveryModel(t *testing.T) {
	heard := map[hearing]int{}
	nettest.EveryModel(t, duel(listening(heard), spellbook()...), nettest.Config{Seats: 3}, func(t *testing.T, m *nettest.Match) {
		clear(heard)
		fight(t, m)
		for h, n := range heard {
			if n > 1 {
				t.Errorf("%+v played %d times", h, n)
			}
		}
		if len(heard) < 300 {
			t.Errorf("only %d events played", len(heard))
		}
	})
}

func TestSync(t *testing.T) { nettest.SyncTest(t, duel(nil, spellbook()...), nettest.Config{}, fight) }
func TestOrder(t *testing.T) {
	nettest.OrderTest(t, duel(nil, spellbook()...), nettest.Config{}, fight)
}

func TestGauntlet(t *testing.T) {
	withBot := func(g *foretick.Game) {
		g.SetBot(func(uint64, foretick.Behaviour) foretick.Controls { return foretick.Control(brawl) })
	}
	nettest.Gauntlet(t, duel(withBot, spellbook()...), nettest.GauntletConfig{Sample: 6})
}

func TestAReplayPlaysAFight(t *testing.T) {
	newGame, file := duel(nil, spellbook()...), filepath.Join(t.TempDir(), "fight.replay")
	nettest.Run(t, newGame, nettest.Config{Record: file}, fight)
	s, err := play.Replay(newGame, file, play.Config{})
	if err == nil {
		err = errors.Join(s.Run(t.Context()), s.Close())
	}
	if err != nil || damageTo(s.World(), 1) < 30 {
		t.Errorf("got error %v, or no damage", err)
	}
}

// A haste's end changes where a walker goes, and a periodic tick what it can pay.
func TestAPlayerAloneIsNeverCorrected(t *testing.T) {
	nettest.Run(t, duel(nil, spellbook()...), nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		c := m.Join(nettest.Link{RTT: 150 * time.Millisecond})
		m.Ready()
		m.Run(2 * time.Second)
		before := c.Report()
		nettest.Script(c, brawl)
		m.Run(time.Minute)
		r := c.Report()
		if r.Resimulations != before.Resimulations || r.Counters["casts"] < 300 || r.EventsCancelled > 0 || damageTo(c.World(), 1) < 10 {
			t.Errorf("got %+v, with %v", r, c.Mispredictions())
		}
	})
}

func TestARefusalIsToldAtOnceOrElseByTheAuthority(t *testing.T) {
	var told []abilities.Refused
	var cancelled int
	newGame := duel(func(g *foretick.Game) {
		abilities.OnRefused(g, func(_ *foretick.Context, r abilities.Refused) { told = append(told, r) })
		foretick.OnEventStatus(g, func(_ *foretick.Context, e foretick.Event[abilities.Event]) {
			if e.Status == foretick.EventCancelled {
				cancelled++
			}
		})
	}, abilities.Ability{Costs: costing(500)}, abilities.Ability{Costs: costing(10)})
	nettest.Run(t, newGame, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		c := m.Join(nettest.Link{RTT: 200 * time.Millisecond})
		m.Ready()
		m.Run(time.Second)
		pawn := players.PawnOf(c.World(), 1)
		_, err := abilities.Ask(c.Context(), pawn, 0, none)
		m.Run(20 * time.Millisecond)
		if !errors.Is(err, abilities.TooCostly) || len(told) != 1 || !errors.Is(told[0].Err, err) {
			t.Fatalf("got %v, and was told %+v", err, told)
		}

		m.InRules(func(c *foretick.Context) { effects.Apply(c, effects.Application{Effect: stun, Target: pawn}) })
		id, err := abilities.Ask(c.Context(), pawn, 1, none)
		m.Run(35 * time.Millisecond)
		guessed := of[presets.Combat](c.World(), 1).Mana
		m.Run(350 * time.Millisecond)
		if err != nil || len(told) != 2 || told[1] != (abilities.Refused{Player: 1, Slot: 1, ID: id, Err: abilities.Stunned}) {
			t.Errorf("got %v, and was told %+v", err, told)
		}
		if left := of[presets.Combat](c.World(), 1).Mana; guessed != 90 || left != 100 || cancelled != 1 {
			t.Errorf("mana went to %v and then %v, and %d events were cancelled", guessed, left, cancelled)
		}
	})
}

func TestACastNamesNoTargetToThoseWhoCannotSeeIt(t *testing.T) {
	named := map[foretick.PlayerID]ecs.Entity{}
	newGame := duel(func(g *foretick.Game) {
		foretick.OnEvent(g, func(c *foretick.Context, e foretick.Event[abilities.Event]) {
			for p := range c.LocalPlayers() {
				named[p] = e.Value.Aim.Entity
			}
		})
	}, smite)
	nettest.Run(t, newGame, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		steady := nettest.Link{RTT: 50 * time.Millisecond}
		caster := m.Join(steady)
		m.Join(steady)
		m.Join(steady)
		m.Ready()
		target := players.PawnOf(m.Authority(), 2)
		m.InRules(func(c *foretick.Context) { _ = c.Hide(target, foretick.ToPlayers(3)) })
		m.Run(time.Second)
		_, err := abilities.Ask(caster.Context(), players.PawnOf(caster.World(), 1), 0, abilities.Aim{Entity: target})
		m.Run(500 * time.Millisecond)
		if err != nil || len(named) != 3 || named[2] != target || named[3] != 0 {
			t.Errorf("got %v, and %v were named", err, named)
		}
	})
}
