package replica

import (
	"math"
	"slices"
	"unsafe"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/store"
)

const (
	// hysteresis is how much further than it was first seen a thing stays in view.
	hysteresis = 1.05
	// scansPerSecond is how often a moving or filtered view is judged afresh.
	// In between only what changed is looked at.
	scansPerSecond = 4
)

// ranges are a profile's radii in the game's units.
type ranges struct{ interest, critical, important, schedule, cell float64 }

func newRanges(p foretick.Profile, scale float64) ranges {
	t := p.Tiers
	return ranges{p.InterestRadius * scale, t.CriticalRadius * scale, t.ImportantRadius * scale, t.ScheduleRadius * scale, p.InterestRadius * scale / 2}
}

// look brings the feed's entries in line with what its players can see.
func (f *Feed) look() {
	s := f.source
	scan := f.moveEyes()
	for _, p := range f.players {
		for _, index := range s.owned[p] {
			f.judge(index)
		}
	}
	if scan {
		for slot := range f.all {
			if f.all[slot].open {
				f.judge(f.all[slot].index)
			}
		}
	}
	// visit passes over what is new to the client and plainly too far from the eye.
	visit := func(c *cell, eye *geom.Vec3) {
		if c == nil {
			return
		}
		list := c.members
		if !scan {
			if list = c.changed; c.tick != s.tick {
				return
			}
		}
		x, y, limit := float32(0), float32(0), float32(math.Inf(1))
		if eye != nil {
			x, y = float32(eye.X-float64(c.key[0])*s.ranges.cell), float32(eye.Y-float64(c.key[1])*s.ranges.cell)
			limit = float32(s.ranges.interest * s.ranges.interest * 1.01)
		}
		for _, at := range list {
			if dx, dy := at.x-x, at.y-y; !(dx*dx+dy*dy > limit) || !scan && f.find(at.index) >= 0 {
				f.judge(at.index)
			}
		}
	}
	visit(&s.everywhere, nil)
	// What was its players' and is no longer may be in no cell that is visited.
	for _, index := range f.wasOwn {
		f.judge(index)
	}
	f.wasOwn = f.wasOwn[:0]
	for _, p := range f.players {
		f.wasOwn = append(f.wasOwn, s.owned[p]...)
	}
	if s.ranges.interest == 0 {
		return
	}
	if f.spectating() {
		for _, c := range s.grid {
			visit(c, nil)
		}
	}
	// An eye strays from where it last scanned by less than the hysteresis.
	reach := s.ranges.interest * (2*hysteresis - 1)
	for i, eye := range f.eyes {
		lo, hi := s.cellKey(eye.X-reach, eye.Y-reach), s.cellKey(eye.X+reach, eye.Y+reach)
		for x := lo[0]; x <= hi[0]; x++ {
			for y := lo[1]; y <= hi[1]; y++ {
				visit(s.grid[[2]int32{x, y}], &f.eyes[i])
			}
		}
	}
}

// moveEyes finds where the players look from, and reports whether all that is
// in range must be judged. With nothing to look from they stay where they were.
func (f *Feed) moveEyes() (scan bool) {
	s, had := f.source, len(f.eyes)
	for _, p := range f.players {
		for _, index := range s.owned[p] {
			if it := &s.items[index]; it.placed && !it.kind.keyed && !it.kind.follows && s.ranges.interest > 0 {
				f.eyes = append(f.eyes, it.pos)
			}
		}
	}
	if len(f.eyes) > had {
		f.eyes = f.eyes[:copy(f.eyes, f.eyes[had:])]
	}
	due := s.tick >= f.scanned+s.rates.perSecond/scansPerSecond
	scan = f.looked != s.previous || f.scanned == 0 || len(f.eyes) != len(f.scannedFrom) || due && s.loop.Def.Visible != nil
	for i := 0; !scan && i < len(f.eyes); i++ {
		moved := f.eyes[i].Dist(f.scannedFrom[i])
		scan = due && moved > 0 || moved > s.ranges.interest*(hysteresis-1)
	}
	if f.looked = s.tick; scan {
		f.scanned, f.scannedFrom = s.tick, append(f.scannedFrom[:0], f.eyes...)
	}
	return scan
}

func (f *Feed) seated(p engine.PlayerID) bool { return slices.Contains(f.players, p) }

func (f *Feed) spectating() bool { return f.maySpectate && len(f.players) == 0 }

// judge decides whether, and how, the client should have what is in a slot.
func (f *Feed) judge(index uint32) {
	s := f.source
	it, slot := &s.items[index], f.find(index)
	var e *entry
	if slot >= 0 {
		if e = &f.all[slot]; e.judged == s.tick {
			return
		}
	}
	var want *state
	var tier engine.Tier
	switch {
	case it.entity == 0:
	case it.owner != 0 && f.seated(it.owner):
		want = it.private
	case it.kind.secret, it.secret && !f.seated(it.keeper):
	default:
		var visible bool
		tier, visible = f.rank(it, e != nil && e.want != nil && e.want.entity == it.entity)
		switch {
		case !visible || f.filteredOut(it):
			tier = engine.Critical
		case it.kind.foreseen && it.owner == 0:
			want, tier = it.private, engine.Critical
		default:
			want = it.public
		}
	}
	if e == nil {
		if want == nil {
			return
		}
		slot = f.add(index)
		e = &f.all[slot]
	}
	if e.judged, e.tier = s.tick, tier; want == e.want {
		return
	}
	e.want.release()
	e.want, e.private, e.reshaped = want.hold(), want != nil && want == it.private, !alike(want, e.sent)
	if !e.active {
		e.active, e.waiting, f.active = true, s.tick, append(f.active, pick(index)<<32|pick(slot))
	}
}

