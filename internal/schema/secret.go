package schema

import "unsafe"

// Secretive reports whether the type has a field that is tagged `owner` or `-`.
func (t *Type) Secretive() bool {
	for i := range t.Fields {
		if f := &t.Fields[i]; f.Owner || f.Unsent {
			return true
		}
	}
	for _, l := range t.Lists {
		if l.Owner || l.Unsent || l.Elem != nil && l.Elem.Secretive() {
			return true
		}
	}
	return false
}

// Withhold clears the fields of value that are tagged `-`, and unless it is for the owner
// those tagged `owner`. One whose range leaves out zero gets the nearest that it has. It
// writes to the items of slices, so value must have slices of its own, as a decoded one does.
func (t *Type) Withhold(value unsafe.Pointer, owner bool) {
	for i := range t.Fields {
		if f := &t.Fields[i]; f.Unsent || f.Owner && !owner {
			f.SetLane(value, 0)
		}
	}
	for i := range t.Lists {
		switch l := &t.Lists[i]; {
		case l.Unsent || l.Owner && !owner:
			l.slice(value).SetZero()
		case l.Elem != nil:
			first, n := l.items(value)
			for k := range n {
				l.Elem.Withhold(l.item(first, k), owner)
			}
		}
	}
}
