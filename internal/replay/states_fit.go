package replay

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"unsafe"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/refit"
	"github.com/foretick/foretick/internal/revision"
	"github.com/foretick/foretick/internal/schema"
	"github.com/foretick/foretick/internal/sim"
	"github.com/foretick/foretick/internal/store"
	"github.com/foretick/foretick/internal/tape"
)

var errGarbled = errors.New("an event or a frame is garbled")

func (s *Stored) damaged(cause error) error {
	return fmt.Errorf("%w: on tick %d, %w; use another copy", ErrDamaged, s.Tick, cause)
}

// A Fitting reads a recording of states as one build's types, by the rules of package refit.
type Fitting struct {
	*States
	// Settings and Tuning are what the match started with, as this build encodes them. A field that is new has its default.
	Settings, Tuning []byte
	// Places are those of the recording's components.
	Places []tape.Place

	def    *engine.Definition
	fitter *refit.Fitter

	components, events, commands []*pairing
	eventKinds, commandKinds     []int
	storedAs                     []int // by this build's component: 1 more than its number in the recording, or 0
	input, payload               *pairing
	retuning                     *retuning // nil unless both the recording and the build have tuning

	raw    sim.RawFrame
	inputs []unsafe.Pointer
	lanes  []int64
}

func tables[D any](defs []D, of func(D) *schema.Type) (all []*schema.Type) {
	for _, def := range defs {
		all = append(all, of(def))
	}
	return all
}

// Fit freezes d, and readies it to show the recording or, withFrames, to run its frames too. It fails
// with refit.ErrLoss if the recording holds anything for which d has no place, and which d has not let go.
func (s *States) Fit(d *engine.Definition, withFrames bool) (*Fitting, error) {
	if s.Game != d.Name {
		return nil, fmt.Errorf("the recording is of game %q and this is %q; play it with that game", s.Game, d.Name)
	}
	d.SetRevision(min(s.Revision, revision.Newest))
	d.Freeze()
	f := &Fitting{States: s, def: d, fitter: refit.New(d)}
	f.fitter.Partial = s.Drawn
	f.pair()
	if err := f.fitSettings(); err != nil {
		return nil, err
	}
	if err := f.fitTuning(); err != nil {
		return nil, err
	}
	if withFrames && !s.document.same(describeDocument(d)) {
		return nil, errors.New("the type of the accounts' document has changed, so the recording's frames cannot be run")
	}
	if err := f.findLosses(withFrames); err != nil {
		return nil, err
	}
	return f, f.fitter.Err("recording")
}

// Dropped names what the game has let go, with the reason.
func (f *Fitting) Dropped() []string { return f.fitter.Dropped }

// Recorded lists the fields of a component that the recording has had a value for, among nils. It is
// false for one that the recording does not describe.
func (f *Fitting) Recorded(def *engine.ComponentDef) (fields []*schema.Field, described bool) {
	at := f.storedAs[def.Index] - 1
	if at < 0 || f.components[at].fit == nil {
		return nil, at >= 0
	}
	return f.components[at].fit.Fields, true
}

func (f *Fitting) pair() {
	d := f.def
	var found []int
	f.components, found = pairAll(f.fitter, f.Components, tables(d.Components, func(c *engine.ComponentDef) *schema.Type { return c.Type }))
	f.Places = make([]tape.Place, len(found))
	f.storedAs = make([]int, len(d.Components))
	for i, at := range found {
		if at >= 0 {
			f.storedAs[at] = i + 1
			f.Places[i] = tape.Place{Def: d.Components[at], Write: f.components[i].Write}
		}
	}
	f.events, f.eventKinds = pairAll(f.fitter, f.States.Events, tables(d.Events, func(e *engine.EventDef) *schema.Type { return e.Type }))
	f.commands, f.commandKinds = pairAll(f.fitter, f.Commands, tables(d.Commands, func(c *engine.CommandDef) *schema.Type { return c.Type }))
	// A game has one of each of these, so their names are of no account.
	f.input = newPairing(f.fitter, f.States.input, d.Input.Type, "")
	f.payload = newPairing(f.fitter, f.States.payload, d.Payload.Type, "")
}

func (f *Fitting) fitSettings() error {
	t := f.def.Settings
	value := t.New()
	if err := t.Decode(t.Encode(f.def.Defaults), value); err != nil {
		return fmt.Errorf("bad default settings: %w", err)
	}
	if !newPairing(f.fitter, f.settingsType, t.Type, "").decode(f.settings, value) {
		return fmt.Errorf("%w: its settings are garbled; use another copy", ErrDamaged)
	}
	f.Settings = t.Encode(value)
	return nil
}

