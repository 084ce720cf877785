package schema

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/foretick/foretick/internal/layout"
)

// Limits on strings (bytes) and slices (items) that have no `len` option.
const (
	defaultText  = 255
	defaultItems = 64
)

// A tag holds a field's options. One on a struct or array covers all inside it,
// and an inner option overrides an outer one.
type tag map[string]float64

func parseTag(s string) (tag, error) {
	flags := []string{"-", "owner", "snap", "cut", "any", "length", "exact"}
	numbers := []string{"min", "max", "step", "view", "angle", "enum", "len"}
	t := tag{}
	for option := range strings.SplitSeq(s, ",") {
		key, text, hasValue := strings.Cut(strings.TrimSpace(option), "=")
		switch {
		case key == "":
		case !hasValue && key == "exact":
			for _, outer := range []string{"min", "max", "step", "view", "angle", "enum", "length"} {
				delete(t, outer)
			}
		case !hasValue && slices.Contains(flags, key):
			t[key] = 1
		case hasValue && slices.Contains(numbers, key):
			v, ok := parseFraction(text)
			if !ok || v <= 0 && key != "min" && key != "max" {
				return nil, fmt.Errorf("option %q needs a number such as 0.01 or 1/64, above zero unless it is min or max", option)
			}
			if (key == "min" || key == "max") && t.has("enum") {
				t["min"], t["max"] = 0, t["enum"]-1
				delete(t, "enum")
			}
			t[key] = v
		default:
			return nil, fmt.Errorf("unknown option %q in its net tag; the flags are %s, and %s take =number",
				option, strings.Join(flags, " "), strings.Join(numbers, " "))
		}
	}
	return t, nil
}

func parseFraction(s string) (float64, bool) {
	top, bottom, divided := strings.Cut(s, "/")
	v, err := strconv.ParseFloat(top, 64)
	if divided && err == nil {
		var d float64
		d, err = strconv.ParseFloat(bottom, 64)
		v /= d
	}
	return v, err == nil && !math.IsNaN(v) && !math.IsInf(v, 0)
}

func (t tag) has(key string) bool { _, ok := t[key]; return ok }

func (t tag) limit(standard int) int {
	if t.has("len") {
		return int(min(t["len"], 1<<20))
	}
	return standard
}

func (t tag) field(leaf layout.Leaf, scale float64) (Field, error) {
	f := newField(leaf)
	f.Owner, f.Unsent, f.Snap, f.Cut, f.AnyOwner = t.has("owner"), t.has("-"), t.has("snap"), t.has("cut"), t.has("any")
	if t.has("length") {
		for _, key := range []string{"min", "max", "step", "view"} {
			if t.has(key) {
				t[key] *= scale
			}
		}
	}
	var err error
	switch {
	case f.Entity || f.Kind == reflect.Bool:
	case t.has("angle"):
		err = t.angle(&f)
	case f.Float():
		err = t.float(&f)
	default:
		err = t.bounds(&f, 1)
	}
	f.spec = t.describe(&f, leaf.Type.Kind())
	return f, err
}

func (t tag) angle(f *Field) error {
	fine, coarse := t["angle"], t["angle"]
	if t.has("view") {
		coarse = t["view"]
	}
	if fine != math.Floor(fine) || coarse != math.Floor(coarse) || fine > 32 || coarse > fine {
		return errors.New("angle is a number of bits from 1 to 32, and its view is a number of bits no greater")
	}
	f.AngleBits, f.Coarse = uint(fine), 1<<uint(fine-coarse)
	if !f.Float() {
		if f.Max < 1<<f.AngleBits-1 {
			return fmt.Errorf("a %s cannot hold an angle of %d bits", f.Kind, f.AngleBits)
		}
		f.Min, f.Max, f.ranged = 0, 1<<f.AngleBits-1, true
		return nil
	}
	f.num, f.den = 2*math.Pi, float64(int64(1)<<f.AngleBits)
	f.Min, f.Max = -1<<(f.AngleBits-1), 1<<(f.AngleBits-1)-1
	return nil
}

func (t tag) float(f *Field) error {
	step, ok := t["step"]
	if !ok {
		if t.has("min") || t.has("max") || t.has("view") {
			return errors.New("min, max and view on a float need a step as well")
		}
		return nil
	}
	f.num, f.den = step, 1
	if inverse := math.Round(1 / step); inverse > 0 && nearly(inverse, 1/step) {
		f.num, f.den = 1, inverse
	}
	f.Min, f.Max = -maxLane, maxLane
	if view, ok := t["view"]; ok {
		if f.Coarse = int64(math.Round(view / step)); !nearly(float64(f.Coarse), view/step) {
			return fmt.Errorf("view=%v must be a whole multiple of step=%v", view, step)
		}
	}
	return t.bounds(f, step)
}

func nearly(a, b float64) bool { return math.Abs(a-b) <= 1e-9*b }

func (t tag) bounds(f *Field, step float64) error {
	if t.has("enum") {
		t["min"], t["max"] = 0, t["enum"]-1
	}
	lane := func(key string) int64 { return int64(max(-maxLane, min(maxLane, math.Round(t[key]/step)))) }
	if t.has("min") {
		f.Min, f.ranged = max(f.Min, lane("min")), true
	}
	if t.has("max") {
		f.Max, f.ranged = min(f.Max, lane("max")), true
		if f.Kind == reflect.Uint64 {
			f.Min = max(f.Min, 0)
		}
	}
	if f.Min > f.Max {
		return errors.New("its min is above its max")
	}
	return nil
}

func (t tag) describe(f *Field, kind reflect.Kind) string {
	words := []string{kind.String()}
	if f.Entity {
		words[0] = "entity"
	}
	for _, key := range []string{"min", "max", "step", "view", "angle"} {
		if t.has(key) {
			words = append(words, key+"="+strconv.FormatFloat(t[key], 'g', -1, 64))
		}
	}
	for _, key := range []string{"-", "owner", "snap", "cut", "any"} {
		if t.has(key) {
			words = append(words, key)
		}
	}
	return strings.Join(words, " ")
}
