// Package relay lets players meet who cannot reach each other, as behind home routers.
// Everyone sends to one [Server], which carries many rooms, each found by a short code.
// It needs no game, and forwards what it cannot read.
package relay

// The layout of every datagram. A token is 8 bytes that a member makes up, and an id is
// a member's number in its room, in 2 bytes, big-endian.
//
//	enter     E1 token id last code:10 claim cookie:16
//	cookie    E2 token cookie:16                     proves the address; enter again with it
//	entered   E3 token id last claim                 the newest that the relay has
//	refused   E4 token reason:1
//	send      E5 token id payload                    to that member
//	deliver   E6 id payload                          from that member
//	stranger  E7 token                               the sender of a send must enter again
//	leave     E8 token
//
// A claim names the room's host, as claim.go says:
//
//	room:32 opened:8 match:32 signature:64 term:4 id key:32 signature:64
//
// last is the newest id that the room has given out. A member that has been in the room
// enters with the id, last and claim that it was told, and so brings the room back if the
// relay has lost it. A newcomer sends zeros, except that a host sends its claim.
//
// No answer is longer than what it answers, so a forged sender amplifies nothing.
// The one exception is STUN, on the same port: see stun.go.

import (
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/base32"
	"encoding/binary"
	"errors"
	"fmt"
	"net/url"
	"strings"
)

const (
	kindEnter = 0xe1 + iota
	kindCookie
	kindEntered
	kindRefused
	kindSend
	kindDeliver
	kindStranger
	kindLeave
)

type (
	token  [8]byte
	cookie [16]byte
)

const (
	codeSize  = 10
	headSize  = 1 + len(token{})
	enterSize = headSize + 2 + 2 + codeSize + claimSize + len(cookie{})
	hostID    = 1
)

// An entry is the body of an enter.
type entry struct {
	id, lastID uint16
	code       code
	claim      claim
	cookie     cookie
}

func parseEntry(b []byte) entry {
	return entry{
		id:     binary.BigEndian.Uint16(b),
		lastID: binary.BigEndian.Uint16(b[2:]),
		code:   code(b[4:]),
		claim:  decode[claim](b[4+codeSize:]),
		cookie: cookie(b[len(b)-len(cookie{}):]),
	}
}

// Why a relay refuses.
var (
	ErrNoRoom   = errors.New("no room has that code")
	ErrRoomFull = errors.New("the room takes no more machines")
	ErrBusy     = errors.New("the relay takes no more rooms or machines, at least from this address")
	ErrTaken    = errors.New("a room with this key is open already")
)

// refusals go on the wire by their index.
var refusals = [...]error{ErrNoRoom, ErrRoomFull, ErrBusy, ErrTaken}

// alphabet has no I, L, O or U, which are easily misread.
const alphabet = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"

// A code is 50 bits of the hash of the room's public key. A guest checks the claim that the relay
// gives against it, so the relay cannot put itself in the middle.
type code [codeSize]byte

func codeOf(key [ed25519.PublicKeySize]byte) code {
	sum := sha256.Sum256(key[:])
	return code([]byte(base32.NewEncoding(alphabet).EncodeToString(sum[:])))
}

func (c code) String() string { return string(c[:codeSize/2]) + "-" + string(c[codeSize/2:]) }

func parseCode(typed string) (code, error) {
	if link, err := url.Parse(strings.TrimSpace(typed)); err == nil && link.Query().Has("code") {
		typed = link.Query().Get("code")
	}
	s := strings.NewReplacer("-", "", " ", "", "I", "1", "L", "1", "O", "0").Replace(strings.ToUpper(strings.TrimSpace(typed)))
	if len(s) != codeSize || strings.Trim(s, alphabet) != "" {
		return code{}, fmt.Errorf("%q is no join code; one looks like 7K2QM-X94TB", typed)
	}
	return code([]byte(s)), nil
}

// Code spells the code that was typed, or is in a page's link, as Host does. It is empty if there is none.
func Code(typed string) string {
	c, err := parseCode(typed)
	if err != nil {
		return ""
	}
	return c.String()
}
