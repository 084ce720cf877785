package components

import (
	"strings"
	"testing"
)

func TestTextKeepsWholeCharacters(t *testing.T) {
	long := strings.Repeat("a", 31)
	for in, want := range map[string]string{"": "", "Zoë": "Zoë", long + "bc": long + "b", long + "é": long, "a\x00b": "a", "a\xffb": "a\uFFFDb"} {
		if got := NewText(in).String(); got != want {
			t.Errorf("%q became %q, want %q", in, got, want)
		}
	}
	if got := (Text{[32]byte{'a', 0xff}}).String(); got != "a\uFFFD" {
		t.Errorf("bad bytes became %q", got)
	}
}
