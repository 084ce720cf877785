package inspect

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/foretick/foretick/internal/store"
)

// mostTerms bounds a search. Words after those are ignored.
const mostTerms = 16

// A search is some terms, all of which an entity must match.
type search []term

// A term is a word, or a test of a field such as "health.current<50". All is in lower case.
type term struct {
	word string
	// op is one of "=", "<" and ">", or empty.
	op, operand string
}

func parseSearch(text string) (s search) {
	words := strings.Fields(strings.ToLower(text))
	for _, word := range words[:min(len(words), mostTerms)] {
		if at := strings.IndexAny(word, "=<>"); at > 0 {
			s = append(s, term{word[:at], word[at : at+1], word[at+1:]})
		} else {
			s = append(s, term{word: word})
		}
	}
	return s
}

// matches takes the entity's id, and the text by which it is known.
func (s search) matches(e entity, id, text string) bool {
	return !slices.ContainsFunc(s, func(t term) bool { return !t.matches(e, id, text) })
}

func (t term) matches(e entity, id, text string) bool {
	if t.op != "" {
		return t.holdsFor(e)
	}
	named := func(col store.DumpColumn) bool { return strings.Contains(strings.ToLower(col.Component.Name), t.word) }
	return t.word == id || strings.HasPrefix(id, t.word+"v") || strings.Contains(strings.ToLower(text), t.word) || slices.ContainsFunc(e.Columns, named)
}

// holdsFor tries each field whose whole name ends in the term's word.
func (t term) holdsFor(e entity) bool {
	for i := range e.Columns {
		c := e.Columns[i].Component
		for _, leaf := range shown(c.Type) {
			if !endsIn(c.Name, leaf.Name, t.word) {
				continue
			}
			if value := e.value(&e.Columns[i]); leaf.Slot.Filled(value) && t.accepts(string(valueOf(leaf, value))) {
				return true
			}
		}
	}
	return false
}

func endsIn(component, field, word string) bool {
	// Most fields fail on their last letter, which spares making their names.
	if field != "" && !strings.EqualFold(field[len(field)-1:], word[len(word)-1:]) {
		return false
	}
	return strings.HasSuffix(strings.ToLower("."+component+"."+field), "."+word)
}

func (t term) accepts(value string) bool {
	have, haveErr := strconv.ParseFloat(value, 64)
	want, wantErr := strconv.ParseFloat(t.operand, 64)
	if haveErr != nil || wantErr != nil {
		return t.op == "=" && strings.EqualFold(strings.Trim(value, `"`), t.operand)
	}
	return "<=>"[cmp.Compare(have, want)+1] == t.op[0]
}
