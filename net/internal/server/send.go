package server

import (
	"cmp"
	"slices"
	"sync/atomic"
	"time"

	"github.com/foretick/foretick/internal/bitio"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/replica"
	"github.com/foretick/foretick/net/internal/wire"
)

// A snapshot datagram is its kind, its tick, a status, a list of notes, forwarded
// inputs if its kind says so, and the first part of the state. Further parts have only a kind
// and a tick before them.
const (
	headBytes = 5
	// datagramCost is what the link, UDP and IP add. A head and a status usually take usualHead
	// together, and a status never more than mostStatus.
	datagramCost = 53
	usualHead    = 6
	mostStatus   = 32
	// wholePart is the bytes of each part of a world's last snapshot, which is reliable.
	wholePart = 256 << 10

	// clientsPerWorker is the fewest that are worth waking another core for.
	clientsPerWorker = 64
	// A worker takes batchClients at a time. Alone it also sends them before it takes more,
	// while they are still in its cache.
	batchClients = 32
)

// A job is one client's part in a send. Only between prepare and finish may a worker have it.
type job struct {
	client *client
	notes  bitio.Writer
	// inputs are those of other players. inputsCut is set if some had no room.
	inputs    bitio.Writer
	inputsCut bool
	payload   int // the most bytes in a datagram
	room      replica.Room
	looked    bool
	// skipped is set if the path has no room for a snapshot.
	skipped bool
	replica.Snapshot
}

// A batch is the jobs that the workers share.
type batch struct {
	forwarder forwarder
	jobs      []job
	taken     atomic.Int64
	workers   []*replica.Worker
	work      func(worker int) // it is code, bound once
}

// send ends a wake. The world's last send is whole and reliable, so that everyone ends with
// the state of the last tick. It goes under the tick on which the next was due.
func (s *Server) send(now time.Time) {
	s.sending = s.loop.Tick
	if s.last {
		s.sending = max(s.sending, s.sent+s.every)
	}
	s.sent = s.sending
	s.source.Update(s.sending)
	s.codeInputs()
	if int(s.loop.Tick)%s.plan.Profile.TickRate == 0 {
		slices.SortStableFunc(s.clients, func(a, b *client) int { return cmp.Compare(a.feed.Viewer.Place(), b.feed.Viewer.Place()) })
	}
	workers, size := max(1, min(s.options.Crew.Size(), len(s.clients)/clientsPerWorker)), batchClients
	if workers > 1 {
		size = len(s.clients)
	}
	for len(s.workers) < workers {
		s.workers = append(s.workers, s.source.NewWorker())
	}
	s.horizons = s.horizons[:0]
	for clients := range slices.Chunk(s.clients, size) {
		s.sendTo(clients, workers, now)
	}
	for _, c := range s.away {
		c.feed.Look(s.workers[0])
	}
	s.source.Sent()
	s.tellLosses()
	s.unsent, s.redacted = 0, s.redacted[:0]
	s.options.Seam.Sent()
}

func (s *Server) sendTo(clients []*client, workers int, now time.Time) {
	s.jobs = slices.Grow(s.jobs[:0], len(clients))[:len(clients)]
	for i, c := range clients {
		s.prepareJob(&s.jobs[i], c, now)
	}
	s.taken.Store(0)
	s.options.Crew.Run(workers, s.work)
	for i := range s.jobs {
		s.finishJob(&s.jobs[i], now)
	}
}

func (s *Server) prepareJob(j *job, c *client, now time.Time) {
	path := c.conn.Path()
	j.client, j.payload = c, path.MaxPayload
	c.feed.Budget.Observe(replica.Usage{Sent: path.BytesSent, Unbudgeted: c.party.Unbudgeted, Rate: path.Rate})
	c.forgetHeard()
	if c.welcome != nil {
		_ = c.conn.Send(now, c.welcome)
	}
	s.sendNotes(j, now)
	notes := (j.notes.Len() + 7) / 8
	j.room = replica.Room{First: j.payload - headBytes - mostStatus - notes, Rest: j.payload - headBytes, Overhead: datagramCost + usualHead + notes}
	if s.last {
		j.room = replica.Room{First: wholePart, Rest: wholePart, Whole: true}
	}
	j.skipped = !s.last && notes == 0 && c.feed.Budget.Choked()
	// The game's filter runs on this goroutine alone.
	j.looked = s.source.Filtered()
	if j.looked {
		c.feed.Look(s.workers[0])
	}
}

// code is one worker's share. Which worker has a job makes no difference to its bytes.
func (b *batch) code(worker int) {
	w := b.workers[worker]
	w.Reset()
	for {
		first := int(b.taken.Add(batchClients)) - batchClients
		if first >= len(b.jobs) {
			return
		}
		for i := first; i < min(first+batchClients, len(b.jobs)); i++ {
			j := &b.jobs[i]
			if !j.looked {
				j.client.feed.Look(w)
			}
			if !j.skipped {
				b.forwarder.choose(j)
				j.Snapshot = j.client.feed.Code(w, j.room)
			}
		}
	}
}

func (s *Server) finishJob(j *job, now time.Time) {
	c := j.client
	j.client = nil
	s.horizons = append(s.horizons, horizon{c, c.feed.Viewer.Horizon()})
	switch {
	case j.skipped:
		return
	case j.Err != nil:
		c.party.Drop(link.Overloaded, j.Err.Error())
		return
	}
	// A client in a hidden tab may have read nothing for hours.
	w, short := &s.writer, s.sending-c.feed.Acked() < wire.ShortTickReach
	wire.Begin(w, j.kind())
	wire.WriteSentTick(w, s.sending, short)
	s.writeStatus(w, c, j.Unsent)
	w.Append(&j.notes)
	wire.WriteNote(w, wire.NoteEnd)
	s.appendInputs(w, j)
	for i, part := range j.Parts {
		if i > 0 {
			wire.Begin(w, wire.KindPart)
			wire.WriteSentTick(w, s.sending, short)
		}
		w.AppendBits(part.Data, part.Bits)
		if s.last {
			c.party.Tell(w.Bytes())
		} else {
			_ = c.conn.Send(now, w.Bytes()) // it fails only on a connection that has ended, which Poll reports
		}
	}
}

func (s *Server) writeStatus(w *bitio.Writer, c *client, unsent int) {
	c.status.Unsent = unsent
	c.status.Totals = c.late != c.reported || c.delivered != c.told || s.last || int(s.sending)%s.plan.Profile.TickRate == 0
	if c.status.Totals {
		c.reported, c.told = c.late, c.delivered
		c.status.Late, c.status.MeanLead, c.status.Delivered = c.late, max(c.waited/float64(max(c.waits, 1)), 0), c.delivered
	}
	c.status.Write(w, s.sending)
	c.status = wire.Status{}
}
