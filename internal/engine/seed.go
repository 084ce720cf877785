package engine

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"

	"github.com/foretick/foretick/internal/revision"
)

// NewSecret returns a seed that nobody can guess. It is never zero.
func NewSecret() uint64 {
	var b [8]byte
	_, _ = rand.Read(b[:]) // it cannot fail
	return max(binary.LittleEndian.Uint64(b[:]), 1)
}

// Derive makes a seed for one purpose, from which the secret cannot be worked out.
func Derive(secret uint64, purpose string) uint64 {
	sum := sha256.Sum256(append(binary.LittleEndian.AppendUint64(nil, secret), purpose...))
	return binary.LittleEndian.Uint64(sum[:])
}

// PublicSeed is the seed that every machine knows, in a match with that secret.
func (d *Definition) PublicSeed(secret uint64) uint64 {
	if d.Revision < revision.SecretSeed {
		return secret
	}
	return Derive(secret, "public")
}
