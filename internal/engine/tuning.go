package engine

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"
	"unsafe"

	"github.com/foretick/foretick/internal/layout"
	"github.com/foretick/foretick/internal/schema"
	"github.com/foretick/foretick/internal/store"
)

// A match's tuning values start in its Setup, and from then on are a replicated resource. A change is
// a command of the host's. It names a tick a little way ahead, so that a predicting client has
// heard of it before it gets there.

// TuningSystem (Rules, after commands) sets the tick on which changed values come into force.
const TuningSystem = "tuning"

const (
	// MaxTuningFields bounds the numbers in a game's tuning.
	MaxTuningFields = 1024
	// TuningNotice is how long before it comes into force a change is announced. It covers a
	// client's round trip and its drawing delay.
	TuningNotice = 500 * time.Millisecond
	// editsPerCommand keeps a command within MaxOutside: an edit takes at most 14 bytes.
	editsPerCommand = 64
)

// A Tuning is the type of a game's tuning values, and what follows them.
type Tuning struct {
	Message
	Defaults unsafe.Pointer
	Resource *ComponentDef
	Command  *CommandDef
	// followers derive tables from the values. One that returns an error leaves its table alone.
	followers []func(values unsafe.Pointer) error
	// These are offsets in the resource.
	before, after, queued uintptr
}

// A tuningHead starts the resource.
type tuningHead struct {
	// Set is false until a client has the resource, and in the replay of a game that then had no tuning.
	Set bool
	// From is the first tick of After.
	From Tick `net:"snap"`
	// Waiting says that Queued is whole, and has yet to be announced.
	Waiting bool `net:"-"`
}

type tuningState[T any] struct {
	Change        tuningHead
	Before, After T `net:"snap"`
	Queued        T `net:"-"`
}

// A TuningEdit gives one field, by its place in the table, a new lane.
type TuningEdit struct {
	Field uint16 `net:"max=1023"`
	Lane  int64
}

// retune is the command. A change that takes several has More in all but the last.
type retune struct {
	More  bool
	Edits []TuningEdit
}

// UseTuning gives the game its tuning values.
func UseTuning[T any](g *Game, defaults T) {
	d := g.Def()
	if d.Tuning != nil {
		panic("foretick: UseTuning was called twice; put all of the game's values in one struct")
	}
	var state tuningState[T]
	t := &Tuning{
		Message: d.Compile(reflect.TypeFor[T](), "use as tuning", schema.Plain), Defaults: unsafe.Pointer(&defaults),
		before: unsafe.Offsetof(state.Before), after: unsafe.Offsetof(state.After), queued: unsafe.Offsetof(state.Queued),
	}
	d.addTuning(t, reflect.TypeFor[tuningState[T]]())
}

func (d *Definition) addTuning(t *Tuning, state reflect.Type) {
	if err := t.checkType(); err != nil {
		panic(fmt.Sprintf("foretick: cannot use %s as tuning: %v", t.Name, err))
	}
	t.Round(t.Defaults)
	t.Resource = d.AddComponent(state)
	t.Resource.Replicated, t.Resource.Resource, t.Resource.Unsaved = true, true, true
	t.Command = &CommandDef{
		Message:  d.Compile(reflect.TypeFor[retune](), "use as a command", schema.Request),
		Result:   d.Compile(reflect.TypeFor[struct{}](), "use as a result", schema.Report),
		FromHost: true, PerSecond: 1, Burst: 1, Handle: handleRetune,
	}
	d.AddCommand(t.Command)
	d.StoreAs(state, "foretick.Tuning")
	d.StoreAs(t.Command.Go, "foretick.Retune")
	d.AddSystem(&System{Phase: Rules, Name: TuningSystem, Run: announceTuning, After: []string{CommandsSystem}})
	d.Tuning = t
}

func (t *Tuning) checkType() error {
	switch n := len(t.Fields); {
	case t.Go.Kind() != reflect.Struct || n == 0:
		return errors.New("it must be a struct that has fields")
	case n > MaxTuningFields:
		return fmt.Errorf("it has %d numbers, over the limit of %d", n, MaxTuningFields)
	}
	for _, f := range t.Fields {
		switch {
		case f.Entity:
			return fmt.Errorf("field %s is an entity, which no file can name", f.Name)
		case f.Secrecy != schema.Anyone || f.Coarse != 1:
			return fmt.Errorf("field %s is tagged to hide or coarsen it, and every machine needs all of the values", f.Name)
		}
	}
	return t.Check(t.Defaults)
}

