package migrate

import (
	"encoding/binary"
	"slices"
	"time"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/admit"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/wire"
)

const (
	// A ballot is repeated often in the first round, when a lost one delays everybody, and then less.
	firstVotes = 30 * time.Millisecond
	laterVotes = 120 * time.Millisecond
	// piecesAtOnce bounds what one repeat sends of a long ballot.
	piecesAtOnce = 6
	// maxTermLead is how far a voter is believed, who says that it knows of a later host.
	maxTermLead = 64
)

// A vote is a machine's voting through one silence of the host's.
type vote struct {
	began, sentAt time.Time
	ballot        *Ballot
	votedFor      []link.PublicKey // the last is the present choice
	serial        byte
	pieces        [][]byte
	sent          int
}

// sharesFor lists the shares that this machine holds for one successor, as a ballot has them.
func (s *Standby) sharesFor(successor link.PublicKey) (shares []byte) {
	for _, held := range slices.Concat(s.now.shares, s.before.shares) {
		if held.For == [8]byte(successor[:]) {
			shares, _ = binary.Append(shares, binary.BigEndian, held.Share) // its size is fixed
		}
	}
	return shares
}

// answering lists the successors that could take over.
func (s *Standby) answering(now time.Time) (keys []link.PublicKey) {
	for _, t := range s.ties {
		if now.Sub(t.answered) < answerPatience {
			keys = append(keys, t.Key)
		}
	}
	return keys
}

// choice is the link to vote on now, or nil.
func (s *Standby) choice(now time.Time) *tie {
	alone := slices.ContainsFunc(s.now.vault.deals, func(d *sealedDeal) bool { return d.Threshold == 1 })
	if !s.contact.steady(now) && !s.HandedOver() && !alone {
		s.began = time.Time{}
		return nil
	}
	// Time in which nobody can be reached is no part of a round, or the host's choice would lose its turn unheard.
	if s.began.IsZero() || s.contact.broken(now) && !alone {
		s.began = now
	}
	handedTo := s.now.handOver.To
	if handedTo == s.departed {
		handedTo = link.PublicKey{}
	}
	key, ok := choose(s.answering(now), handedTo, now.Sub(s.began))
	i := slices.IndexFunc(s.ties, func(t *tie) bool { return t.Key == key })
	if !ok || i < 0 || !s.standsBy(key) && now.Sub(s.sentAt) < abstention {
		return nil
	}
	return s.ties[i]
}

// standsBy reports whether the last vote was for this successor.
func (v *vote) standsBy(key link.PublicKey) bool {
	return len(v.votedFor) > 0 && v.votedFor[len(v.votedFor)-1] == key
}

func (s *Standby) sendVote(now time.Time, at Situation) {
	t, every := s.choice(now), firstVotes
	if now.Sub(s.began) > round {
		every = laterVotes
	}
	if t == nil || now.Sub(s.sentAt) < every {
		return
	}
	choice := t.Key
	if s.ballot == nil {
		s.ballot = new(at.Ballot())
		s.tellHost([]byte{byte(wire.KindVoted)})
	}
	if !s.standsBy(choice) {
		s.votedFor = append(slices.DeleteFunc(s.votedFor, func(k link.PublicKey) bool { return k == choice }), choice)
		s.ballot.Term, s.ballot.Shares = s.now.term, s.sharesFor(choice)
		s.serial++
		s.pieces = s.ballot.pieces(s.serial)
	}
	for range min(len(s.pieces), piecesAtOnce) {
		_ = t.conn.Send(now, s.pieces[s.sent%len(s.pieces)]) // it is repeated
		s.sent++
	}
	s.sentAt = now
}

// A Takeover is all that a successor starts hosting with.
type Takeover struct {
	*Estate
	// Voters are all the standby links to this machine, whether they have voted yet or not.
	Voters  []*Voter
	OldHost admit.Target
	// HandedOver says that the old host knows that it has been replaced. Returns and Handled are as in its word.
	HandedOver, Returns bool
	Handled             engine.Tick
}

