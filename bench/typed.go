package main

// tables is the baseline for the ECS: what one would write by hand for exactly two
// kinds of entity, with a slot map that checks generations.
type tables struct {
	slots []slot
	free  []uint32

	movers     []uint32
	moving     []position
	velocities []velocity

	stills []uint32
	still  []position
}

type handle struct{ index, generation uint32 }

type slot struct {
	generation, row uint32
	still           bool
}

func (t *tables) create(p position, v velocity) handle {
	index := uint32(len(t.slots))
	if n := len(t.free) - 1; n >= 0 {
		index, t.free = t.free[n], t.free[:n]
	} else {
		t.slots = append(t.slots, slot{})
	}
	t.addMover(index, p, v)
	return handle{index, t.slots[index].generation}
}

func (t *tables) addMover(index uint32, p position, v velocity) {
	t.slots[index].row, t.slots[index].still = uint32(len(t.movers)), false
	t.movers, t.moving, t.velocities = append(t.movers, index), append(t.moving, p), append(t.velocities, v)
}

func (t *tables) dropMover(row uint32) {
	last := len(t.movers) - 1
	t.movers[row], t.moving[row], t.velocities[row] = t.movers[last], t.moving[last], t.velocities[last]
	t.slots[t.movers[row]].row = row
	t.movers, t.moving, t.velocities = t.movers[:last], t.moving[:last], t.velocities[:last]
}

// get knows that every entity it is asked for moves.
func (t *tables) get(h handle) *position {
	if s := &t.slots[h.index]; s.generation == h.generation {
		return &t.moving[s.row]
	}
	return nil
}

func (t *tables) remove(h handle) {
	if s := &t.slots[h.index]; s.generation == h.generation {
		t.dropMover(s.row)
		s.generation++
		t.free = append(t.free, h.index)
	}
}

func (t *tables) stop(h handle) {
	if s := &t.slots[h.index]; s.generation == h.generation && !s.still {
		t.stills, t.still = append(t.stills, h.index), append(t.still, t.moving[s.row])
		t.dropMover(s.row)
		s.row, s.still = uint32(len(t.stills)-1), true
	}
}

func (t *tables) start(h handle, v velocity) {
	if s := &t.slots[h.index]; s.generation == h.generation && s.still {
		p, last := t.still[s.row], len(t.stills)-1
		t.stills[s.row], t.still[s.row] = t.stills[last], t.still[last]
		t.slots[t.stills[s.row]].row = s.row
		t.stills, t.still = t.stills[:last], t.still[:last]
		t.addMover(h.index, p, v)
	}
}