// Tunable returns the game's tuning, or an error if it has none.
func (d *Definition) Tunable() (*Tuning, error) {
	if d.Tuning == nil {
		return nil, fmt.Errorf("game %q has no tuning values; a game declares them with foretick.UseTuning", d.Name)
	}
	return d.Tuning, nil
}

// MustTuning returns the game's tuning, or panics unless its type is t.
func (d *Definition) MustTuning(t reflect.Type) *Tuning {
	if d.Tuning == nil || d.Tuning.Go != t {
		panic(fmt.Sprintf("foretick: %s is not the game's tuning; declare it with foretick.UseTuning first", layout.Name(t)))
	}
	return d.Tuning
}

// Follow calls derive with the defaults, and then with whichever values are in force. Its error refuses them.
func (t *Tuning) Follow(derive func(values unsafe.Pointer) error) error {
	t.followers = append(t.followers, derive)
	return derive(t.Defaults)
}

// StandIn returns values that are the same in every build of a game, whatever its defaults.
func (t *Tuning) StandIn() unsafe.Pointer {
	values := t.New()
	for i, leaf := range layout.Leaves(t.Go) {
		if t.Fields[i].Float() {
			reflect.NewAt(leaf.Type, unsafe.Add(values, leaf.Offset)).Elem().SetFloat(1)
		} else {
			t.Fields[i].SetLane(values, 1)
		}
	}
	return values
}

// Adopt has the game's tables follow some values, and returns why they are unfit, if they are. In
// a game that runs no world, it is only a check.
func (t *Tuning) Adopt(values unsafe.Pointer) error {
	if err := t.Check(values); err != nil {
		return err
	}
	for _, derive := range t.followers {
		if err := derive(values); err != nil {
			return err
		}
	}
	return nil
}

// Clone copies some values.
func (t *Tuning) Clone(values unsafe.Pointer) unsafe.Pointer {
	clone := t.New()
	t.copy(clone, values)
	return clone
}

func (t *Tuning) copy(to, from unsafe.Pointer) { copy(t.Bytes(to), t.Bytes(from)) }

// Edits lists every field of some values.
func (t *Tuning) Edits(values unsafe.Pointer) []TuningEdit {
	edits := make([]TuningEdit, len(t.Fields))
	for i := range t.Fields {
		edits[i] = TuningEdit{uint16(i), t.Fields[i].Lane(values)}
	}
	return edits
}

// Commands encodes some edits as the commands of one change.
func (t *Tuning) Commands(edits []TuningEdit) (commands [][]byte) {
	left := len(edits)
	for part := range slices.Chunk(edits, editsPerCommand) {
		left -= len(part)
		commands = append(commands, t.Command.Encode(unsafe.Pointer(&retune{More: left > 0, Edits: part})))
	}
	return commands
}

// InForce points at the values that the resource has for a tick. It is nil if it has none.
func (t *Tuning) InForce(state unsafe.Pointer, tick Tick) unsafe.Pointer {
	switch head := (*tuningHead)(state); {
	case head == nil || !head.Set:
		return nil
	case tick < head.From:
		return unsafe.Add(state, t.before)
	}
	return unsafe.Add(state, t.after)
}

// Changes names each value that differs, as in "Speed from 5 to 7".
func (t *Tuning) Changes(from, to unsafe.Pointer) (changes []string) {
	for i := range t.Fields {
		if f := &t.Fields[i]; f.Lane(from) != f.Lane(to) {
			changes = append(changes, fmt.Sprintf("%s from %s to %s", f.Name, t.Format(i, f.Lane(from)), t.Format(i, f.Lane(to))))
		}
	}
	return changes
}

// Format prints a lane of a field, and a time.Duration with its unit.
func (t *Tuning) Format(field int, lane int64) string {
	if layout.Leaves(t.Go)[field].Type == reflect.TypeFor[time.Duration]() {
		return time.Duration(lane).String()
	}
	return t.Fields[field].Format(lane)
}

// Latest points at the last values that the world has been given, which may not be in force yet.
func (t *Tuning) Latest(state unsafe.Pointer) unsafe.Pointer {
	if (*tuningHead)(state).Waiting {
		return unsafe.Add(state, t.queued)
	}
	return unsafe.Add(state, t.after)
}

// tuned is a loop's copy of the values in force, from which the game's tables were last derived.
type tuned struct{ first, inForce unsafe.Pointer }

