package admit

import (
	"crypto/subtle"
	"encoding/binary"
	"errors"
	"slices"

	"golang.org/x/crypto/argon2"

	"github.com/foretick/foretick/net/internal/background"
	"github.com/foretick/foretick/net/internal/link"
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

	// keptProofs covers a host and its successors.
	keptProofs = 4
	proofSize  = 32
	saltLabel  = "foretick password"
)

// A Password is a room's, with its proofs for the listeners that it was last asked about.
// The zero value is none.
type Password struct {
	Text string
	// Runner runs a stretch, which takes longer than a tick.
	Runner background.Runner

	stretches []stretch
}

type stretch struct {
	salt  []byte
	proof *background.Task[[]byte]
}

// Stretched returns a copy that shares its proof for a listener with all copies of it, and starts to make that.
func (p Password) Stretched(schema uint64, listener link.PublicKey) Password {
	p.proof(schema, listener)
	p.stretches = slices.Clip(p.stretches)
	return p
}

// proof returns the proof for a listener, or starts to make it and reports false.
func (p *Password) proof(schema uint64, listener link.PublicKey) (proof []byte, ready bool) {
	if p.Text == "" {
		return nil, true
	}
	salt := slices.Concat([]byte(saltLabel), binary.BigEndian.AppendUint64(nil, schema), listener[:])
	i := slices.IndexFunc(p.stretches, func(s stretch) bool { return slices.Equal(s.salt, salt) })
	if i < 0 {
		text := []byte(p.Text)
		task := background.Start(p.Runner, func() []byte { return argon2.IDKey(text, salt, stretchPasses, stretchKiB, stretchLanes, proofSize) })
		p.stretches = append(p.stretches[max(0, len(p.stretches)+1-keptProofs):], stretch{salt, task})
		i = len(p.stretches) - 1
	}
	return p.stretches[i].proof.Result()
}

// The details of the refusals that another password could mend.
const (
	noPassword    = "this room needs a password"
	wrongPassword = "the password is wrong"
)

// WantsPassword reports whether an error is one of those.
func WantsPassword(err error) bool {
	e, ok := errors.AsType[*link.Error](err)
	return ok && e.Cause == link.Refused && (e.Detail == noPassword || e.Detail == wrongPassword)
}

// checkPassword compares a newcomer's proof with the one that is wanted, which is nil if the host has none.
func checkPassword(got, want []byte) *link.Error {
	switch {
	case want == nil:
		return refusal(cannotCheck)
	case len(got) == 0:
		return refusal(noPassword)
	case subtle.ConstantTimeCompare(got, want) != 1:
		return refusal(wrongPassword)
	}
	return nil
}