// findLosses tries every value of each type that has changed. If none has, it reads nothing.
func (f *Fitting) findLosses(withFrames bool) error {
	used := slices.Concat(f.components, f.events)
	if withFrames {
		used = slices.Concat(used, f.commands, []*pairing{f.input, f.payload})
	}
	samples := f.Len
	if !slices.ContainsFunc(used, func(p *pairing) bool { return p.changed }) && f.sameResources() {
		samples = 0
	}
	scene := tape.Scene{Layouts: f.Layouts()}
	var frame engine.Frame
	var events []engine.Event
	for i := range samples {
		s, err := f.Read(&scene, i, i)
		if err == nil {
			f.tryScene(&scene)
			events, err = f.Events(s, events[:0])
		}
		if err == nil && withFrames {
			err = f.Frame(s, &frame)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (f *Fitting) sameResources() bool {
	for i, place := range f.Places {
		if place.Def != nil && place.Def.Resource != f.Resources[i] {
			return false
		}
	}
	return true
}

func (f *Fitting) tryScene(scene *tape.Scene) {
	for i := range scene.Items {
		it := &scene.Items[i]
		for k := range it.Parts {
			if part := &it.Parts[k]; part.Changed {
				part.Changed = false
				f.try(it.Entity, part)
			}
		}
	}
}

func (f *Fitting) try(e store.Entity, part *tape.Part) {
	p, def := f.components[part.Type], f.Places[part.Type].Def
	switch {
	case def == nil:
		p.match()
	case def.Resource != (e == store.Globals):
		f.fitter.Lose(p.stored.Name, def.Name, "one of the two is a resource and the other a component")
	case p.changed:
		clear(def.Bytes(def.Scratch))
		f.lanes = part.Lanes(f.lanes[:0])
		p.Write(f.lanes, def.Scratch)
	}
}

// Events appends those of a sample that this build has.
func (f *Fitting) Events(s *Stored, to []engine.Event) ([]engine.Event, error) {
	d := newDecoder(s.events)
	for i := range s.eventCount {
		kind := d.Count(len(f.events) - 1)
		ev := engine.Event{Tick: s.Tick - engine.Tick(d.Signed()), Source: store.Entity(d.Number(math.MaxUint64)), Index: i, Ordinal: i}
		ev.Subject, ev.Reach = ev.Source, engine.Reach(d.Count(int(engine.ToOwnersTeam)))
		for range d.Count(min(len(d.Rest), math.MaxUint16)) {
			ev.Players = append(ev.Players, engine.PlayerID(d.Number(math.MaxUint16)))
		}
		value := d.Bytes(maxMessage)
		if d.Bad {
			return nil, s.damaged(errGarbled)
		}
		if ev.Kind = f.eventKinds[kind]; ev.Kind < 0 {
			f.events[kind].match()
			continue
		}
		def := f.def.Events[ev.Kind]
		if !f.events[kind].decodeFresh(value, def.Scratch) {
			return nil, s.damaged(errGarbled)
		}
		if f.Drawn {
			// Each has played once already, so no two are to be taken for one.
			ev.Name = engine.EventID(s.Tick)<<32 | engine.EventID(i)
		}
		ev.Data = def.Encode(def.Scratch)
		to = append(to, ev)
	}
	return to, nil
}

// Frame fills to with a sample's, which is valid until the next call. The recording must not be Drawn.
func (f *Fitting) Frame(s *Stored, to *engine.Frame) error {
	d := newDecoder(s.frame)
	f.raw.Read(&d.Reader, s.Tick)
	if d.Bad {
		return s.damaged(errGarbled)
	}
	*to = f.raw.Frame
	if !f.fitInputs(to) || !f.fitPayloads(to) || !f.fitCommands(to) {
		return s.damaged(errGarbled)
	}
	return nil
}

func (f *Fitting) fitInputs(frame *engine.Frame) bool {
	for i := range frame.Inputs {
		if i == len(f.inputs) {
			f.inputs = append(f.inputs, f.def.Input.New())
		}
		if !f.input.decodeFresh(f.raw.Values[i], f.inputs[i]) {
			return false
		}
		f.def.Input.Round(f.inputs[i])
		frame.Inputs[i].Value = f.inputs[i]
	}
	return true
}

func (f *Fitting) fitPayloads(frame *engine.Frame) bool {
	t := f.def.Payload
	for i := range frame.Joins {
		j := &frame.Joins[i]
		if j.Payload == "" {
			continue
		}
		if !f.payload.decodeFresh([]byte(j.Payload), t.Scratch) {
			return false
		}
		j.Payload = engine.Encoded(t.Encode(t.Scratch))
	}
	return true
}

// fitCommands leaves out those whose type is gone. One that was unknown then stays unknown.
func (f *Fitting) fitCommands(frame *engine.Frame) bool {
	kept := frame.Commands[:0]
	for _, c := range frame.Commands {
		switch {
		case c.Kind < 0 || c.Kind >= len(f.commands):
			c.Kind = max(c.Kind, len(f.def.Commands))
		case f.commandKinds[c.Kind] < 0:
			f.commands[c.Kind].match()
			continue
		default:
			def := f.def.Commands[f.commandKinds[c.Kind]]
			if !f.commands[c.Kind].decodeFresh(c.Data, def.Scratch) {
				return false
			}
			if f.retuning != nil && def == f.def.Tuning.Command && !f.retuning.renumber() {
				return false
			}
			c.Kind, c.Data = def.Kind, def.Encode(def.Scratch)
		}
		kept = append(kept, c)
	}
	frame.Commands = kept
	return true
}
