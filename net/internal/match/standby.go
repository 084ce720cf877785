package match

import (
	"encoding/binary"
	"slices"
	"time"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/wire"
	"github.com/foretick/foretick/net/transport"
)

// Each machine keeps a link open to each heir. When the host falls silent it sends
// votes to the first that still answers, for as long as the silence lasts:
//
//	secret   16 bytes
//	piece    its number and their count, a byte each, and then part of a peer's log
//
// A host may die while a new order is on its way. So the heartbeats, after the secret,
// and their answers carry the newest version that the sender knows, and who is first in it.
const (
	// hostPatience is over a second by enough that a second's silence, with a few
	// packets lost on either side of it, is not taken for a death.
	hostPatience = 1200 * time.Millisecond
	heirPatience = time.Second
	beatEvery    = 150 * time.Millisecond
	voteEvery    = 30 * time.Millisecond
	// voteLife is how long a vote stands.
	voteLife = 200 * time.Millisecond
	// stragglerPatience is how long, past a majority, peers wait for the others' logs.
	stragglerPatience = 200 * time.Millisecond
	// VoteRoom is the most bytes in a piece.
	VoteRoom  = link.MaxPayload - voteHead - 1
	voteHead  = len(wire.Secret{}) + 2
	maxVoters = 192

	notHosting = "this machine is not hosting"
)

// standby is a guest's part in migration.
type standby struct {
	Order    Order
	register *Register
	// Supply is what a server has sent for it to take over with.
	Supply Supply

	ties    []*tie
	voters  []*voter
	newest  rumour
	blessed engine.ConnID // whom the host has handed over to
	// read is when news from the host was last taken in. However old it was, it voids
	// the votes before it.
	read     time.Time
	beat     time.Time
	voted    time.Time
	majority time.Time
}

// A rumour is the head of an order.
type rumour struct {
	version uint32
	first   engine.ConnID
}

func (r *rumour) learn(news rumour) {
	if news.version > r.version {
		*r = news
	}
}

func (r *rumour) read(b []byte) {
	if len(b) == 8 {
		r.learn(rumour{binary.BigEndian.Uint32(b), engine.ConnID(binary.BigEndian.Uint32(b[4:]))})
	}
}

func (r *rumour) appendTo(b []byte) []byte {
	return binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(b, r.version), uint32(r.first))
}

// A tie is the link to one heir.
type tie struct {
	Successor
	conn     *link.Conn
	endpoint *link.Endpoint
	answered time.Time
	voted    bool
	// news is what it has sent since it took over.
	news []link.Event
}

// A voter is a link from a machine that has this one as an heir.
type voter struct {
	conn   *link.Conn
	party  *Party
	heard  time.Time
	voted  time.Time
	pieces [][]byte
}

// A Ballot is one machine's vote.
type Ballot struct {
	Conn   *link.Conn
	Party  *Party
	Pieces [][]byte
}

// A Takeover is all that a successor starts hosting with.
type Takeover struct {
	Register *Register
	Supply   Supply
	Ballots  []Ballot
	Conns    []*link.Conn // every standby link to this machine
	Own      wire.Secret
	OldHost  transport.Addr
	OldKey   link.PublicKey
}

// hearHost takes a message about migration, and reports whether it was one.
func (g *Guest) hearHost(ev link.Event) bool {
	switch kind, body := wire.KindOf(ev.Data); {
	case ev.Kind != link.Reliable || kind < wire.KindOrder:
		return false
	case kind == wire.KindOrder:
		if g.Order, _ = wire.Parse[Order](body); len(g.Order.Successors) > 0 {
			g.newest.learn(rumour{g.Order.Version, g.Order.Successors[0].Conn})
		}
		if !slices.ContainsFunc(g.heirs(), func(s Successor) bool { return s.Conn == g.id }) {
			g.register, g.Supply = nil, Supply{}
		}
	case kind == wire.KindRegister:
		if r, ok := wire.Parse[Register](body); ok && !slices.Contains(r.Parties, nil) {
			g.register = &r
		}
	case kind == wire.KindHandOver:
		g.blessed, _ = wire.Parse[engine.ConnID](body)
	default:
		g.Supply.add(kind, body)
	}
	return true
}

// HandedOver reports whether the host has told everyone to go to its successor.
func (s *standby) HandedOver() bool { return s.blessed != 0 }

func (s *standby) heirs() []Successor {
	return s.Order.Successors[:min(Heirs, len(s.Order.Successors))]
}

func (g *Guest) able() bool {
	return g.register != nil && (g.Plan.Model.Peers() || g.Supply.Keyframe != nil)
}

