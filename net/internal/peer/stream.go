// Package peer is the rollback, delay and lockstep models, which are one
// implementation with different settings.
//
// Each connection with players makes a stream: one record per tick, holding
// their inputs and commands. A Hub, which simulates nothing, forwards the streams
// and alone decides, in its roster, on which tick each begins and ends, each player
// joins and leaves, and each command of the host's runs. Every Peer simulates the
// whole world from them.
package peer

import (
	"bytes"
	"errors"
	"fmt"
	"math"

	"github.com/foretick/foretick/internal/bitio"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/sim"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/wire"
)

const (
	// maxAhead is how many ticks past what is confirmed a record may be taken.
	maxAhead = 256
	// bulkBytes is the largest record that shares a datagram. A larger one goes by
	// the reliable channel, and everyone waits for it.
	bulkBytes  = 600
	maxRecord  = 1 << 20
	maxStreams = 256
	open       = engine.Tick(math.MaxInt32)
)

// A stream is one connection's part in the match.
type stream struct {
	listing

	have    engine.Tick // every record up to here has come
	records [][]byte    // the newest of them

	// A peer keeps them decoded as well.
	commands [engine.LogTicks][]engine.Command
}

func (s *stream) active(tick engine.Tick) bool { return s.first <= tick && tick <= s.last }

// record is nil for a tick that is not kept.
func (s *stream) record(tick engine.Tick) []byte {
	if back := int(s.have) - int(tick); back >= 0 && back < len(s.records) {
		return s.records[len(s.records)-1-back]
	}
	return nil
}

func (s *stream) add(record []byte) {
	if n := len(s.records); n > 0 && bytes.Equal(s.records[n-1], record) {
		record = s.records[n-1]
	} else {
		record = bytes.Clone(record)
	}
	s.records, s.have = append(s.records, record), s.have+1
}

// trim forgets the records up to tick.
func (s *stream) trim(tick engine.Tick) {
	if n := len(s.records) - int(s.have-min(tick, s.have)); n > 32 {
		s.records = s.records[:copy(s.records, s.records[n:])]
	}
}

// writeRun writes the records after acked, as many as fit in limit bits and at
// least one if force is set: the first one's tick, and each either as a blob or
// as the same again. It returns the last tick written.
func (s *stream) writeRun(w *bitio.Writer, acked engine.Tick, limit int, force bool) engine.Tick {
	wire.WriteTick(w, acked+1)
	var previous []byte
	for start := acked; acked < s.have && acked < start+maxAhead; acked++ {
		record := s.record(acked + 1)
		same := previous != nil && bytes.Equal(record, previous)
		if record == nil || !force && !same && (len(record) > bulkBytes || w.Len()+len(record)*8+24 > limit) || !force && w.Len()+3 > limit || force && acked > start && len(record) > bulkBytes {
			break
		}
		if w.Bool(true); !w.Bool(same) {
			w.Blob(record)
		}
		previous = record
	}
	w.Bool(false)
	return acked
}

// bulk reports whether the record after acked is too large for a datagram.
func (s *stream) bulk(acked engine.Tick) bool { return len(s.record(acked+1)) > bulkBytes }

// readRun calls take with each record of a run. The bytes are valid until it returns.
func readRun(r *bitio.Reader, near engine.Tick, buffer *[]byte, take func(engine.Tick, []byte)) {
	tick := wire.ReadTick(r, near)
	for n := 0; r.Bool(); n++ {
		if same := r.Bool(); !same {
			*buffer = r.Blob((*buffer)[:0], maxRecord)
		} else if n == 0 || n >= maxAhead {
			r.Fail()
		}
		if !r.OK() {
			return
		}
		take(tick+engine.Tick(n), *buffer)
	}
}

// writeRecord encodes the seats' players and inputs for a tick, and then the commands.
func writeRecord(w *bitio.Writer, l *engine.Loop, tick engine.Tick, commands []engine.Command) {
	w.Reset()
	var player engine.PlayerID
	for _, s := range l.Seats {
		value, _ := s.Log.At(tick)
		w.Bool(true)
		w.Int(int64(int16(s.Player-player)), 2)
		l.Def.Input.Write(w, value)
		player = s.Player
	}
	w.Bool(false)
	for i := range commands {
		w.Bool(true)
		wire.WriteCommand(w, &commands[i])
	}
	w.Bool(false)
}

// decode checks a record, calls input with each player whose input is in
// d.Input.Scratch, and appends its commands.
func (s *stream) decode(d *engine.Definition, tick engine.Tick, record []byte, commands []engine.Command, input func(engine.PlayerID)) ([]engine.Command, error) {
	r := bitio.NewReader(record)
	var player engine.PlayerID
	for n := 0; r.Bool(); n++ {
		player += engine.PlayerID(r.Int(2))
		if err := d.Input.Read(&r, d.Input.Scratch); err != nil {
			return nil, fmt.Errorf("bad input: %w", err)
		} else if n == match.MaxPeers {
			return nil, errors.New("a record has too many players")
		}
		input(player)
	}
	for r.Bool() {
		cmd := wire.ReadCommand(&r)
		cmd.Conn, cmd.Tick = s.id, tick
		commands = append(commands, cmd)
	}
	if !r.Done() {
		return nil, errors.New("a record cannot be read")
	}
	return commands, nil
}

// fractions is how many steps of a reported position or lead make a tick.
const fractions = 16

// A checksum is the chained hash of every confirmed tick up to one.
type checksum struct {
	from  engine.ConnID
	tick  engine.Tick
	chain uint64
}

// The reliable messages.
type (
	// stateMessage brings a latecomer to a confirmed tick.
	stateMessage struct {
		Tick  engine.Tick
		Chain uint64
		State []byte // a packed image, or nil if that fits no message
		// Present is who is in the world, and Refused who has a seat in the roster and is not.
		Present, Refused []engine.PlayerID
		// Events is the reliable events from tick EventsFrom on, as compressed JSON. The hub
		// sets Since to the first tick whose events the latecomer has missed, if it is returning.
		Events            []byte
		EventsFrom, Since engine.Tick
		// Final is set if the rules ended the world on that tick.
		Final *engine.Effect
	}
	// dispute asks another peer which of these hashes, from tick First on, it lacks.
	dispute struct {
		Peer   engine.ConnID // to, and as the hub forwards it from
		First  engine.Tick
		Hashes []uint64
	}
	// evidence is one peer's world on the first tick that differs.
	evidence struct {
		Peer  engine.ConnID // whom it answers, and as the hub forwards it whose it is
		Who   string
		Tick  engine.Tick
		Hash  uint64
		State []byte // as in a stateMessage
		Draws []engine.Draw
	}
	// outcome is what the rules ask of the host on a confirmed tick.
	outcome struct {
		Tick    engine.Tick
		Effects sim.Outcome
	}
)
