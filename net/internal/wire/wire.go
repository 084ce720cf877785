// Package wire holds the messages that ride on a link. Each begins with a byte
// for its kind. Those sent once are JSON, and the rest are packed into bits.
package wire

import (
	"encoding/json"

	"github.com/foretick/foretick/internal/bitio"
	"github.com/foretick/foretick/internal/engine"
)

// Protocol changes whenever a message does.
const Protocol = 1

// A Kind is the first byte of a message.
type Kind byte

// The kinds. A client says Hello, and gets an Offer, or the server's Schema and a
// refusal. It asks for the Map if it lacks it, says Ready, and gets a Welcome.
const (
	KindHello Kind = iota + 1
	KindSchema
	KindOffer
	KindWantMap
	KindMap
	KindReady
	KindWelcome

	// The server model.
	KindInputs
	KindCommand
	KindSnapshot // notes, then the first part of the state
	KindPart
	KindFragment
	KindNotes // events and results alone

	// The peer models.
	KindRecords
	KindWantState
	KindState
	KindDispute
	KindEvidence
	KindKick
)

// KindOf splits a message. An empty one has kind zero.
func KindOf(msg []byte) (Kind, []byte) {
	if len(msg) == 0 {
		return 0, nil
	}
	return Kind(msg[0]), msg[1:]
}

// MaxName bounds a player's name, in bytes.
const MaxName = 32

// Hello opens a connection.
type Hello struct {
	Protocol int
	Schema   uint64
	Players  []engine.Join // without ids
}

// Welcome seats a connection's players, in the order of its Hello.
type Welcome struct {
	Conn    engine.ConnID
	Players []engine.Join
	Tick    engine.Tick
}

// JSON encodes a message of plain data.
func JSON[T any](kind Kind, v T) []byte {
	body, err := json.Marshal(v)
	if err != nil {
		panic("foretick: " + err.Error())
	}
	return append([]byte{byte(kind)}, body...)
}

// Parse decodes the body of a JSON message.
func Parse[T any](body []byte) (v T, ok bool) {
	err := json.Unmarshal(body, &v)
	return v, err == nil
}

// Begin resets w and writes the kind.
func Begin(w *bitio.Writer, kind Kind) {
	w.Reset()
	w.Bits(uint64(kind), 8)
}

// tickBits is how much of a tick is sent: a day and a half either way at 60 Hz.
const tickBits = 24

// WriteTick writes the low bits of a tick.
func WriteTick(w *bitio.Writer, t engine.Tick) { w.Bits(uint64(t), tickBits) }

// ReadTick reads a tick as the one closest to near.
func ReadTick(r *bitio.Reader, near engine.Tick) engine.Tick {
	ahead := int32((uint32(r.Bits(tickBits))-uint32(near))<<(32-tickBits)) >> (32 - tickBits)
	if int64(near)+int64(ahead) < 0 {
		r.Fail()
		return 0
	}
	return near + engine.Tick(ahead)
}
