package relay

import (
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/binary"
	"slices"

	"github.com/foretick/foretick/net/play"
)

// A deed is a room's private key. Its first host makes it, and each successor inherits it with the match.
type deed ed25519.PrivateKey

// deedOf gives the same deed, and so the same code, for the same key. It tells nothing of that key.
func deedOf(host play.Key) deed {
	seed := sha256.Sum256(slices.Concat([]byte("foretick room"), host[:]))
	return deed(ed25519.NewKeyFromSeed(seed[:]))
}

// A claim says who hosts a room. It is signed with the deed, so a relay can hide one and cannot forge one.
type claim struct {
	Room [ed25519.PublicKeySize]byte
	// Term is zero for the first host, and grows with each migration.
	Term      uint32
	Host      uint16
	Key       play.PublicKey
	Signature [ed25519.SignatureSize]byte
}

const claimSize = ed25519.PublicKeySize + 4 + 2 + len(play.PublicKey{}) + ed25519.SignatureSize

func (d deed) claim(term uint32, host uint16, key play.PublicKey) claim {
	c := claim{Term: term, Host: host, Key: key}
	copy(c.Room[:], d[ed25519.SeedSize:])
	copy(c.Signature[:], ed25519.Sign(ed25519.PrivateKey(d), c.signed()))
	return c
}

func parseClaim(b []byte) (c claim) {
	_, _ = binary.Decode(b, binary.BigEndian, &c) // its size has been checked
	return c
}

func (c *claim) appendTo(b []byte) []byte {
	b, _ = binary.Append(b, binary.BigEndian, c) // its size is fixed
	return b
}

func (c *claim) signed() []byte { return c.appendTo(nil)[:claimSize-ed25519.SignatureSize] }

func (c *claim) code() code { return codeOf(c.Room) }

// holdsFor reports whether the claim was made with the deed of the room that has a code.
func (c *claim) holdsFor(room code) bool {
	return c.code() == room && ed25519.Verify(c.Room[:], c.signed(), c.Signature[:])
}
