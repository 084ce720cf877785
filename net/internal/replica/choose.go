package replica

import (
	"math"
	"math/bits"
	"slices"

	"github.com/foretick/foretick/internal/engine"
)

const (
	// starvedSeconds is the longest that the budget holds an entity back, if that takes no more
	// than floorShare of the budget for each class. New entities are sure of as much.
	starvedSeconds = 4
	floorShare     = 0.25
	// fewSlots is how many need no thought when nothing limits a client.
	fewSlots = 4096
)

// The classes of entity that take turns when there is not room for all.
const (
	classCritical = iota
	classImportant
	classBackground
	classCount
)

func classOf(tier engine.Tier) int { return min(int(tier), classBackground) }

// The queues of entities that are new to a client.
const (
	queueUrgent = iota
	queueNear
	queueFar
	queueCount
)

// A chooser shares out one client's bytes.
type chooser struct {
	classes            [classCount]class
	queues             [queueCount][]ticket // oldest first
	queued, newestNext bool
	// freshCredit is the bytes that new entities are sure of.
	freshCredit float64
}

// A class takes its slots in turn, so that none waits longer than another.
type class struct {
	next uint32
	// wanted and taken are recent means, in slots a send. credit is the bytes that it is sure of.
	wanted, taken, credit float32
	// delay is how much later its entities must be drawn, for as long as they wait their turn.
	delay engine.Tick
}

// round is how many sends a turn takes to come again.
func (c *class) round() float32 { return c.wanted / max(c.taken, 0.01) }

// queue puts a slot in line for its first record.
func (f *Feed) queue(n uint32) {
	w, bit := f.word(n)
	q := queueFar
	switch {
	case w.own&bit != 0:
		return
	case w.urgent&bit != 0:
		q = queueUrgent
	case w.tier(bit) == engine.Critical:
		q = queueNear
	}
	if len(f.queues[q]) > 2*len(f.slots) {
		f.queues[q] = slices.DeleteFunc(f.queues[q], func(t ticket) bool { return !f.waits(t) })
	}
	w.fresh |= bit
	f.annexes[n].queued = f.source.now
	f.queues[q], f.queued = append(f.queues[q], ticket{n, f.source.now}), true
}

// A ticket is a slot's place in a queue, and the send on which it took it.
type ticket struct {
	slot uint32
	at   send
}

// waits is false once the ticket's entity has been sent, or has gone.
func (f *Feed) waits(t ticket) bool {
	w, bit := f.word(t.slot)
	return w.fresh&bit != 0 && f.annexes[t.slot].queued == t.at
}

// A choice is the slots of one send, by word, and what they should take.
type choice struct {
	want, candidates []uint64
	spent            float64 // bytes
	// chunks is the bytes of parcels to send.
	chunks int
	// rationed is set if sizes were estimated, and so are worth keeping for the next send.
	rationed bool
}

// chooseAll picks all that the client is not known to have, whatever its tier and the budget.
func (f *Feed) chooseAll(c *choice) {
	for len(f.parcels) > 0 {
		f.dropParcel(f.parcels[0].slot)
	}
	for i := range f.words {
		w := &f.words[i]
		w.dirty |= w.used &^ w.dying
		c.want[i] = w.dirty | w.dying&^w.buried
		// A world that has ended draws nothing late.
		for n := range slotsIn(i, w.dying) {
			f.annexes[n].linger = 0
		}
	}
}

// choose picks the records of a send that may take so many bytes, of which overhead go on heads.
func (f *Feed) choose(c *choice, overhead, room int) {
	s := f.source
	c.spent = float64(overhead)
	loading, candidates := false, 0
	for i := range f.words {
		w := &f.words[i]
		ready := w.dirty &^ (w.fresh | w.parcel)
		// Something that has just woken goes at once, while the history has its baseline.
		due := ^(w.slow | w.slower) | ^w.pinned | w.slow&^w.slower&s.due[engine.Important] |
			w.slower&^w.slow&s.due[engine.Background] | w.slower&w.slow&s.due[engine.Scheduled]
		w.owed = w.dirty & (w.owed | due)
		if w.ramping&ready&^w.owed != 0 {
			f.hurry(i, w.ramping&ready&^w.owed)
		}
		c.want[i] = w.dirty &^ w.parcel & (w.own | w.dying)
		loading = loading || w.unloaded != 0
		candidates += bits.OnesCount64(w.owed)
	}
	a := f.Budget.allowance(loading)
	if math.IsInf(a.burst, 1) && candidates < fewSlots {
		for i := range f.words {
			w := &f.words[i]
			c.want[i] |= w.owed &^ (w.fresh | w.parcel)
		}
		f.classes = [classCount]class{}
		f.takeFresh(c, a.fresh, a)
		return
	}
	a.path, c.rationed = min(a.path, float64(room)), true
	f.ration(c, a, loading)
}

