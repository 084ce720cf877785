package migrate

import (
	"encoding/binary"
	"slices"
	"time"

	"github.com/foretick/foretick/internal/byteio"
	"github.com/foretick/foretick/net/internal/admit"
	"github.com/foretick/foretick/net/internal/background"
	"github.com/foretick/foretick/net/internal/clock"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/wire"
)

const (
	// A new checkpoint saves a successor from simulating many frames. It comes after idleFactor
	// times as long as the last one took to send, within these bounds.
	leastRefresh, mostRefresh = 5 * time.Second, 20 * time.Second
	idleFactor                = 4
	// dealSpacing is the least time between two deals, since any guest can cause one.
	dealSpacing = 200 * time.Millisecond
	// sharePatience is how long a deal that could be opened waits for the last of its shares to arrive.
	sharePatience = time.Second
	// stalePatience is how long a deal outlasts the call for a new one, beyond twice the time that
	// it took itself. Otherwise a successor that never acked could gather shares at leisure.
	stalePatience = 5 * time.Second
	// A successor with over currentBacklog bytes of the log unsent is not ready, and one with over
	// maxBacklog starts afresh after restartDelay.
	currentBacklog = 64 << 10
	maxBacklog     = 1 << 20
	restartDelay   = 2 * time.Second
	maxPiece       = 8 << 10
	leastPiece     = 1000
)

// A deal is one key, the checkpoint that it seals, and who has its shares.
type deal struct {
	header
	key     key
	rekeys  *sealer
	holders []holder
	own     share // the host's
	dealtAt time.Time
	ackedAt time.Time // by the successor

	sealing *background.Task[[]byte]
	unsent  []byte
}

// A holder is a member's connection, its share, and how much must be acked there for that to have arrived.
type holder struct {
	conn  *link.Conn
	share share
	mark  int64
}

// settled reports whether a deal can take the place of the one before.
func (d *deal) settled(now time.Time) bool {
	arrived, underWay := 0, 0
	for _, h := range d.holders {
		if h.conn.Acked() >= h.mark {
			arrived++
		} else if h.conn.Open() {
			underWay++
		}
	}
	switch {
	case d.ackedAt.IsZero():
		return false
	case underWay == 0:
		return true
	}
	return arrived >= d.Threshold && now.Sub(d.ackedAt) >= sharePatience
}

// A supply is what one successor is being sent. It takes only what the link has to spare.
type supply struct {
	party *admit.Party
	conn  *link.Conn
	// current is the deal that it could take over with, and next the one that is on its way.
	current, next *deal
	// stale is set once a vote or a change of members calls for a new deal.
	stale     bool
	notBefore time.Time // for the next deal
	refreshAt time.Time
	// spoilt says that the current deal was dealt before such a call. took is how long it did to
	// settle, and soundAt when it was last not spoilt, by uptime.
	spoilt  bool
	took    time.Duration
	uptime  clock.Uptime
	soundAt time.Time

	entries *sealer
	unsent  [][]byte
	backlog int // bytes in unsent
	// copied is the version of the register that has reached it. copying will have, once mark is acked.
	copied, copying int
	mark            int64
}

func (u *supply) deals() []*deal {
	return slices.DeleteFunc([]*deal{u.current, u.next}, func(d *deal) bool { return d == nil })
}

func (u *supply) ready() bool { return u.current != nil && u.backlog <= currentBacklog }

func (u *supply) due(now time.Time) bool {
	return u.next == nil && !now.Before(u.notBefore) && (u.current == nil || u.stale || !now.Before(u.refreshAt))
}

// spoil calls for a new deal.
func (u *supply) spoil() {
	u.stale = true
	u.spoilt = u.current != nil
}

func (u *supply) queue(msg []byte) {
	u.unsent = append(u.unsent, msg)
	u.backlog += len(msg)
}

