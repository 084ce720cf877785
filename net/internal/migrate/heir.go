package migrate

import (
	"crypto/ed25519"
	"fmt"
	"slices"
	"time"

	"github.com/foretick/foretick/net/internal/admit"
	"github.com/foretick/foretick/net/internal/background"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/wire"
)

const (
	// callPatience is how long a new host calls anyone, and callSpacing the time between two calls.
	callPatience = 5 * time.Minute
	callSpacing  = time.Second
	// rivalry is how long after taking over a host can be deposed by its predecessor's other successor.
	rivalry = time.Minute
)

// A call tells a machine who hosts now. It is signed with the warrants of the hosts before,
// which the caller could only have had by opening their seal.
type call struct {
	Term       int
	Key        link.PublicKey
	Signatures [][]byte
}

func (c *call) signed(conn *link.Conn) []byte {
	return fmt.Appendf(nil, "foretick call %x %d %x", conn.Binding(), c.Term, c.Key[:])
}

// signedWith reports whether the call was made on this connection by someone who has a warrant.
func (c *call) signedWith(warrant link.PublicKey, conn *link.Conn) bool {
	verifies := func(signature []byte) bool { return ed25519.Verify(warrant[:], c.signed(conn), signature) }
	return warrant != link.PublicKey{} && len(c.Signatures) <= maxWarrants && slices.ContainsFunc(c.Signatures, verifies)
}

// A callee is a party that has yet to come, or with none a former host.
type callee struct {
	place
	party *admit.Party
	conn  *link.Conn
	next  time.Time
}

// heir is the part of a succession that only a host who took over has.
type heir struct {
	voters  voters
	callees []*callee
	tookAt  time.Time
	// predecessor is the warrant of the host before. Its other successor may have taken over too.
	predecessor link.PublicKey
	// over is set once the match has come to a clean end, which is then what a call says.
	over *link.Error
}

// Inherit starts the part of a host who has taken over.
func Inherit(now time.Time, a *admit.Acceptor, e *link.Endpoint, run background.Runner, t *Takeover) *Succession {
	s := NewSuccession(a, e, run)
	s.warrants = t.Warrants
	s.heir = heir{voters: t.Voters, tookAt: now, predecessor: publicWarrant(t.Warrants[len(t.Warrants)-1])}
	s.addWarrant()
	a.Term = t.Term
	former := t.Former
	if !t.HandedOver {
		former = append(former, place{t.OldHost.Address.String(), t.OldHost.Key})
	}
	for _, host := range former[max(0, len(former)-maxWarrants):] {
		s.callees = append(s.callees, &callee{place: host})
	}
	for _, p := range a.Parties {
		if p.Home || p.Address == "" {
			continue
		}
		c := &callee{place: place{p.Address, p.Key}, party: p}
		if slices.ContainsFunc(t.Voters, func(v *Voter) bool { return v.Proof != nil && v.Proof.Identity == p.Identity }) {
			c.next = now.Add(callSpacing) // its vote is the quicker way
		}
		s.callees = append(s.callees, c)
	}
	return s
}

func (s *Succession) formerHosts() (places []place) {
	for _, c := range s.callees {
		if c.party == nil {
			places = append(places, c.place)
		}
	}
	return places
}

// Call tells the machine at the other end of a connection that this one hosts.
func (s *Succession) Call(conn *link.Conn) {
	c := call{Term: s.acceptor.Term, Key: s.endpoint.PublicKey()}
	for _, warrant := range s.warrants[:len(s.warrants)-1] {
		c.Signatures = append(c.Signatures, ed25519.Sign(ed25519.NewKeyFromSeed(warrant[:]), c.signed(conn)))
	}
	_ = conn.SendReliable(wire.JSON(wire.KindCall, c)) // the queue is empty
}

func (s *Succession) stepHeir(now time.Time) {
	if now.Sub(s.tookAt) > rivalry {
		s.predecessor = link.PublicKey{}
	}
	if len(s.voters) > 0 {
		s.voters.dropIdle(now)
	}
	s.callees = slices.DeleteFunc(s.callees, func(c *callee) bool {
		done := now.Sub(s.tookAt) > callPatience || c.party != nil && !c.party.Awaited()
		if done {
			c.hangUp(now)
		} else if c.conn == nil && !now.Before(c.next) {
			c.conn = s.endpoint.DialPinned(now, c.target().Address, c.Key)
		}
		return done
	})
}

