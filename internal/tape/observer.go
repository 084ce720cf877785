package tape

import (
	"slices"
	"time"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/schema"
	"github.com/foretick/foretick/internal/store"
)

// staleEvents is how long an event waits for a sample. Past that, nothing was being drawn.
const staleEvents = 10 * time.Second

// An Observer samples a world as it is drawn, and keeps only what a server would send this machine.
type Observer struct {
	sight
	played []*engine.Event
	last   engine.Tick
	// serial names the events, which have played once already and must not be merged again.
	serial engine.EventID
	values []Value
}

// Observe starts to hear a world's events.
func Observe(l *engine.Loop) *Observer {
	o := &Observer{sight: sight{loop: l}}
	l.OnPlay(o.hear)
	if !l.Predicting {
		l.OnDespawn(o.despawning)
	}
	return o
}

func (o *Observer) hear(ev *engine.Event) {
	for len(o.played) > 0 && o.played[0].Tick+o.loop.Ticks(staleEvents) < ev.Tick {
		o.played = o.played[1:]
	}
	o.played = append(o.played, ev)
}

// Restart is for a world whose time has jumped. The next sample must be a key.
func (o *Observer) Restart() { o.last, o.played, o.gone = 0, nil, departures{} }

// Due reports whether the world has had a tick since the last sample.
func (o *Observer) Due() bool { return o.loop.Tick > o.last }

// Sample adds to s, whose Key must be set. It belongs after the Present phase. One that is not
// Due, as of a world that has ended, takes the tick after the last.
func (o *Observer) Sample(s *Sample) {
	l := o.loop
	o.last = max(l.Tick, o.last+1)
	s.Tick = o.last
	s.Phase = max(1, min(int(l.Alpha*Phases), Phases))
	o.findViewers()
	for _, ev := range o.played {
		o.addEvent(s, *ev)
	}
	o.played = o.played[:0]
	o.encoder.Begin(s)
	for _, t := range l.World.Tables() {
		if !t.Local() && len(t.Entities) > 0 {
			o.addTable(t)
		}
	}
	o.encoder.End()
}

func (o *Observer) addTable(t *store.Table) {
	l := o.loop
	o.values = o.values[:0]
	for _, def := range l.Def.Components {
		if def.Replicated && t.Column(def.Store) != nil {
			o.values = append(o.values, Value{def, def.Bytes(def.Scratch)})
		}
	}
	alike := o.judgesAlike(t)
	var seen bool
	var cleared schema.Clearance
	for row, e := range t.Entities {
		// The game's filter may use Scratch, so it is asked first.
		if row == 0 || !alike {
			seen, cleared = o.Sees(e), o.clearance(e)
		}
		if !seen {
			continue
		}
		for _, v := range o.values {
			l.Drawn(e, v.Def)
			if !l.Predicting {
				v.Def.Withhold(v.Def.Scratch, cleared)
			}
		}
		o.encoder.Entity(e, o.values)
	}
}

func (o *Observer) addEvent(s *Sample, ev engine.Event) {
	l, def := o.loop, o.loop.Def.Events[ev.Kind]
	if def.Decode(ev.Data, def.Scratch) != nil || !o.hears(&ev, def) {
		return
	}
	def.Entities(def.Scratch, func(_ *schema.Field, e *store.Entity) { *e = l.Find(*e) })
	o.serial++
	s.Events = append(s.Events, engine.Event{
		Kind: ev.Kind, Tick: ev.Tick, Source: l.Find(ev.Source), Reach: engine.ToAll, Name: o.serial, Data: slices.Clip(def.Encode(def.Scratch)),
	})
}
