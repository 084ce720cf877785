package peer

import (
	"fmt"
	"slices"
	"time"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/sim"
	"github.com/foretick/foretick/net/internal/admit"
)

const (
	// motionLife is how long after its tick an effect may be asked for.
	motionLife = 10 * time.Second
	// maxProposed bounds the motions that one member has made, and that have not passed.
	maxProposed = 4096
)

// A hub runs no rules, so it carries out an effect when most of the peers say that the rules asked for it.
type motions struct {
	byText  map[string]*motion
	all     []*motion // oldest first
	pending []*motion // those of them that have not passed
	// final is the effect that ends the world, on finalTick. The slow have until finalBy to confirm that.
	final     *engine.Effect
	finalTick engine.Tick
	finalBy   time.Time
}

// A motion is one effect of one tick, and who has asked for it.
type motion struct {
	text     string
	tick     engine.Tick
	effect   engine.Effect
	proposer *member
	backers  []*admit.Party
}

func (h *Hub) expired(tick engine.Tick) bool {
	return float64(tick)+h.plan.Ticks(motionLife) < float64(h.closed())
}

// second counts a member's word for each effect of an outcome.
func (h *Hub) second(m *member, o outcome) {
	if m.stream == nil || o.Tick == 0 || o.Tick > h.sealed || h.expired(o.Tick) {
		return
	}
	if h.byText == nil {
		h.byText = map[string]*motion{}
	}
	repeats := map[string]int{}
	for _, e := range o.Effects {
		text := fmt.Sprintf("%d %#v", o.Tick, e)
		repeats[text]++
		text += fmt.Sprint(" ", repeats[text])
		mo := h.byText[text]
		if mo == nil && m.proposed < maxProposed {
			mo = &motion{text: text, tick: o.Tick, effect: e, proposer: m}
			h.byText[text], h.motions.all, h.pending = mo, append(h.motions.all, mo), append(h.pending, mo)
			m.proposed++
		}
		if mo != nil && !slices.Contains(mo.backers, m.party) {
			mo.backers = append(mo.backers, m.party)
		}
	}
}

// passes reports whether most of the machines that played a motion's tick back it. A kick or a strike
// passes on the word of its own subject, who otherwise has no say.
func (h *Hub) passes(mo *motion) bool {
	var accused *admit.Party
	if mo.effect.Kind == engine.KickEffect || mo.effect.Kind == engine.StrikeEffect {
		accused = h.acceptor.Holder(mo.effect.Player)
	}
	var e electorate[bool]
	for _, p := range mo.backers {
		e.add(p.Home, ballot[bool]{carried, true})
	}
	for _, m := range h.members {
		if m.stream != nil && m.stream.first <= mo.tick && m.party != accused && !slices.Contains(mo.backers, m.party) {
			e.add(m.party.Home, ballot[bool]{})
		}
	}
	return e.majority().value || slices.Contains(mo.backers, accused)
}

// judge returns the effects that have passed since the last call, but for the final one.
func (h *Hub) judge(now time.Time) (passed sim.Outcome) {
	if len(h.motions.all) == 0 {
		return nil
	}
	h.pending = slices.DeleteFunc(h.pending, func(mo *motion) bool {
		switch {
		case h.expired(mo.tick):
		case !h.passes(mo):
			return false
		case sim.IsFinal(mo.effect):
			h.conclude(now, mo.tick, mo.effect)
		default:
			passed = append(passed, mo.effect)
		}
		mo.proposer.proposed--
		return true
	})
	for len(h.motions.all) > 0 && h.expired(h.motions.all[0].tick) {
		delete(h.byText, h.motions.all[0].text)
		h.motions.all = h.motions.all[1:]
	}
	return passed
}

// Ending reports whether any peer has said that the world is over.
func (h *Hub) Ending() bool {
	return h.final != nil || slices.ContainsFunc(h.pending, func(mo *motion) bool { return sim.IsFinal(mo.effect) })
}

func (h *Hub) conclude(now time.Time, tick engine.Tick, final engine.Effect) {
	if h.final == nil && sim.IsFinal(final) {
		final.Reason = engine.Reason(final.Reason)
		h.final, h.finalTick, h.finalBy = &final, tick, now.Add(finalPatience)
	}
}
