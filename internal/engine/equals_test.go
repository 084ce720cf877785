package engine

import (
	"slices"
	"strings"
	"testing"
)

// ordinals runs a tick once for each list of values, and returns the ordinals that the last got.
func ordinals(runs ...string) (got []int) {
	const group = 7
	var q equals
	var batch []candidate
	for _, run := range runs {
		batch = nil
		for i, value := range strings.Fields(run) {
			batch = append(batch, candidate{group: group, order: i, sketch: sketchOf([]byte(value))})
		}
		q.begin(1)
		q.assign(batch)
	}
	for _, c := range batch {
		ordinal := 0
		for makeName(group, name(ordinal)) != c.name {
			ordinal++
		}
		got = append(got, ordinal)
	}
	return got
}

func TestEqualsKeepTheirOrdinals(t *testing.T) {
	for _, c := range []struct {
		name string
		runs []string
		want []int
	}{
		{"the first run", []string{"b a a"}, []int{0, 1, 2}},
		{"a late arrival", []string{"a b", "c a b"}, []int{2, 0, 1}},
		{"one goes", []string{"a b c", "a c"}, []int{0, 2}},
		{"and comes back", []string{"a b", "b", "a b"}, []int{0, 1}},
		{"twins", []string{"a a", "b a a a"}, []int{2, 0, 1, 3}},
		{"a corrected value", []string{"a", "b"}, []int{0}},
		{"a corrected value and a late arrival", []string{"red1", "blue red2"}, []int{1, 0}},
		{"too many to search", []string{"a b c d e f g h i", "j k l m n o p q r s"}, []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}},
	} {
		if got := ordinals(c.runs...); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v; want %v", c.name, got, c.want)
		}
	}
}
