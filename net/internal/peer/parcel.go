package peer

// A world may be far larger than a message, so it goes as a parcel: a head that gives its size, and
// then pieces, no faster than the link takes them. The hub passes each on as it comes.

import (
	"slices"
	"time"

	"github.com/foretick/foretick/internal/sim"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/wire"
)

const (
	pieceBytes = 8 << 10
	// maxParcel has room for the largest image, and for the events that go with it.
	maxParcel = sim.MaxImage + 4*journalBytes
	// parcelPatience is how long a parcel may take to begin, or to gain a piece.
	parcelPatience = 5 * time.Second
	// lastWords is how much of its parcels a link is given at once when it is about to close.
	lastWords = 2 << 20
)

// A parcel is as much of one as has come.
type parcel struct {
	size    int
	data    []byte
	heardAt time.Time
	// abandoned is set if the rest will never come.
	abandoned bool
}

func validSize(size int) bool { return size >= 0 && size <= maxParcel }

// whole is false for a nil parcel.
func (p *parcel) whole() bool { return p != nil && len(p.data) == p.size }

// add is false for a piece of the wrong size. Short ones could keep a parcel coming for ever.
func (p *parcel) add(now time.Time, piece []byte) bool {
	if len(piece) != min(pieceBytes, p.size-len(p.data)) || len(piece) == 0 {
		return false
	}
	p.data, p.heardAt = append(p.data, piece...), now
	return true
}

// A delivery is a parcel on its way over one link.
type delivery struct {
	*parcel
	head []byte // nil once it has been sent
	sent int
}

// deliveries go one after another.
type deliveries []delivery

// deliver sends what the link has room for, or with last as much as it will queue. It reports whether there was any.
func (ds *deliveries) deliver(conn *link.Conn, tell func([]byte), last bool) (some bool) {
	for len(*ds) > 0 && (conn.Spare() > 0 || last && conn.Queued() < lastWords && conn.Open()) {
		switch d := &(*ds)[0]; {
		case d.abandoned || d.head == nil && d.sent == d.size:
			*ds = slices.Delete(*ds, 0, 1)
			continue
		case d.head != nil:
			tell(d.head)
			d.head = nil
		case d.sent < len(d.data):
			end := min(len(d.data), d.sent+pieceBytes)
			tell(append([]byte{byte(wire.KindPiece)}, d.data[d.sent:end]...))
			d.sent = end
		default:
			return some
		}
		some = true
	}
	return some
}

// A courier is the parcels that one member is sending the hub, and is being sent.
type courier struct {
	// incoming is nil if nobody wants what the member sends.
	incoming   *parcel
	deliveries deliveries
}

// expect begins a parcel that the member has sent the head of.
func (c *courier) expect(now time.Time, size int) *parcel {
	c.incoming = &parcel{size: size, heardAt: now}
	return c.incoming
}

// abandon gives up on the parcel that the member is sending, if any.
func (c *courier) abandon() {
	if c.incoming != nil {
		c.incoming.abandoned = !c.incoming.whole()
	}
	c.incoming = nil
}

func (c *courier) takePiece(now time.Time, piece []byte) bool {
	if c.incoming == nil {
		return true
	}
	ok := c.incoming.add(now, piece)
	if c.incoming.whole() {
		c.incoming = nil
	}
	return ok
}

func (m *member) deliver(last bool) { m.deliveries.deliver(m.conn, m.party.Tell, last) }
