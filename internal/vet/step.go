package vet

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/foretick/foretick/internal/schema"
)

// maxAngleBits is the finest angle that a tag may ask for.
const maxAngleBits = 32

// A step is the `net` options that decide how a float is rounded, as they were written.
type step struct {
	size, view, angle string
	length            bool
}

// parseStep reads tags that are joined outermost first, as package schema does. It passes
// over the options that do not bear on rounding, and leaves bad ones for schema to refuse.
func parseStep(tags string) step {
	var s step
	for option := range strings.SplitSeq(tags, ",") {
		key, text, _ := strings.Cut(strings.TrimSpace(option), "=")
		switch key {
		case "exact":
			s = step{}
		case "length":
			s.length = true
		case "step":
			s.size = text
		case "view":
			s.view = text
		case "angle":
			s.angle = text
		}
	}
	return s
}

// fraction reads a number such as 0.01 or 1/64. It is zero for anything else.
func fraction(text string) float64 {
	v, ok := schema.ParseFraction(text)
	if !ok {
		return 0
	}
	return v
}

// width is the step in the field's own units, given the game's units per metre.
// It is zero if the field is not rounded.
func (s step) width(scale float64) float64 {
	switch {
	case s.angle != "":
		return 2 * math.Pi / math.Exp2(fraction(s.angle))
	case s.length:
		return fraction(s.size) * scale
	}
	return fraction(s.size)
}

func (s step) String() string {
	if s.angle != "" {
		return "angle=" + s.angle
	}
	return "step=" + s.size
}

// finer is the next step down. It divides s, as a step must divide its view, and onlookers
// keep the precision that they had. There is none below the finest angle.
func (s step) finer() (step, bool) {
	next := s
	if s.angle != "" {
		bits := int(fraction(s.angle))
		next.angle = strconv.Itoa(bits + 1)
		next.view = cmp.Or(s.view, s.angle)
		return next, bits < maxAngleBits
	}
	next.view = cmp.Or(s.view, s.size)
	if top, bottom, divided := strings.Cut(s.size, "/"); divided {
		next.size = top + "/" + strconv.FormatFloat(2*fraction(bottom), 'f', -1, 64)
	} else {
		// Twelve digits drop the binary noise of the division.
		next.size = strconv.FormatFloat(fraction(s.size)/10, 'g', 12, 64)
	}
	return next, true
}

// rounded is what remains of a change to a value that was a whole number of steps.
func rounded(change, width float64) float64 { return math.Round(change/width) * width }

// distortion is the share of a change that rounding adds or takes.
func distortion(change, width float64) float64 {
	if change == 0 || !(width > 0) {
		return 0
	}
	return math.Abs(rounded(change, width)/change - 1)
}

// remedy names the coarsest finer step that keeps each of the changes within tolerance.
func (s step) remedy(changes []float64, scale float64) string {
	const maxRefinements = 32
	for range maxRefinements {
		next, ok := s.finer()
		if !ok {
			break
		}
		s = next
		if !slices.ContainsFunc(changes, func(c float64) bool { return distortion(c, s.width(scale)) > schema.MaxDistortion }) {
			return fmt.Sprintf("tag it %s,view=%s", s, s.view)
		}
	}
	return "tag it exact"
}
