package engine

import (
	"cmp"
	"encoding/binary"
	"reflect"
	"slices"
	"time"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/store"
)

// An EventDef is one type of event.
type EventDef struct {
	Message
	Kind                 int
	Reliable, Wait, Undo bool
	// Key, if set, reads an identity from the value that holds on any tick.
	Key func(unsafe.Pointer) uint64
	// Patience is how long past its tick a keyed event may yet be confirmed.
	Patience time.Duration
	// Merge, if set, is how far apart two like events may be and still be one.
	Merge time.Duration
	// Packing, if set, is its form on the wire.
	Packing *Packing
	// Listeners read Scratch.
	Listeners []func(*Context, *Notice)
	// Redact, if set, takes out of Scratch what a server's client may not know, and reports
	// whether they are to hear the event at all.
	Redact func(c *Context, ev *Event, to Viewer) bool
}

// A Viewer is one client of a server.
type Viewer interface {
	// Seated reports whether the player is on this client.
	Seated(PlayerID) bool
	// Sees reports whether the client is sent the entity.
	Sees(store.Entity) bool
	// SeesAllAt reports whether it would be sent anything that stood at a place.
	SeesAllAt(geom.Vec3) bool
}

// OnSend sets the Redact of the declared event E.
func OnSend[E any](g *Game, redact func(c *Context, ev *Event, value *E, to Viewer) bool) {
	def := g.def.Event(reflect.TypeFor[E]())
	def.Redact = func(c *Context, ev *Event, to Viewer) bool { return redact(c, ev, (*E)(def.Scratch), to) }
}

// AddEvent registers def, whose Message must be set.
func (d *Definition) AddEvent(def *EventDef) {
	d.claim(def.Go, def)
	d.Events = append(d.Events, def)
}

// Event finds a registered event, or panics.
func (d *Definition) Event(t reflect.Type) *EventDef { return lookup[EventDef](d, t, "DeclareEvent") }

// Emit adds an event to the tick's output. Of ev it takes the Source, About, Reach, Players and Team.
func Emit[E any](l *Loop, ev Event, value E) {
	def := l.Def.Event(reflect.TypeFor[E]())
	*(*E)(def.Scratch) = value
	l.emit(def, &ev)
}

func (l *Loop) emit(def *EventDef, head *Event) {
	l.Need(l.Stepping() && l.Phase != Start, "Emit", "in the Simulate or Rules phase")
	out := l.out
	if err := def.CheckValues(def.Scratch); err != nil {
		l.AddProblem(&Undelivered{"event " + def.Name, err})
		return
	}
	out.players = append(out.players, head.Players...)
	out.Events = append(out.Events, Event{
		Kind: def.Kind, Tick: l.Now, Index: len(out.Events), Source: head.Source, Subject: l.Stable(head.Source), Owner: l.allegianceOf(head.Source).owner, About: head.About,
		Reach: head.Reach, Players: out.players[len(out.players)-len(head.Players):], Predictable: l.Phase == Simulate,
		Data: l.encode(def.Type, def.Scratch), Team: head.Team,
	})
	if l.keepsNames() {
		l.namer.origins = append(l.namer.origins, l.origin(l.World.Cause()))
	}
}

// noteTeam gives an event its source's team, if anything depends on that.
func (l *Loop) noteTeam(ev *Event) {
	matters := ev.Reach == ToOwnersTeam || ev.Reach != ToTeam && l.Def.Events[ev.Kind].Secretive()
	if matters {
		ev.Team = l.TeamOfEntity(ev.Source)
	}
}

// Emitted lists the events of the tick under way, so far.
func (l *Loop) Emitted() []Event { return l.out.Events }

