package schema

import "unsafe"

// A Clearance is how much of a value a recipient is sent. Each has all that those before it have.
type Clearance uint8

// The clearances, with the tag that asks for each.
const (
	Anyone    Clearance = iota
	Team                // `team`
	Owner               // `owner`
	Private             // `private`
	Authority           // `-`: saved and hashed, but never sent
)

// secrecy is the strictest of a tag's options, whether it is the field's own or an outer one.
func (t tag) secrecy() Clearance {
	switch {
	case t.has("-"):
		return Authority
	case t.has("private"):
		return Private
	case t.has("owner"):
		return Owner
	case t.has("team"):
		return Team
	}
	return Anyone
}

// Secretive reports whether the type has a field that not everyone is sent.
func (t *Type) Secretive() bool {
	for i := range t.Fields {
		if t.Fields[i].Secrecy != Anyone {
			return true
		}
	}
	for _, l := range t.Lists {
		if l.Secrecy != Anyone || l.Elem != nil && l.Elem.Secretive() {
			return true
		}
	}
	return false
}

// Withhold clears the fields of value that a recipient is not cleared for. One whose range
// leaves out zero gets the nearest that it has. It writes to the items of slices, so value
// must have slices of its own, as a decoded one does.
func (t *Type) Withhold(value unsafe.Pointer, to Clearance) {
	for i := range t.Fields {
		if f := &t.Fields[i]; f.Secrecy > to {
			f.SetLane(value, 0)
		}
	}
	for i := range t.Lists {
		switch l := &t.Lists[i]; {
		case l.Secrecy > to:
			l.slice(value).SetZero()
		case l.Elem != nil:
			first, n := l.items(value)
			for k := range n {
				l.Elem.Withhold(l.item(first, k), to)
			}
		}
	}
}
