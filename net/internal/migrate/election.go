package migrate

import (
	"bytes"
	"slices"
	"time"

	"github.com/foretick/foretick/net/internal/link"
)

const (
	// hostPatience is over a second by enough that a second's silence, with a few
	// packets lost on either side of it, is not taken for a death.
	hostPatience = 1200 * time.Millisecond
	// contactPatience gives a machine that was cut off the time to dial its host again, over a lossy link.
	contactPatience = 2 * time.Second
	// round is how long voters stay with one successor before they try the other. Each later
	// round is half of that longer, so that voters who began at different times come to agree.
	round = 2 * time.Second
	// abstention is how long a voter votes for nobody before it votes for another. By then its
	// last vote has lapsed or has elected someone, so the two do not both win by it.
	abstention = 2 * voteLife
	// stragglerPatience is how long, past a majority, peers wait for the others' logs. After a
	// hand-over it is longer, since the word may be slow to reach them.
	stragglerPatience = 200 * time.Millisecond
	handOverPatience  = time.Second
)

// Threshold is how many votes elect a successor, among so many seated machines besides the
// host. Two successors cannot both have a strict majority of all the machines.
func Threshold(guests int, mayGoAlone bool) int {
	if mayGoAlone && guests == 1 {
		return 1
	}
	return (guests+1)/2 + 1
}

// choose picks whom to vote for, when voting has gone on for some time. answering is the
// successors that could take over, in the order that this machine last heard.
//
// Voters may have heard different orders, or the first may lack the shares. So after one round
// all go by the keys, on which they agree, and take the successors in turn.
func choose(answering []link.PublicKey, handedTo link.PublicKey, voting time.Duration) (link.PublicKey, bool) {
	rounds := 0
	for length := round; voting >= length; length += round / 2 {
		voting -= length
		rounds++
	}
	switch {
	case rounds == 0 && handedTo != link.PublicKey{}:
		return handedTo, true
	case len(answering) == 0:
		return link.PublicKey{}, false
	case rounds == 0:
		return answering[0], true
	}
	byKey := slices.SortedFunc(slices.Values(answering), func(a, b link.PublicKey) int { return bytes.Compare(a[:], b[:]) })
	return byKey[rounds%len(byKey)], true
}

// A contact is a guest's with the other guests.
type contact struct{ since, last time.Time }

func (c *contact) note(at time.Time) {
	if at.Sub(c.last) >= answerPatience {
		c.since = at
	}
	c.last = at
}

// steady reports whether others have been heard for some time. Until
// then it may be this machine that was cut off, or a relay, and it does not vote.
func (c *contact) steady(now time.Time) bool {
	return !c.broken(now) && now.Sub(c.since) >= contactPatience
}

func (c *contact) broken(now time.Time) bool { return now.Sub(c.last) >= answerPatience }

// A tally is what a successor has at one moment.
type tally struct {
	votedForSelf bool
	// handedOver says that the host has sent it the key.
	handedOver bool
	// shares counts the true ones of one deal, in votes that still stand.
	shares, threshold int
	// stragglers counts the machines that are there, have not voted, and have a log that matters.
	stragglers int
}

func (t tally) enough() bool {
	switch {
	case !t.votedForSelf:
		return false
	case t.handedOver:
		return true
	}
	return t.threshold > 0 && t.shares >= t.threshold
}

// An election decides when a successor takes over.
type election struct {
	enoughSince time.Time
}

// won is called with each new tally.
func (e *election) won(now time.Time, t tally) bool {
	if !t.enough() {
		e.enoughSince = time.Time{}
		return false
	}
	if e.enoughSince.IsZero() {
		e.enoughSince = now
	}
	patience := stragglerPatience
	if t.handedOver {
		patience = handOverPatience
	}
	return t.stragglers == 0 || now.Sub(e.enoughSince) >= patience
}

// outranks reports which of two hosts stays, should both have taken over.
func outranks(term int, key link.PublicKey, otherTerm int, otherKey link.PublicKey) bool {
	if term != otherTerm {
		return term > otherTerm
	}
	return bytes.Compare(key[:], otherKey[:]) > 0
}
