// Package wire holds the messages that ride on a link. Each begins with a byte
// for its kind. Those sent once are JSON, and the rest are packed into bits.
package wire

import (
	"encoding/hex"
	"encoding/json"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/bitio"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/link"
)

// Protocol changes whenever a message does.
const Protocol = 2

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
	KindAdd // a Hello for one more player, answered by a Seating
	KindSeating
	KindRemove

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
	KindTravel

	// Migration.
	KindOrder       // who takes over, from the host to all
	KindUnreachable // a successor that this machine cannot reach
	KindRegister    // from the host to the successors, as are the next two
	KindKeyframe
	KindFrames
	KindHandOver
	KindStandby // a heartbeat between a machine and a successor
	KindVote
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

// A Secret proves who a connection's players are, when they come back on another.
type Secret [16]byte

// MarshalText gives every secret the same length on the wire.
func (s Secret) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, s[:]), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (s *Secret) UnmarshalText(text []byte) error { return link.DecodeHex(s[:], text) }

// MaxCredential is in bytes.
const MaxCredential = 4 << 10

// Hello opens a connection.
type Hello struct {
	Protocol   int
	Schema     uint64
	Players    []engine.Join // without ids
	Device     foretick.Device
	Credential []byte
	Password   []byte // stretched, with the listener's key in the salt
	// Resume is the secret of an earlier Welcome, and Home is known only inside the
	// host's process.
	Resume, Home Secret
	// Epoch, if not zero, makes this no request to join. It tells a host, whose own
	// secret is in Resume, that it has been replaced.
	Epoch int
}

// Ready ends admission. A machine that could host gives its key.
type Ready struct {
	Key        link.PublicKey
	UploadKbps int
}

// Welcome seats a connection's players, in the order of its Hello.
type Welcome struct {
	Conn    engine.ConnID
	Players []engine.Join
	Tick    engine.Tick
	Secret  Secret
	// Epoch counts migrations, and World travels.
	Epoch, World int
}

// A Seating answers a request for one more player.
type Seating struct {
	Player  engine.Join
	Refusal *link.Error
}

// WriteJoin writes a join.
func WriteJoin(w *bitio.Writer, j engine.Join) {
	w.Uint(uint64(j.Player), 3)
	w.Bool(j.Bot)
	w.Blob([]byte(j.Name))
	w.Blob([]byte(j.Payload))
}

// ReadJoin reads one. Its name may hold anything.
func ReadJoin(r *bitio.Reader) engine.Join {
	return engine.Join{Player: engine.PlayerID(r.Uint(3)), Bot: r.Bool(), Name: string(r.Blob(nil, MaxName)), Payload: engine.Encoded(r.Blob(nil, engine.MaxOutside))}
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
