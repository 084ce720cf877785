package migrate

import (
	"testing"
	"time"

	"github.com/foretick/foretick/net/internal/link"
)

const ms = time.Millisecond

var epoch = time.Unix(1e9, 0)

func TestTheThresholdIsAStrictMajorityOfAllTheMachines(t *testing.T) {
	for _, c := range []struct {
		guests int
		alone  bool
		want   int
	}{
		{1, false, 2}, {1, true, 1}, {2, false, 2}, {2, true, 2}, {3, false, 3}, {4, false, 3}, {7, true, 5}, {64, false, 33},
	} {
		if got := Threshold(c.guests, c.alone); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}

func TestAVoterFollowsTheOrderForOneRoundAndThenTheKeys(t *testing.T) {
	type keys = []link.PublicKey
	low, high, none := link.PublicKey{1}, link.PublicKey{2}, link.PublicKey{}
	for _, c := range []struct {
		name      string
		answering keys
		handedTo  link.PublicKey
		voting    time.Duration
		want      link.PublicKey
	}{
		{"nobody answers", nil, none, 0, none},
		{"the first in line", keys{high, low}, none, round - 1, high},
		{"the host's choice", keys{high, low}, low, 0, low},
		{"the host's choice is silent", keys{high}, low, 0, low},
		{"the host's choice stays silent", keys{high}, low, round, high},
		{"the second round", keys{high, low}, low, round, high},
		{"the second round, having heard another order", keys{low, high}, none, round, high},
		{"the third round", keys{high, low}, none, 5 * round / 2, low},
		{"only one is left", keys{low}, none, round, low},
	} {
		if got, ok := choose(c.answering, c.handedTo, c.voting); got != c.want || ok != (c.want != none) {
			t.Errorf("%s: got %d, %v; want %d", c.name, got[0], ok, c.want[0])
		}
	}
}

func TestASuccessorWinsWithItsOwnVoteAndTheKeyOrEnoughShares(t *testing.T) {
	const never = -1
	for _, c := range []struct {
		name  string
		tally tally
		after time.Duration
	}{
		{"a majority", tally{votedForSelf: true, shares: 3, threshold: 3}, 0},
		{"one short", tally{votedForSelf: true, shares: 2, threshold: 3}, never},
		{"it still hears the host", tally{shares: 3, threshold: 3}, never},
		{"no deal", tally{votedForSelf: true}, never},
		{"the key", tally{votedForSelf: true, handedOver: true, threshold: 3}, 0},
		{"the key, before its own vote", tally{handedOver: true}, never},
		{"a majority and a straggler", tally{votedForSelf: true, shares: 3, threshold: 3, stragglers: 1}, stragglerPatience},
		{"the key and a straggler", tally{votedForSelf: true, handedOver: true, stragglers: 1}, handOverPatience},
	} {
		var e election
		got := time.Duration(never)
		for d := time.Duration(0); d < 5*time.Second && got == never; d += 10 * ms {
			if e.won(epoch.Add(d), c.tally) {
				got = d
			}
		}
		if got != c.after {
			t.Errorf("%s: won after %v; want %v", c.name, got, c.after)
		}
	}
}

func TestAMajorityThatLapsesWaitsForStragglersAfresh(t *testing.T) {
	var e election
	majority := tally{votedForSelf: true, shares: 2, threshold: 2, stragglers: 1}
	e.won(epoch, majority)
	e.won(epoch.Add(ms), tally{})
	if e.won(epoch.Add(stragglerPatience), majority) || !e.won(epoch.Add(2*stragglerPatience), majority) {
		t.Error("want the wait to count from the second majority")
	}
}

func TestOfTwoHostsExactlyOneStays(t *testing.T) {
	type host struct {
		term int
		key  link.PublicKey
	}
	rising := []host{{1, link.PublicKey{1}}, {1, link.PublicKey{9}}, {2, link.PublicKey{0}}}
	for i, a := range rising {
		for j, b := range rising {
			if got := outranks(a.term, a.key, b.term, b.key); got != (i > j) {
				t.Errorf("host %d against %d: got %v", i, j, got)
			}
		}
	}
}

func TestAMachineThatWasCutOffGivesTheHostTimeBeforeItVotes(t *testing.T) {
	for _, c := range []struct {
		name  string
		heard []time.Duration // ago
		want  bool
	}{
		{"it has heard nobody", nil, false},
		{"it has heard others all along", []time.Duration{2000 * ms, 1200 * ms, 400 * ms}, true},
		{"it has only just heard them again", []time.Duration{3000 * ms, 900 * ms, 100 * ms}, false},
		{"they have fallen silent too", []time.Duration{2800 * ms, 2000 * ms, 1200 * ms}, false},
	} {
		var with contact
		for _, ago := range c.heard {
			with.note(epoch.Add(-ago))
		}
		if got := with.steady(epoch); got != c.want {
			t.Errorf("%s: got %v", c.name, got)
		}
	}
}
