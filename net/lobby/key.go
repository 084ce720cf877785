package lobby

import (
	"bytes"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
)

// A PublicKey is a server's or a token issuer's. As text it is 64 hexadecimal digits.
type PublicKey [32]byte

// IsZero reports whether k is no key.
func (k PublicKey) IsZero() bool { return k == PublicKey{} }

// String gives the key as text.
func (k PublicKey) String() string { return hex.EncodeToString(k[:]) }

// MarshalText implements encoding.TextMarshaler.
func (k PublicKey) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (k *PublicKey) UnmarshalText(text []byte) error { return decodeKey((*[32]byte)(k), text) }

func decodeKey(k *[32]byte, text []byte) error {
	b, err := hex.AppendDecode(nil, text)
	if err != nil || len(b) != len(k) {
		return errors.New("a key is 64 hexadecimal digits")
	}
	copy(k[:], b)
	return nil
}

// KeyFile returns the private key in a file, for a server or a token issuer. If
// there is no such file it makes one with a new key, which only its owner can read.
func KeyFile(path string) (key [32]byte, err error) {
	text, err := readTyped(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		_, _ = rand.Read(key[:]) // it cannot fail
		err = writeKey(path, key)
	case err == nil:
		err = decodeKey(&key, bytes.TrimSpace(text))
	}
	if err != nil {
		return [32]byte{}, fmt.Errorf("cannot use the key file %s: %w", path, err)
	}
	return key, nil
}

func writeKey(path string, key [32]byte) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(f, "%x\n", key)
	if err = errors.Join(err, f.Sync(), f.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}
