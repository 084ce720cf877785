package schema

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/foretick/foretick/internal/layout"
	"github.com/foretick/foretick/internal/revision"
)

// Limits on a request's strings (bytes) and slices (items) that have no `len` option.
const (
	requestText  = 255
	requestItems = 64
	unlimited    = math.MaxInt
)

// A tag holds a field's options. One on a struct or array covers all inside it,
// and an inner option overrides an outer one.
type tag map[string]option

// An option is its number, and the text that it came from if that still stands.
type option struct {
	number float64
	text   string
}

// timed is in a tag that has a min or a max with a unit, such as 100ms.
const timed = "timed"

func parseTag(s string) (tag, error) {
	flags := []string{"-", "private", "owner", "team", "snap", "cut", "any", "length", "exact", "duration"}
	numbers := []string{"min", "max", "step", "view", "angle", "enum", "len"}
	t := tag{}
	for word := range strings.SplitSeq(s, ",") {
		key, text, hasValue := strings.Cut(strings.TrimSpace(word), "=")
		switch {
		case key == "":
		case !hasValue && key == "exact":
			for _, outer := range []string{"min", "max", "step", "view", "angle", "enum", "length"} {
				delete(t, outer)
			}
		case !hasValue && slices.Contains(flags, key):
			t[key] = option{}
		case key == "clock" && text != "":
			t[key] = option{text: text}
		case hasValue && slices.Contains(numbers, key):
			if d, err := time.ParseDuration(text); err == nil && d != 0 && (key == "min" || key == "max") {
				text, t[timed] = strconv.FormatInt(int64(d), 10), option{}
			}
			v, ok := ParseFraction(text)
			if !ok || v <= 0 && key != "min" && key != "max" {
				return nil, fmt.Errorf("option %q needs a number such as 0.01 or 1/64, above zero unless it is min or max", word)
			}
			if key == "min" || key == "max" {
				t.spellOutEnum()
			}
			t[key] = option{v, text}
		default:
			return nil, fmt.Errorf("unknown option %q in its net tag; the flags are %s, clock takes =name, and %s take =number",
				word, strings.Join(flags, " "), strings.Join(numbers, " "))
		}
	}
	return t, nil
}

func (t tag) spellOutEnum() {
	if t.has("enum") {
		t["min"], t["max"] = option{}, option{number: t["enum"].number - 1}
		delete(t, "enum")
	}
}

// ParseFraction reads a number in a tag, such as 0.01 or 1/64.
func ParseFraction(s string) (float64, bool) {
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

func (t tag) limit(use Use, inRequest int) int {
	switch {
	case t.has("len"):
		return int(min(t["len"].number, 1<<20))
	case use == Request:
		return inRequest
	}
	return unlimited
}

func (t tag) field(leaf layout.Leaf, o Options) (Field, error) {
	f := newField(leaf)
	if t.has(timed) && leaf.Type != reflect.TypeFor[time.Duration]() {
		return f, errors.New("a min or a max with a unit is for a time.Duration")
	}
	delete(t, timed)
	f.Secrecy = t.secrecy()
	f.Snap, f.Cut, f.AnyOwner = t.has("snap"), t.has("cut"), t.has("any")
	if leaf.Type == o.Tick && !t.has("duration") {
		f.Instant, f.Clock = true, t["clock"].text
	}
	if t.has("length") && o.Scale != 1 {
		for _, key := range []string{"min", "max", "step", "view"} {
			if t.has(key) {
				t[key] = option{number: float64(t[key].number * o.Scale)}
			}
		}
	}
	var err error
	switch {
	case f.Entity || f.Kind == reflect.Bool:
	case t.has("angle"):
		err = t.angle(&f)
	case f.Float():
		err = t.float(&f, o.Revision)
	default:
		err = t.bound(&f, o.Revision)
	}
	f.spec = t.describe(&f, leaf.Type.Kind(), o.Revision)
	return f, err
}

func (t tag) angle(f *Field) error {
	fine, coarse := t["angle"].number, t["angle"].number
	if t.has("view") {
		coarse = t["view"].number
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
	f.num, f.den, f.reach = 2*math.Pi, float64(int64(1)<<f.AngleBits), maxLane
	f.Min, f.Max = -1<<(f.AngleBits-1), 1<<(f.AngleBits-1)-1
	return nil
}

func (t tag) float(f *Field, r revision.Revision) error {
	if !t.has("step") {
		if t.has("min") || t.has("max") || t.has("view") {
			return errors.New("min, max and view on a float need a step as well")
		}
		return nil
	}
	step := t["step"].number
	f.num, f.den, f.reach = step, 1, maxLane
	if inverse := math.Round(1 / step); inverse > 0 && nearly(inverse, 1/step) {
		f.num, f.den = 1, inverse
	}
	if mantissa, _ := math.Frexp(step); mantissa == 0.5 && r >= revision.ExactRanges {
		f.reach = maxBinaryLane
	}
	f.Min, f.Max = -int64(f.reach), int64(f.reach)
	if t.has("view") {
		view := t["view"].number
		f.Coarse = int64(math.Round(view / step))
		if !nearly(float64(f.Coarse), view/step) {
			return fmt.Errorf("view=%v must be a whole multiple of step=%v", view, step)
		}
	}
	return t.bound(f, r)
}

func nearly(a, b float64) bool { return math.Abs(a-b) <= 1e-9*b }

func (t tag) describe(f *Field, kind reflect.Kind, r revision.Revision) string {
	words := []string{kind.String()}
	if f.Entity {
		words[0] = "entity"
	}
	for _, key := range []string{"min", "max", "step", "view", "angle"} {
		if !t.has(key) {
			continue
		}
		number := strconv.FormatFloat(t[key].number, 'g', -1, 64)
		if exact, ok := t[key].integer(); ok && r >= revision.ExactRanges {
			number = exact.String()
		}
		words = append(words, key+"="+number)
	}
	for _, key := range []string{"-", "private", "owner", "team", "snap", "cut", "any"} {
		if t.has(key) {
			words = append(words, key)
		}
	}
	return strings.Join(words, " ")
}
