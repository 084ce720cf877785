package store

// A filing keeps entities in one list for each key. An entity is in at most one list, and
// goes in or out in constant time.
type filing struct {
	heads map[uint64]int32
	nodes []node // node 0 stands for none
	spare []int32

	// The node of each entity, by id space. keyed also has one of two that share a mirror's slot.
	simulation, local []int32
	keyed             map[Entity]int32
}

type node struct {
	entity     Entity // zero in a spare node
	key        uint64
	prev, next int32
}

func newFiling() filing {
	return filing{heads: map[uint64]int32{}, nodes: make([]node, 1), keyed: map[Entity]int32{}}
}

func (f *filing) len() int { return len(f.nodes) - 1 - len(f.spare) }

// nodeAt is the node of e's slot, which may be that of another generation.
func (f *filing) nodeAt(e Entity) int32 {
	if n := f.keyed[e]; n != 0 || IsKey(e) {
		return n
	}
	bySlot := f.simulation
	if IsLocal(e) {
		bySlot = f.local
	}
	if i := int(Index(e) & indexMask); i < len(bySlot) {
		return bySlot[i]
	}
	return 0
}

func (f *filing) setNode(e Entity, n int32) {
	bySlot := &f.simulation
	switch {
	case n == 0 && f.keyed[e] != 0:
		delete(f.keyed, e)
		return
	case IsKey(e):
		f.keyed[e] = n
		return
	case IsLocal(e):
		bySlot = &f.local
	}
	i := int(Index(e) & indexMask)
	*bySlot = lengthened(*bySlot, i+1)
	(*bySlot)[i] = n
}

// put files e under key, in place of whatever held its slot and is gone. It reports whether that is news.
func (f *filing) put(w *World, e Entity, key uint64) bool {
	if old := f.nodeAt(e); old != 0 && f.nodes[old].entity == e {
		if f.nodes[old].key == key {
			return false
		}
		f.unlink(old)
	}
	switch other := f.nodeAt(e); {
	case other == 0:
	case w.Alive(f.nodes[other].entity):
		f.keyed[f.nodes[other].entity] = other
	default:
		f.unlink(other)
	}
	n := f.takeNode()
	head := f.heads[key]
	f.nodes[n] = node{entity: e, key: key, next: head}
	if head != 0 {
		f.nodes[head].prev = n
	}
	f.heads[key] = n
	f.setNode(e, n)
	return true
}

func (f *filing) takeNode() int32 {
	if last := len(f.spare) - 1; last >= 0 {
		n := f.spare[last]
		f.spare = f.spare[:last]
		return n
	}
	f.nodes = append(f.nodes, node{})
	return int32(len(f.nodes) - 1)
}

func (f *filing) remove(e Entity) {
	if n := f.nodeAt(e); n != 0 && f.nodes[n].entity == e {
		f.unlink(n)
	}
}

func (f *filing) unlink(n int32) {
	gone := f.nodes[n]
	switch {
	case gone.prev != 0:
		f.nodes[gone.prev].next = gone.next
	case gone.next != 0:
		f.heads[gone.key] = gone.next
	default:
		delete(f.heads, gone.key)
	}
	if gone.next != 0 {
		f.nodes[gone.next].prev = gone.prev
	}
	f.nodes[n] = node{}
	f.spare = append(f.spare, n)
	f.setNode(gone.entity, 0)
}

// under appends the entities of one key, in an order that differs between machines.
func (f *filing) under(key uint64, list []Entity) []Entity {
	for n := f.heads[key]; n != 0; n = f.nodes[n].next {
		list = append(list, f.nodes[n].entity)
	}
	return list
}

// lengthened pads s with zeros to at least n items.
func lengthened[T any](s []T, n int) []T {
	if missing := n - len(s); missing > 0 {
		return append(s, make([]T, missing)...)
	}
	return s
}
