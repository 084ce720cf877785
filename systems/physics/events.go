package physics

import (
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
)

// ContactEvents is the component that has a body or a walker emit a BeginEvent for each of its
// contacts, to those who see it.
type ContactEvents struct {
	// LeastSpeed leaves out the contacts that begin more gently than this.
	LeastSpeed float64 `net:"snap"`
	// Ends has it emit an EndEvent for each contact too, however that began.
	Ends bool
}

// A BeginEvent is a Contact that has begun, for a sound or a spark. Its source is the contact's A.
// It plays at once where the contact is predicted. A correction may move it by a few ticks, so those with
// one source and one Other within 150 ms play as one. If both bodies have ContactEvents, each emits its own.
type BeginEvent struct {
	// Other is the contact's B. It is also zero for a client that does not see that entity.
	Other  ecs.Entity
	Point  geom.Vec2 `net:"step=1/64,length"`
	Normal geom.Vec2 `net:"step=1/64"`
	Speed  float64   `net:"step=1/16,length"`
}

// An EndEvent is a BeginEvent for a contact that has ended. If that is because Other was despawned, it
// is not predicted, and Other may be zero.
type EndEvent struct{ Other ecs.Entity }

const vanishedSystem = "physics-ends"

func declareEvents(g *foretick.Game) {
	options := foretick.EventOptions{Merge: 150 * time.Millisecond}
	foretick.Replicate[ContactEvents](g)
	foretick.DeclareEvent[BeginEvent](g, options)
	foretick.DeclareEvent[EndEvent](g, options)
	g.AddSystem(foretick.Rules, vanishedSystem, emitVanished)
	foretick.OnSend(g, func(_ *foretick.Context, e *BeginEvent, to foretick.Recipient) bool { return redact(&e.Other, to) })
	foretick.OnSend(g, func(_ *foretick.Context, e *EndEvent, to foretick.Recipient) bool { return redact(&e.Other, to) })
}

func redact(other *ecs.Entity, to foretick.Recipient) bool {
	if !to.Sees(*other) {
		*other = 0
	}
	return true
}

func (changes *contactChanges) emit(c *foretick.Context) {
	wishes := ecs.NewMap[ContactEvents](c.World())
	for _, k := range changes.began {
		for _, source := range [...]ecs.Entity{k.A, k.B} {
			if wish, wanted := wishes.Read(source); wanted && k.Speed >= wish.LeastSpeed {
				own, _ := k.Of(source)
				foretick.Emit(c, source, foretick.ToViewers().About(own.B), BeginEvent{own.B, own.Point, own.Normal, own.Speed})
			}
		}
	}
	for _, k := range changes.ended {
		for _, source := range [...]ecs.Entity{k.A, k.B} {
			if wish, _ := wishes.Read(source); wish.Ends {
				own, _ := k.Of(source)
				changes.emitOrDeferEnd(c, own)
			}
		}
	}
}

// emitOrDeferEnd leaves to Rules a contact whose other side is gone, since a client cannot tell that from
// one that it is not sent.
func (changes *contactChanges) emitOrDeferEnd(c *foretick.Context, k Contact) {
	if k.B != 0 && !c.World().Alive(k.B) {
		changes.vanished = append(changes.vanished, k)
		return
	}
	emitEnd(c, k)
}

func emitVanished(c *foretick.Context) {
	for _, k := range changesOf(c, vanishedSystem).vanished {
		emitEnd(c, k)
	}
}

func emitEnd(c *foretick.Context, k Contact) {
	foretick.Emit(c, k.A, foretick.ToViewers().About(k.B), EndEvent{k.B})
}