// begin starts a deal. checkpoint gives the plain bytes of this moment, and is run by run.
func (u *supply) begin(now time.Time, d *deal, run background.Runner, checkpoint func() []byte) {
	d.dealtAt, d.rekeys = now, d.key.series(forRekeys)
	d.sealing = background.Start(run, func() []byte { return d.key.series(forCheckpoint).seal(nil, checkpoint()) })
	u.next, u.stale, u.notBefore = d, false, now.Add(dealSpacing)
	u.queue(slices.Concat([]byte{byte(wire.KindSupply), supplyDeal}, wire.Encode(d.header)))
	u.rekey()
}

// rekey gives the log a new key, which only the deals that are still good can open.
func (u *supply) rekey() {
	k, msg := newKey(), []byte{byte(wire.KindSupply), supplyRekey}
	for _, d := range u.deals() {
		msg = d.rekeys.seal(binary.BigEndian.AppendUint32(msg, d.ID), k[:])
	}
	u.entries = k.series(forEntries)
	u.queue(msg)
}

// log adds an entry, if there is any deal to open it.
func (u *supply) log(sort byte, body []byte) {
	if u.current != nil || u.next != nil {
		u.queue(u.entries.seal([]byte{byte(wire.KindSupply), supplyEntry}, slices.Concat([]byte{sort}, body)))
	}
}

// abandonNext gives up a deal that the successor may never be able to ack.
func (u *supply) abandonNext() {
	if u.next != nil && u.next.ackedAt.IsZero() {
		u.next = nil
		u.rekey()
	}
	u.stale = true
}

// restart voids all that the successor has.
func (u *supply) restart(now time.Time) {
	*u = supply{party: u.party, conn: u.conn, notBefore: now.Add(restartDelay)}
	u.rekey()
}

// step reports whether the deals have changed.
func (u *supply) step(now time.Time) (changed bool) {
	uptime := u.uptime.At(now)
	if !u.spoilt {
		u.soundAt = uptime
	}
	if u.backlog > maxBacklog || uptime.Sub(u.soundAt) > stalePatience+2*u.took {
		u.restart(now)
		changed = true
	}
	if d := u.next; d != nil && d.settled(now) {
		u.current, u.next = d, nil
		u.took, u.spoilt, u.soundAt = now.Sub(d.dealtAt), u.stale, uptime
		u.refreshAt = now.Add(max(leastRefresh, min(idleFactor*u.took, mostRefresh)))
		u.rekey()
		changed = true
	}
	for spare := u.conn.Spare(); spare > 0 && u.sendNext(spare); {
		spare = u.conn.Spare()
	}
	return changed
}

// noteCopies is given the version of the last register in the log.
func (u *supply) noteCopies(logged int) {
	if u.copied != u.copying && u.conn.Acked() >= u.mark {
		u.copied = u.copying
	}
	if u.copied == u.copying && u.copying != logged && len(u.unsent) == 0 {
		u.copying, u.mark = logged, u.conn.Enqueued()
	}
}

// sendNext sends the log before any piece of a checkpoint, and is false if there is nothing to send.
func (u *supply) sendNext(spare int) bool {
	if len(u.unsent) > 0 {
		u.tell(u.unsent[0])
		u.backlog -= len(u.unsent[0])
		u.unsent = u.unsent[1:]
		return true
	}
	d := u.next
	if d == nil {
		return false
	}
	if sealed, done := d.sealing.Result(); done {
		d.unsent, d.sealing = sealed, nil
	}
	if len(d.unsent) == 0 {
		return false
	}
	n, sort := min(len(d.unsent), max(leastPiece, min(spare, maxPiece))), byte(supplyPiece)
	if n == len(d.unsent) {
		sort = supplyLast
	}
	u.tell(slices.Concat([]byte{byte(wire.KindSupply), sort}, d.unsent[:n]))
	d.unsent = d.unsent[n:]
	return true
}

func (u *supply) tell(msg []byte) {
	u.party.Tell(msg)
	u.party.Unbudgeted += len(msg)*9/8 + 32
}

// flush sends all of the log, whatever the link has to spare.
func (u *supply) flush() {
	for len(u.unsent) > 0 {
		u.sendNext(0)
	}
}

// pack joins the parts of a checkpoint.
func pack(parts ...[]byte) []byte {
	var w byteio.Writer
	for _, part := range parts {
		w.Bytes(part)
	}
	return w
}