// hearOther takes an event of any connection but the one to the host.
func (g *Guest) hearOther(now time.Time, ev link.Event) {
	kind, body := wire.KindOf(ev.Data)
	if i := slices.IndexFunc(g.ties, func(t *tie) bool { return t.conn == ev.Conn }); i >= 0 {
		g.hearHeir(g.ties[i], ev)
		return
	}
	if ev.Kind == link.Connected {
		ev.Conn.Limit(maxRequest)
		g.voters = append(g.voters, &voter{conn: ev.Conn, heard: now})
	}
	i := slices.IndexFunc(g.voters, func(v *voter) bool { return v.conn == ev.Conn })
	if i < 0 {
		ev.Conn.Close(now, link.Migrated, notHosting) // it dates from an earlier connection to the host
	}
	if i < 0 || ev.Kind == link.Connected {
		return
	}
	v := g.voters[i]
	if ev.Kind != link.Unreliable || kind != wire.KindStandby && kind != wire.KindVote || len(body) < len(wire.Secret{}) {
		v.conn.Close(now, link.Migrated, notHosting)
		g.voters = slices.Delete(g.voters, i, i+1)
		return
	}
	if g.register == nil || now.Sub(g.tended) > heirPatience/2 {
		return // one that cannot take over does not answer
	}
	if v.party = g.register.Find(wire.Secret(body)); v.party == nil || !g.able() {
		return
	}
	if v.heard = now; kind == wire.KindStandby {
		g.newest.read(body[len(wire.Secret{}):])
		_ = v.conn.Send(now, g.newest.appendTo([]byte{byte(wire.KindStandby)})) // it asks again
	} else if len(body) >= voteHead && body[voteHead-2] < body[voteHead-1] {
		if count := int(body[voteHead-1]); count != len(v.pieces) || now.Sub(v.voted) > voteLife {
			v.pieces = make([][]byte, count)
		}
		v.voted, v.pieces[body[voteHead-2]] = now, append([]byte{}, body[voteHead:]...)
	}
}

func (g *Guest) hearHeir(t *tie, ev link.Event) {
	switch kind, body := wire.KindOf(ev.Data); {
	case ev.Kind == link.Connected:
	case kind == wire.KindStandby:
		t.answered = ev.At
		g.newest.read(body)
	case t.voted && (ev.Kind != link.Closed || ev.Err.Cause == link.Migrated || ev.Err.Cause == link.Rejoin):
		ev.Data = slices.Clone(ev.Data)
		t.news = append(t.news, ev)
	case ev.Kind == link.Closed:
		if ev.Err.Cause == link.NoAnswer && g.State.Stage != Ended {
			g.Tell(wire.JSON(wire.KindUnreachable, t.Conn))
		}
		g.ties = slices.DeleteFunc(g.ties, func(o *tie) bool { return o == t })
	}
}

// Tend keeps the standby links, and votes if the host is gone. A peer's log is in
// pieces. It returns the guest of a new host once there is one, and a takeover if
// that is to be this machine.
func (g *Guest) Tend(now time.Time, log func() [][]byte) (*Guest, *Takeover) {
	g.tended = now
	if g.id == 0 || !g.Plan.Migrates || g.State.Stage == Ended {
		return nil, nil
	}
	for _, t := range g.ties {
		if len(t.news) > 0 {
			return g.follow(now, t), nil
		}
	}
	if g.tie(now); !g.abandoned.IsZero() && now.Sub(g.abandoned) > helloPatience {
		g.State.Fail(&link.Error{Cause: link.Migrated, Detail: "its successor did not take over"})
	}
	if !g.HandedOver() && min(now.Sub(g.Conn.Stats().LastHeard), now.Sub(g.read)) < hostPatience {
		g.majority = time.Time{}
		return nil, nil
	}
	i := slices.IndexFunc(g.ties, func(t *tie) bool {
		return t.Conn == g.blessed || !g.HandedOver() && now.Sub(t.answered) < heirPatience
	})
	if i >= 0 && now.Sub(g.voted) >= voteEvery {
		pieces := [][]byte{nil}
		if log != nil {
			pieces = log()
		}
		for n, piece := range pieces {
			_ = g.ties[i].conn.Send(now, slices.Concat([]byte{byte(wire.KindVote)}, g.secret[:], []byte{byte(n), byte(len(pieces))}, piece)) // it is repeated
		}
		g.voted, g.ties[i].voted = now, true
	}
	return nil, g.count(now)
}

