package peer

import (
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/sim"
)

// A digest is the hash of a confirmed tick's state, and the chained hash of every tick up to it.
type digest struct{ Hash, Chain uint64 }

// The reliable messages. One that has a Size is the head of a parcel, whose pieces follow.
type (
	// wantState asks a peer for its world after a tick, or with zero after its confirmed one, and
	// for the reliable events from tick Since on.
	wantState struct{ Tick, Since engine.Tick }

	// stateHead brings a latecomer to a confirmed tick, or with none says that its sender cannot.
	// Its parcel is a packed image, and the events from tick EventsFrom on as compressed JSON.
	stateHead struct {
		Tick engine.Tick
		// Digest is the majority's, if the hub knows that.
		Digest digest
		// Size is zero for a world that is too large.
		Size int
		// Present is who is in the world, and Refused who has a seat in the roster and is not.
		Present, Refused []engine.PlayerID
		// The hub sets Since to the first tick whose events the latecomer has missed, if it is returning.
		EventsFrom, Since engine.Tick
		// Final is set if the rules ended the world on that tick.
		Final *engine.Effect
	}

	// finding tells a peer of a vote that has shown a desync, on Tick or before.
	finding struct {
		Tick engine.Tick
		// Split is set if there is no majority. Otherwise the peer is outvoted, and is to ask for
		// a fresh state, unless Last is set.
		Split, Last bool
		// Asks is set for a peer that is to send a dispute.
		Asks bool
	}

	// dispute asks another peer which of these hashes, from tick First on, it lacks.
	dispute struct {
		Peer   engine.ConnID // whose it is, as the hub forwards it
		First  engine.Tick
		Hashes []uint64
	}

	// evidenceHead is of the first tick that differs, or of none if that is no longer known. Its
	// parcel is a packed image.
	evidenceHead struct {
		Peer  engine.ConnID // whom it answers
		Who   string
		Tick  engine.Tick
		Hash  uint64
		Size  int
		Draws []engine.Draw
		// Earliest is set if the tick before is known not to differ.
		Earliest bool
	}

	// outcome is what the rules ask of the host on a confirmed tick.
	outcome struct {
		Tick    engine.Tick
		Effects sim.Outcome
	}
)
