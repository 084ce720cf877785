package main

import (
	_ "embed"
	"encoding/binary"
)

const colyseusPackage = "@colyseus/schema@5.0.34"

//go:embed colyseus.mjs
var colyseusScript []byte

// colyseus is the peer's coder.
type colyseus struct{ nodePeer }

func newColyseus() (colyseus, error) {
	p, err := installPeer("Colyseus", colyseusPackage, colyseusScript)
	return colyseus{p}, err
}

func (c colyseus) send(s *script) (coding, error) {
	if c.dir == "" {
		return notRun, nil
	}
	var in []byte
	for _, people := range s.ticks {
		for _, p := range people {
			for _, v := range [...]uint16{p.X, p.Y, p.Heading, uint16(p.Health), uint16(p.State)} {
				in = binary.NativeEndian.AppendUint16(in, v)
			}
		}
	}
	return askPeer[coding](c.nodePeer, in, crowdSize)
}
