package migrate

import (
	"encoding/binary"
	"slices"
	"time"

	"github.com/foretick/foretick/net/internal/admit"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/wire"
	"github.com/foretick/foretick/net/transport"
)

const (
	beatEvery = 150 * time.Millisecond
	// answerPatience is how long a successor may leave heartbeats unanswered and still be voted for.
	answerPatience = time.Second
	// maxLinks is how many machines may dial a guest.
	maxLinks = 192
	// overlap is the longest that what one host dealt is kept under the next, whose own
	// successors are not yet ready. To take over with it would undo all that time.
	overlap = 15 * time.Second
)

// StandbyConfig is what a guest stands by with.
type StandbyConfig struct {
	Identity *admit.Identity
	Endpoint *link.Endpoint
	// Key is the endpoint's.
	Key link.PublicKey
	// Loopback is a second endpoint, from which a machine that could host reaches its own at Inside.
	Loopback *link.Endpoint
	Inside   transport.Addr
}

// A Standby is a guest's part in migration. It outlives the guest's connections and worlds.
type Standby struct {
	StandbyConfig
	// Over is the end of the match, as another machine reported it on leaving.
	Over *link.Error

	now, before reign
	ties        []*tie
	voters      voters
	beatAt      time.Time
	overAt      time.Time
	contact     contact
	departed    link.PublicKey // the last successor to have said that it leaves
	vote
	election
}

// A reign is what one host has said.
type reign struct {
	host     admit.Target
	conn     *link.Conn
	began    time.Time
	term     int
	warrant  link.PublicKey
	order    []Successor
	shares   []heldShare
	vault    vault
	handOver handOver
}

// A tie is the link to one successor.
type tie struct {
	place
	conn *link.Conn
	// answered is when it last said that it could take over.
	answered time.Time
}

// unneeded ends a link between guests who both stay in the match. If the other has meanwhile
// come to host, and has taken the link for a seat's, it goes on holding that seat.
var unneeded = &link.Error{Cause: link.TimedOut}

// Order is the line of succession, as the host last gave it.
func (s *Standby) Order() []Successor { return s.now.order }

// HandedOver reports whether the host has told everyone to go to its successor.
func (s *Standby) HandedOver() bool { return s.now.handOver.To != link.PublicKey{} }

// successors lists where those are who may take over, those of the present host first.
func (s *Standby) successors() (places []place) {
	for _, r := range []*reign{&s.now, &s.before} {
		for _, next := range r.order[:min(supplied, len(r.order))] {
			if next.Where.Address != "" && next.Where.Key != s.now.host.Key && !slices.Contains(places, next.Where) {
				places = append(places, next.Where)
			}
		}
	}
	return places
}

// Successors lists where the match may go on, other than on this machine.
func (s *Standby) Successors() (targets []admit.Target) {
	for _, p := range s.successors() {
		if p.Key != s.Key {
			targets = append(targets, p.target())
		}
	}
	return targets
}

// Serve notes that conn leads to the host.
func (s *Standby) Serve(now time.Time, conn *link.Conn) {
	host := admit.Target{Address: conn.RemoteAddr(), Key: conn.ListenerKey()}
	if host.Key != s.now.host.Key {
		if slices.ContainsFunc(s.now.order, isReady) || s.before.conn == nil {
			s.before = s.now
		}
		s.now = reign{began: now, term: s.now.term}
		s.before.handOver = handOver{}
	}
	if conn != s.now.conn {
		s.now.vault = vault{} // the host starts its supply afresh
	}
	s.now.host, s.now.conn = host, conn
}

func isReady(s Successor) bool { return s.Ready }

// Listen lets a new host call this machine, and others stand by it.
func (s *Standby) Listen() { s.Endpoint.Listen(maxLinks) }

// Welcomed notes what a Welcome says of the host.
func (s *Standby) Welcomed(w *wire.Welcome) { s.now.term, s.now.warrant = w.Term, w.Warrant }

