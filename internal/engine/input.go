package engine

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/foretick/foretick/internal/layout"
	"github.com/foretick/foretick/internal/schema"
)

// LogTicks is how many ticks of input a Log holds: over 8 s at 60 Hz, which
// outlasts the link's timeout.
const LogTicks = 512

// A Log is a ring of one player's inputs by tick. Packets, prediction and
// resimulation all read the same entries.
type Log struct {
	words  []uint64 // each entry, with its input after it, and then an input that stays zero
	stride uintptr  // bytes from one entry to the next
	size   uintptr  // of an input, which holds no pointer
	ticks  Tick     // how many it holds, a power of two
	newest Tick
}

// A logEntry lies beside its input, so that a server reads one cache line for both.
type logEntry struct {
	tick Tick
	lag  Lag
	note int16
}

const wordSize = 8

// NewLog returns an empty log of the game's input.
func NewLog(d *Definition) *Log { return newLog(d.Input.Go.Size(), LogTicks) }

// shortLog is how many ticks a short log starts with. A client is seldom ten ahead of its server.
const shortLog = 32

// NewShortLog returns a log for a server, which never looks back. Call MakeRoom before each Put.
func NewShortLog(d *Definition) *Log { return newLog(d.Input.Go.Size(), shortLog) }

func newLog(size uintptr, ticks Tick) *Log {
	words := 1 + (size+wordSize-1)/wordSize
	return &Log{words: make([]uint64, uintptr(ticks+1)*words), stride: words * wordSize, size: size, ticks: ticks}
}

// MakeRoom grows a short log until an entry for tick would displace none that is in force on
// the present tick or a later one.
func (g *Log) MakeRoom(tick, present Tick) {
	for g.ticks < LogTicks && g.needs(g.entry(tick), present) {
		longer := newLog(g.size, 2*g.ticks)
		for i := range g.ticks {
			if e := g.entry(i); e.tick != 0 {
				longer.Put(e.tick, e.lag, e.input())
				*longer.Note(e.tick) = e.note
			}
		}
		*g = *longer
	}
}

func (g *Log) needs(e *logEntry, present Tick) bool {
	if e.tick == 0 {
		return false
	}
	held, _ := g.Held(present)
	return e.tick >= present || held == e.input()
}

// Invariant: the words have room for one more entry than is used, so every pointer stays within them.
func (g *Log) entry(tick Tick) *logEntry {
	return (*logEntry)(unsafe.Add(unsafe.Pointer(&g.words[0]), uintptr(tick&(g.ticks-1))*g.stride))
}

func (e *logEntry) input() unsafe.Pointer { return unsafe.Add(unsafe.Pointer(e), wordSize) }

// Zero points at an input that is all zeros. Do not write to it.
func (g *Log) Zero() unsafe.Pointer {
	return unsafe.Add(unsafe.Pointer(&g.words[0]), uintptr(g.ticks)*g.stride)
}

// Newest is the highest tick put so far.
func (g *Log) Newest() Tick { return g.newest }

// Put makes an entry for tick, a copy of value, and points at it.
func (g *Log) Put(tick Tick, lag Lag, value unsafe.Pointer) unsafe.Pointer {
	e := g.entry(tick)
	*e = logEntry{tick: tick, lag: lag}
	g.newest = max(g.newest, tick)
	copy(unsafe.Slice((*byte)(e.input()), g.size), unsafe.Slice((*byte)(value), g.size))
	return e.input()
}

// At is nil if the log has no entry for tick.
func (g *Log) At(tick Tick) (unsafe.Pointer, Lag) {
	if e := g.entry(tick); e.tick == tick && tick != 0 {
		return e.input(), e.lag
	}
	return nil, NoLag
}

// Note is a number that the log's owner may keep with the entry for a tick, which must exist.
func (g *Log) Note(tick Tick) *int16 { return &g.entry(tick).note }

// Held returns the input in force on tick: its own, else the latest before it,
// else zeros.
func (g *Log) Held(tick Tick) (unsafe.Pointer, Lag) {
	tick = min(tick, g.newest)
	for back := range min(LogTicks, tick) {
		if p, lag := g.At(tick - back); p != nil {
			return p, lag
		}
	}
	return g.Zero(), NoLag
}

// Controls produce a player's input.
type Controls struct {
	typ    reflect.Type
	sample func(*Context, PlayerID, unsafe.Pointer)
}

// NewControls wraps a function that writes a value of type t.
func NewControls(t reflect.Type, sample func(*Context, PlayerID, unsafe.Pointer)) Controls {
	return Controls{t, sample}
}

