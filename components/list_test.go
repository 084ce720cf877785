package components_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
)

func Example() {
	type Bag struct {
		Label components.Text
		Items components.List[uint16, [4]uint16]
	}
	foretick.Replicate[Bag](foretick.NewGame("bags"))

	bag := Bag{Label: components.NewText("tools")}
	bag.Items.Add(7)
	bag.Items.Add(8)
	bag.Items.Remove(0)
	for slot, item := range bag.Items.All() {
		fmt.Println(bag.Label, slot, *item)
	}
	// Output: tools 1 8
}

func TestAListIsBounded(t *testing.T) {
	var l components.List[int, [64]int]
	for i := range 64 {
		if slot, ok := l.Add(i); !ok || slot != i {
			t.Fatalf("item %d went to %d, %t", i, slot, ok)
		}
	}
	if _, ok := l.Add(0); ok || l.Len() != 64 || l.At(64) != nil || l.At(-1) != nil {
		t.Errorf("a full list has %d items, and took another: %t", l.Len(), ok)
	}
	if !l.Remove(9) || l.Remove(9) {
		t.Error("an item must be removed once")
	}
	if slot, _ := l.Add(1); slot != 9 {
		t.Errorf("the free slot is 9, got %d", slot)
	}
	if stray := (components.List[int, [2]int]{Used: 0xf0}); stray.Len() != 0 {
		t.Errorf("bits past the capacity count as %d items", stray.Len())
	}
}

func TestAListNamesItsChanges(t *testing.T) {
	var old components.List[int, [8]int]
	for _, item := range []int{10, 11, 12} {
		old.Add(item)
	}
	now := old
	now.Add(0)
	now.Remove(0)
	*now.At(2) = 5
	want := []components.ItemChange[int]{{foretick.Removed, 0, 10, 0}, {foretick.Changed, 2, 12, 5}, {foretick.Added, 3, 0, 0}}
	if got := slices.Collect(now.Changes(&old)); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
