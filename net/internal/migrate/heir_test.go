package migrate

import (
	"crypto/ed25519"
	"testing"

	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/wire"
)

func signedCall(term int, conn *link.Conn, warrants ...link.Key) call {
	c := call{Term: term, Key: link.PublicKey{7}}
	for _, warrant := range warrants {
		c.Signatures = append(c.Signatures, ed25519.Sign(ed25519.NewKeyFromSeed(warrant[:]), c.signed(conn)))
	}
	return c
}

func TestACallIsGoodOnlyOnItsConnectionAndWithAWarrant(t *testing.T) {
	cl := newCluster(t)
	near, far := cl.connect()
	elsewhere, _ := cl.connect()
	warrant, former, wrong := cl.warrants[0], link.Key{1}, link.Key{2}
	cl.acceptor.Term = 5
	guest := Standby{now: reign{term: 5, warrant: publicWarrant(warrant)}, before: reign{warrant: publicWarrant(former)}}
	raised, redirected := signedCall(6, near, warrant), signedCall(6, near, warrant)
	raised.Term++
	redirected.Key[0]++
	for _, c := range []struct {
		name           string
		call           call
		good, whenLost bool
	}{
		{"the host's warrant", signedCall(6, near, wrong, warrant), true, true},
		{"that of the host before", signedCall(6, near, former), false, true},
		{"no warrant", signedCall(6, near), false, false},
		{"a wrong one", signedCall(6, near, wrong), false, false},
		{"too many", signedCall(6, near, wrong, wrong, wrong, wrong, warrant), false, false},
		{"another connection", signedCall(6, elsewhere, warrant), false, false},
		{"an earlier term", signedCall(4, near, warrant), false, false},
		{"a changed term", raised, false, false},
		{"a changed key", redirected, false, false},
	} {
		deposed := cl.hearCall(&wire.Message{Event: link.Event{Conn: far}, Body: wire.JSON(0, c.call)[1:]}) != nil
		obeyed, whenLost := guest.obeys(&c.call, far, false), guest.obeys(&c.call, far, true)
		if deposed != c.good || obeyed != c.good || whenLost != c.whenLost {
			t.Errorf("%s: the host is deposed: %v; a guest obeys: %v, and with the host lost: %v", c.name, deposed, obeyed, whenLost)
		}
	}
}

func TestANewHostCallsTheOldOneWhichStandsDown(t *testing.T) {
	c := newCluster(t, 2000, 1000)
	c.vote(200*ms, 0, 1)
	m := c.machines[0]
	if m.takeover == nil || c.deposed != nil {
		t.Fatalf("machine %d took over, and the host has %v", c.elected(), c.deposed)
	}
	next := newCluster(t)
	next.now = c.now
	next.Succession = Inherit(c.now, next.acceptor, m.Endpoint, next.Succession.run, m.takeover)
	for range 20 {
		next.run(20 * ms)
		c.run(20 * ms)
	}
	if c.deposed == nil || c.deposed.Cause != link.Migrated {
		t.Errorf("got %v", c.deposed)
	}
}
