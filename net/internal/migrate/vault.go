package migrate

import (
	"encoding/binary"
	"slices"

	"github.com/foretick/foretick/internal/byteio"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/wire"
)

// maxVault bounds the bytes that a host can have a successor keep: two of the largest checkpoints, and a log.
const maxVault = 160 << 20

// A vault is what a successor has been supplied with, and cannot read.
type vault struct {
	deals []*sealedDeal // oldest first
	log   [][]byte      // rekeys and entries, each with its sort, from the oldest deal on
	bytes int
}

type sealedDeal struct {
	header
	checkpoint []byte
	start      int // in the log
	// whole is set once all of the checkpoint has come, and acked once the machine has its map too.
	whole, acked bool
}

// keptOverhead is about what it takes to keep even an empty message.
const keptOverhead = 32

// add takes a supply message. It is false if the vault had to drop all that it had.
func (v *vault) add(body []byte) bool {
	v.bytes += len(body) + keptOverhead
	if len(body) == 0 || v.bytes > maxVault || len(v.deals) > 2 {
		*v = vault{}
		return false
	}
	switch sort, rest := body[0], body[1:]; {
	case sort == supplyDeal:
		h, _ := wire.Parse[header](rest)
		v.deals = append(v.deals, &sealedDeal{header: h, start: len(v.log)})
	case sort == supplyRekey:
		v.log = append(v.log, slices.Clone(body))
		v.keepOnly(rest)
	case len(v.deals) == 0:
		v.bytes = 0
	case sort == supplyEntry:
		v.log = append(v.log, slices.Clone(body))
	default:
		d := v.deals[len(v.deals)-1]
		d.checkpoint, d.whole = append(d.checkpoint, rest...), sort == supplyLast
	}
	return true
}

// wrapOf finds a deal's part of a rekey.
func wrapOf(rekey []byte, id uint32) []byte {
	for wrap := range slices.Chunk(rekey, wrapSize) {
		if len(wrap) == wrapSize && binary.BigEndian.Uint32(wrap) == id {
			return wrap[4:]
		}
	}
	return nil
}

// keepOnly drops the deals that a rekey leaves out, and the log that only they needed.
func (v *vault) keepOnly(rekey []byte) {
	v.deals = slices.DeleteFunc(v.deals, func(d *sealedDeal) bool { return wrapOf(rekey, d.ID) == nil })
	first := len(v.log)
	if len(v.deals) > 0 {
		first = v.deals[0].start
	}
	v.log, v.bytes = slices.Delete(v.log, 0, first), 0
	for _, d := range v.deals {
		d.start -= first
		v.bytes += len(d.checkpoint)
	}
	for _, msg := range v.log {
		v.bytes += len(msg) + keptOverhead
	}
}

func (v *vault) able() bool {
	return slices.ContainsFunc(v.deals, func(d *sealedDeal) bool { return d.acked })
}

// An Estate is all that the last host left.
type Estate struct {
	state
	// Plan is that of the world in the checkpoint, which is the model's own bytes. Frames follow it.
	Plan       *match.Plan
	Checkpoint []byte
	Frames     [][]byte
	// Next is the plan of the world that the match has travelled to since, if it has.
	Next *match.Plan
}

// open unseals a deal, and the log from there on. It trusts nothing in them.
func (v *vault) open(d *sealedDeal, k key) (*Estate, error) {
	plain, err := k.series(forCheckpoint).open(d.checkpoint)
	if err != nil {
		return nil, err
	}
	r, e := byteio.Reader{Rest: plain}, &Estate{}
	sound := e.take(entryState, r.Bytes(len(plain))) && e.take(entryPlan, r.Bytes(len(plain)))
	e.Plan, e.Next, e.Checkpoint = e.Next, nil, r.Bytes(len(plain))
	rekeys, entries := k.series(forRekeys), key{}.series(forEntries)
	for _, msg := range v.log[d.start:] {
		if msg[0] == supplyRekey {
			plain, err = rekeys.open(wrapOf(msg[1:], d.ID))
			if err != nil {
				return nil, err
			}
			entries = key(plain).series(forEntries)
			continue
		}
		plain, err = entries.open(msg[1:])
		sound = sound && err == nil && len(plain) > 0 && e.take(plain[0], plain[1:])
	}
	if !sound || !r.Done() {
		return nil, errSealed
	}
	return e, nil
}

func (e *Estate) take(sort byte, body []byte) (ok bool) {
	switch sort {
	case entryState:
		e.state, ok = wire.Parse[state](body)
		return ok && !slices.Contains(e.Register.Parties, nil) && len(e.Warrants) > 0
	case entryPlan:
		e.Next, ok = wire.Parse[*match.Plan](body)
		return ok && e.Next != nil && e.Next.Check() == nil
	}
	if e.Next == nil {
		e.Frames = append(e.Frames, body)
	}
	return true
}
