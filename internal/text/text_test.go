package text_test

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/foretick/foretick/internal/text"
)

const (
	family   = "👩\u200d👩\u200d👧"
	scotland = "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"
)

func Example() {
	fmt.Println(text.Name(" \u202eAda\x07 🇳🇿🇯🇵", 16))
	// Output: Ada 🇳🇿
}

func TestEveryScriptIsKept(t *testing.T) {
	for what, name := range map[string]string{
		"a non-joiner":           "علی\u200cرضا",
		"a joiner":               "ශ්\u200dරී",
		"an ideographic space":   "山田\u3000太郎",
		"a no-break space":       "Jean\u00a0Luc",
		"a word break":           "សុខ\u200bសាន",
		"a vowel separator":      "ᠬᠠᠷ\u180eᠠ",
		"a directional mark":     "דן!\u200f",
		"combining marks":        "Vie\u0323\u0302t",
		"variation selectors":    "葛\U000e0100 ❤\ufe0f",
		"a joined emoji":         family,
		"a tag sequence":         scotland,
		"an unassigned position": "\U0003fff0",
	} {
		if text.Name(name, 32) != name || text.Line(name) != name || !text.Safe(name) {
			t.Errorf("%s: %+q became %+q", what, name, text.Name(name, 32))
		}
	}
}

func TestWhatIsUnsafeGoes(t *testing.T) {
	for gap, samples := range map[string][]string{
		"":  {"\x00", "\x1b", "\x7f", "\u009b", "\u202a", "\u202e", "\u2066", "\u2069", "\ufeff", "\ufff9", "\xff", "\xe2\x80", "\xed\xa0\x80"},
		" ": {"\n", "\r", "\t", "\u0085", "\u2028", "\u2029"},
	} {
		for _, bad := range samples {
			s := "a" + bad + "b"
			if text.Safe(s) || text.Name(s, 32) != "ab" || text.Line(s) != "a"+gap+"b" {
				t.Errorf("%+q gives the name %+q and the line %+q", s, text.Name(s, 32), text.Line(s))
			}
		}
	}
}

func TestANameThatCannotBeSeenIsEmpty(t *testing.T) {
	for _, name := range []string{"", " \u3000", "\u200d\u200b", "\u3164", "\ufe0f \u200f"} {
		if got := text.Name(name, 32); got != "" {
			t.Errorf("%+q became %+q", name, got)
		}
	}
}

func TestACutFallsBetweenCharacters(t *testing.T) {
	for _, character := range []string{"a", "語", "e\u0301", "\u1112\u1161\u11ab", "กำ", "🇳🇿", "👍🏽", family, scotland} {
		s := strings.Repeat(character, 3)
		for limit := -1; limit <= len(s); limit++ {
			want := strings.Repeat(character, max(limit, 0)/len(character))
			if got := text.Cut(s, limit); got != want {
				t.Errorf("%+q in %d bytes is %+q", s, limit, got)
			}
		}
	}
}

func TestACleanNameIsSafeBoundedAndStable(t *testing.T) {
	piece := rapid.OneOf(rapid.StringN(0, 2, -1), rapid.SampledFrom([]string{" ", "\u200d", "\u0301", "\xe2", "\x80", "\xae", "\n", "🇳", family}))
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		_ = flag.Set("rapid.seed", "1") // the same cases on each run, unless others are asked for
	}
	rapid.Check(t, func(t *rapid.T) {
		s := strings.Join(rapid.SliceOf(piece).Draw(t, "pieces"), "")
		limit := rapid.IntRange(0, 40).Draw(t, "limit")
		name := text.Name(s, limit)
		if !text.Safe(name) || !text.Safe(text.Line(s)) || len(name) > limit || text.Name(name, limit) != name {
			t.Fatalf("%+q became %+q", s, name)
		}
	})
}

func TestAPlayerIsGivenNoAdviceAboutFlags(t *testing.T) {
	for message, want := range map[string]string{
		"the server does not answer; check that it runs with -web": "the server does not answer",
		"-bots is -1; it must be from 0 to 4096":                   "bots is -1; it must be from 0 to 4096",
		`invalid value "x" for flag -mode: no such mode`:           `invalid value "x" for mode: no such mode`,
		"no room has that code; ask for a new one":                 "no room has that code; ask for a new one",
		"": "",
	} {
		if got := text.ForPlayer(message); got != want {
			t.Errorf("got %q; want %q", got, want)
		}
	}
}
