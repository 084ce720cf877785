// Package text makes a stranger's text safe to show, and cuts it to size.
//
// It lists what is unsafe and keeps the rest. A list of what is printable would lose
// the joiners that Persian and the Indic scripts spell with, every space but ASCII's,
// and each character that is newer than Go's tables.
package text

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

// unsafe reports a code point that a terminal obeys, or that breaks, hides or reorders
// the text around it. The three directional marks do no more than a letter does, and stay.
func unsafe(r rune) bool {
	switch {
	case unicode.IsControl(r):
	case r == '\u2028' || r == '\u2029': // line and paragraph separators
	case r >= '\u202a' && r <= '\u202e': // directional embeddings and overrides
	case r >= '\u2066' && r <= '\u206f': // directional isolates, and the deprecated switches
	case r >= '\ufff9' && r <= '\ufffb': // annotations
	case r == '\ufeff': // a byte-order mark
	default:
		return false
	}
	return true
}

// Safe reports whether s can be shown as it is.
func Safe(s string) bool { return utf8.ValidString(s) && !strings.ContainsFunc(s, unsafe) }

// Line is s without invalid UTF-8 and unsafe code points. A line break or a tab
// becomes a space, so that words stay apart.
func Line(s string) string { return clean(s, ' ') }

// Name is s without invalid UTF-8, unsafe code points and space at either end, cut to
// limit bytes. It is empty if nothing of it would be seen. A second call changes nothing,
// so machines that clean a name a different number of times agree on it.
func Name(s string, limit int) string {
	const nothing = -1
	s = strings.TrimSpace(clean(s, nothing))
	s = strings.TrimSpace(Cut(s, limit))
	if !strings.ContainsFunc(s, visible) {
		return ""
	}
	return s
}

func visible(r rune) bool {
	return !unicode.In(r, unicode.White_Space, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

func clean(s string, forBreak rune) string {
	return strings.Map(func(r rune) rune {
		switch {
		case !unsafe(r):
			return r
		case unicode.IsSpace(r):
			return forBreak
		}
		return -1
	}, strings.ToValidUTF8(s, ""))
}

// Cut is as many whole characters of s as fit in limit bytes. A character is what a
// reader takes for one: a letter with its accents, a flag, or a joined emoji.
// Cut(s, len(s)-1) erases the last.
func Cut(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	size, state := 0, -1
	for size < limit {
		var character string
		character, _, _, state = uniseg.FirstGraphemeClusterInString(s[size:], state)
		if size+len(character) > limit {
			break
		}
		size += len(character)
	}
	return s[:size]
}

// Clean is Line, cut to limit bytes.
func Clean(s string, limit int) string { return Cut(Line(s), limit) }

// Error is an error's text on one line, and safe to print, since it may quote a file from anywhere.
func Error(err error) string { return Line(strings.ReplaceAll(err.Error(), "\n", "; ")) }

// ForPlayer is an error's text for someone who has no command line. Of its clauses, which "; "
// parts, it drops the remedies that name a flag. In the first it spells a flag as a page's address does.
func ForPlayer(message string) string {
	clauses := strings.Split(message, "; ")
	words := strings.Split(strings.ReplaceAll(clauses[0], " flag -", " -"), " ")
	for i, word := range words {
		if isFlag(word) {
			words[i] = word[1:]
		}
	}
	kept := slices.DeleteFunc(clauses[1:], func(clause string) bool { return slices.ContainsFunc(strings.Fields(clause), isFlag) })
	return strings.Join(slices.Insert(kept, 0, strings.Join(words, " ")), "; ")
}

func isFlag(word string) bool {
	return len(word) > 1 && word[0] == '-' && word[1] >= 'a' && word[1] <= 'z'
}
