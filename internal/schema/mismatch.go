package schema

import (
	"fmt"
	"strings"
)

// Mismatch explains the first difference between two descriptions, ours and
// that of other, such as "the server".
func Mismatch(ours, theirs, other string) string {
	type key struct{ thing, field string }
	parse := func(text string) (order []key, meaning map[key]string) {
		meaning = map[key]string{}
		for line := range strings.Lines(text) {
			thing, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
			field, means, _ := strings.Cut(rest, "\t")
			order, meaning[key{thing, field}] = append(order, key{thing, field}), means
		}
		return order, meaning
	}
	name := func(k key) string {
		if k.field == "" {
			return k.thing
		}
		return k.thing + ", field " + k.field
	}
	ourOrder, our := parse(ours)
	theirOrder, their := parse(theirs)
	for _, k := range ourOrder {
		if means, ok := their[k]; !ok {
			return fmt.Sprintf("%s: this build has it and %s does not", name(k), other)
		} else if means != our[k] {
			return fmt.Sprintf("%s: this build has %q and %s has %q", name(k), our[k], other, means)
		}
	}
	for i, k := range theirOrder {
		if _, ok := our[k]; !ok {
			return fmt.Sprintf("%s: %s has it and this build does not", name(k), other)
		} else if len(theirOrder) == len(ourOrder) && k != ourOrder[i] {
			return fmt.Sprintf("%s: %s has it in another place", name(k), other)
		}
	}
	return "the descriptions differ"
}
