package peer

import "testing"

func TestEachMachineHasOneVote(t *testing.T) {
	// A letter is a vote, and a dot one that is awaited.
	for _, c := range []struct {
		home, guests string
		want         ballot[rune]
	}{
		{"", "", ballot[rune]{}},
		{"", "a", ballot[rune]{carried, 'a'}},
		{"", "a.", ballot[rune]{}},
		{"", "ab", ballot[rune]{result: divided}},
		{"", "ab.", ballot[rune]{}},
		{"", "ba.a", ballot[rune]{}},
		{"", "aa.", ballot[rune]{carried, 'a'}},
		{"", "abc", ballot[rune]{result: divided}},
		{"", "aabb", ballot[rune]{result: divided}},
		{"", "abc.", ballot[rune]{result: divided}},
		{"aa", "b", ballot[rune]{result: divided}},
		{"aa", "bb", ballot[rune]{carried, 'b'}},
		{"ab", "", ballot[rune]{result: divided}},
		{"ab", "bb", ballot[rune]{carried, 'b'}},
		{"a.", "a", ballot[rune]{}},
	} {
		var e electorate[rune]
		for i, vote := range c.home + c.guests {
			b := ballot[rune]{carried, vote}
			if vote == '.' {
				b = ballot[rune]{}
			}
			e.add(i < len(c.home), b)
		}
		if got := e.majority(); got != c.want {
			t.Errorf("%q at home and %q: got %+v; want %+v", c.home, c.guests, got, c.want)
		}
	}
}
