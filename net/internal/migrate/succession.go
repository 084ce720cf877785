package migrate

import (
	"crypto/ed25519"
	"encoding/binary"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/admit"
	"github.com/foretick/foretick/net/internal/background"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/wire"
)

const (
	rankEvery = time.Second
	// stateSpacing is the least time between two states in the log. Any guest can make the
	// register change, far more often than a slow link could carry it.
	stateSpacing = 100 * time.Millisecond
	// newsQueue is the most bytes that a newer order or state is put behind.
	newsQueue = 16 << 10
	// maxWarrants is for how many hosts back a machine can still be called.
	maxWarrants = 4
)

// A Checkpointer notes the present moment of a host's world. What it returns gives that as
// bytes, and may be run on any goroutine.
type Checkpointer func() func() []byte

// A Succession is a host's part in migration.
type Succession struct {
	acceptor *admit.Acceptor
	endpoint *link.Endpoint
	run      background.Runner

	guests   []*guest
	members  []*guest // as of the last deal
	supplies []*supply
	order    []candidate
	rankedAt time.Time
	seen     int // the register's version at the last step
	logged   int // and in the last state
	loggedAt time.Time
	lastDeal uint32

	warrants []link.Key
	heir
}

// NewSuccession starts the part of a match's first host.
func NewSuccession(a *admit.Acceptor, e *link.Endpoint, run background.Runner) *Succession {
	s := &Succession{acceptor: a, endpoint: e, run: run}
	first := newKey()
	s.lastDeal = 1<<30 + binary.BigEndian.Uint32(first[:])>>2 // so that no two hosts' ids are alike
	s.addWarrant()
	return s
}

func (s *Succession) addWarrant() {
	warrant := link.NewKey()
	s.warrants = append(s.warrants[max(0, len(s.warrants)+1-maxWarrants):], warrant)
	s.acceptor.Warrant = publicWarrant(warrant)
}

func publicWarrant(warrant link.Key) link.PublicKey {
	return link.PublicKey(ed25519.NewKeyFromSeed(warrant[:]).Public().(ed25519.PublicKey))
}

// Step keeps the successors supplied and everyone told. checkpoint is nil while there is no world.
func (s *Succession) Step(now time.Time, checkpoint Checkpointer) {
	changed := s.acceptor.Version != s.seen
	s.seen = s.acceptor.Version
	if changed {
		s.noteGuests()
	}
	s.logState(now, false)
	if changed || now.Sub(s.rankedAt) >= rankEvery {
		s.choose(now)
		changed = true
	}
	if s.deal(now, checkpoint) {
		changed = true
	}
	copied := math.MaxInt
	for _, u := range s.supplies {
		if u.step(now) {
			s.choose(now)
			changed = true
		}
		u.noteCopies(s.logged)
		if u.ready() {
			copied = min(copied, u.copied)
		}
	}
	s.acceptor.Copied = copied
	if changed {
		s.publish()
	}
	s.stepHeir(now)
}

// noteGuests follows the register. A change of members calls for new deals.
func (s *Succession) noteGuests() {
	s.guests = slices.DeleteFunc(s.guests, func(g *guest) bool { return g.party.Conn != g.conn })
	for _, p := range s.acceptor.Parties {
		if p.Conn != nil && s.guestOf(p) == nil {
			s.guests = append(s.guests, &guest{party: p, conn: p.Conn})
		}
	}
	members := slices.DeleteFunc(slices.Clone(s.guests), func(g *guest) bool { return !g.member() })
	if !slices.Equal(members, s.members) {
		s.members = members
		s.redeal()
	}
}

func (s *Succession) guestOf(p *admit.Party) *guest {
	if i := slices.IndexFunc(s.guests, func(g *guest) bool { return g.party == p }); i >= 0 {
		return s.guests[i]
	}
	return nil
}

func (s *Succession) supplyOf(conn *link.Conn) *supply {
	if i := slices.IndexFunc(s.supplies, func(u *supply) bool { return u.conn == conn }); i >= 0 {
		return s.supplies[i]
	}
	return nil
}

func (s *Succession) redeal() {
	for _, u := range s.supplies {
		u.spoil()
	}
}

