package peer

import (
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/replay"
	"github.com/foretick/foretick/internal/sim"
	"github.com/foretick/foretick/internal/state"
	"github.com/foretick/foretick/net/internal/background"
	"github.com/foretick/foretick/net/internal/match"
	recording "github.com/foretick/foretick/net/internal/record"
	"github.com/foretick/foretick/net/internal/wire"
)

// A desyncSearch is a peer's part in finding a desync. The hub tells it of one, and it stops. If it is
// asked to, it sends its recent hashes to a peer that differs, which answers with its world on the first
// tick that does. An outvoted peer then saves its report and asks for a fresh state. With no majority,
// the one that asked shows its world too, and each ends once it has seen one unlike its own.
type desyncSearch struct {
	finding  *finding
	disputed bool
	evidence []evidence // that has yet to be weighed
	// lastRight is the last tick that is not known to be wrong.
	lastRight engine.Tick
	found     *foretick.Desync
	concluded bool
}

type evidence struct {
	evidenceHead
	packed []byte
}

// frozen reports whether the peer has come to a tick that is known to differ.
func (p *Peer) frozen() bool {
	return p.finding != nil && (p.confirmed >= p.finding.Tick || p.final != nil)
}

func (p *Peer) takeFinding(now time.Time, f finding) bool {
	if p.finding == nil && !p.late && f.Tick > 0 {
		p.finding, p.movedAt = &f, now
		p.lastRight = f.Tick - min(f.Tick, pollTicks)
	}
	return true
}

func (p *Peer) takeEvidence(e evidenceHead, packed []byte) {
	const worlds = 2 // the most that are shown
	if p.finding != nil && len(p.evidence) < worlds {
		p.evidence = append(p.evidence, evidence{e, packed})
	}
}

// search takes the search as far as it can go.
func (p *Peer) search(now time.Time) {
	f := p.finding
	if f == nil || p.concluded || p.ended() {
		return
	}
	if p.frozen() {
		p.uplink.State.Stalled, p.uplink.State.CatchingUp = true, false
		p.dispute()
		for _, e := range p.evidence {
			p.weigh(e)
		}
		p.evidence = nil
	}
	waitedOut := now.Sub(p.movedAt) > parcelPatience
	if waitedOut || !f.Split && !f.Asks {
		p.reportLittle()
	}
	if p.found != nil && (waitedOut || !p.busy()) {
		p.conclude()
	}
}

func (p *Peer) dispute() {
	if !p.finding.Asks || p.disputed {
		return
	}
	p.disputed = true
	// The search ends at the poll, after which more and more differs. The replay needs a tick to start from.
	last := min(p.finding.Tick, p.confirmed)
	d := dispute{First: min(p.oldest()+1, last)}
	for tick := d.First; tick <= last && p.recall(tick) != nil; tick++ {
		d.Hashes = append(d.Hashes, p.recall(tick).hash)
	}
	p.uplink.Tell(wire.JSON(wire.KindDispute, d))
}

func (p *Peer) answer(d dispute) bool {
	for i, hash := range d.Hashes {
		tick := d.First + engine.Tick(i)
		if m := p.recall(tick); m != nil && hash != m.hash {
			// The first that differs is known only if the one before does not.
			p.show(m, evidenceHead{Peer: d.Peer, Earliest: i > 0 && p.recall(tick-1) != nil || tick == 1})
			return true
		}
	}
	p.post(func() match.Parcel {
		return match.Parcel{Head: wire.JSON(wire.KindEvidence, evidenceHead{Peer: d.Peer})}
	})
	return true
}

func (p *Peer) show(m *moment, e evidenceHead) {
	e.Tick, e.Hash, e.Draws = m.tick, m.hash, slices.Clone(m.output.Draws)
	image := p.checkpoint(m).Image()
	p.post(func() match.Parcel {
		packed := image.Pack()
		e.Size = len(packed)
		return match.Parcel{Head: wire.JSON(wire.KindEvidence, e), Body: packed}
	})
}

