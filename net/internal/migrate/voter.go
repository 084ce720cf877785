package migrate

// Each seated machine keeps a link open to each successor. It says who it is, and then asks
// with heartbeats whether that one could take over. When the host falls silent it sends its
// ballot to one of them, again and again, in pieces:
//
//	serial:1 number:1 count:1 and part of: a head in JSON, and a peer's log

import (
	"slices"
	"time"

	"github.com/foretick/foretick/internal/byteio"
	"github.com/foretick/foretick/net/internal/admit"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/wire"
)

const (
	pieceHead = 3
	pieceRoom = link.MaxPayload - 1 - pieceHead
	// MaxLog is the most bytes of a peer's log that fit a ballot.
	MaxLog = 250 * pieceRoom
	// maxIntroduction bounds the one reliable message that a stranger may send: who it is, or a call.
	maxIntroduction = 2 << 10
	// voteLife is how long a vote stands.
	voteLife = 400 * time.Millisecond
	// idleLink is how long a link to a successor may go without a heartbeat.
	idleLink = 30 * time.Second
)

// A Ballot is one machine's vote, with what a new host needs in order to let it play on.
type Ballot struct {
	// Ready has a zero World if the machine has no world to go on with.
	Ready wire.Ready
	// Term is the highest that the voter knows of.
	Term int
	// Candidate and UploadKbps are as in a Hello.
	Candidate  bool
	UploadKbps int
	Shares     []byte
	Log        []byte `json:"-"`
}

func (b Ballot) pieces(serial byte) (pieces [][]byte) {
	whole := pack(wire.Encode(b), b.Log)
	count := (len(whole) + pieceRoom - 1) / pieceRoom
	for part := range slices.Chunk(whole, pieceRoom) {
		pieces = append(pieces, slices.Concat([]byte{byte(wire.KindVote), serial, byte(len(pieces)), byte(count)}, part))
	}
	return pieces
}

// An introduction says who a voter is. Its pass shows that the host has admitted it.
type introduction struct {
	wire.Proof
	Pass wire.Nonce
}

// A Voter is a link from a machine that has this one as a successor.
type Voter struct {
	Conn *link.Conn
	// Proof is nil until it has said who it is, and Ballot until all of one has come.
	Proof  *wire.Proof
	Ballot *Ballot

	pass wire.Nonce
	// admitted is set once its pass has been found good.
	admitted bool

	heard, voted time.Time
	serial       byte
	pieces       [][]byte
}

func newVoter(now time.Time, conn *link.Conn) *Voter {
	conn.Limit(maxIntroduction)
	return &Voter{Conn: conn, heard: now}
}

// hear is false for a message that has no place on such a link. able says whether to answer heartbeats.
func (v *Voter) hear(now time.Time, m *wire.Message, able bool) bool {
	switch {
	case m.Kind == wire.KindIdentify && v.Proof == nil:
		who, _ := wire.Parse[introduction](m.Body)
		v.Proof, v.pass = &who.Proof, who.Pass
		return admit.Proves(v.Proof, v.Conn)
	case m.Kind != wire.KindStandby && m.Kind != wire.KindVote:
		return false
	case v.Proof == nil:
		return true
	case m.Kind == wire.KindVote:
		v.takePiece(m.At, m.Body)
	case able:
		_ = v.Conn.Send(now, []byte{byte(wire.KindStandby)}) // it asks again
	}
	v.heard = now
	return true
}

func (v *Voter) takePiece(at time.Time, b []byte) {
	if len(b) <= pieceHead || b[1] >= b[2] || v.pieces != nil && int8(b[0]-v.serial) < 0 {
		return
	}
	if b[0] != v.serial || int(b[2]) != len(v.pieces) {
		v.serial, v.pieces, v.Ballot = b[0], make([][]byte, b[2]), nil
	}
	v.voted = at
	if v.pieces[b[1]] != nil {
		return
	}
	v.pieces[b[1]] = slices.Clone(b[pieceHead:])
	if slices.ContainsFunc(v.pieces, func(piece []byte) bool { return piece == nil }) {
		return
	}
	r := byteio.Reader{Rest: slices.Concat(v.pieces...)}
	if ballot, ok := wire.Parse[Ballot](r.Bytes(len(r.Rest))); ok {
		ballot.Log, v.Ballot = r.Bytes(len(r.Rest)), &ballot
	}
}

// Voting reports whether its vote stands.
func (v *Voter) Voting(now time.Time) bool { return v.Ballot != nil && now.Sub(v.voted) < voteLife }

// voters are the links that others have opened to a successor.
type voters []*Voter

func (vs voters) of(conn *link.Conn) *Voter {
	if i := slices.IndexFunc(vs, func(v *Voter) bool { return v.Conn == conn }); i >= 0 {
		return vs[i]
	}
	return nil
}

func (vs *voters) remove(v *Voter) {
	*vs = slices.DeleteFunc(*vs, func(o *Voter) bool { return o == v })
}

// drop hangs up on one, as a machine that is not the host that it may be looking for.
func (vs *voters) drop(now time.Time, v *Voter) {
	v.Conn.Close(now, link.Migrated, "this machine is not hosting")
	vs.remove(v)
}

func (vs *voters) dropIdle(now time.Time) {
	for _, v := range slices.Clone(*vs) {
		if now.Sub(v.heard) > idleLink {
			vs.drop(now, v)
		}
	}
}