// hurry sends those that the client would run out of samples for, until their delay has grown.
func (f *Feed) hurry(word int, slots uint64) {
	s := f.source
	for n := range slotsIn(word, slots) {
		if a := &f.annexes[n]; s.rates.tickOf(s.now-a.last) >= engine.Tick(a.pace.extra/2) {
			f.words[word].owed |= 1 << (n & 63)
		}
	}
}

func (f *Feed) ration(c *choice, a allowance, loading bool) {
	s := f.source
	// Only the path holds back what is urgent, or what a radius has made Critical.
	exempt := func(w *word) uint64 { return w.urgent }
	switch {
	case f.Budget.limited():
		exempt = func(*word) uint64 { return 0 }
	case s.scene.Ranged():
		exempt = func(w *word) uint64 { return w.urgent | ^(w.slow | w.slower) }
	}
	for i := range f.words {
		w := &f.words[i]
		c.want[i] |= w.owed &^ (w.fresh | w.parcel) & exempt(w)
	}
	c.spent += f.estimate(c.want)
	f.Budget.critical += int(c.spent)

	critical := a.important
	if f.Budget.limited() && s.scene.Ranged() {
		critical = a.path
	}
	f.takeTurns(c, classCritical, min(critical, a.path), a)
	f.takeTurns(c, classImportant, min(a.important, a.path), a)
	before := c.spent
	f.takeFresh(c, min(a.fresh, a.path), a)
	f.Budget.borrow(c.spent-before, loading)
	f.takeTurns(c, classBackground, min(a.burst, a.path, a.background+c.spent-before), a)
}

// estimate is the bytes that some slots should take.
func (f *Feed) estimate(slots []uint64) float64 {
	total := 0
	for i, set := range slots {
		for n := range slotsIn(i, set) {
			total += int(f.slots[n].bits)
		}
	}
	return float64(total) / 8
}

// takeTurns adds the slots of a class until the send comes to limit.
func (f *Feed) takeTurns(c *choice, which int, limit float64, a allowance) {
	cl := &f.classes[which]
	wanted := 0
	for i := range f.words {
		w := &f.words[i]
		members := [classCount]uint64{^(w.slow | w.slower), w.slow &^ w.slower, w.slower}[which]
		c.candidates[i] = members & w.owed &^ (w.fresh | w.parcel | c.want[i])
		wanted += bits.OnesCount64(c.candidates[i])
	}
	if wanted == 0 && cl.delay == 0 {
		return
	}
	all, taken := f.estimate(c.candidates), wanted
	if c.spent+all <= limit || wanted == 0 {
		for i, set := range c.candidates {
			c.want[i] |= set
		}
		c.spent += all
		cl.credit = 0
	} else {
		cl.credit += float32(min(all/float64(starvedSeconds*f.source.rates.perSecond), a.income*floorShare))
		before := c.spent
		taken = f.takeFrom(c, cl, max(limit, c.spent+float64(cl.credit)))
		cl.credit = max(0, cl.credit-float32(c.spent-before))
	}
	f.reviewDelay(which, wanted, taken)
}

func (f *Feed) takeFrom(c *choice, cl *class, limit float64) (taken int) {
	start, from := int(cl.next>>6)%len(f.words), ^uint64(0)<<(cl.next&63)
	for step := range len(f.words) + 1 {
		i := (start + step) % len(f.words)
		for n := range slotsIn(i, c.candidates[i]&^c.want[i]&from) {
			size := float64(f.slots[n].bits) / 8
			// One that is larger than any send's share goes when a whole share is there.
			if c.spent+min(size, largestShare) > limit {
				cl.next = n
				return taken
			}
			c.want[i] |= 1 << (n & 63)
			c.spent += size
			taken++
		}
		from = ^uint64(0)
	}
	return taken
}

