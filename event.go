package foretick

import (
	"cmp"
	"fmt"
	"reflect"
	"time"
	"unsafe"

	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/schema"
	"github.com/foretick/foretick/internal/store"
)

// EventOptions say how a type of event travels and plays. The zero value is
// unreliable, plays at once, and is left to finish if it is cancelled.
type EventOptions struct {
	// Reliable has it resent until it arrives, and kept for a player whose seat is held.
	Reliable bool
	// Wait holds it back until it is confirmed.
	Wait bool
	// Undo despawns, if it is cancelled, the local entities that are an EffectOf it.
	Undo bool
	// Patience is for a Keyed event: how long after its tick a guess may still be
	// confirmed. The default is a second. If negative, it waits for Settle.
	Patience time.Duration
	// Merge, up to a second, is for an event that a correction may move by a few ticks, such as a bump.
	// Those that have the same source, name the same entities and are within this time of the first
	// play as one. Such an event cannot be Keyed.
	Merge time.Duration
}

// Keyed is an event that says what makes it the same event, even on another
// tick. Any other is known by its tick, its source, and its place among that
// source's events of the type. Do not make an event key from an entity's id, which a rollback may change.
// A reconnect or a migration frees the event key of a guess that was never confirmed, unless the event
// is Reliable, so a later event with that event key plays.
type Keyed interface{ EventKey() uint64 }

// An EventID is the same however often an event is simulated or delivered. Under the Rollback
// model two machines may give one event different ids, unless it is Keyed. It is a uint64.
type EventID = engine.EventID

// An EventStatus is how certain an event is.
type EventStatus uint8

// String gives the status in a word, such as "predicted".
func (s EventStatus) String() string { return engine.Status(s).String() }

// The statuses. An event is first predicted or confirmed, and a predicted one
// is later confirmed or cancelled.
const (
	EventPredicted = EventStatus(engine.Guessed)
	EventConfirmed = EventStatus(engine.Confirmed)
	EventCancelled = EventStatus(engine.Cancelled)
)

// EffectOf marks a local entity as showing an event. See EventOptions.Undo.
type EffectOf struct {
	// Event is the ID of the Event.
	Event EventID
}

// An Event is something fleeting that the simulation tells presentation. What a
// client that missed it would be wrong about afterwards belongs in replicated
// state instead.
type Event[E any] struct {
	ID     EventID
	Tick   Tick
	Source ecs.Entity // it may be gone by now
	Status EventStatus
	Value  E
}

// An Audience is who hears an event. The zero value is ToViewers.
type Audience struct {
	reach   engine.Reach
	players []PlayerID
	team    Team
	about   ecs.Entity
}

// About names a second entity that an event tells of, for OnSend to ask who may know of it.
func (a Audience) About(e ecs.Entity) Audience {
	a.about = e
	return a
}

// ToViewers is all who can see the event's source at the end of the event's tick, or could
// when it was despawned.
func ToViewers() Audience { return Audience{} }

// ToViewersAnd is ToViewers, and these players even if they cannot see the source.
func ToViewersAnd(players ...PlayerID) Audience { return Audience{players: players} }

// ToOwner is the owner of the event's source.
func ToOwner() Audience { return Audience{reach: engine.ToOwner} }

// ToOwnersTeam is the owner of the event's source, and the players of its team.
func ToOwnersTeam() Audience { return Audience{reach: engine.ToOwnersTeam} }

// ToTeam is the players of a team.
func ToTeam(team Team) Audience { return Audience{reach: engine.ToTeam, team: team} }

// ToPlayers is these players.
func ToPlayers(players ...PlayerID) Audience {
	return Audience{reach: engine.ToPlayers, players: players}
}

// ToHost is no player, so only the host's play.Config.Handlers hear it.
func ToHost() Audience { return Audience{reach: engine.ToPlayers} }

// ToAll is everyone.
func ToAll() Audience { return Audience{reach: engine.ToAll} }

// DeclareEvent declares the event E. It may hold strings, slices and whatever a component
// may, and takes the tags of Replicate. A server sends a field tagged `-` to nobody, and one
// tagged `private` to the owner of the source alone, or with no source to a lone recipient. One
// tagged `owner` goes to whoever predicts the source as well, and one tagged `team` to those and
// to the source's team, or to the team that ToTeam names.
//
// An event arrives whole or not at all, and then the host's log names the type, the field and
// the limit. That happens if a field is outside its range, or if a server is to send one that
// is over 1 MiB or over a `len=N` tag. Handlers, peers and offline play have no such limit.
func DeclareEvent[E any](g *Game, o EventOptions) {
	def := &engine.EventDef{
		Message:  g.def().Compile(reflect.TypeFor[E](), "use as an event", schema.Report),
		Reliable: o.Reliable, Wait: o.Wait, Undo: o.Undo,
	}
	if _, ok := any((*E)(nil)).(Keyed); ok {
		def.Key = func(p unsafe.Pointer) uint64 { return any((*E)(p)).(Keyed).EventKey() }
		def.Patience = cmp.Or(o.Patience, time.Second)
	}
	if o.Merge != 0 {
		if o.Merge < 0 || o.Merge > time.Second || def.Key != nil {
			panic(fmt.Sprintf("foretick: event %s has a Merge of %v; it must be at most a second, on an event that is not Keyed", def.Name, o.Merge))
		}
		def.Merge, def.Patience = o.Merge, o.Merge
	}
	g.def().AddEvent(def)
}

// Emit raises an event about source, which may be zero. It belongs to the
// Simulate and Rules phases.
func Emit[E any](c *Context, source ecs.Entity, to Audience, event E) {
	engine.Emit(c.loop(), engine.Event{Source: store.Entity(source), About: store.Entity(to.about), Reach: to.reach, Players: to.players, Team: to.team}, event)
}

// OnEvent calls play in the Present phase, exactly once for each E that this
// machine hears, however often its tick is simulated or its packet arrives.
func OnEvent[E any](g *Game, play func(*Context, Event[E])) { listen(g, true, play) }

// OnEventStatus calls f each time an E takes a new status.
func OnEventStatus[E any](g *Game, f func(*Context, Event[E])) { listen(g, false, f) }

func listen[E any](g *Game, playOnly bool, f func(*Context, Event[E])) {
	def := g.def().Event(reflect.TypeFor[E]())
	def.Listeners = append(def.Listeners, func(c *engine.Context, n *engine.Notice) {
		if n.Play || !playOnly {
			f((*Context)(c), Event[E]{n.ID, n.Tick, ecs.Entity(n.Source), EventStatus(n.Status), *(*E)(def.Scratch)})
		}
	})
}

// Settle confirms or cancels a predicted event whose fate this machine has
// learnt another way, such as from replicated state. Only its event key is read. It
// does nothing if the event is settled already.
func Settle[E Keyed](c *Context, event E, happened bool) {
	l := c.loop()
	l.Need(!l.Stepping(), "Settle", "in the Present phase")
	def := l.Def.Event(reflect.TypeFor[E]())
	*(*E)(def.Scratch) = event
	if happened {
		l.Settle(def.KeyID(), engine.Confirmed)
	} else {
		l.Settle(def.KeyID(), engine.Cancelled)
	}
}
