package store

import (
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"
)

type owner struct{ Player uint16 }

func ownerKey(p unsafe.Pointer) uint64 { return uint64((*owner)(p).Player) }

func set[T any](w *World, e Entity, value T) {
	c := ComponentOf[T](w)
	if p := w.Slot(e, c); p != nil {
		*(*T)(p) = value
		w.Written(e, c, p)
	}
}

func get[T any](w *World, e Entity) *T { return (*T)(w.Get(e, ComponentOf[T](w))) }

// each runs a query that may write.
func each[T any](w *World, visit func(Entity, *T)) {
	f := Filter{Fetch: [4]*Component{ComponentOf[T](w)}}
	f.With.Set(f.Fetch[0])
	c := w.Open(&f)
	for serial := c.Serial; c.NextRun(serial); {
		for ; c.Row < c.End; c.Row++ {
			visit(c.Entities[c.Row], (*T)(f.Fetch[0].at(c.Data[0], c.Row)))
		}
	}
}

// walk answers as the lookup should, by reading the world.
func (x *Lookup) walk(key uint64) (found []Entity) {
	for _, t := range x.world.ordered {
		for row, e := range t.Entities {
			if x.covers(t) && x.key(t.Column(x.component).At(row)) == key {
				found = append(found, e)
			}
		}
	}
	return found
}

func TestLookupAgreesWithAWalk(t *testing.T) {
	for seed := range uint64(40) {
		w, random := New(), rand.New(rand.NewPCG(seed, 0))
		owners, mark := ComponentOf[owner](w), ComponentOf[tag](w)
		if seed%2 == 0 {
			w.Track(owners)
		}
		all := []Entity{w.Spawn()}
		var saved Snapshot
		w.Save(&saved)
		var held []*owner // pointers that are still valid
		found := 0
		player := func() uint16 { return uint16(random.IntN(5)) }
		check := func() {
			x, key := w.Lookup(owners, mark, ownerKey), uint64(player())
			got, want := x.All(key, nil), x.walk(key)
			if !slices.Equal(got, want) {
				t.Fatalf("seed %d: got %v; want %v", seed, got, want)
			}
			found += len(got)
		}
		for range 2000 {
			e, epoch := all[random.IntN(len(all))], w.epoch
			switch action := random.IntN(100); {
			case action < 8:
				e = w.Spawn()
				set(w, e, owner{player()})
				set(w, e, tag{})
				all = append(all, e)
			case action < 10:
				w.Despawn(e)
			case action < 12:
				w.Remove(e, mark)
			case action < 14:
				set(w, e, tag{})
			case action < 16:
				w.Advance()
			case action < 17:
				w.Save(&saved)
			case action < 18:
				w.Restore(&saved)
			case action < 20:
				each(w, func(_ Entity, o *owner) {
					held = append(held, o)
					held[random.IntN(len(held))].Player = player()
					check()
				})
			case action < 55:
				if o := get[owner](w, e); o != nil {
					held = append(held, o)
				}
			case action < 80 && len(held) > 0:
				held[random.IntN(len(held))].Player = player()
			default:
				check()
			}
			if w.epoch != epoch {
				held = nil
			}
		}
		if found < 100 {
			t.Fatalf("seed %d: only %d entities were ever found", seed, found)
		}
	}
}

func ownedWorld(n int) (*World, *Lookup, []Entity) {
	w := New()
	w.Track(ComponentOf[owner](w))
	x, all := w.Lookup(ComponentOf[owner](w), nil, ownerKey), make([]Entity, n)
	for i := range all {
		all[i] = w.Spawn()
		set(w, all[i], owner{uint16(i)})
	}
	w.Advance()
	x.catchUp()
	x.reads = 0
	return w, x, all
}

func TestLookupReadsWhatWasTouchedAndNotTheWorld(t *testing.T) {
	const n = 2000
	w, x, all := ownedWorld(n)
	get[owner](w, all[7]).Player = n
	if got := x.Lowest(n); got != all[7] || x.reads != 1 {
		t.Errorf("found %v after reading %d rows; want %v after one", got, x.reads, all[7])
	}
	each(w, func(_ Entity, o *owner) { x.Lowest(uint64(o.Player)) })
	if x.reads > 3*n {
		t.Errorf("a lookup for each row of a query read %d rows of %d", x.reads, n)
	}

	w, x, all = ownedWorld(n)
	for i, e := range all {
		if get[owner](w, x.One(uint64(i))) != get[owner](w, e) {
			t.Fatalf("player %d was not found", i)
		}
	}
	if x.reads != 0 {
		t.Errorf("One read %d rows to find what it knew", x.reads)
	}
	get[owner](w, all[0]).Player = n
	if x.One(0) != 0 || x.One(n) != all[0] {
		t.Error("One missed a write")
	}
}

func TestLookupFollowsWritesThatAreUndone(t *testing.T) {
	w, x, all := ownedWorld(3)
	w.Guard()
	get[owner](w, all[1]).Player = 9
	w.SpawnLocal()
	during := x.Lowest(9)
	w.UndoWrites()
	if during != all[1] || x.Lowest(9) != 0 || x.Lowest(1) != all[1] {
		t.Error("the lookup kept a write that Guard undid")
	}

	w.SetScope(Scope{Only: ComponentOf[tag](w)})
	get[owner](w, all[1]).Player = 9
	w.SpawnLocal()
	during = x.Lowest(9)
	w.Advance()
	if during != all[1] || x.Lowest(9) != 0 || x.Lowest(1) != all[1] {
		t.Error("the lookup kept a write to a protected entity")
	}
}

func TestLookupThatNobodyAsksIsBounded(t *testing.T) {
	w, x, _ := ownedWorld(1)
	for range 10 * pendingSlack {
		e := w.Spawn()
		set(w, e, owner{5})
		w.Despawn(e)
	}
	if len(x.pending) > 2*pendingSlack || x.Lowest(5) != 0 || x.filed.len() != 1 {
		t.Errorf("%d entities are pending and %d filed", len(x.pending), x.filed.len())
	}
}