// choose ranks the candidates, and has the first two supplied.
func (s *Succession) choose(now time.Time) {
	s.order, s.rankedAt = nil, now
	for _, g := range s.members {
		if g.party.Candidate && g.reachable(now, len(s.members)) {
			c, u := g.candidacy(now), s.supplyOf(g.conn)
			c.Ready = u != nil && u.ready()
			s.order = append(s.order, c)
		}
	}
	rank(s.order)
	s.order = s.order[:min(len(s.order), listed)]
	var supplies []*supply
	for i := range s.order {
		c := &s.order[i]
		if i >= supplied {
			c.Ready = false
			continue
		}
		u := s.supplyOf(c.conn)
		if u == nil {
			u = &supply{party: c.party, conn: c.conn}
		}
		c.Where, supplies = place{c.conn.RemoteAddr().String(), c.party.Key}, append(supplies, u)
	}
	for _, u := range s.supplies {
		if !slices.Contains(supplies, u) && u.party.Conn == u.conn {
			u.restart(now)
			u.flush()
		}
	}
	s.supplies = supplies
}

// deal begins the deals that are due, and reports whether there were any.
func (s *Succession) deal(now time.Time, checkpoint Checkpointer) (dealt bool) {
	var plain func() []byte
	for _, u := range s.supplies {
		if checkpoint == nil || !u.due(now) {
			continue
		}
		plan := s.acceptor.Plan()
		if plain == nil {
			state, planned, world := s.state(), wire.Encode(plan), checkpoint()
			plain = sync.OnceValue(func() []byte { return pack(state, planned, world()) })
		}
		s.lastDeal++
		d := &deal{header: header{ID: s.lastDeal, World: plan.ID(), Threshold: Threshold(len(s.members), plan.Alone)}}
		var shares []share
		d.key, shares = split(d.ID, d.Threshold, len(s.members)+1)
		for i, g := range s.members {
			d.Digests = append(d.Digests, shares[i].digest())
			d.holders = append(d.holders, holder{conn: g.conn, share: shares[i], mark: unsent})
		}
		d.own = shares[len(s.members)]
		d.Digests = append(d.Digests, d.own.digest())
		u.begin(now, d, s.run, plain)
		dealt = true
	}
	return dealt
}

// unsent is the mark of a share that has yet to be sent.
const unsent = 1 << 62

func (s *Succession) state() []byte {
	for _, g := range s.guests {
		g.party.Address = g.conn.RemoteAddr().String() // it may have moved
	}
	return wire.Encode(state{s.acceptor.Register, s.acceptor.Term, s.warrants, s.formerHosts()})
}

// logState tells the successors of a changed register.
func (s *Succession) logState(now time.Time, urgent bool) {
	backedUp := slices.ContainsFunc(s.supplies, func(u *supply) bool { return u.ready() && u.backlog > newsQueue })
	if s.logged == s.acceptor.Version || !urgent && (backedUp || now.Sub(s.loggedAt) < stateSpacing) {
		return
	}
	s.logged, s.loggedAt = s.acceptor.Version, now
	if len(s.supplies) > 0 {
		s.log(entryState, s.state())
	}
}

func (s *Succession) log(sort byte, body []byte) {
	for _, u := range s.supplies {
		u.log(sort, body)
	}
}

// LogFrames gives the successors what a server has just stepped.
func (s *Succession) LogFrames(frames []byte) {
	s.log(entryFrames, frames)
	for _, u := range s.supplies {
		for len(u.unsent) > 0 && u.conn.Spare() > 0 {
			u.sendNext(0)
		}
	}
}

// LogTravel tells the successors of a new world, so that one that takes over before it has a
// checkpoint of that starts it afresh.
func (s *Succession) LogTravel(now time.Time, plan *match.Plan) {
	s.logState(now, true)
	s.log(entryPlan, wire.Encode(plan))
	for _, u := range s.supplies {
		u.abandonNext()
		u.flush()
	}
	s.rankedAt = time.Time{}
}

