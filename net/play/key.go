package play

import (
	"encoding/hex"
	"errors"

	"github.com/foretick/foretick/net/internal/link"
)

// A Key is a host's private key. Any 32 random bytes make one.
type Key [32]byte

// NewKey makes a random key.
func NewKey() Key { return Key(link.NewKey()) }

// Public is the key that guests may pin.
func (k Key) Public() PublicKey { return PublicKey(link.Key(k).Public()) }

// A PublicKey is what a host, or an issuer of tokens, is known by. As text it is 64
// hexadecimal digits.
type PublicKey [32]byte

// IsZero reports whether k is no key.
func (k PublicKey) IsZero() bool { return k == PublicKey{} }

// String gives the key as text.
func (k PublicKey) String() string { return hex.EncodeToString(k[:]) }

// MarshalText implements encoding.TextMarshaler.
func (k PublicKey) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (k *PublicKey) UnmarshalText(text []byte) error {
	var read PublicKey
	if link.DecodeHex(read[:], text) != nil {
		return errors.New("a key is 64 hexadecimal digits")
	}
	*k = read
	return nil
}
