package wire

import (
	"math"

	"github.com/foretick/foretick/internal/bitio"
	"github.com/foretick/foretick/internal/engine"
)

const maxKind = 1 << 16

// WriteLag writes a view lag, which may be NoLag.
func WriteLag(w *bitio.Writer, lag engine.Lag) { w.Uint(uint64(lag+1), 8) }

// ReadLag reads a view lag.
func ReadLag(r *bitio.Reader) engine.Lag { return engine.Lag(r.Count(8, math.MaxUint16)) - 1 }

// WriteCommand writes all of a command but its connection, tick and lag.
func WriteCommand(w *bitio.Writer, c *engine.Command) {
	w.Uint(uint64(c.Player), 3)
	w.Uint(uint64(c.Kind), 2)
	w.Uint(uint64(c.Seq), 7)
	w.Bool(c.Reply)
	w.Blob(c.Data)
}

// ReadCommand reads a command into memory of its own.
func ReadCommand(r *bitio.Reader) engine.Command {
	return engine.Command{
		Player: engine.PlayerID(r.Count(3, math.MaxUint16)), Kind: r.Count(2, maxKind), Seq: uint32(r.Uint(7)),
		Reply: r.Bool(), Data: r.Blob(nil, engine.MaxCommand),
	}
}

// WriteStamped writes a command with its tick and lag.
func WriteStamped(w *bitio.Writer, c *engine.Command) {
	WriteCommand(w, c)
	WriteTick(w, c.Tick)
	WriteLag(w, c.Lag)
}

// ReadStamped reads what WriteStamped wrote.
func ReadStamped(r *bitio.Reader, near engine.Tick) engine.Command {
	c := ReadCommand(r)
	c.Tick, c.Lag = ReadTick(r, near), ReadLag(r)
	return c
}

// A Note is what a server tells a client besides state. In a list each is led by 1 for
// NoteEvent, 010 for NoteOwnEvent or 011 for NoteResult, and 00 for NoteEnd ends it.
type Note uint8

// The notes.
const (
	NoteEnd      Note = iota
	NoteEvent         // something that the client could not have predicted
	NoteOwnEvent      // something that it could
	NoteResult
)

// WriteNote says which note follows.
func WriteNote(w *bitio.Writer, n Note) {
	w.Bool(n == NoteEvent)
	if n == NoteEvent {
		return
	}
	w.Bool(n != NoteEnd)
	if n != NoteEnd {
		w.Bool(n == NoteResult)
	}
}

// ReadNote reads which note follows.
func ReadNote(r *bitio.Reader) Note {
	if event := r.Bool(); event {
		return NoteEvent
	}
	if more := r.Bool(); !more {
		return NoteEnd
	}
	if result := r.Bool(); result {
		return NoteResult
	}
	return NoteOwnEvent
}

// WriteResult writes the answer to a command.
func WriteResult(w *bitio.Writer, res *engine.Result) {
	w.Uint(uint64(res.Kind), 2)
	w.Uint(uint64(res.Seq), 7)
	if w.Bool(res.Rejection != "") {
		w.Blob([]byte(res.Rejection))
	} else {
		w.Blob(res.Data)
	}
}

// ReadResult reads an answer into memory of its own.
func ReadResult(r *bitio.Reader) (res engine.Result) {
	res.Kind, res.Seq = r.Count(2, maxKind), uint32(r.Uint(7))
	if r.Bool() {
		res.Rejection = engine.Reason(string(r.Blob(nil, engine.MaxReason)))
	} else {
		res.Data = r.Blob(nil, engine.MaxReport)
	}
	return res
}

const (
	// leadUnits is how many steps of a reported lead make a tick.
	leadUnits = 16
	// The newest input is mostly for usualAhead ticks after the snapshot's, and came about
	// usualWait of those steps before it. The wire has the differences.
	usualAhead = 1
	usualWait  = leadUnits / 2
)

// A Status opens each snapshot.
type Status struct {
	// Input is the newest tick of input that has come since the last snapshot, or
	// zero, and Lead how many ticks before its time it came.
	Input engine.Tick
	Lead  float64
	// Unsent counts entities that are waiting to be sent for the first time.
	Unsent int
	// AllEvents says that the notes hold every unacked event that the client
	// could have predicted.
	AllEvents bool
	// With Totals set, the rest are the server's figures so far. Delivered is the number
	// of the latest reliable command that has had its tick.
	Totals    bool
	Delivered uint32
	Late      int
	MeanLead  float64
}

// Write writes the status of the snapshot for tick.
func (s *Status) Write(w *bitio.Writer, tick engine.Tick) {
	usual := s.Input != 0 && s.Unsent == 0 && s.AllEvents && !s.Totals
	if w.Bool(usual) || w.Bool(s.Input != 0) {
		ahead := int64(s.Input) - int64(tick)
		w.Int(ahead-usualAhead, 1)
		w.Int(int64(math.Round(s.Lead*leadUnits))-ahead*leadUnits-usualWait, 4)
	}
	if usual {
		return
	}
	w.Uint(uint64(s.Unsent), 0)
	w.Bool(s.AllEvents)
	if w.Bool(s.Totals) {
		w.Uint(uint64(s.Delivered/2), 3)
		w.Uint(uint64(s.Late), 2)
		w.Uint(uint64(math.Round(s.MeanLead*leadUnits)), 5)
	}
}

// ReadStatus reads the status of the snapshot for tick.
func ReadStatus(r *bitio.Reader, tick engine.Tick) (s Status) {
	usual := r.Bool()
	if usual || r.Bool() {
		ahead := r.Int(1) + usualAhead
		s.Input = tick + engine.Tick(ahead)
		s.Lead = float64(r.Int(4)+usualWait+ahead*leadUnits) / leadUnits
	}
	if usual {
		s.AllEvents = true
		return s
	}
	s.Unsent, s.AllEvents = r.Count(0, math.MaxInt32), r.Bool()
	if s.Totals = r.Bool(); s.Totals {
		s.Delivered = uint32(r.Count(3, math.MaxInt32)) * 2
		s.Late, s.MeanLead = r.Count(2, math.MaxInt32), float64(r.Count(5, math.MaxInt32))/leadUnits
	}
	return s
}
