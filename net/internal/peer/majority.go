package peer

// A result is what some voters have come to.
type result uint8

const (
	undecided result = iota // too few have voted to tell
	carried
	divided // no value can have a majority
)

// A ballot is what one voter has come to, and the value if that is carried.
type ballot[V comparable] struct {
	result result
	value  V
}

// majority finds the value that over half of the ballots carry.
func majority[V comparable](ballots []ballot[V]) ballot[V] {
	counts := map[V]int{}
	most, awaited := 0, 0
	for _, b := range ballots {
		if b.result == undecided {
			awaited++
		}
		if b.result != carried {
			continue
		}
		counts[b.value]++
		most = max(most, counts[b.value])
		if 2*most > len(ballots) {
			return b
		}
	}
	if len(ballots) > 0 && 2*(most+awaited) <= len(ballots) {
		return ballot[V]{result: divided}
	}
	return ballot[V]{}
}

// An electorate gives each machine one vote. The host's own players and bots have a world each,
// and their machine's vote is that of most of those.
type electorate[V comparable] struct{ home, machines []ballot[V] }

func (e *electorate[V]) add(home bool, b ballot[V]) {
	if home {
		e.home = append(e.home, b)
	} else {
		e.machines = append(e.machines, b)
	}
}

func (e *electorate[V]) majority() ballot[V] {
	if len(e.home) == 0 {
		return majority(e.machines)
	}
	return majority(append(e.machines, majority(e.home)))
}
