// Package migrate replaces a host who is gone, and gives nothing away before then.
//
// The host supplies two successors with its state, sealed. For each it deals a key, of which
// every seated machine gets a share. When the host falls silent, each machine sends its share
// with its vote, and the votes of a majority open the key. A host who hands over sends the key itself.
//
// A Succession is the host's part and a Standby a guest's. The rules of the election are in election.go.
package migrate

import (
	"crypto/cipher"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"slices"

	"github.com/cloudflare/circl/group"
	"github.com/cloudflare/circl/secretsharing"
	"golang.org/x/crypto/chacha20poly1305"

	"github.com/foretick/foretick/net/internal/wire"
)

// A key seals. That of a deal is a scalar of Ristretto255.
type key [32]byte

// A share is one machine's part of a deal's key.
type share struct {
	Deal  uint32
	Index uint16 // from 1
	Value [32]byte
}

var errSealed = errors.New("what the host sent cannot be opened")

func bytesOf(s group.Scalar) [32]byte {
	b, _ := s.MarshalBinary() // it cannot fail
	return [32]byte(b)
}

// split makes a key, and n shares of which any threshold open it.
func split(deal uint32, threshold, n int) (key, []share) {
	secret := group.Ristretto255.RandomScalar(rand.Reader)
	var shares []share
	for i, s := range secretsharing.New(rand.Reader, uint(threshold-1), secret).Share(uint(n)) {
		shares = append(shares, share{deal, uint16(i + 1), bytesOf(s.Value)})
	}
	return bytesOf(secret), shares
}

// combine undoes split. The shares must have distinct indexes.
func combine(threshold int, shares []share) (key, error) {
	var parts []secretsharing.Share
	for _, s := range shares {
		part := secretsharing.Share{ID: group.Ristretto255.NewScalar().SetUint64(uint64(s.Index)), Value: group.Ristretto255.NewScalar()}
		if err := part.Value.UnmarshalBinary(s.Value[:]); err != nil {
			return key{}, err
		}
		parts = append(parts, part)
	}
	secret, err := secretsharing.Recover(uint(threshold-1), parts)
	if err != nil {
		return key{}, err
	}
	return bytesOf(secret), nil
}

// digest lets a successor tell a true share from a false one, and tells it nothing else.
func (s share) digest() wire.Nonce {
	b, _ := binary.Append([]byte("foretick share"), binary.BigEndian, s) // its size is fixed
	sum := sha256.Sum256(b)
	return wire.Nonce(sum[:])
}

func newKey() (k key) {
	_, _ = rand.Read(k[:]) // it cannot fail
	return k
}

// A sealer seals or opens a series of messages under one key, in order.
type sealer struct {
	aead  cipher.AEAD
	count uint64
}

// series starts the series of a key that has this purpose. No two may share both.
func (k key) series(purpose string) *sealer {
	sum := sha256.Sum256(slices.Concat(k[:], []byte(purpose)))
	aead, _ := chacha20poly1305.New(sum[:]) // the size is right
	return &sealer{aead: aead}
}

func (s *sealer) nonce() []byte {
	s.count++
	return binary.BigEndian.AppendUint64(make([]byte, 4, chacha20poly1305.NonceSize), s.count)
}

func (s *sealer) seal(to, plain []byte) []byte { return s.aead.Seal(to, s.nonce(), plain, nil) }

func (s *sealer) open(sealed []byte) ([]byte, error) {
	plain, err := s.aead.Open(nil, s.nonce(), sealed, nil)
	if err != nil {
		return nil, errSealed
	}
	return plain, nil
}