// HearHost takes what the host says about migration.
func (s *Standby) HearHost(m *wire.Message) {
	switch r := &s.now; m.Kind {
	case wire.KindOrder:
		r.order, _ = wire.Parse[[]Successor](m.Body)
		r.order = r.order[:min(len(r.order), listed)]
	case wire.KindShares:
		r.shares = make([]heldShare, min(len(m.Body)/binary.Size(heldShare{}), 2*supplied))
		_, _ = binary.Decode(m.Body, binary.BigEndian, r.shares) // there are that many
	case wire.KindSupply:
		if s.Loopback != nil && !r.vault.add(m.Body) {
			s.tellHost(wire.JSON(wire.KindSupplied, 0))
		}
	case wire.KindHandOver:
		r.handOver, _ = wire.Parse[handOver](m.Body)
	}
}

func (s *Standby) tellHost(msg []byte) {
	if s.now.conn != nil {
		_ = s.now.conn.SendReliable(msg) // the host deals afresh when a connection ends
	}
}

// News is what a link to another guest has brought.
type News struct {
	// Follow is a link whose other end now hosts. The message is that host's first.
	Follow *link.Conn
	// Called is where a new host has called from.
	Called *admit.Target
}

// Hear takes an event of any connection that does not lead to the host. hostLost says that
// the host is silent or gone.
func (s *Standby) Hear(now time.Time, m *wire.Message, hostLost bool) News {
	if i := slices.IndexFunc(s.ties, func(t *tie) bool { return t.conn == m.Conn }); i >= 0 {
		return s.hearTie(now, s.ties[i], m, hostLost)
	}
	if m.Connected() {
		s.voters = append(s.voters, newVoter(now, m.Conn))
		return News{}
	}
	switch v := s.voters.of(m.Conn); {
	case v == nil:
	case m.Kind == wire.KindOver:
		if word, _ := wire.Parse[ending](m.Body); word.vouchedBy(m.Conn, s.now.warrant, s.before.warrant) {
			s.Over, s.overAt = &link.Error{Cause: link.Finished, Detail: wire.CleanLine(word.Reason)}, now
		}
	case m.Kind == wire.KindCall:
		s.voters.remove(v)
		m.Conn.Close(now, link.Left, "")
		if c, _ := wire.Parse[call](m.Body); s.obeys(&c, m.Conn, hostLost) {
			return News{Called: &admit.Target{Address: m.Conn.RemoteAddr(), Key: c.Key}}
		}
	case !v.hear(now, m, s.now.vault.able() || s.before.vault.able()):
		s.voters.drop(now, v)
	case v.Proof != nil && v.Proof.Identity != s.Identity.Public():
		s.contact.note(m.At)
	}
	return News{}
}

// obeys reports whether a call is from the match's new host. The warrant of the host before is
// no secret from that host, so it counts only once the present one is lost.
func (s *Standby) obeys(c *call, conn *link.Conn, hostLost bool) bool {
	switch {
	case c.Key == s.now.host.Key || c.Term < s.now.term:
		return false
	case c.signedWith(s.now.warrant, conn):
		return true
	}
	return hostLost && c.signedWith(s.before.warrant, conn)
}

func (s *Standby) hearTie(now time.Time, t *tie, m *wire.Message, hostLost bool) News {
	follow := hostLost && slices.Contains(s.votedFor, t.Key)
	switch {
	case m.Connected():
		who := introduction{s.Identity.Prove(t.conn), pass(t.conn, s.now.warrant)}
		_ = t.conn.SendReliable(wire.JSON(wire.KindIdentify, who)) // the queue is empty
		return News{}
	case m.Closed():
		switch m.Err.Cause {
		case link.NoAnswer:
			s.tellHost(wire.JSON(wire.KindUnreachable, t.Key))
		case link.Left:
			s.departed = t.Key
		case link.Finished:
			s.Over, s.overAt = m.Err, now
		}
		s.untie(t)
		return News{}
	case m.Kind == wire.KindStandby:
		t.answered = m.At
		if t.Key != s.Key {
			s.contact.note(m.At)
		}
		return News{}
	case m.Kind == wire.KindCall:
		c, _ := wire.Parse[call](m.Body)
		follow = follow || s.obeys(&c, t.conn, hostLost)
	}
	if !follow {
		return News{}
	}
	s.untie(t)
	s.vote = vote{serial: s.serial}
	return News{Follow: t.conn}
}

