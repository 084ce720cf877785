package migrate

import (
	"slices"
	"testing"
	"time"

	"github.com/foretick/foretick/net/internal/match"
)

func TestOnlySeatedMachinesHoldSharesAndLearnTwoAddresses(t *testing.T) {
	c := newCluster(t, 3000, 2000, 1000)
	c.join(0, 9000)
	c.run(time.Second)
	for i, want := range []struct{ shares, addresses, deals int }{{2, 2, 1}, {2, 2, 1}, {2, 2, 0}, {0, 0, 0}} {
		m, addresses := c.machines[i], 0
		for _, other := range c.machines {
			if m.wasSent(other.standby.Inside.String() + `"`) {
				addresses++
			}
		}
		r := m.standby.now
		if len(r.order) != 3 || len(r.shares) != want.shares || addresses != want.addresses || len(r.vault.deals) != want.deals {
			t.Errorf("machine %d has an order of %d, %d shares, %d addresses and %d deals; want %+v", i, len(r.order), len(r.shares), addresses, len(r.vault.deals), want)
		}
	}
}

func TestAVoteOrAChangeOfMembersBringsANewDeal(t *testing.T) {
	for _, e := range []struct {
		name   string
		happen func(*cluster)
		dealt  bool
	}{
		{"nothing", func(*cluster) {}, false},
		{"a spectator joins", func(c *cluster) { c.join(0, 1) }, false},
		{"a vote", func(c *cluster) { c.vote(100*ms, 2) }, true},
		{"a player joins", func(c *cluster) { c.join(1, 1) }, true},
		{"a player leaves", func(c *cluster) { c.machines[2].End(c.now, match.Finished("")) }, true},
		{"a player becomes a spectator", func(c *cluster) { c.machines[2].Remove(c.machines[2].Players[0].Player) }, true},
		{"time passes", func(c *cluster) { c.run(leastRefresh) }, true},
	} {
		c := newCluster(t, 3000, 2000, 1000)
		before := []*deal{c.supplies[0].current, c.supplies[1].current}
		e.happen(c)
		c.run(time.Second)
		for i, u := range c.supplies {
			if dealt := u.current.key != before[i].key; dealt != e.dealt || len(u.current.holders) != len(c.members) {
				t.Errorf("%s: successor %d has a new deal: %v, for %d of %d members", e.name, i, dealt, len(u.current.holders), len(c.members))
			}
		}
	}
}

func TestItTakesAMajorityAtOneTimeToElect(t *testing.T) {
	for _, e := range []struct {
		name   string
		happen func(*cluster)
		want   int
	}{
		{"all vote", func(c *cluster) { c.dead = true; c.vote(time.Second, 0, 1, 2, 3) }, 0},
		{"three of five machines", func(c *cluster) { c.dead = true; c.vote(time.Second, 0, 2, 3) }, 0},
		{"two of five machines", func(c *cluster) { c.dead = true; c.vote(time.Second, 0, 3) }, -1},
		{"all but the successor", func(c *cluster) { c.vote(time.Second, 1, 2, 3) }, -1},
		{"separate blips", func(c *cluster) {
			c.vote(time.Second, 0, 2)
			c.run(time.Second)
			c.vote(time.Second, 0, 3)
		}, -1},
		{"the first successor dies too", func(c *cluster) {
			c.dead, c.machines[0].frozen = true, true
			c.vote(2*time.Second, 1, 2, 3)
		}, 1},
		{"the host hands over, and only the successor hears", func(c *cluster) {
			c.machines[1].frozen, c.machines[2].frozen, c.machines[3].frozen = true, true, true
			c.HandOver(c.now, 7, false)
			c.run(time.Second)
		}, 0},
	} {
		c := newCluster(t, 4000, 3000, 2000, 1000)
		e.happen(c)
		if got := c.elected(); got != e.want {
			t.Errorf("%s: machine %d took over; want %d", e.name, got, e.want)
		} else if got >= 0 && c.machines[got].takeover.Term != got+1 {
			t.Errorf("%s: its term is %d; want %d", e.name, c.machines[got].takeover.Term, got+1)
		}
	}
}

func TestTheOnlyGuestTakesOverOnlyIfItMayGoAlone(t *testing.T) {
	for _, alone := range []bool{false, true} {
		c := newCluster(t)
		c.acceptor.Plan().Alone = alone
		c.join(1, 1000)
		c.run(time.Second)
		c.vote(time.Second, 0)
		if got := c.elected() == 0; got != alone {
			t.Errorf("alone: %v; it took over: %v", alone, got)
		}
	}
}

func TestAFalseShareDoesNotCount(t *testing.T) {
	for name, forge := range map[string]func(*share){
		"another value":         func(s *share) { s.Value[0] ^= 1 },
		"another index":         func(s *share) { s.Index = s.Index%3 + 1 },
		"index zero":            func(s *share) { s.Index = 0 },
		"an index past the end": func(s *share) { s.Index = 4 },
	} {
		c := newCluster(t, 3000, 2000, 1000)
		c.dead = true
		for i := range c.machines[2].standby.now.shares {
			forge(&c.machines[2].standby.now.shares[i].Share)
		}
		c.vote(500*ms, 0, 1, 2)
		s := c.machines[0].standby
		if c.elected() >= 0 || len(s.trueShares(c.now, s.now.vault.deals[0])) != 2 {
			t.Errorf("%s: want two true shares, and no takeover", name)
		}
	}
}

func TestASuccessorThatIsNotReadyIsNotChosen(t *testing.T) {
	c := newCluster(t)
	if got := c.Readiness(c.now); got != NoSuccessor {
		t.Errorf("with no guest, got %v", got)
	}
	c.join(1, 9000).mapless = true
	c.run(time.Second)
	if got := c.Readiness(c.now); got != NotReady {
		t.Errorf("with a guest that lacks the map, got %v", got)
	}
	c.join(1, 1000)
	c.run(time.Second)
	if got := c.Readiness(c.now); got != Ready {
		t.Fatalf("with one that has it, got %v", got)
	}
	c.HandOver(c.now, 7, false)
	c.run(time.Second)
	if c.elected() != 1 || c.machines[1].takeover.Handled != 7 || c.machines[0].standby.now.handOver.Key != nil {
		t.Errorf("machine %d took over; want the slow one, and the key sent to it alone", c.elected())
	}
}

func TestAnOutageDoesNotUseUpTheTurnOfTheHostsChoice(t *testing.T) {
	c := newCluster(t, 4000, 3000, 2000, 1000)
	first := c.machines[0].standby.Order()[0].Where.Key
	heir := c.machines[slices.IndexFunc(c.machines, func(m *machine) bool { return m.standby.Key == first })]
	heir.frozen = true
	c.HandOver(c.now, 7, false)
	c.run(100 * ms)
	c.dead = true
	for _, cutOff := range []bool{true, false} {
		for _, m := range c.machines {
			m.cutOff = cutOff
		}
		c.run(3 * round / 4)
	}
	if c.elected() >= 0 {
		t.Fatalf("machine %d took over before the host's choice had its turn", c.elected())
	}
	heir.frozen = false
	if c.run(time.Second); heir.takeover == nil {
		t.Error("the host's choice did not take over")
	}
}