// tie keeps a link to each heir, in their order.
func (g *Guest) tie(now time.Time) {
	heirs := g.heirs()
	rank := func(t *tie) int { return slices.IndexFunc(heirs, func(s Successor) bool { return s.Conn == t.Conn }) }
	g.ties = slices.DeleteFunc(g.ties, func(t *tie) bool {
		if rank(t) < 0 {
			t.conn.Close(now, link.Left, "")
		}
		return rank(t) < 0
	})
	if now.Sub(g.beat) < beatEvery {
		return
	}
	for _, s := range heirs {
		if !slices.ContainsFunc(g.ties, func(t *tie) bool { return t.Conn == s.Conn }) {
			t, to := &tie{Successor: s, endpoint: g.endpoint}, s.Addr()
			if s.Conn == g.id && !g.Candidate {
				continue // whatever the host says
			} else if s.Conn == g.id {
				t.endpoint, to = g.home, g.inside
			}
			t.conn = t.endpoint.DialPinned(now, to, s.Key)
			g.ties = append(g.ties, t)
		}
	}
	slices.SortFunc(g.ties, func(a, b *tie) int { return rank(a) - rank(b) })
	if i := slices.IndexFunc(g.ties, func(t *tie) bool { return t.Conn == g.newest.first }); i > 0 {
		g.ties[0], g.ties[i] = g.ties[i], g.ties[0]
	}
	for _, t := range g.ties {
		_ = t.conn.Send(now, g.newest.appendTo(append([]byte{byte(wire.KindStandby)}, g.secret[:]...))) // it fails until the link is open
	}
	g.voters = slices.DeleteFunc(g.voters, func(v *voter) bool {
		silent := now.Sub(v.heard) > SeatPatience
		if silent {
			v.conn.Close(now, link.Migrated, notHosting)
		}
		return silent
	})
	g.beat = now
}

// ownTie is an heir's link to itself, or nil.
func (g *Guest) ownTie() *tie {
	if i := slices.IndexFunc(g.ties, func(t *tie) bool { return t.Conn == g.id }); i >= 0 {
		return g.ties[i]
	}
	return nil
}

// count takes over on the host's word, or on that of a majority of the machines.
func (g *Guest) count(now time.Time) *Takeover {
	if !g.able() || g.ownTie() == nil || g.HandedOver() && g.blessed != g.id {
		return nil
	}
	t := &Takeover{Register: g.register, Supply: g.Supply, Own: g.secret, OldHost: g.Conn.RemoteAddr(), OldKey: g.Conn.ListenerKey()}
	own, alive := false, 0
	for _, v := range g.voters {
		t.Conns = append(t.Conns, v.conn)
		if v.party == nil || now.Sub(v.heard) > heirPatience {
			continue
		}
		// The register may have been replaced since it was last heard from.
		party := g.register.Find(v.party.Secret)
		if alive++; party != nil && now.Sub(v.voted) < voteLife && !slices.ContainsFunc(v.pieces, func(p []byte) bool { return p == nil }) &&
			!slices.ContainsFunc(t.Ballots, func(b Ballot) bool { return b.Party == party }) {
			t.Ballots, own = append(t.Ballots, Ballot{v.conn, party, v.pieces}), own || same(party.Secret, g.secret)
		}
	}
	if !own || !g.HandedOver() && 2*len(t.Ballots) <= g.Order.Machines && (!g.Plan.Alone || g.Order.Machines > 2) {
		g.majority = time.Time{}
		return nil
	}
	if g.majority.IsZero() {
		g.majority = now
	}
	if patience := stragglerPatience; g.Plan.Model.Peers() && len(t.Ballots) < alive {
		if g.HandedOver() {
			patience *= 5 // the word may be slow to reach them
		}
		if now.Sub(g.majority) < patience {
			return nil
		}
	}
	return t
}

// Crown leaves the guest's endpoint to the server or hub that this machine now
// runs, and returns the guest of that.
func (g *Guest) Crown(now time.Time) (*Guest, *link.Endpoint) {
	endpoint := g.endpoint
	g.voters = nil
	next := g.follow(now, g.ownTie())
	g.endpoint, g.home, g.Hello.Home, g.Candidate = g.home, nil, g.HomeSecret, false
	return next, endpoint
}

// follow makes a standby link the connection to the host.
func (g *Guest) follow(now time.Time, t *tie) *Guest {
	g.ties = slices.DeleteFunc(g.ties, func(o *tie) bool { return o == t })
	next := &Guest{Line: g.Line, Conn: t.conn, Plan: g.Plan, Map: g.Map, State: State{Stage: Loading}, kept: t.news, Voted: true}
	for _, ev := range t.news {
		next.bytes += weight(ev)
		next.note(ev)
	}
	g.State.Fail(&link.Error{Cause: link.Migrated})
	g.Close(now)
	g.Host, g.Pin = t.conn.RemoteAddr(), t.Key
	return next
}

// standDown closes the standby links.
func (g *Guest) standDown(now time.Time) {
	for _, t := range g.ties {
		t.conn.Close(now, link.Left, "")
	}
	for _, v := range g.voters {
		v.conn.Close(now, link.Left, "")
	}
	g.Fallbacks, g.standby = g.heirs(), standby{}
}