// publish tells each guest what has changed of the order, and of its shares.
func (s *Succession) publish() {
	var whole, bare []Successor
	for _, c := range s.order {
		whole = append(whole, c.Successor)
		c.Where = place{}
		bare = append(bare, c.Successor)
	}
	forSeated, forOthers := wire.JSON(wire.KindOrder, whole), wire.JSON(wire.KindOrder, bare)
	for _, g := range s.guests {
		order := forOthers
		if len(g.party.Players) > 0 {
			order = forSeated
		}
		if g.conn.Queued() > newsQueue && g.conn.Spare() == 0 && s.supplyOf(g.conn) == nil {
			continue // it is told at the next ranking
		}
		if string(order) != g.order {
			g.party.Tell(order)
			g.order = string(order)
		}
		s.tellShares(g)
	}
}

func (s *Succession) tellShares(g *guest) {
	msg := []byte{byte(wire.KindShares)}
	var held []*holder
	for _, u := range s.supplies {
		for _, d := range u.deals() {
			if i := slices.IndexFunc(d.holders, func(h holder) bool { return h.conn == g.conn }); i >= 0 && g.member() {
				held = append(held, &d.holders[i])
				msg, _ = binary.Append(msg, binary.BigEndian, heldShare{[8]byte(u.party.Key[:]), d.holders[i].share}) // its size is fixed
			}
		}
	}
	if string(msg[1:]) != g.shares {
		g.party.Tell(msg)
		g.shares = string(msg[1:])
	}
	for _, h := range held {
		h.mark = min(h.mark, g.conn.Enqueued())
	}
}

// HearParty takes what a party says about migration.
func (s *Succession) HearParty(now time.Time, p *admit.Party, m *wire.Message) {
	from, u := s.guestOf(p), s.supplyOf(m.Conn)
	switch {
	case from == nil || !from.member():
	case m.Kind == wire.KindVoted:
		s.redeal()
	case m.Kind == wire.KindSupplied && u != nil:
		switch id, _ := wire.Parse[uint32](m.Body); {
		case id == 0:
			u.restart(now)
		case u.next != nil && u.next.ID == id && u.next.ackedAt.IsZero():
			u.next.ackedAt = now
		}
	case m.Kind == wire.KindUnreachable:
		key, _ := wire.Parse[link.PublicKey](m.Body)
		for _, g := range s.members {
			if g.party.Key == key && g != from {
				if g.unreachableBy == nil {
					g.unreachableBy = map[*guest]time.Time{}
				}
				g.unreachableBy[from] = now.Add(reportLife)
			}
		}
	}
}

// A Readiness says whether a host could hand over.
type Readiness uint8

// The readinesses.
const (
	NoSuccessor Readiness = iota
	NotReady
	Ready
)

// Readiness is NotReady while a successor that is still heard from lacks the world.
func (s *Succession) Readiness(now time.Time) Readiness {
	switch {
	case s.chosen(now) != nil:
		return Ready
	case slices.ContainsFunc(s.acceptor.Parties, func(p *admit.Party) bool { return !p.Home && len(p.Players) > 0 && p.Awaited() }):
		return NotReady
	case slices.ContainsFunc(s.acceptor.Parties, func(p *admit.Party) bool { return p.Candidate && p.Conn != nil && !p.Home && len(p.Players) > 0 }):
		return NotReady
	}
	return NoSuccessor
}

// chosen is the first successor that is ready and has just been heard from, or nil.
func (s *Succession) chosen(now time.Time) *supply {
	for _, u := range s.supplies {
		if u.ready() && u.party.Conn == u.conn && u.conn.Silence(now) < hostPatience/2 {
			return u
		}
	}
	return nil
}

// HandOver gives a successor its key, and tells everyone to go there. The other successor
// gets the host's own vote, in case that one is leaving too. The host must be Ready. If it returns,
// the seats of its own players are held.
func (s *Succession) HandOver(now time.Time, handled engine.Tick, returns bool) {
	chosen := s.chosen(now)
	s.logState(now, true)
	for _, u := range s.supplies {
		u.flush()
	}
	for _, g := range s.guests {
		word := handOver{To: chosen.party.Key, Returns: returns}
		switch u := s.supplyOf(g.conn); {
		case u == chosen:
			word.Deal, word.Key, word.Handled = u.current.ID, u.current.key[:], handled
		case u != nil && u.ready():
			word.Vote, word.Handled = u.current.own, handled
		}
		if g.member() {
			g.party.Tell(wire.JSON(wire.KindHandOver, word))
		}
	}
}