// largestShare is the most bytes that a record waits to have room for.
const largestShare = 128

// reviewDelay follows how long a class waits. It moves in large steps, since each costs bytes.
func (f *Feed) reviewDelay(which, wanted, taken int) {
	const memory = 1.0 / 16
	r, cl := f.source.rates, &f.classes[which]
	cl.wanted += (float32(wanted) - cl.wanted) * memory
	cl.taken += (float32(taken) - cl.taken) * memory
	round := cl.round()
	need := engine.Tick(min(1.5*round*float32(r.every)+float32(r.intervals[which]), maxExtra))
	switch {
	case round < 1.1:
		cl.delay = 0
	case need > cl.delay || 2*need < cl.delay:
		cl.delay = min(need+need/4, maxExtra)
	}
}

// takeFresh adds new entities, and pieces of parcels. Most have until the send comes to limit.
func (f *Feed) takeFresh(c *choice, limit float64, a allowance) {
	if !f.queued && len(f.parcels) == 0 {
		return
	}
	f.freshCredit = min(f.freshCredit+a.income*floorShare, mostFresh)
	before := c.spent
	urgent := min(c.spent+mostFresh, max(a.path, c.spent+f.freshCredit))
	f.takeQueue(c, queueUrgent, urgent)
	own, others := f.unsentParcels()
	c.takeChunks(own, urgent)

	limit = max(limit, c.spent+f.freshCredit)
	// What is far is sure of a part, and so is a parcel.
	f.takeQueue(c, queueFar, c.spent+(limit-c.spent)*floorShare)
	others -= c.takeChunks(others, c.spent+(limit-c.spent)*floorShare)
	near := limit
	if f.source.scene.Ranged() {
		// What a radius makes Critical is not held to the budget.
		near = max(limit, min(a.burst, a.path, mostFresh))
	}
	f.takeQueue(c, queueNear, near)
	f.takeQueue(c, queueFar, limit)
	c.takeChunks(others, limit)

	f.freshCredit = max(0, min(f.freshCredit-(c.spent-before), largestShare))
	f.queued = slices.ContainsFunc(f.queues[:], func(q []ticket) bool { return len(q) > 0 })
}

// takeChunks adds up to so many bytes of parcels, and returns how many.
func (c *choice) takeChunks(bytes int, limit float64) int {
	bytes = min(bytes, int(max(limit-c.spent, 0)))
	c.chunks += bytes
	c.spent += float64(bytes)
	return bytes
}

// takeQueue takes from both ends by turns, once the client has loaded. The oldest must go, so
// that nothing waits for ever. But where more come and go than there is room for, the oldest is
// about to go too, and only the newest is seen for long.
func (f *Feed) takeQueue(c *choice, q int, limit float64) {
	queue := f.queues[q]
	for len(queue) > 0 {
		next, rest := queue[0], queue[1:]
		if w, bit := f.word(next.slot); f.newestNext && w.unloaded&bit == 0 && f.waits(next) && len(queue) > shortQueue {
			next, rest = queue[len(queue)-1], queue[:len(queue)-1]
		}
		if f.waits(next) && !f.takeNew(c, next.slot, limit) {
			break
		}
		queue = rest
	}
	if len(queue) == 0 {
		queue = f.queues[q][:0]
	}
	f.queues[q] = queue
}

// takeNew is false if there is no room.
func (f *Feed) takeNew(c *choice, n uint32, limit float64) bool {
	size := min(float64(f.slots[n].bits)/8, largestParcelEstimate)
	if c.spent+min(size, largestShare) > limit {
		return false
	}
	w, bit := f.word(n)
	w.fresh &^= bit
	c.want[n>>6] |= bit
	c.spent += size
	f.newestNext = !f.newestNext
	return true
}

// shortQueue is as many as are always taken in order.
const shortQueue = 16

// largestParcelEstimate is the most bytes that one record adds to a send. A larger one goes in pieces.
const largestParcelEstimate = 1200