// loadTuning puts the setup's values in force. A setup with none has the defaults.
func (l *Loop) loadTuning() error {
	t := l.Def.Tuning
	if t == nil {
		return nil
	}
	first := t.Clone(t.Defaults)
	var err error
	if len(l.Setup.Tuning) > 0 {
		err = t.Decode(l.Setup.Tuning, first)
	}
	if err == nil {
		err = t.Adopt(first)
	}
	if err != nil {
		return fmt.Errorf("bad tuning: %w", err)
	}
	l.tuned = tuned{first: first, inForce: t.Clone(first)}
	if len(l.Setup.Tuning) > 0 && !l.Predicting {
		state := l.World.Resource(t.Resource.Store)
		(*tuningHead)(state).Set = true
		for _, offset := range []uintptr{t.before, t.after, t.queued} {
			t.copy(unsafe.Add(state, offset), first)
		}
	}
	return nil
}

// tuningState is nil unless the world has its values.
func (l *Loop) tuningState() unsafe.Pointer {
	state := l.World.Peek(store.Globals, l.Def.Tuning.Resource.Store)
	if state == nil || !(*tuningHead)(state).Set {
		return nil
	}
	return state
}

// followTuning puts the values of a tick in force.
func (l *Loop) followTuning(tick Tick) {
	t := l.Def.Tuning
	if t == nil {
		return
	}
	values := l.tuned.first
	if own := t.InForce(l.World.Peek(store.Globals, t.Resource.Store), tick); own != nil {
		values = own
	}
	if !bytes.Equal(t.Bytes(values), t.Bytes(l.tuned.inForce)) {
		l.adoptTuning(values)
	}
}

func (l *Loop) adoptTuning(values unsafe.Pointer) {
	l.Def.Tuning.copy(l.tuned.inForce, values)
	_ = l.Def.Tuning.Adopt(l.tuned.inForce) // the authority has checked them
}

// TuningInForce points at the values of the present tick.
func (l *Loop) TuningInForce() unsafe.Pointer { return l.tuned.inForce }

// TuningReplaced is nil, unless other values were in force on the tick before this one.
func (l *Loop) TuningReplaced() unsafe.Pointer {
	state := l.tuningState()
	if state == nil || (*tuningHead)(state).From != l.Now || l.Now == 0 {
		return nil
	}
	return unsafe.Add(state, l.Def.Tuning.before)
}

// LatestTuning encodes the last values that the world has been given. It is nil if it has none.
func (l *Loop) LatestTuning() []byte {
	if l.Def.Tuning == nil || l.tuningState() == nil {
		return nil
	}
	return l.Def.Tuning.Encode(l.Def.Tuning.Latest(l.tuningState()))
}

// carryTuning has a travel take the latest values along.
func (l *Loop) carryTuning() {
	for i := range l.out.Effects {
		if e := &l.out.Effects[i]; e.Kind == TravelEffect {
			e.To.Tuning = l.LatestTuning()
		}
	}
}

func handleRetune(c *Context, _ *Command) error {
	l, t := c.loop, c.loop.Def.Tuning
	if l.tuningState() == nil {
		return errors.New("the match has no tuning")
	}
	change, values := (*retune)(t.Command.Scratch), t.Scratch
	t.copy(values, unsafe.Add(l.tuningState(), t.queued))
	for _, edit := range change.Edits {
		if int(edit.Field) >= len(t.Fields) {
			return fmt.Errorf("the tuning has no field number %d", edit.Field)
		}
		t.Fields[edit.Field].SetLane(values, edit.Lane)
	}
	if !change.More {
		if err := l.tryTuning(values); err != nil {
			return err
		}
	}
	state := l.World.Resource(t.Resource.Store)
	t.copy(unsafe.Add(state, t.queued), values)
	(*tuningHead)(state).Waiting = !change.More
	return nil
}

// tryTuning checks some values, and leaves those of this tick in force.
func (l *Loop) tryTuning(values unsafe.Pointer) error {
	err := l.Def.Tuning.Adopt(values)
	l.adoptTuning(l.tuned.inForce)
	return err
}

// announceTuning waits for the last change to come into force, since clients may have predicted past its tick.
func announceTuning(c *Context) {
	l, t := c.loop, c.loop.Def.Tuning
	head := (*tuningHead)(l.tuningState())
	if head == nil || !head.Waiting || l.Now <= head.From {
		return
	}
	state := l.World.Resource(t.Resource.Store)
	head = (*tuningHead)(state)
	head.Waiting = false
	after, queued := unsafe.Add(state, t.after), unsafe.Add(state, t.queued)
	if t.Equal(after, queued) {
		return
	}
	t.copy(unsafe.Add(state, t.before), after)
	t.copy(after, queued)
	head.From = l.Now + max(l.Ticks(TuningNotice), 1)
}