// finishEvents fills in what was unknown while a query was open, and numbers
// the events.
func (l *Loop) finishEvents() {
	out := l.out
	for i := range out.Events {
		ev := &out.Events[i]
		if l.World.SpawnedInQuery() {
			if source := l.World.Resolve(ev.Source); source != ev.Source {
				ev.Source, ev.Subject = source, l.Stable(source)
			}
			if def := l.Def.Events[ev.Kind]; def.Decode(ev.Data, def.Scratch) == nil {
				ev.Data = l.encode(def.Type, def.Scratch)
			}
		}
		if ev.Owner == 0 {
			ev.Owner = l.allegianceOf(ev.Source).owner
		}
		l.address(ev)
		if ev.Source == 0 && len(ev.Players) > 0 {
			ev.Owner = ev.Players[0]
			ev.Subject = store.MakeKey(uint16(ev.Owner), 0, 0)
		}
		for k := range i {
			if earlier := &out.Events[k]; earlier.Kind == ev.Kind && earlier.Subject == ev.Subject {
				ev.Ordinal++
			}
		}
	}
}

// nameEvents gives the tick's events ids that depend on no slot. An event is known by its tick
// or command, and by its source or else its cause. The rest only tells equals apart.
func (l *Loop) nameEvents() {
	n, events := &l.namer, l.out.Events
	n.batch = n.batch[:0]
	for i := range events {
		ev, o := &events[i], &n.origins[i]
		ev.command = o.command
		if l.Def.Events[ev.Kind].Key != nil {
			continue
		}
		if l.Def.Events[ev.Kind].Merge > 0 {
			source := cmp.Or(l.nameOf(ev.Source, o), name(ev.Subject))
			ev.Name = l.signature(ev, uint64(source), func(e store.Entity) uint64 { return uint64(l.nameOf(e, o)) })
			continue
		}
		cause := l.nameCause(o)
		subject := l.nameOf(ev.Source, o)
		if ev.Source == 0 {
			subject = makeName(cause, name(ev.Subject))
		}
		n.values = binary.LittleEndian.AppendUint32(n.values[:0], uint32(cause))
		n.values = append(n.values, ev.Data...)
		for _, p := range ev.Players {
			n.values = binary.LittleEndian.AppendUint16(n.values, uint16(p))
		}
		n.batch = append(n.batch, candidate{group: makeName(o.when(), subject, name(ev.Kind)), order: i, sketch: sketchOf(n.values)})
	}
	n.equals.assign(n.batch)
	for i := range n.batch {
		c := &n.batch[i]
		events[c.order].Name = EventID(c.name)
	}
}

// address turns an audience that names an owner or a team into a list of players.
func (l *Loop) address(ev *Event) {
	l.noteTeam(ev)
	out := l.out
	first := len(out.players)
	switch ev.Reach {
	case ToOwner:
		out.players = append(out.players, ev.Owner)
	case ToTeam:
		out.players = l.appendTeam(out.players, ev.Team)
	case ToOwnersTeam:
		out.players = l.appendTeam(out.players, ev.Team)
		if ev.Owner != 0 && !slices.Contains(out.players[first:], ev.Owner) {
			out.players = append(out.players, ev.Owner)
		}
	default:
		return
	}
	ev.Players = out.players[first:]
}

// Hears reports whether the event is meant for any of the seats, leaving aside
// what they can see.
func (ev *Event) Hears(seated func(PlayerID) bool) bool {
	return ev.Reach == ToAll || ev.Reach == ToViewers || slices.ContainsFunc(ev.Players, seated)
}

// An EventID is the same however often an event is simulated or delivered.
type EventID uint64

func makeID(parts ...uint64) EventID {
	var b [32]byte
	for i, p := range parts {
		binary.LittleEndian.PutUint64(b[8*i:], p)
	}
	return EventID(xxh3.Hash(b[:]))
}

// KeyID is the id of the keyed event in def.Scratch.
func (def *EventDef) KeyID() EventID { return makeID(uint64(def.Kind), def.Key(def.Scratch)) }

// id is false for an event that does not decode.
func (l *Loop) id(ev *Event) (EventID, bool) {
	def := l.Def.Events[ev.Kind]
	if def.Merge > 0 {
		return l.mergedID(ev), true
	}
	if ev.Name != 0 {
		return ev.Name, true
	}
	if def.Key == nil {
		return makeID(uint64(ev.Kind), uint64(ev.Tick), uint64(ev.Subject), uint64(ev.Ordinal)+1), true
	}
	if def.Decode(ev.Data, def.Scratch) != nil {
		return 0, false
	}
	return def.KeyID(), true
}
