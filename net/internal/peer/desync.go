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
	"github.com/foretick/foretick/net/internal/record"
	"github.com/foretick/foretick/net/internal/wire"
)

// evidencePatience is how long a peer that knows of a desync waits to learn more.
const evidencePatience = 5 * time.Second

// A desyncSearch is a peer's part in finding a desync. One whose chain differs from
// another's stops, and sends it its recent hashes. That one answers with its
// world on the first tick that differs, which stops everyone, and those who
// disagree with it show theirs. Each ends once it has seen a world unlike its own.
type desyncSearch struct {
	ahead     []checksum  // the others' that it has not confirmed yet
	early     []evidence  // likewise
	suspected engine.Tick // if not zero, the desync is on this tick or before
	since     time.Time
	shown     bool
}

func (q *desyncSearch) frozen() bool { return q.suspected != 0 }

func (p *Peer) check(c checksum) {
	if !slices.ContainsFunc(p.ahead, func(o checksum) bool { return o.from == c.from }) && len(p.ahead) < maxStreams {
		p.ahead = append(p.ahead, c)
	}
	p.compare()
}

// compare checks the others' chains against its own, as far as it has confirmed.
func (p *Peer) compare() {
	p.ahead = slices.DeleteFunc(p.ahead, func(c checksum) bool {
		if c.tick > p.confirmed || c.tick < p.oldest() || p.frozen() {
			return c.tick <= p.confirmed
		}
		if p.meter.Shared.HashesCompared++; c.chain != p.at(c.tick).chain {
			d := dispute{Peer: c.from, First: p.oldest()}
			for tick := d.First; tick <= c.tick; tick++ {
				d.Hashes = append(d.Hashes, p.at(tick).hash)
			}
			p.suspected, p.since = max(c.tick, 1), p.updated
			p.uplink.Tell(wire.JSON(wire.KindDispute, d))
		}
		return true
	})
}

func (p *Peer) answer(d dispute) {
	for i, hash := range d.Hashes {
		if tick := d.First + engine.Tick(i); tick >= p.oldest() && tick <= p.confirmed && hash != p.at(tick).hash {
			p.show(tick, d.Peer)
			return
		}
	}
}

func (p *Peer) show(tick engine.Tick, to engine.ConnID) {
	if p.uploading() {
		return
	}
	m := p.at(tick)
	p.uplink.Tell(wire.JSON(wire.KindEvidence, evidence{
		Peer: to, Tick: tick, Hash: m.hash, State: p.packed(tick), Draws: m.output.Draws,
	}))
}

func (p *Peer) weigh(now time.Time, e evidence) {
	if p.uplink.State.Stage == match.Ended {
		return
	}
	if e.Tick > p.confirmed && len(p.early) < match.MaxPeers {
		p.early = append(p.early, e)
	}
	if e.Tick < p.oldest() || e.Tick > p.confirmed {
		return
	}
	if !p.frozen() {
		p.since = now
	}
	p.suspected = max(e.Tick, 1)
	m := p.at(e.Tick)
	if m.hash == e.Hash {
		return
	}
	if p.own != nil && !p.shown {
		p.shown = true
		p.show(e.Tick, 0)
	}
	image, err := sim.Unpack(e.State)
	if err != nil {
		return
	}
	there, err := state.Decode(image.State)
	if err != nil {
		return
	}
	here := state.Capture(&m.snapshot)
	d := match.Explain(e.Tick, here, there, wire.CleanLine(e.Who))
	match.Audit(d, m.output.Draws, e.Draws)
	p.end(d, replay.Witness{Tick: e.Tick, Who: "the world that recorded this", State: here.Bytes()}, replay.Witness{Tick: e.Tick, Who: d.Other, State: image.State})
}

// revisit weighs the evidence that came before its tick was confirmed.
func (p *Peer) revisit(now time.Time) {
	early := p.early
	p.early = nil
	for _, e := range early {
		p.weigh(now, e)
	}
}

func (p *Peer) await(now time.Time) {
	if now.Sub(p.since) > evidencePatience {
		p.giveUp()
	}
}

// giveUp ends a desyncSearch with what little is known.
func (p *Peer) giveUp() {
	if p.frozen() && p.meter.Shared.Desyncs == 0 {
		p.end(&foretick.Desync{Tick: p.suspected, Cause: "the peers' hashes differ by then, but no state came to say where"})
	}
}

func (p *Peer) end(d *foretick.Desync, witnesses ...replay.Witness) {
	p.meter.Shared.Desyncs++
	r, err := p.recorder, error(nil)
	if r == nil {
		r, err = p.salvage()
	}
	if err != nil {
		p.options.Log.Warn("the desync's replay cannot be saved", "error", err)
	} else {
		for _, w := range witnesses {
			r.Witness(w)
		}
		d.Replay, p.recorder = r.Path(), r
	}
	p.uplink.State = match.Failed(d)
}

// salvage starts a replay of the ticks that are still remembered.
func (p *Peer) salvage() (*record.Recorder, error) {
	f, err := os.CreateTemp(p.options.Seam.TempDir(), "desync-*.replay")
	if err != nil {
		return nil, err
	}
	if err := f.Close(); err != nil {
		return nil, fmt.Errorf("cannot create %s: %w", f.Name(), err)
	}
	r, err := record.NewArchive(f.Name(), background.Inline, p.options.Log).Start(p.plan.Model, p.loop)
	if err != nil {
		return nil, err
	}
	r.Keyframe(p.checkpoint(p.oldest()))
	for tick := p.oldest() + 1; tick <= p.confirmed; tick++ {
		r.Record(p.at(tick).step())
	}
	return r, nil
}
