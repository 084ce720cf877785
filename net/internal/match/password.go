package match

import (
	"crypto/subtle"
	"encoding/binary"
	"slices"
	"time"

	"golang.org/x/crypto/argon2"

	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/wire"
)

// A guest shows that it has a room's password by sending a proof in its Hello:
//
//	Argon2id(password, salt: "foretick password" schema:8 listener:32)
//
// The cost is fixed here, so no host can lower it. The listener's key is the one that the
// handshake proved, so the proof that an impostor collects opens no other room. Nothing in
// the salt is the guest's choice, so a host stretches once, however many come.
const (
	// A guess costs this much. More would shut out a browser on a phone.
	stretchKiB    = 19 << 10
	stretchPasses = 2
	stretchLanes  = 1

	proofSize = 32
	saltLabel = "foretick password"
)

// A Password is a room's, with its proof for the listener that it was last asked about.
// The zero value is none.
type Password struct {
	Text string
	// Run runs a stretch, which takes longer than a tick. It need not wait for the end.
	Run func(stretch func())

	latest *stretch
}

type stretch struct {
	salt  []byte
	done  chan struct{}
	proof []byte // once done
}

// proof returns the proof for a listener, or starts to make it and reports false.
func (p *Password) proof(schema uint64, listener link.PublicKey) (proof []byte, ready bool) {
	if p.Text == "" {
		return nil, true
	}
	salt := slices.Concat([]byte(saltLabel), binary.BigEndian.AppendUint64(nil, schema), listener[:])
	if p.latest == nil || !slices.Equal(p.latest.salt, salt) {
		p.start(salt)
	}
	select {
	case <-p.latest.done:
		return p.latest.proof, true
	default:
		return nil, false
	}
}

func (p *Password) start(salt []byte) {
	s := &stretch{salt: salt, done: make(chan struct{})}
	p.latest = s
	text := []byte(p.Text)
	p.Run(func() {
		s.proof = argon2.IDKey(text, salt, stretchPasses, stretchKiB, stretchLanes, proofSize)
		close(s.done)
	})
}

// expectedProof is what a newcomer must show. The first call starts the host's one stretch.
func (d *Door) expectedProof() (proof []byte, ready bool) {
	if !d.Plan.Private {
		return nil, true
	}
	return d.guard.Password.proof(d.def.Hash, d.PublicKey())
}

// mustWait reports a hello whose password the host cannot check yet.
func (d *Door) mustWait(h *wire.Hello) bool {
	_, ready := d.expectedProof()
	return !ready && h.Password != nil && d.Find(h.Resume) == nil
}

// greetEarly takes up a hello that came before the host's stretch had ended.
func (d *Door) greetEarly(now time.Time, a *applicant) *link.Error {
	if a.early == nil {
		return nil
	}
	_, ready := d.expectedProof()
	if !ready {
		return nil
	}
	body := a.early
	a.early = nil
	return d.greet(now, a, body)
}

// checkPassword is for a new connection. One that adds a player has passed it already.
func (d *Door) checkPassword(h *wire.Hello) *link.Error {
	want, _ := d.expectedProof()
	switch {
	case !d.Plan.Private || same(h.Home, d.guard.Home):
		return nil
	case d.guard.Password.Text == "":
		return &link.Error{Cause: link.Refused, Detail: cannotCheck}
	case len(h.Password) == 0:
		return &link.Error{Cause: link.Refused, Detail: "this room needs a password"}
	case subtle.ConstantTimeCompare(h.Password, want) != 1:
		return &link.Error{Cause: link.Refused, Detail: "the password is wrong"}
	}
	return nil
}

// ownProof is what the guest's Hello shows. A host's own players and bots need none.
func (g *Guest) ownProof() (proof []byte, ready bool) {
	if g.Hello.Home != (wire.Secret{}) {
		return nil, true
	}
	return g.Password.proof(g.def.Hash, g.Conn.ListenerKey())
}
