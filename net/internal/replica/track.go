package replica

import (
	"slices"
	"unsafe"

	"github.com/foretick/foretick/internal/engine"
)

// A sample is what was in one entity slot on one tick. A nil state is nothing.
type sample struct {
	state *state
	tick  engine.Tick
	pace
}

// shown is the view time at which the sample is drawn.
func (s *sample) shown() engine.Tick { return s.tick + engine.Tick(s.extra) }

// A track is a slot's samples in order of tick. It holds their states.
type track []sample

// upTo is the position of the newest sample no later than tick, or -1.
func (t track) upTo(tick engine.Tick) int {
	i := len(t) - 1
	for i >= 0 && t[i].tick > tick {
		i--
	}
	return i
}

// at is the state as of tick.
func (t track) at(tick engine.Tick) *state {
	if i := t.upTo(tick); i >= 0 {
		return t[i].state
	}
	return nil
}

// exactly is the state of the sample for that very tick, if there is one.
func (t track) exactly(tick engine.Tick) *state {
	if i := t.upTo(tick); i >= 0 && t[i].tick == tick {
		return t[i].state
	}
	return nil
}

// add takes over the caller's hold on the sample's state.
func (t *track) add(s sample) {
	if i := t.upTo(s.tick); i >= 0 && (*t)[i].tick == s.tick {
		s.state.release()
	} else if i == len(*t)-1 {
		*t = append(*t, s)
	} else {
		*t = slices.Insert(*t, i+1, s)
	}
}

// prune drops the samples before keep that no view time from view on needs.
func (t *track) prune(keep, view engine.Tick) {
	n, all := 0, *t
	for n+1 < len(all) && all[n].tick < keep && all[n+1].shown() <= view {
		all[n].state.release()
		n++
	}
	if n > 0 {
		*t = all[:copy(all, all[n:])]
	}
}

// draw writes the interpolated fields of the newest entity's component as they
// were at the view time. spare is another value of the same type.
func (t track) draw(view float64, def *engine.ComponentDef, dst, spare unsafe.Pointer) bool {
	if len(t) == 0 || t[len(t)-1].state == nil {
		return false
	}
	has := func(i int) *part {
		if st := t[i].state; st != nil && st.entity == t[len(t)-1].state.entity {
			return st.shape.part(def)
		}
		return nil
	}
	i := len(t) - 1
	for i > 0 && float64(t[i].shown()) > view && has(i-1) != nil {
		i--
	}
	from := has(i)
	if from == nil {
		return false
	}
	t[i].state.write(from, dst)
	if start := float64(t[i].shown()); i+1 < len(t) && view > start {
		copy(def.Bytes(spare), def.Bytes(dst))
		t[i+1].state.write(has(i+1), spare)
		def.Blend(dst, dst, spare, (view-start)/(float64(t[i+1].shown())-start))
	}
	return true
}
