package agents

// The containers of a search. They are by hand because Go's own allocate as they are filled and emptied.

// none is the position of no visit.
const none = -1

// A visit is the best way to a node so far.
type visit struct {
	node   node
	cost   uint32
	parent int32
	slot   uint32
	closed bool
}

// visits is a hash table with open addressing, so a search takes room only for the nodes that it reaches.
type visits struct {
	all   []visit
	slots []int32 // positions in all, counted from 1
}

func (t *visits) reset() {
	for i := range t.all {
		t.slots[t.all[i].slot] = 0
	}
	t.all = t.all[:0]
}

// find returns the position of a node's visit, and whether this call added it.
func (t *visits) find(n node) (position int32, fresh bool) {
	if 2*len(t.all) >= len(t.slots) {
		t.grow()
	}
	slot := t.slotOf(n)
	if t.slots[slot] == 0 {
		t.all = append(t.all, visit{node: n, slot: slot})
		t.slots[slot] = int32(len(t.all))
		fresh = true
	}
	return t.slots[slot] - 1, fresh
}

func (t *visits) slotOf(n node) uint32 {
	mask := uint32(len(t.slots) - 1)
	slot := uint32((uint64(uint32(n.x))<<32|uint64(uint32(n.y)))*0x9e3779b97f4a7c15>>40) & mask
	for t.slots[slot] != 0 && t.all[t.slots[slot]-1].node != n {
		slot = (slot + 1) & mask
	}
	return slot
}

func (t *visits) grow() {
	t.slots = make([]int32, max(2*len(t.slots), 1<<12))
	for i := range t.all {
		v := &t.all[i]
		v.slot = t.slotOf(v.node)
		t.slots[v.slot] = int32(i + 1)
	}
}

// A heap holds visits by their estimate, the least first. Of equals, the newest comes first.
type heap []uint64

// positionBits is the room for a visit's position, below its estimate.
const (
	positionBits = 24
	positionMask = 1<<positionBits - 1
)

func (h *heap) push(estimate uint64, position int32) {
	item := estimate<<positionBits | (positionMask - uint64(position))
	*h = append(*h, item)
	all := *h
	for i := len(all) - 1; i > 0 && all[(i-1)/2] > item; i = (i - 1) / 2 {
		all[i], all[(i-1)/2] = all[(i-1)/2], item
	}
}

func (h *heap) pop() (position int32) {
	all := *h
	top, last := all[0], len(all)-1
	all[0] = all[last]
	*h = all[:last]
	for i, child := 0, 1; child < last; i, child = child, 2*child+1 {
		if child+1 < last && all[child+1] < all[child] {
			child++
		}
		if all[i] <= all[child] {
			break
		}
		all[i], all[child] = all[child], all[i]
	}
	return int32(positionMask - top&positionMask)
}
