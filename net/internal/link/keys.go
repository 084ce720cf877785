package link

import (
	"bytes"
	"crypto/cipher"
	"encoding/binary"
	"encoding/hex"

	"github.com/flynn/noise"
	"golang.org/x/crypto/chacha20poly1305"
)

// A Key is a listener's private X25519 key. Any 32 random bytes make one.
type Key [keySize]byte

// A PublicKey identifies a listener to those who dial it.
type PublicKey [keySize]byte

// MarshalText gives the key in hexadecimal.
func (k PublicKey) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, k[:]), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (k *PublicKey) UnmarshalText(text []byte) error { return DecodeHex(k[:], text) }

// DecodeHex fills dst from text of exactly twice its length.
func DecodeHex(dst, text []byte) error {
	if len(text) != 2*len(dst) {
		return hex.ErrLength
	}
	_, err := hex.Decode(dst, text)
	return err
}

// NewKey returns a random key.
func NewKey() Key {
	var k Key
	random(k[:])
	return k
}

// Public returns the key that diallers may pin.
func (k Key) Public() PublicKey { return PublicKey(k.pair().Public) }

func (k Key) pair() noise.DHKey { return must(noise.DH25519.GenerateKeypair(bytes.NewReader(k[:]))) }

// noiseConfig is Noise_NX_25519_ChaChaPoly_BLAKE2s, bound to the version and the ticket.
func noiseConfig(t ticket) noise.Config {
	return noise.Config{
		CipherSuite: noise.NewCipherSuite(noise.DH25519, noise.CipherChaChaPoly, noise.HashBLAKE2s),
		Pattern:     noise.HandshakeNX,
		Prologue:    appendGreeting(nil, typeInit, t),
	}
}

// A seal protects one direction. Its nonce is the packet's whole 64-bit sequence
// number, which never repeats.
type seal struct {
	aead  cipher.AEAD
	nonce [chacha20poly1305.NonceSize]byte
}

func newSeal(s *noise.CipherState) seal {
	key := s.UnsafeKey()
	return seal{aead: must(chacha20poly1305.New(key[:]))}
}

// close encrypts what follows the header in place, and appends the tag.
func (s *seal) close(sequence uint64, packet []byte, header int) []byte {
	binary.LittleEndian.PutUint64(s.nonce[4:], sequence)
	return s.aead.Seal(packet[:header], s.nonce[:], packet[header:], packet[:header])
}

func (s *seal) open(dst []byte, sequence uint64, packet []byte, header int) ([]byte, bool) {
	binary.LittleEndian.PutUint64(s.nonce[4:], sequence)
	plain, err := s.aead.Open(dst, s.nonce[:], packet[header:], packet[:header])
	return plain, err == nil
}

// must is for calls that fail only on a wrong key size or pattern, both fixed here.
func must[T any](v T, err error) T {
	if err != nil {
		panic("link: cannot set up the cipher: " + err.Error())
	}
	return v
}
