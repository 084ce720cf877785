package match

import (
	"slices"

	"github.com/foretick/foretick/net/internal/wire"
)

// Supply is a server's world at some tick, and the frames since.
type Supply struct {
	Keyframe []byte
	Frames   [][]byte // each begins with its first tick
	partial  []byte
	since    int // how many of Frames came before the keyframe that is arriving
	bytes    int
}

// MaxSupply bounds the bytes that a server can have a client keep.
const MaxSupply = 64 << 20

// The first byte of a piece of keyframe has these flags.
const (
	KeyframeBegins = 1 << iota
	KeyframeEnds
)

// add takes a message of the supply. An empty one voids all before it.
func (s *Supply) add(kind wire.Kind, body []byte) {
	if s.bytes += len(body); s.bytes > MaxSupply || len(body) == 0 {
		*s = Supply{}
		return
	}
	if kind == wire.KindFrames {
		s.Frames = append(s.Frames, slices.Clone(body))
		return
	}
	if body[0]&KeyframeBegins != 0 {
		s.partial, s.since = nil, len(s.Frames)
	}
	if s.partial = append(s.partial, body[1:]...); body[0]&KeyframeEnds != 0 {
		*s = Supply{Keyframe: s.partial, Frames: slices.Clone(s.Frames[s.since:]), bytes: len(s.partial)}
	}
}
