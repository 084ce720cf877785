package relay

import (
	"cmp"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"time"

	"github.com/foretick/foretick/net/play"
)

// A room's code stands for the room's key, which its first host makes from its own and never gives away. That
// signs a grant to one match's key, which each successor inherits, and which signs each host's claim.

// A grant gives a room to a match. A later one outranks it, so a match's successors have no say in the next.
type grant struct {
	Room [ed25519.PublicKeySize]byte
	// Opened is when, in Unix milliseconds.
	Opened    int64
	Match     [ed25519.PublicKeySize]byte
	Signature [ed25519.SignatureSize]byte
}

// A deed is a grant, and the match's private key.
type deed struct {
	Grant grant
	Seed  [ed25519.SeedSize]byte
}

// A claim says who hosts a room. A relay can hide one, and cannot forge one.
type claim struct {
	Grant grant
	// Term is zero for the first host, and grows with each migration.
	Term      uint32
	Host      uint16
	Key       play.PublicKey
	Signature [ed25519.SignatureSize]byte
}

const (
	grantSize = 2*ed25519.PublicKeySize + 8 + ed25519.SignatureSize
	claimSize = grantSize + 4 + 2 + len(play.PublicKey{}) + ed25519.SignatureSize
)

func encode[T grant | deed | claim](v *T) []byte {
	b, _ := binary.Append(nil, binary.BigEndian, v) // its size is fixed
	return b
}

// decode gives the zero value for too few bytes.
func decode[T deed | claim](b []byte) (v T) {
	_, _ = binary.Decode(b, binary.BigEndian, &v)
	return v
}

// signedPart is all of a grant or a claim but its signature.
func signedPart[T grant | claim](v *T) []byte {
	b := encode(v)
	return b[:len(b)-ed25519.SignatureSize]
}

// newDeed is for a new match in the room that has the same code whenever the host has the same key.
func newDeed(now time.Time, host play.Key) (d deed) {
	seed := sha256.Sum256(slices.Concat([]byte("foretick room"), host[:]))
	room := ed25519.NewKeyFromSeed(seed[:])
	_, _ = rand.Read(d.Seed[:]) // it cannot fail
	d.Grant.Opened = now.UnixMilli()
	copy(d.Grant.Room[:], room[ed25519.SeedSize:])
	copy(d.Grant.Match[:], ed25519.NewKeyFromSeed(d.Seed[:])[ed25519.SeedSize:])
	copy(d.Grant.Signature[:], ed25519.Sign(room, signedPart(&d.Grant)))
	return d
}

func (d *deed) claim(term uint32, host uint16, key play.PublicKey) claim {
	c := claim{Grant: d.Grant, Term: term, Host: host, Key: key}
	copy(c.Signature[:], ed25519.Sign(ed25519.NewKeyFromSeed(d.Seed[:]), signedPart(&c)))
	return c
}

func (c *claim) code() code { return codeOf(c.Grant.Room) }

// holdsFor reports whether the claim goes back to the key of the room that has a code.
func (c *claim) holdsFor(room code) bool {
	g := &c.Grant
	return c.code() == room && ed25519.Verify(g.Room[:], signedPart(g), g.Signature[:]) && ed25519.Verify(g.Match[:], signedPart(c), c.Signature[:])
}

// outranks reports whether the claim is to the same room as another, and is the later.
func (c *claim) outranks(other *claim) bool {
	return c.Grant.Room == other.Grant.Room && cmp.Or(cmp.Compare(c.Grant.Opened, other.Grant.Opened), cmp.Compare(c.Term, other.Term)) > 0
}
