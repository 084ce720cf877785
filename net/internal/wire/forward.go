package wire

import (
	"unsafe"

	"github.com/foretick/foretick/internal/bitio"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/schema"
)

// Forwarded inputs are, for each of some players in order:
//
//	player   against the one before
//	count    of inputs, less one
//	inputs   the one for the tick after the snapshot's, against a neutral input, and then each
//	         later tick's against the one before it, all coded as input.go codes an older one
//	more     a bit for whether another player follows
//
// The last input holds for all later ticks. A client starts again from the snapshot's state, so it
// needs no earlier input, and a lost packet leaves nothing to repair.
const (
	// MaxForwardedTicks is the most inputs of one player in a snapshot. A server usually has two or three.
	MaxForwardedTicks = 8
	// MaxForwardedPlayers is the most players with inputs in a snapshot.
	MaxForwardedPlayers = 256

	forwardedPlayerOrder = 1
)

// WriteForwardedPlayer writes a player, after a lower one or zero.
func WriteForwardedPlayer(w *bitio.Writer, p, before engine.PlayerID) {
	w.Uint(uint64(p-before-1), forwardedPlayerOrder)
}

// ReadForwardedPlayer reads a player, who is higher than before unless the reader fails.
func ReadForwardedPlayer(r *bitio.Reader, before engine.PlayerID) engine.PlayerID {
	p := before + 1 + engine.PlayerID(r.Count(forwardedPlayerOrder, int(^before)))
	if p <= before {
		r.Fail()
	}
	return p
}

// An InputRun is one player's inputs for consecutive ticks, as other players may know them.
type InputRun struct {
	input *schema.Type
	// values has the neutral input, and then room for the run.
	values    [1 + MaxForwardedTicks]unsafe.Pointer
	count     int
	wholeBits int
}

// NewInputRun returns an empty run of a game's input.
func NewInputRun(input *schema.Type) *InputRun {
	run := &InputRun{input: input}
	for i := range run.values {
		run.values[i] = input.New()
	}
	input.Round(run.values[0]) // a field's range may leave out zero
	run.wholeBits = 8 * len(input.Encode(run.values[0]))
	return run
}

// Len is the number of inputs.
func (run *InputRun) Len() int { return run.count }

// At is the input so many ticks after the first. Past the end it is the last.
func (run *InputRun) At(i int) unsafe.Pointer { return run.values[min(1+i, run.count)] }

// Fill takes the inputs that a log has in force from a tick on, without their private fields.
func (run *InputRun) Fill(log *engine.Log, from engine.Tick) {
	run.count = 1
	for i := range MaxForwardedTicks {
		tick := from + engine.Tick(i)
		if i > 0 && tick > log.Newest() {
			return
		}
		held, _ := log.Held(tick)
		value := run.values[1+i]
		copy(run.input.Bytes(value), run.input.Bytes(held))
		run.input.Round(value)
		run.input.Withhold(value, schema.Owner)
		if !run.input.Equal(value, run.values[i]) {
			run.count = 1 + i
		}
	}
}

// Write writes the count and the inputs.
func (run *InputRun) Write(w *bitio.Writer) {
	w.Uint(uint64(run.count-1), 0)
	for i := range run.count {
		WriteOlderInput(w, run.input, run.values[1+i], run.values[i], run.wholeBits)
	}
}

// Read reads what Write wrote, and fails the reader on an input that no player can give.
func (run *InputRun) Read(r *bitio.Reader) {
	run.count = 1 + r.Count(0, MaxForwardedTicks-1)
	for i := 0; i < run.count && r.OK(); i++ {
		value := run.values[1+i]
		copy(run.input.Bytes(value), run.input.Bytes(run.values[i]))
		if err := ReadOlderInput(r, run.input, value, true); err != nil {
			r.Fail()
		}
	}
}