// Fit reports whether the controls produce the game's input, or part of it.
func (c Controls) Fit(d *Definition) error {
	if _, ok := OffsetIn(d.Input.Go, c.typ); c.typ != nil && !ok {
		return fmt.Errorf("the controls produce %s, but the input of game %q is %s; make them with foretick.Control, and give a window its own in view.Config.Controls", layout.Name(c.typ), d.Name, d.Input.Name)
	}
	return nil
}

// Sample has the controls fill in their part of a whole input.
func (c Controls) Sample(ctx *Context, p PlayerID, input unsafe.Pointer) {
	if !c.Empty() {
		c.sample(ctx, p, unsafe.Add(input, ctx.loop.Def.InputOffset(c.typ)))
	}
}

// Empty reports whether these are the zero Controls.
func (c Controls) Empty() bool { return c.typ == nil }

// OffsetIn finds part in whole: whole itself, or one of its fields.
func OffsetIn(whole, part reflect.Type) (uintptr, bool) {
	if whole == part {
		return 0, true
	}
	if whole.Kind() == reflect.Struct {
		for i := range whole.NumField() {
			if f := whole.Field(i); f.Type == part {
				return f.Offset, true
			}
		}
	}
	return 0, false
}

// UseInput makes t the game's input, unless the present one already holds a t.
func (d *Definition) UseInput(t reflect.Type) {
	if _, ok := OffsetIn(d.Input.Go, t); ok {
		return
	}
	if _, ok := OffsetIn(t, d.Input.Go); !ok && len(d.Input.Fields) > 0 {
		panic(fmt.Sprintf("foretick: cannot use %s as the input: the game already uses %s; make one a field of the other", layout.Name(t), d.Input.Name))
	}
	d.Input = d.Compile(t, "use as the input", schema.Plain)
}

// InputOffset locates t in the game's input, or panics.
func (d *Definition) InputOffset(t reflect.Type) uintptr {
	offset, ok := OffsetIn(d.Input.Go, t)
	if !ok {
		panic(fmt.Sprintf("foretick: the game's input is %s, which holds no %s; register it with foretick.UseInput", d.Input.Name, layout.Name(t)))
	}
	return offset
}

// A Seat is a player on this machine.
type Seat struct {
	Player   PlayerID
	Controls Controls
	Log      *Log
	// Guest marks a bot that shares an offline world. It is local only in the
	// Input phase, so that presentation never takes it for the user.
	Guest bool
}

// Seat is nil unless the player is local.
func (l *Loop) Seat(p PlayerID) *Seat {
	for _, s := range l.Seats {
		if s.Player == p && l.Shows(s) {
			return s
		}
	}
	return nil
}

// Unseat takes a player off this machine, with the commands that they have yet to
// send. Those that have no result by now get ErrNoReply.
func (l *Loop) Unseat(p PlayerID) {
	l.Seats = slices.DeleteFunc(l.Seats, func(s *Seat) bool { return s.Player == p })
	l.abandon(func(cmd Command) bool { return cmd.Player == p })
}

// Shows reports whether the seat counts as local in this phase.
func (l *Loop) Shows(s *Seat) bool { return !s.Guest || l.Phase == Input }

// InputOf is nil for a player with no input in this tick.
func (l *Loop) InputOf(p PlayerID) *PlayerInput {
	inputs := l.Frame.Inputs
	lo, hi := 0, len(inputs)
	for lo < hi {
		if mid := (lo + hi) / 2; inputs[mid].Player < p {
			lo = mid + 1
		} else {
			hi = mid
		}
	}
	if lo < len(inputs) && inputs[lo].Player == p {
		return &inputs[lo]
	}
	return nil
}

// Sample runs the Input phase, which fills each seat's log for tick. It returns
// the commands sent since the last sample, stamped with that tick.
func (l *Loop) Sample(tick Tick, lag Lag) []Command {
	for _, s := range l.Seats {
		s.Log.Put(tick, lag, s.Log.Zero())
	}
	l.chargeLate(tick)
	l.Now, l.stamp = tick, tick
	l.watch(Input, l.Def.schedule[Input], 0)
	l.Now = l.Tick
	return l.takeCommands(tick, lag)
}

func sampleInput(c *Context) {
	l := c.loop
	for _, s := range l.Seats {
		value, _ := s.Log.At(l.Now)
		s.Controls.Sample(c, s.Player, value)
	}
}

func roundInput(c *Context) {
	l := c.loop
	for _, s := range l.Seats {
		value, _ := s.Log.At(l.Now)
		l.Def.Input.Round(value)
		l.Def.Input.MakeFinite(value)
	}
}
