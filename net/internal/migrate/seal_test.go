package migrate

import "testing"

func TestOnlyEnoughSharesOfOneDealGiveItsKey(t *testing.T) {
	k, s := split(1, 3, 5)
	_, other := split(2, 3, 5)
	forged, junk := s[2], s[2]
	forged.Value[0] ^= 1
	junk.Value[31] = 0xff
	for _, c := range []struct {
		name      string
		threshold int
		shares    []share
		opens     bool
	}{
		{"the first three", 3, s[:3], true},
		{"any three in any order", 3, []share{s[4], s[0], s[2]}, true},
		{"all", 3, s, true},
		{"two", 3, s[:2], false},
		{"two, as if that were enough", 2, s[:2], false},
		{"one, as if that were enough", 1, s[:1], false},
		{"two and one of another deal", 3, []share{s[0], s[1], other[2]}, false},
		{"two and a forged one", 3, []share{s[0], s[1], forged}, false},
		{"two and one that is no scalar", 3, []share{s[0], s[1], junk}, false},
	} {
		if got, err := combine(c.threshold, c.shares); (err == nil && got == k) != c.opens {
			t.Errorf("%s: want it to open: %v; got error %v", c.name, c.opens, err)
		}
	}
}

func TestASeriesOpensOnlyInOrderAndWithItsKeyAndPurpose(t *testing.T) {
	k := key{1}
	s := k.series(forEntries)
	first, second := s.seal(nil, []byte("heron")), s.seal(nil, []byte("heron"))
	for _, c := range []struct {
		name   string
		with   *sealer
		sealed []byte
		want   string
	}{
		{"the first", k.series(forEntries), first, "heron"},
		{"the second, first", k.series(forEntries), second, ""},
		{"another purpose", k.series(forRekeys), first, ""},
		{"another key", key{2}.series(forEntries), first, ""},
		{"cut short", k.series(forEntries), first[:3], ""},
	} {
		if got, err := c.with.open(c.sealed); string(got) != c.want || (err == nil) != (c.want != "") {
			t.Errorf("%s: got %q, %v", c.name, got, err)
		}
	}
}
