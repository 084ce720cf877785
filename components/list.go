package components

import (
	"iter"
	"math/bits"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/layout"
)

// Array is the storage of a List, and so its capacity.
type Array[T any] interface {
	~[2]T | ~[4]T | ~[8]T | ~[16]T | ~[32]T | ~[64]T
}

// A List stands in for a slice in a component, as in List[Item, [16]Item]. An
// item keeps its slot until it is removed, so a change to the list sends only
// that item. A `net` tag on a list bounds its items, and an empty slot stays zero.
// An item is interpolated only while it is in its slot. The zero value is empty.
type List[T comparable, A Array[T]] struct {
	// Used has a bit for each slot that holds an item.
	Used  uint64 `net:"exact"`
	Slots A      `slots:"Used"`
}

// Len counts the items.
func (l *List[T, A]) Len() int { return bits.OnesCount64(l.Used & (1<<len(l.Slots) - 1)) }

// Add puts item in the first free slot and returns it, or false if the list is full.
func (l *List[T, A]) Add(item T) (slot int, ok bool) {
	if slot = bits.TrailingZeros64(^l.Used); slot >= len(l.Slots) {
		return 0, false
	}
	l.Slots[slot] = item
	l.Used |= 1 << slot
	return slot, true
}

// At returns the item in a slot, or nil if there is none.
func (l *List[T, A]) At(slot int) *T {
	if slot < 0 || slot >= len(l.Slots) || l.Used&(1<<slot) == 0 {
		return nil
	}
	return &l.Slots[slot]
}

// Remove empties a slot, and reports whether it held an item.
func (l *List[T, A]) Remove(slot int) bool {
	item := l.At(slot)
	if item != nil {
		var zero T
		*item = zero
		l.Used &^= 1 << slot
	}
	return item != nil
}

// All yields each slot that holds an item, in order. The loop may remove items.
func (l *List[T, A]) All() iter.Seq2[int, *T] {
	return func(yield func(int, *T) bool) {
		for slot := range len(l.Slots) {
			if item := l.At(slot); item != nil && !yield(slot, item) {
				return
			}
		}
	}
}

// An ItemChange is a difference in one slot of a List.
type ItemChange[T any] struct {
	Kind     foretick.ChangeKind
	Slot     int
	Old, New T // Old is zero when it was added, and New when it was removed
}

// Changes yields what was added, changed and removed since the list was old.
// Give it the two values that foretick.OnChange reports.
func (l *List[T, A]) Changes(old *List[T, A]) iter.Seq[ItemChange[T]] {
	return func(yield func(ItemChange[T]) bool) {
		for slot := range len(l.Slots) {
			change := ItemChange[T]{foretick.Changed, slot, old.Slots[slot], l.Slots[slot]}
			switch was, is := old.At(slot) != nil, l.At(slot) != nil; {
			case is && !was:
				change.Kind = foretick.Added
			case was && !is:
				change.Kind = foretick.Removed
			case layout.Same(&old.Slots[slot], &l.Slots[slot]):
				continue
			}
			if !yield(change) {
				return
			}
		}
	}
}