// trueShares lists the distinct shares of a deal that are in the votes that stand.
func (s *Standby) trueShares(now time.Time, d *sealedDeal) (shares []share) {
	add := func(sh share) {
		genuine := sh.Deal == d.ID && sh.Index >= 1 && int(sh.Index) <= len(d.Digests) && d.Digests[sh.Index-1] == sh.digest()
		if genuine && !slices.Contains(shares, sh) {
			shares = append(shares, sh)
		}
	}
	for _, v := range s.voters {
		if !v.Voting(now) {
			continue
		}
		for b := range slices.Chunk(v.Ballot.Shares, binary.Size(share{})) {
			var sh share
			_, _ = binary.Decode(b, binary.BigEndian, &sh) // a short one stays zero
			add(sh)
		}
	}
	// The one that was handed the key may be hosting half of the guests, unless it has said goodbye.
	if guests := len(d.Digests) - 1; 2*len(shares) > guests || s.departed == s.now.handOver.To {
		add(s.now.handOver.Vote)
	}
	return shares
}

// count tallies the votes, under the newest deal for which they are enough.
func (s *Standby) count(now time.Time, at Situation) (*Takeover, error) {
	var t tally
	if !slices.ContainsFunc(s.ties, func(t *tie) bool { return t.Key == s.Key }) {
		return nil, nil // it is no successor
	}
	for _, v := range s.voters {
		switch {
		case v.Voting(now):
			t.votedForSelf = t.votedForSelf || v.Proof.Identity == s.Identity.Public()
		case at.Logs && v.Proof != nil && now.Sub(v.heard) < answerPatience:
			t.stragglers++
		}
	}
	for _, r := range []*reign{&s.now, &s.before} {
		for _, d := range slices.Backward(r.vault.deals) {
			shares := s.trueShares(now, d)
			t.shares, t.threshold = len(shares), d.Threshold
			t.handedOver = r.handOver.Deal == d.ID && len(r.handOver.Key) == len(key{})
			if !d.acked || !t.enough() {
				continue
			}
			if !s.won(now, t) {
				return nil, nil
			}
			return s.takeOver(now, r, d, shares, t.handedOver)
		}
	}
	s.won(now, tally{})
	return nil, nil
}

func (s *Standby) takeOver(now time.Time, r *reign, d *sealedDeal, shares []share, hasKey bool) (*Takeover, error) {
	var k key
	var err error
	if hasKey {
		k = key(r.handOver.Key)
	} else {
		k, err = combine(d.Threshold, shares)
	}
	if err != nil {
		return nil, err
	}
	estate, err := r.vault.open(d, k)
	if err != nil {
		return nil, err
	}
	t := &Takeover{Estate: estate, Voters: s.voters, OldHost: s.now.host, HandedOver: s.HandedOver(), Returns: s.now.handOver.Returns, Handled: r.handOver.Handled}
	known := t.Term
	for _, v := range s.voters {
		if v.Voting(now) {
			known = max(known, min(v.Ballot.Term, t.Term+maxTermLead))
		}
	}
	// The second in line is elected only if the first has failed, so it outranks that one.
	t.Term = known + 1
	first := s.now.handOver.To
	if !s.HandedOver() && len(r.order) > 0 {
		first = r.order[0].Where.Key
	}
	if first != s.Key {
		t.Term++
	}
	s.voters = nil
	return t, nil
}

// Promote ends the standby of a machine that has taken over, and returns its link to itself.
func (s *Standby) Promote(now time.Time) *link.Conn {
	i := slices.IndexFunc(s.ties, func(t *tie) bool { return t.Key == s.Key })
	own := s.ties[i].conn
	s.ties = slices.Delete(s.ties, i, i+1)
	s.Close(now, unneeded)
	return own
}
