package physics

// islands groups dynamic bodies, and keeps one flag for each group.
type islands struct {
	parent  []int32
	flagged []bool
}

func (n *islands) reset(count int) {
	n.parent = n.parent[:0]
	for i := range int32(count) {
		n.parent = append(n.parent, i)
	}
	n.flagged = append(n.flagged[:0], make([]bool, count)...)
}

func (n *islands) root(i int32) int32 {
	for n.parent[i] != i {
		n.parent[i] = n.parent[n.parent[i]]
		i = n.parent[i]
	}
	return i
}

func (n *islands) join(a, b int32) {
	a, b = n.root(a), n.root(b)
	n.parent[max(a, b)] = min(a, b)
}

// flag marks a body's island. Call it once all are joined.
func (n *islands) flag(i int32)           { n.flagged[n.root(i)] = true }
func (n *islands) unflag(i int32)         { n.flagged[n.root(i)] = false }
func (n *islands) isFlagged(i int32) bool { return n.flagged[n.root(i)] }
