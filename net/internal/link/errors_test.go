package link

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestEveryCauseHasItsOwnWords(t *testing.T) {
	seen := map[string]bool{"": true}
	for c := range Superseded + 2 {
		if seen[c.String()] {
			t.Errorf("cause %d reads %q", c, c)
		}
		seen[c.String()] = true
	}
}

func TestDetailIsOneBoundedPrintableLine(t *testing.T) {
	if got := cleanDetail("a\x1b[2J\r\nb\xff\u202e\u009b é"); got != "a[2J  b é" {
		t.Errorf("got %q", got)
	}
	if got := cleanDetail("x" + strings.Repeat("語", 500)); len(got) != maxDetail-2 || !utf8.ValidString(got) {
		t.Errorf("got %d bytes; want whole characters within %d", len(got), maxDetail)
	}
}
