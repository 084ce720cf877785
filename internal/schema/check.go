package schema

import (
	"fmt"
	"strconv"
	"unicode/utf8"
	"unsafe"

	"github.com/foretick/foretick/internal/number"
)

// Check names the first field that a message cannot carry whole, or that is over its limit.
func (t *Type) Check(value unsafe.Pointer) error {
	return t.check(value, scope{limits: true, unsent: true})
}

// CheckValues is Check for a report that is to cross no wire, and so has no limits.
func (t *Type) CheckValues(value unsafe.Pointer) error { return t.check(value, scope{unsent: true}) }

// CheckSent is CheckValues for what is not tagged `-`, so its error holds no secret.
func (t *Type) CheckSent(value unsafe.Pointer) error { return t.check(value, scope{}) }

// A scope says whether a check covers the limits on lists, and the fields that are never sent.
type scope struct{ limits, unsent bool }

func (t *Type) check(value unsafe.Pointer, s scope) error {
	for i := range t.Fields {
		f := &t.Fields[i]
		if err := t.checkField(f, value); err != nil && (s.unsent || f.Secrecy != Authority) {
			return err
		}
	}
	for i := range t.Lists {
		if err := t.checkList(&t.Lists[i], value, s); err != nil {
			return err
		}
	}
	return nil
}

func (t *Type) checkField(f *Field, value unsafe.Pointer) error {
	switch err := t.checkFinite(f, value); {
	case err != nil || f.InRange(value):
		return err
	case f.Stepped():
		return f.outside(strconv.FormatFloat(f.float(value), 'g', -1, 64))
	}
	return f.outside(f.Format(f.unclamped(value)))
}

// checkFinite lets a report's exact floats be anything, as those of state may.
func (t *Type) checkFinite(f *Field, value unsafe.Pointer) error {
	if !f.Float() || number.Finite(f.float(value)) || t.trusted && !f.Stepped() {
		return nil
	}
	return fmt.Errorf("%s is not a finite number", subject(f.Name))
}

func (f *Field) outside(value string) error {
	return fmt.Errorf("%s is %s, outside %s to %s", subject(f.Name), value, f.Format(f.Min), f.Format(f.Max))
}

// subject names a field in an error. The only field of a number or a slice has no name.
func subject(field string) string {
	if field == "" {
		return "the value"
	}
	return "field " + field
}

func (t *Type) checkText(l *List, value unsafe.Pointer) error {
	if !t.trusted && !utf8.ValidString(*l.text(value)) {
		return fmt.Errorf("%s is not UTF-8 text", subject(l.Name))
	}
	return nil
}

func (t *Type) checkList(l *List, value unsafe.Pointer, s scope) error {
	limit := unlimited
	if s.limits {
		limit = l.Limit
	}
	if l.Elem == nil {
		if n := len(*l.text(value)); n > limit {
			return fmt.Errorf("%s has %d bytes, over its limit of %d", subject(l.Name), n, limit)
		}
		return t.checkText(l, value)
	}
	first, n := l.items(value)
	if n == 0 {
		return nil
	}
	limit = min(limit, l.Elem.mostItems(unlimited))
	if n > limit {
		return fmt.Errorf("%s has %d items, over its limit of %d", subject(l.Name), n, limit)
	}
	for k := range n {
		if err := l.Elem.check(l.item(first, k), s); err != nil {
			return fmt.Errorf("in %s[%d], %w", l.Name, k, err)
		}
	}
	return nil
}

// Limited reports whether Check can refuse what CheckValues does not.
func (t *Type) Limited() bool {
	for _, l := range t.Lists {
		if l.Limit != unlimited || l.Elem != nil && l.Elem.Limited() {
			return true
		}
	}
	return false
}

// Largest names the string or slice that takes the most bytes in value, if there is one.
func (t *Type) Largest(value unsafe.Pointer) (field string) {
	most := -1
	for _, l := range t.Lists {
		alone := Type{Lists: []List{l}}
		if size := len(alone.Encode(value)); size > most {
			field, most = l.Name, size
		}
	}
	return field
}
