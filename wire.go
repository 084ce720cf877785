package foretick

// These decide how a server sends an event. Peers and offline play send none.

import (
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/bitio"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/store"
)

// A Recipient is one client to which a server is about to send an event. It is valid during
// the call that it is passed to.
type Recipient struct {
	// Source is the event's, and About is what Audience.About named. Either may be zero or gone.
	Source, About ecs.Entity

	viewer engine.Viewer
}

// Seated reports whether the player is on this client.
func (r Recipient) Seated(p PlayerID) bool { return r.viewer.Seated(p) }

// Sees reports whether the client is sent the entity.
func (r Recipient) Sees(e ecs.Entity) bool { return r.viewer.Sees(store.Entity(e)) }

// SeesAllAt reports whether the client would be sent anything that stood at a place.
func (r Recipient) SeesAllAt(pos geom.Vec3) bool { return r.viewer.SeesAllAt(pos) }

// OnSend has a server call redact with a copy of each E for each client that is to hear it.
// redact takes out what that client may not know, and reports whether to send the event at
// all. It must only read the world, and must leave the event key of a Keyed event as it is.
func OnSend[E any](g *Game, redact func(c *Context, event *E, to Recipient) bool) {
	g.def().Change()
	engine.OnSend((*engine.Game)(g), func(c *engine.Context, ev *engine.Event, value *E, to engine.Viewer) bool {
		return redact((*Context)(c), value, Recipient{ecs.Entity(ev.Source), ecs.Entity(ev.About), to})
	})
}

// A BitWriter takes the bits of a packed event. A number of order k, which is at most 24, takes
// k+1 bits while it is below 1<<k, and two more each time that it doubles.
type BitWriter interface {
	// Bits writes the low n bits of v.
	Bits(v uint64, n uint)
	// Bool writes one bit, and returns b.
	Bool(b bool) bool
	Uint(v uint64, order uint)
	Int(v int64, order uint)
}

// A BitReader reads what a BitWriter took. Reading past the end, or a Count that is over its
// limit, gives zero and drops the packet.
type BitReader interface {
	Bits(n uint) uint64
	Bool() bool
	Uint(order uint) uint64
	Int(order uint) int64
	// Count is Uint for a number that cannot be over limit.
	Count(order uint, limit int) int
}

// PackEvent gives an event that is sent very often a shorter form on the wire. It can use what
// tags cannot say, such as that two fields are mostly equal. unpack must read back all that pack
// wrote, and both may be called from any goroutine.
func PackEvent[E any](g *Game, pack func(BitWriter, *E), unpack func(BitReader) E) {
	g.def().Change()
	engine.PackEvent((*engine.Game)(g), func(w *bitio.Writer, event *E) { pack(w, event) }, func(r *bitio.Reader) E { return unpack(r) })
}
