package peer

import (
	"errors"
	"math"
	"time"

	"github.com/foretick/foretick/internal/bitio"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/stats"
	"github.com/foretick/foretick/net/internal/wire"
)

var errFlooded = errors.New("the hub has sent more than this machine can keep")

// An exchange is what a peer shares with one hub.
type exchange struct {
	pipe
	prefaced bool
	terms    terms
	bodies   bodies
	sentAt   time.Time
	// lastRecord is the last that has gone into the pipe.
	lastRecord record
	recordTick engine.Tick
}

// Receive takes a message of the hub's.
func (p *Peer) Receive(now time.Time, m *wire.Message) {
	understood := p.takeMessage(now, m)
	if !understood {
		stats.Add(&p.meter.Shared.DroppedPackets, "malformed", 1)
	}
}

func (p *Peer) takeMessage(now time.Time, m *wire.Message) bool {
	switch m.Kind {
	case wire.KindRecords:
		return p.takePacket(m.Body, m.At)
	case wire.KindCommand:
		return p.takeBody(m.Body)
	case wire.KindPiece:
		return p.takePiece(now, m.Body)
	case wire.KindWantState:
		return handle(m.Body, p.giveState)
	case wire.KindState:
		return handle(m.Body, func(s stateHead) bool { return p.expect(now, s.Size, func(parcel []byte) { p.load(s, parcel) }) })
	case wire.KindFinding:
		return handle(m.Body, func(f finding) bool { return p.takeFinding(now, f) })
	case wire.KindDispute:
		return handle(m.Body, p.answer)
	case wire.KindEvidence:
		return handle(m.Body, func(e evidenceHead) bool {
			return p.expect(now, e.Size, func(parcel []byte) { p.takeEvidence(e, parcel) })
		})
	case wire.KindOutcome:
		p.runOut()
		return true
	}
	return false
}

func (p *Peer) breach(err error) {
	p.uplink.State.Fail(&link.Error{Cause: link.Failed, Detail: "a breach of the protocol: " + err.Error()})
}

func (p *Peer) takePacket(body []byte, at time.Time) bool {
	r := bitio.NewReader(body)
	started := r.Bool()
	if started {
		stamp := readTime(&r, p.stamp)
		if !r.OK() || math.Abs(stamp) > float64(open) {
			return false
		}
		p.noteStamp(stamp, at)
	} else {
		p.noteWaiting(r.Uint(2), r.Uint(2))
	}
	ok := p.read(at, &r, body)
	if len(p.in.unread) > maxBacklog {
		p.breach(errFlooded)
	}
	return ok
}

func (p *Peer) noteWaiting(seated, quorum uint64) {
	if s := &p.uplink.State; !p.started && !p.ended() {
		s.Stage, s.Progress = match.Waiting, min(1, float64(seated)/float64(max(quorum, 1)))
	}
}

func (p *Peer) takeBody(body []byte) bool {
	r := bitio.NewReader(body)
	number, cmd := r.Count(0, math.MaxInt32), wire.ReadCommand(&r)
	if !r.Done() {
		return false
	}
	p.bodies.add(number, cmd)
	if p.bodies.size > maxBacklog {
		p.breach(errFlooded)
	}
	return true
}

// readPages reads those that have come, and leaves the rest as bytes while it is far behind.
func (p *Peer) readPages() {
	for !p.ended() && (!p.prefaced || p.log.closed() < p.confirmed+maxAhead) {
		page, size := p.in.page()
		if size == 0 {
			return
		}
		err := p.readPage(page)
		if errors.Is(err, errNoBody) {
			return
		}
		if err != nil {
			p.breach(err)
		}
		p.in.skip(size)
	}
}

func (p *Peer) readPage(page []byte) error {
	r := bitio.NewReader(page)
	sort := readSort(&r)
	switch {
	case sort == notePage:
		return p.takeNote(&r)
	case sort == prefacePage && !p.prefaced:
		return p.takePreface(&r)
	case sort == prefacePage || !p.prefaced:
		return errPage
	}
	commands, err := p.log.read(&r, &p.bodies)
	if err == nil {
		p.noteGrowth(commands)
	}
	return err
}

func (p *Peer) takeNote(r *bitio.Reader) error {
	n := readNote(r, p.terms)
	if !r.Done() {
		return errPage
	}
	p.terms = n.terms
	p.meter.Shared.HashesCompared += n.agreed
	p.meter.Shared.LateInputs += n.late
	return nil
}

func (p *Peer) takePreface(r *bitio.Reader) error {
	log, err := readPreface(r, p.log.coder)
	if err != nil {
		return err
	}
	if p.own != nil && log.stream(p.id) == nil {
		return errPage
	}
	p.log, p.prefaced, p.started = log, true, true
	p.noteGrowth(log.commands)
	return nil
}

func (p *Peer) noteGrowth(commands []placed) {
	p.news, p.logged = true, false
	p.own = p.log.stream(p.id)
	p.notePlaced(commands)
}

func (p *Peer) send(now time.Time) {
	p.sentAt = now
	p.pipe.send(now, p.uplink.Conn, p.plan.Duration(max(p.frame, 1)), &p.writer, p.writeHead)
}

// sendRest is for a peer that is going. The others may still need its last inputs, to see the end as it did.
func (p *Peer) sendRest() {
	if p.own != nil && len(p.out.unacked) > 0 {
		p.writeHead()
		_ = p.uplink.Conn.SendReliable(p.rest(&p.writer)) // there may be no link left
	}
}

func (p *Peer) writeHead() {
	w := &p.writer
	wire.Begin(w, wire.KindRecords)
	// A latecomer has no tick to report, and the hub could mistake the low bits of zero.
	w.Bool(!p.late)
	if !p.late {
		wire.WriteTick(w, p.confirmed)
		w.Bool(p.admitting)
	}
}
