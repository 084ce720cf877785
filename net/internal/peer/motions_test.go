package peer

import (
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/admit"
	"github.com/foretick/foretick/net/internal/match"
)

// hubOf has a member for each tick on which one began to play. Member i has player i+1.
func hubOf(firsts ...engine.Tick) *Hub {
	h := &Hub{plan: &match.Plan{Profile: foretick.Profile{TickRate: 60}}, acceptor: &admit.Acceptor{}, inputLog: &inputLog{sealed: 1000}}
	for i, first := range firsts {
		p := &admit.Party{Players: []engine.Join{{Player: engine.PlayerID(i + 1)}}}
		h.acceptor.Parties = append(h.acceptor.Parties, p)
		h.members = append(h.members, &member{party: p, stream: &stream{listing: listing{span: span{first: first}}}})
	}
	return h
}

func TestAnEffectPassesOnceOnTheWordOfMostWhoPlayedItsTick(t *testing.T) {
	type ticks = []engine.Tick
	end, kick := engine.Effect{Kind: engine.EndEffect}, engine.Effect{Kind: engine.KickEffect, Player: 1}
	payload := engine.Effect{Kind: engine.PayloadEffect, Player: 1}
	for _, c := range []struct {
		name    string
		firsts  ticks
		effect  engine.Effect
		tick    engine.Tick
		backers []int
		passes  bool
	}{
		{"two of three", ticks{1, 1, 1}, end, 900, []int{0, 1}, true},
		{"half", ticks{1, 1, 1, 1}, end, 900, []int{0, 1}, false},
		{"one who says it twice", ticks{1, 1, 1}, end, 900, []int{0, 0}, false},
		{"latecomers have no say", ticks{1, 901, 901}, end, 900, []int{0}, true},
		{"a tick that is yet to come", ticks{1}, end, 1001, []int{0}, false},
		{"a tick of long ago", ticks{1}, end, 399, []int{0}, false},
		{"a kick, by one of two others", ticks{1, 1, 1}, kick, 900, []int{1}, false},
		{"a kick, by two of three others", ticks{1, 1, 1, 1}, kick, 900, []int{1, 2}, true},
		{"a kick, by its subject", ticks{1, 1, 1}, kick, 900, []int{0}, true},
		{"a payload, by its subject", ticks{1, 1, 1}, payload, 900, []int{0}, false},
		{"a payload, by all", ticks{1, 1, 1}, payload, 900, []int{0, 1, 2}, true},
	} {
		h, passed := hubOf(c.firsts...), 0
		for _, i := range c.backers {
			h.second(h.members[i], outcome{Tick: c.tick, Effects: []engine.Effect{c.effect}})
			passed += len(h.judge(time.Time{}))
		}
		if h.final != nil {
			passed++
		}
		if passed > 1 || (passed == 1) != c.passes {
			t.Errorf("%s: it passed %d times", c.name, passed)
		}
	}
}

func TestMotionsThatNobodyBacksAreBoundedAndExpire(t *testing.T) {
	h := hubOf(1, 1, 1)
	h.second(h.members[0], outcome{Tick: 1000, Effects: make([]engine.Effect, maxProposed+1)})
	if len(h.motions.all) != maxProposed {
		t.Errorf("it keeps %d motions", len(h.motions.all))
	}
	h.sealed += 601
	if passed := h.judge(time.Time{}); len(passed)+len(h.motions.all)+len(h.byText)+h.members[0].proposed != 0 {
		t.Errorf("%d passed, and it keeps %d", len(passed), len(h.motions.all))
	}
}
