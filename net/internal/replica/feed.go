package replica

import (
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/store"
	"github.com/foretick/foretick/net/internal/interest"
)

// A Feed is what one client has been sent, and has acked. Feeds of one source may Look and Code
// at once, each with a Worker of its own.
type Feed struct {
	source *Source
	// Viewer is who the client is, and what it sees.
	Viewer *interest.Viewer
	slotTable
	flights
	chooser
	// exact is set while most usual records are on trend.
	exact bool
	// looked is set after its first view, and idle while it has no client to send to.
	looked, idle bool

	parcels  []*parcel
	freePins []*pins
	parts    []Part
	targets  targets
	// overflows counts the sends in a row that had no room for all that the client predicts.
	overflows send
	Budget    Budget
	// census is nil unless an inspector is counting the client's bytes.
	census *census
}

// NewFeed starts a client that has nothing yet.
func (s *Source) NewFeed(maySpectate bool) *Feed {
	f := &Feed{source: s, Budget: newBudget(s.profile)}
	f.Viewer = s.scene.NewViewer(maySpectate, f)
	f.rehash(16)
	return f
}

// Close ends the feed.
func (f *Feed) Close() {
	f.Idle()
	f.Viewer.Close()
}

// Idle says that the client is away. The feed goes on following what it would see, and sends no more.
func (f *Feed) Idle() {
	f.idle = true
	f.flights = flights{}
}

// Holds reports whether the client is being sent e, as of the last Look.
func (f *Feed) Holds(e store.Entity) bool {
	n, ok := f.find(store.Index(e))
	return ok && f.slots[n].history.entity == e
}

// Predicts reports whether the client is being sent e to predict, as of the last Look.
func (f *Feed) Predicts(e store.Entity) bool {
	n, ok := f.find(store.Index(e))
	if !ok {
		return false
	}
	w, bit := f.word(n)
	return w.predicted&bit != 0 && f.slots[n].history.entity == e
}

// Held yields all that the client is being sent.
func (f *Feed) Held(yield func(store.Entity) bool) {
	for i := range f.slots {
		if h := f.slots[i].history; h != nil && !yield(h.entity) {
			return
		}
	}
}

// spreadPerRuling is how many slots cost as much to spread as one does to find.
const spreadPerRuling = 4

// Look takes in the client's acks, and what has changed in its view with the source's update.
func (f *Feed) Look(w *Worker) {
	s := f.source
	f.takeAck()
	rulings := f.Viewer.Scan(f.indexes, w.Sight)
	// Reading a small table through costs less than finding much in it, as none of it is in the cache.
	small := len(f.indexes) < spreadPerRuling*len(rulings)
	if small {
		w.slotOf = f.spread(lengthened(w.slotOf, len(s.entries)))
	}
	for _, r := range rulings {
		var n uint32
		var held bool
		if small {
			n, held = f.findSpread(w.slotOf, r.Index)
		} else {
			n, held = f.find(r.Index)
		}
		switch {
		case held && r.Shortcut != 0 && r.Form != interest.Unseen:
			f.keep(n, r.Verdict, r.Shortcut&interest.Changed != 0)
		case held || r.Form != interest.Unseen && r.Shortcut&interest.IfHeld == 0:
			f.follow(r, n, held)
			n, held = f.find(r.Index)
			if held && small {
				w.slotOf[r.Index] = n
			}
		}
	}
	f.looked = true
	if !s.scene.Ranged() {
		f.markChanged()
	}
}

// follow acts on a ruling. n is the slot of its index, if that is held.
func (f *Feed) follow(r interest.Ruling, n uint32, held bool) {
	s := f.source
	var h *history
	if r.Form != interest.Unseen {
		h = s.entries[r.Index][r.Form]
	}
	switch {
	case held && f.slots[n].history == h:
		f.keep(n, r.Verdict, h.last == s.now)
		return
	case held && h != nil && f.slots[n].history.entity == h.entity:
		f.reform(n, h, r.Verdict)
		return
	case held:
		f.leave(n)
	}
	if h != nil {
		f.enter(r.Index, h, r.Verdict)
	}
}

func (f *Feed) keep(n uint32, v interest.Verdict, changed bool) {
	w, bit := f.word(n)
	w.rank(bit, v)
	if changed {
		w.dirty |= bit
	}
}

// markChanged is for a mode with no radius, where a change of state alone brings no ruling.
func (f *Feed) markChanged() {
	s := f.source
	for i, index := range s.changed {
		// One that has changed in every form has in this client's.
		if n, held := f.find(index); held && (i < s.changedInAll || f.slots[n].history.last == s.now) {
			f.words[n>>6].dirty |= 1 << (n & 63)
		}
	}
}

func (f *Feed) enter(index uint32, h *history, v interest.Verdict) {
	n := f.open(index)
	f.reform(n, h, v)
	if f.idle {
		return
	}
	f.queue(n)
	if w, bit := f.word(n); !f.looked {
		w.unloaded |= bit
	}
}

// reform starts a slot afresh with a history, which has no baseline in common with the last.
func (f *Feed) reform(n uint32, h *history, v interest.Verdict) {
	f.slots[n] = slot{history: h, since: f.source.now, bits: uint32(h.newest().fullBits())}
	f.dropParcel(n)
	w, bit := f.word(n)
	w.rank(bit, v)
	w.dirty |= bit
	w.owed |= bit
	w.predicted &^= bit
	if v.Form.Predicts() {
		w.predicted |= bit
		w.own |= bit
	}
}

// leave has the client told that an entity is gone, if it may have heard of it.
func (f *Feed) leave(n uint32) {
	w, bit := f.word(n)
	f.unindex(n)
	f.dropParcel(n)
	if w.sent&bit == 0 || f.idle {
		f.free(n)
		return
	}
	a := &f.annexes[n]
	a.left = f.source.now
	if w.paced&^w.own&bit != 0 {
		f.linger(n)
	}
	f.slots[n].history, f.slots[n].bits = nil, goneBits
	w.dying |= bit
	w.dirty |= bit
	w.fresh &^= bit
	w.unloaded &^= bit
}

// goneBits is about the size of a despawn.
const goneBits = 12

func (f *Feed) free(n uint32) {
	f.unpin(n)
	f.close(n)
}

// linger has a client that draws an entity late go on to where it was last seen.
func (f *Feed) linger(n uint32) {
	s := f.source
	h, a := f.slots[n].history, &f.annexes[n]
	final := h.rowAt(s.now - 1)
	if final.shape == nil || !final.shape.placed {
		return
	}
	moving := s.rates.tickOf(h.last)+engine.Tick(a.pace.extra) >= s.rates.tickOf(s.now)
	if tier, died := f.Viewer.LastTier(h.entity); died && !moving {
		// The client may have walked up to it since it was sent.
		a.linger = min(a.pace.extra, s.rates.extras[tier])
	}
	if !moving {
		return
	}
	a.linger = a.pace.extra
	if a.linger > 0 && a.last < s.now-1 && h.after(a.last) != h.after(s.now-1) {
		f.pin(n, sample{row: final, send: s.now - 1, pace: a.pace})
		a.pins.final = true
	}
}
