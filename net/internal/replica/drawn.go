package replica

import (
	"unsafe"

	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/store"
)

// Drawn yields where the client drew, at a view time, the entities that it draws at another.
func (f *Feed) Drawn(view float64, yield func(engine.Sight)) {
	l := f.source.loop
	for _, e := range f.predictedTargets() {
		if l.World.Peek(e, l.Transform) != nil {
			yield(engine.Sight{Entity: e, Predicted: true})
		}
	}
	f.drawnLate(view, yield)
}

// targets are what a client predicts and a shot can strike, as of a send.
type targets struct {
	entities []store.Entity
	asOf     send
}

// predictedTargets looks once in a send, since each of the client's projectiles asks on every tick.
func (f *Feed) predictedTargets() []store.Entity {
	t, w := &f.targets, (*ecs.World)(f.source.loop.World)
	if t.asOf == f.source.now {
		return t.entities
	}
	t.entities, t.asOf = t.entities[:0], f.source.now
	for i := range f.words {
		for n := range slotsIn(i, f.words[i].predicted) {
			if h := f.slots[n].history; h != nil && (components.HasHitbox(w, ecs.Entity(h.entity)) || ecs.Has[components.Obstacle](w, ecs.Entity(h.entity))) {
				t.entities = append(t.entities, h.entity)
			}
		}
	}
	return t.entities
}

// drawnLate is for what has an extra delay, and goes by the samples that the client has acked.
func (f *Feed) drawnLate(view float64, yield func(engine.Sight)) {
	s := f.source
	f.takeAck()
	for i := range f.words {
		for n := range slotsIn(i, f.words[i].pinned&^f.words[i].dying) {
			p, late := f.annexes[n].pins, false
			acked := 0
			for ; acked < p.len() && p.at(acked).arrived <= f.acked; acked++ {
				late = late || p.at(acked).pace.extra > 0
			}
			if late && p.draw(acked, view, 0, s.rates, s.transform, unsafe.Pointer(&s.poses[0]), unsafe.Pointer(&s.poses[1])) {
				yield(engine.Sight{Entity: p.entity, Pos: s.poses[0].Pos})
			}
		}
	}
}