func (s *Standby) untie(t *tie) {
	s.ties = slices.DeleteFunc(s.ties, func(o *tie) bool { return o == t })
}

// A Situation is how a guest stands at one moment.
type Situation struct {
	// Silence is how long the host has not been heard for.
	Silence time.Duration
	// Built is the world whose map the machine has, and among peers its state.
	Built wire.WorldID
	// Logs is set under the peer models, whose ballots matter beyond a majority.
	Logs bool
	// Ballot gives the part of a ballot that is about the world.
	Ballot func() Ballot
}

// HostLost reports whether it is time to vote.
func (s *Standby) HostLost(silence time.Duration) bool {
	return s.HandedOver() || silence >= hostPatience
}

// Step keeps the links, and votes if the host is lost. It returns a takeover once this machine is elected.
func (s *Standby) Step(now time.Time, at Situation) (*Takeover, error) {
	lost := s.HostLost(at.Silence)
	for _, d := range s.now.vault.deals {
		if d.whole && !d.acked && d.World == at.Built {
			d.acked = true
			s.tellHost(wire.JSON(wire.KindSupplied, d.ID))
		}
	}
	if s.before.conn != nil && !lost && (slices.ContainsFunc(s.now.order, isReady) || now.Sub(s.now.began) > overlap) {
		s.before = reign{warrant: s.before.warrant}
	}
	if s.Over != nil && !lost && now.Sub(s.overAt) > 2*hostPatience {
		s.Over = nil
	}
	if now.Sub(s.beatAt) >= answerPatience {
		s.began = time.Time{} // this machine has slept, which is no part of a round
	}
	if now.Sub(s.beatAt) >= beatEvery {
		s.beat(now)
	}
	if !lost {
		s.vote, s.election = vote{serial: s.serial}, election{}
		return nil, nil
	}
	s.sendVote(now, at)
	return s.count(now, at)
}

// beat keeps a link to each successor, in their order.
func (s *Standby) beat(now time.Time) {
	var ties []*tie
	for _, p := range s.successors() {
		switch i := slices.IndexFunc(s.ties, func(t *tie) bool { return t.Key == p.Key }); {
		case slices.ContainsFunc(ties, func(t *tie) bool { return t.Key == p.Key }):
		case i >= 0:
			ties = append(ties, s.ties[i])
		case p.Key != s.Key:
			ties = append(ties, &tie{place: p, conn: s.Endpoint.DialPinned(now, p.target().Address, p.Key)})
		case s.Loopback != nil:
			ties = append(ties, &tie{place: p, conn: s.Loopback.DialPinned(now, s.Inside, p.Key)})
		}
	}
	for _, t := range s.ties {
		if !slices.Contains(ties, t) {
			t.conn.Close(now, unneeded.Cause, "")
		}
	}
	s.ties, s.beatAt = ties, now
	for _, t := range ties {
		_ = t.conn.Send(now, []byte{byte(wire.KindStandby)}) // it fails until the link is open
	}
	s.voters.dropIdle(now)
}

// Close ends the links. over is the end of the match if that is why, which the others may not have heard.
func (s *Standby) Close(now time.Time, over *link.Error) {
	if over == nil {
		over = &link.Error{Cause: link.Left}
	}
	for _, t := range s.ties {
		if over.Cause == link.Finished {
			tellEnding(t.conn, over.Detail, s.now.warrant)
		}
		t.conn.Close(now, over.Cause, over.Detail)
	}
	for _, v := range s.voters {
		v.Conn.Close(now, over.Cause, over.Detail)
	}
	*s = Standby{StandbyConfig: s.StandbyConfig, now: reign{order: s.now.order}}
}