func (p *Peer) weigh(e evidence) {
	m := p.recall(e.Tick)
	switch {
	case p.found != nil:
		return
	case e.Size == 0 || m == nil:
		p.reportLittle()
		return
	case m.hash == e.Hash:
		return
	}
	if p.finding.Split && p.finding.Asks {
		p.show(m, evidenceHead{Earliest: e.Earliest})
	}
	there, image := decodeWorld(e.packed)
	if there == nil {
		p.reportLittle()
		return
	}
	here := state.Capture(&m.snapshot)
	d := match.Explain(e.Tick, here, there, wire.CleanLine(e.Who))
	match.Audit(d, m.output.Draws, e.Draws)
	if e.Earliest {
		p.lastRight = e.Tick - 1
	} else if d.Cause == "" {
		d.Cause = "it may have begun a few ticks earlier, in another field"
	}
	p.tellDesync(d, here, there, e.Earliest)
	p.saveReport(d, replay.Witness{Tick: e.Tick, Who: "the world that recorded this", State: here.Bytes()}, replay.Witness{Tick: e.Tick, Who: d.Other, State: image})
}

// decodeWorld is nil for one that cannot be read. image is its bytes.
func decodeWorld(packed []byte) (world *state.Image, image []byte) {
	unpacked, err := sim.Unpack(packed)
	if err != nil {
		return nil, nil
	}
	world, err = state.Decode(unpacked.State)
	if err != nil {
		return nil, nil
	}
	return world, unpacked.State
}

// reportLittle makes the report with what little is known, unless there is one.
func (p *Peer) reportLittle() {
	if p.found == nil {
		d := &foretick.Desync{Tick: p.finding.Tick, Cause: "the peers' hashes differ by then, but no state came to say where"}
		p.tellDesync(d, nil, nil, false)
		p.saveReport(d)
	}
}

func (p *Peer) saveReport(d *foretick.Desync, witnesses ...replay.Witness) {
	p.meter.Shared.Desyncs++
	p.found, p.meter.Desync = d, d
	r, err := p.recorder, error(nil)
	if r.Path() == "" {
		r, err = p.salvage(d.Tick)
	}
	if err != nil {
		p.options.Log.Warn("the desync's replay cannot be saved", "error", err)
		return
	}
	for _, w := range witnesses {
		r.Witness(w)
	}
	r.TakeStates(p.recorder)
	d.Replay, p.recorder = r.Path(), r
}

func (f *finding) fatal() bool { return f.Split || f.Last }

func (p *Peer) conclude() {
	p.concluded = true
	if p.finding.fatal() {
		p.uplink.State = match.Failed(p.found)
		return
	}
	p.options.Log.Warn("this machine's world differs from that of most, and is being replaced", "error", p.found)
	p.uplink.Tell([]byte{byte(wire.KindWantState)})
}

// giveUp cuts short the search of a world that is closing.
func (p *Peer) giveUp() {
	if p.finding == nil || p.concluded {
		return
	}
	p.reportLittle()
	p.conclude()
}

// salvage starts a replay of the ticks that are still remembered, or of just the one that differs if that is before them.
func (p *Peer) salvage(differs engine.Tick) (*recording.Recorder, error) {
	f, err := os.CreateTemp(p.options.Seam.TempDir(), "desync-*.replay")
	if err != nil {
		return nil, err
	}
	if err := f.Close(); err != nil {
		return nil, fmt.Errorf("cannot create %s: %w", f.Name(), err)
	}
	r, err := recording.NewArchive(recording.Paths{Replay: f.Name()}, background.Inline, p.options.Log).Start(p.plan.Model, p.loop)
	if err != nil {
		return nil, err
	}
	if m := p.recall(differs); m != nil && differs <= p.oldest() {
		r.Keyframe(p.checkpoint(m))
		return r, nil
	}
	r.Keyframe(p.checkpoint(p.at(p.oldest())))
	for tick := p.oldest() + 1; tick <= p.confirmed; tick++ {
		r.Record(p.at(tick).step())
	}
	return r, nil
}
