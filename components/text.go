package components

import (
	"bytes"
	"strings"
	"unicode/utf8"
)

// Text stands in for a string in a component. It holds up to 32 bytes of UTF-8.
type Text struct {
	Bytes [32]byte `net:"exact,snap"`
}

// NewText returns as many whole code points of s as fit, up to its first NUL. To cut
// between what a reader takes for characters, give it the result of CleanText.
func NewText(s string) (t Text) {
	n := 0
	for _, r := range s {
		if r == 0 || n+utf8.RuneLen(r) > len(t.Bytes) {
			break
		}
		n += utf8.EncodeRune(t.Bytes[n:], r)
	}
	return t
}

// String returns the text, which is valid UTF-8 whatever a server sent.
func (t Text) String() string {
	text, _, _ := bytes.Cut(t.Bytes[:], []byte{0})
	return strings.ToValidUTF8(string(text), string(utf8.RuneError))
}
