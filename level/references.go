package level

import (
	"slices"
	"strconv"
)

// A reference is a property of the object with the ID owner, whose value is another object's ID.
type reference struct {
	owner    uint32
	property string
}

// A numbering gives each copy of a level a span of object IDs. Zero, which is no object, stays zero.
type numbering struct {
	span      uint32
	referring map[reference]bool
}

func (c *content) numbering() numbering {
	n := numbering{referring: map[reference]bool{}}
	for _, r := range c.references {
		n.referring[r] = true
	}
	for _, layer := range c.layers {
		for _, o := range layer.Objects {
			n.span = max(n.span, o.ID)
			// A reference to a deleted object must not find one in the next copy.
			for _, p := range o.Properties {
				target, _ := n.target(o.ID, p)
				n.span = max(n.span, target)
			}
		}
	}
	return n
}

func (n numbering) target(owner uint32, p Property) (id uint32, ok bool) {
	if !n.referring[reference{owner, p.Name}] {
		return 0, false
	}
	parsed, err := strconv.ParseUint(p.Value, 10, 32)
	if err != nil {
		return 0, false
	}
	return uint32(parsed), true
}

func (n numbering) inCopy(id uint32, copyIndex int) uint32 {
	if id == 0 {
		return 0
	}
	return id + uint32(copyIndex)*n.span
}

// renumber moves o, and what it refers to, into a copy. It returns o's references.
func (n numbering) renumber(o *Object, copyIndex int) (all []reference) {
	original := o.ID
	o.ID = n.inCopy(original, copyIndex)
	for i, p := range o.Properties {
		target, ok := n.target(original, p)
		if !ok {
			continue
		}
		if all == nil {
			o.Properties = slices.Clone(o.Properties)
		}
		o.Properties[i].Value = strconv.FormatUint(uint64(n.inCopy(target, copyIndex)), 10)
		all = append(all, reference{o.ID, p.Name})
	}
	return all
}