func (f *Feed) rank(it *item, seen bool) (tier engine.Tier, visible bool) {
	r, k := &f.source.ranges, it.kind
	if r.interest == 0 || !it.placed {
		return engine.Critical, true
	}
	// A spectator sees it all, as if from just beyond the Important range.
	nearest, slack := math.Inf(1), 1.0
	for _, eye := range f.eyes {
		nearest = min(nearest, eye.Sub(it.pos).LenSq())
	}
	if seen {
		slack = hysteresis * hysteresis
	}
	visible = k.always || f.spectating() || nearest <= r.interest*r.interest*slack
	switch {
	case k.critical || it.owner != 0 || nearest <= r.critical*r.critical:
		return engine.Critical, visible
	case k.encounter || nearest <= r.important*r.important:
		return engine.Important, visible
	case k.scheduled:
		return engine.Scheduled, visible && (k.always || f.spectating() || nearest <= r.schedule*r.schedule*slack)
	}
	return engine.Background, visible
}

// filteredOut reports whether the game's interest filter keeps an entity from the client.
func (f *Feed) filteredOut(it *item) bool {
	return f.source.loop.Def.Visible != nil && (!f.allowed(it.entity) || f.hangsFromHidden(it))
}

// hangsFromHidden reports whether the filter hides an ancestor that the client does not own.
func (f *Feed) hangsFromHidden(it *item) bool {
	return it.parent != 0 && f.source.ancestor(it, func(above *item) bool { return !f.seated(above.owner) && !f.allowed(above.entity) }) != nil
}

func (f *Feed) allowed(e store.Entity) bool {
	l := f.source.loop
	if e == store.Globals {
		return true
	}
	if f.spectating() {
		return l.Def.Visible(l.Context(), 0, e)
	}
	for _, p := range f.players {
		if l.Def.Visible(l.Context(), p, e) {
			return true
		}
	}
	return false
}

// Sees reports whether the client sees e, or did until this send. Something that
// came and went between two sends is seen by those who see its owner.
func (f *Feed) Sees(e store.Entity, owner engine.PlayerID) bool {
	s := f.source
	if en := f.entry(store.Index(e)); en != nil && (en.want != nil && en.want.entity == e || en.sent != nil && en.sent.entity == e) {
		return true
	}
	if e == 0 || f.seated(owner) {
		return true
	}
	if s.item(e) != nil || s.died(e) {
		return false
	}
	for _, index := range s.owned[owner] {
		if en := f.entry(index); en != nil && en.want != nil && s.items[index].placed {
			return true
		}
	}
	return s.loop.Def.Visible == nil && (owner == 0 || s.ranges.interest == 0)
}

// SeesNow is Sees for telling where something is, and so is stricter: it asks the filter
// afresh, and does not go by who sees the owner.
func (f *Feed) SeesNow(e store.Entity) bool {
	l := f.source.loop
	if owner := l.OwnerOf(e); owner != 0 && f.seated(owner) {
		return true
	}
	en := f.entry(store.Index(e))
	if !l.World.Alive(e) {
		hidesNothing := l.Def.Visible == nil && f.source.ranges.interest == 0
		return e != 0 && hidesNothing || en != nil && en.sent != nil && en.sent.entity == e
	}
	return en != nil && en.want != nil && en.want.entity == e && (l.Def.Visible == nil || f.allowed(e))
}

// SeesAllAt reports whether anything that stood at pos would be in the client's sight.
// With a filter that cannot be known.
func (f *Feed) SeesAllAt(pos geom.Vec3) bool {
	radius := f.source.ranges.interest
	if f.source.loop.Def.Visible != nil {
		return false
	}
	return radius == 0 || f.spectating() || slices.ContainsFunc(f.eyes, func(eye geom.Vec3) bool { return eye.Dist(pos) <= radius })
}

func (s *Source) died(e store.Entity) bool { return slices.Contains(s.dead, e) }

// Drawn yields where the client drew, at the view time, each entity that it draws
// with an extra delay, going by the samples that it has acked.
func (f *Feed) Drawn(view float64, yield func(store.Entity, geom.Vec3)) {
	def, to := f.source.transform, &f.source.poses
	f.takeAcks()
	for slot := range f.all {
		if t := f.all[slot].drawn; t != nil && t.draw(view, def, unsafe.Pointer(&to[0]), unsafe.Pointer(&to[1])) {
			yield((*t)[len(*t)-1].state.entity, to[0].Pos)
		}
	}
}

// Place orders feeds so that neighbours, which read the same states, come together.
func (f *Feed) Place() int64 {
	if len(f.eyes) == 0 {
		return 0
	}
	key := f.source.cellKey(f.eyes[0].X, f.eyes[0].Y)
	return int64(key[1]/4)<<32 + int64(key[0])
}

// Predicts reports whether the client predicts e.
func (f *Feed) Predicts(e store.Entity) bool {
	en := f.entry(store.Index(e))
	return en != nil && (en.want.private() && en.want.entity == e || en.sent.private() && en.sent.entity == e)
}
