package level

import (
	"fmt"
	"maps"
	"slices"
)

// maxOmissions bounds the features that are named, since a file may invent any number.
const maxOmissions = 100

// omissions are the features that a map uses and its level leaves out.
type omissions struct {
	byFeature map[string]omission
	overflow  bool
}

type omission struct {
	first string // the place where it first occurs
	count int
}

func (o *omissions) add(place string, features ...string) {
	if o.byFeature == nil {
		o.byFeature = map[string]omission{}
	}
	for _, feature := range features {
		seen, ok := o.byFeature[feature]
		if !ok && len(o.byFeature) == maxOmissions {
			o.overflow = true
			continue
		}
		if !ok {
			seen.first = place
		}
		seen.count++
		o.byFeature[feature] = seen
	}
}

func (o *omissions) lines() (lines []string) {
	for _, feature := range slices.Sorted(maps.Keys(o.byFeature)) {
		seen := o.byFeature[feature]
		line := fmt.Sprintf("%s, in %s", feature, seen.first)
		if seen.count > 1 {
			line += fmt.Sprintf(" and %d more", seen.count-1)
		}
		lines = append(lines, line)
	}
	if o.overflow {
		lines = append(lines, fmt.Sprintf("other features besides these %d", maxOmissions))
	}
	return lines
}
