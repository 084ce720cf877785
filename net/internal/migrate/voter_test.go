package migrate

import (
	"bytes"
	"testing"

	"github.com/foretick/foretick/net/internal/admit"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/wire"
)

func TestABallotIsPutTogetherFromItsPieces(t *testing.T) {
	log := bytes.Repeat([]byte("heron"), pieceRoom/2)
	older, newer := Ballot{Term: 1, Log: log}.pieces(255), Ballot{Term: 2, Log: log}.pieces(0)
	junk := func(b ...byte) []byte { return append([]byte{byte(wire.KindVote)}, b...) }
	for _, c := range []struct {
		name   string
		pieces [][]byte
		term   int // zero for no ballot
	}{
		{"in order", older, 1},
		{"in any order, with repeats", [][]byte{older[2], older[2], older[0], older[1], older[0]}, 1},
		{"one missing", [][]byte{older[0], older[2], older[0]}, 0},
		{"two ballots do not mix", [][]byte{older[0], older[1], newer[2]}, 0},
		{"a newer one takes the vote back", [][]byte{older[0], older[1], older[2], newer[0]}, 0},
		{"an older one comes late", [][]byte{newer[0], older[0], newer[1], older[1], newer[2], older[2]}, 2},
		{"junk in between", [][]byte{newer[0], junk(), junk(0, 1, 3), junk(0, 3, 3, 1), junk(0, 0, 0, 1), newer[1], newer[2]}, 2},
		{"junk that is whole", [][]byte{junk(0, 0, 1, 1, '{')}, 0},
		{"the longest log", Ballot{Term: 3, Log: make([]byte, MaxLog), Shares: make([]byte, 512)}.pieces(1), 3},
	} {
		var v Voter
		for _, piece := range c.pieces {
			v.takePiece(epoch, piece[1:])
		}
		switch b := v.Ballot; {
		case v.Voting(epoch) != (c.term != 0) || v.Voting(epoch.Add(voteLife)):
			t.Errorf("%s: its vote stands: %v, and later: %v", c.name, v.Voting(epoch), v.Voting(epoch.Add(voteLife)))
		case b != nil && (b.Term != c.term || !bytes.Equal(b.Log, log) && len(b.Log) != MaxLog):
			t.Errorf("%s: got term %d and a log of %d bytes", c.name, b.Term, len(b.Log))
		}
	}
}

func TestAStandbyLinkTakesOneProofAndThenOnlyHeartbeatsAndVotes(t *testing.T) {
	cl, id := newCluster(t), admit.NewIdentity(link.NewKey())
	near, far := cl.connect()
	elsewhere, _ := cl.connect()
	reliable := func(msg []byte) link.Event { return link.Event{Kind: link.Reliable, Data: msg} }
	proof := reliable(wire.JSON(wire.KindIdentify, id.Prove(near)))
	vote := link.Event{Kind: link.Unreliable, Data: Ballot{}.pieces(1)[0], At: epoch}
	for _, c := range []struct {
		name         string
		events       []link.Event
		stays, votes bool
	}{
		{"a proof and a vote", []link.Event{proof, vote}, true, true},
		{"a vote that overtakes the proof", []link.Event{vote, proof}, true, false},
		{"two proofs", []link.Event{proof, proof}, false, false},
		{"the proof of another connection", []link.Event{reliable(wire.JSON(wire.KindIdentify, id.Prove(elsewhere)))}, false, false},
		{"a reliable heartbeat", []link.Event{proof, reliable([]byte{byte(wire.KindStandby)})}, false, false},
		{"a hello", []link.Event{reliable([]byte{byte(wire.KindHello)})}, false, false},
	} {
		v, stays := newVoter(epoch, far), true
		for _, ev := range c.events {
			stays = stays && v.hear(epoch, new(wire.Open(ev)), true)
		}
		if stays != c.stays || v.Voting(epoch) != c.votes {
			t.Errorf("%s: it stays: %v, and votes: %v", c.name, stays, v.Voting(epoch))
		}
	}
}