func (c *callee) hangUp(now time.Time) {
	if c.conn != nil {
		c.conn.Close(now, link.Left, "")
	}
	c.conn, c.next = nil, now.Add(callSpacing)
}

// TakeVotes returns the voters whose ballots have come, and forgets them.
func (s *Succession) TakeVotes(now time.Time) (voted []*Voter) {
	s.voters = slices.DeleteFunc(s.voters, func(v *Voter) bool {
		if v.Voting(now) {
			voted = append(voted, v)
		}
		return v.Voting(now)
	})
	return voted
}

// Hear takes an event of a connection that is migration's own, and reports whether it was one.
// It returns the cause if another machine has taken over from this one.
func (s *Succession) Hear(now time.Time, m *wire.Message) (heard bool, deposed *link.Error) {
	if i := slices.IndexFunc(s.callees, func(c *callee) bool { return c.conn == m.Conn }); i >= 0 {
		s.hearCallee(now, i, m)
		return true, nil
	}
	v := s.voters.of(m.Conn)
	if v == nil && (m.Kind == wire.KindIdentify || m.Kind == wire.KindCall) && s.acceptor.Greeting(m.Conn) {
		s.acceptor.Release(m.Conn)
		v = newVoter(now, m.Conn)
		s.voters = append(s.voters, v)
	}
	switch {
	case v == nil:
		return false, nil
	case s.over != nil:
		s.voters.remove(v)
		m.Conn.Close(now, s.over.Cause, s.over.Detail)
	case m.Kind == wire.KindCall:
		s.voters.remove(v)
		m.Conn.Close(now, link.Left, "")
		return true, s.hearCall(m)
	case !v.hear(now, m, true):
		s.voters.drop(now, v)
	}
	return true, nil
}

func (s *Succession) hearCallee(now time.Time, i int, m *wire.Message) {
	switch c := s.callees[i]; {
	case m.Connected() && s.over != nil:
		var known []link.PublicKey
		for _, warrant := range s.warrants {
			known = append(known, publicWarrant(warrant))
		}
		tellEnding(c.conn, s.over.Detail, known...)
		c.conn.Close(now, s.over.Cause, s.over.Detail)
		s.callees = slices.Delete(s.callees, i, i+1)
	case m.Connected():
		s.Call(c.conn)
	case !m.Closed():
	case c.party == nil && m.Err.Cause != link.NoAnswer && m.Err.Cause != link.TimedOut:
		s.callees = slices.Delete(s.callees, i, i+1)
	default:
		c.hangUp(now)
	}
}

// hearCall yields to a host that outranks this one, and sends the guests there.
func (s *Succession) hearCall(m *wire.Message) *link.Error {
	c, _ := wire.Parse[call](m.Body)
	switch {
	case !outranks(c.Term, c.Key, s.acceptor.Term, s.endpoint.PublicKey()):
		return nil
	case !c.signedWith(s.acceptor.Warrant, m.Conn) && !c.signedWith(s.predecessor, m.Conn):
		return nil
	}
	for _, g := range s.guests {
		g.party.Tell(wire.JSON(wire.KindOrder, []Successor{{Where: place{m.Conn.RemoteAddr().String(), c.Key}}}))
	}
	return &link.Error{Cause: link.Migrated, Detail: fmt.Sprintf("while this one was cut off, the players went on at %s", m.Conn.RemoteAddr())}
}

// Close hangs up on all who are not parties. If the match is over, those who have yet to come
// are dialled once more, and Hear tells them so.
func (s *Succession) Close(now time.Time, cause link.Cause, detail string) {
	for _, v := range s.voters {
		v.Conn.Close(now, cause, detail)
	}
	var untold []*callee
	for _, c := range s.callees {
		c.hangUp(now)
		if cause == link.Finished && c.party != nil && c.party.Awaited() {
			c.conn, untold = s.endpoint.DialPinned(now, c.target().Address, c.Key), append(untold, c)
		}
	}
	s.heir = heir{callees: untold, over: &link.Error{Cause: cause, Detail: detail}}
}
