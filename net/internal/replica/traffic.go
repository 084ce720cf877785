package replica

import (
	"slices"
	"strings"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
)

// traffic is where one coder's bits went. All but tierBits are nil unless profiling.
type traffic struct {
	tierBits  [engine.TierCount]int
	fieldBits []int
	kindBits  map[componentSet]int
}

// countedKinds bounds the mixes of components that are told apart. The rest count as having none.
const countedKinds = 4096

func newTraffic(c *catalog, profile bool) traffic {
	if !profile {
		return traffic{}
	}
	return traffic{fieldBits: make([]int, len(c.groups)), kindBits: map[componentSet]int{}}
}

func (t *traffic) spent(l tally, n int) {
	if t.fieldBits != nil {
		t.fieldBits[l.number()] += n
	}
}

// spentOn counts a record. Its shape is nil for a despawn.
func (t *traffic) spentOn(s *shape, tier engine.Tier, n int) {
	t.tierBits[tier] += n
	if t.kindBits != nil && s != nil {
		t.spentOnKind(s.componentSet, n)
	}
}

func (t *traffic) spentOnKind(set componentSet, n int) {
	if _, known := t.kindBits[set]; !known && len(t.kindBits) >= countedKinds {
		set = componentSet{}
	}
	t.kindBits[set] += n
}

// report names the bits that some coders have counted.
func (c *catalog) report(all ...*traffic) *foretick.Traffic {
	r := &foretick.Traffic{Components: map[string]int{}, Fields: map[string]int{}, Kinds: map[string]int{}, Tiers: map[string]int{}}
	add := func(m map[string]int, name string, bits int) {
		if bits > 0 {
			m[name] += bits
		}
	}
	for _, t := range all {
		for i, def := range c.components {
			for n := range def.Fields {
				add(r.Components, def.Name, t.fieldBits[c.firstField[i]+n])
				add(r.Fields, def.Name+"."+def.Fields[n].Name, t.fieldBits[c.firstField[i]+n])
			}
		}
		for set, bits := range t.kindBits {
			add(r.Kinds, c.name(set), bits)
		}
		for tier, bits := range t.tierBits {
			add(r.Tiers, engine.Tier(tier).String(), bits)
		}
	}
	for _, m := range []map[string]int{r.Components, r.Fields, r.Kinds, r.Tiers} {
		for name, bits := range m {
			m[name] = (bits + 4) / 8
		}
	}
	return r
}

// name lists some components without their packages.
func (c *catalog) name(set componentSet) string {
	var names []string
	for i, def := range c.components {
		if set.has(i) {
			names = append(names, def.Name)
		}
	}
	slices.Sort(names)
	for i, name := range names {
		names[i] = name[strings.IndexByte(name, '.')+1:]
	}
	return strings.Join(names, " ")
}

// Traffic is where the bytes of every feed went, or nil unless profiling.
func (s *Source) Traffic() *foretick.Traffic {
	if !s.counts {
		return nil
	}
	var all []*traffic
	for _, w := range s.workers {
		all = append(all, &w.traffic)
	}
	return s.report(all...)
}

// Traffic is where the bytes received went, or nil unless profiling.
func (m *Mirror) Traffic() *foretick.Traffic {
	if m.fieldBits == nil {
		return nil
	}
	return m.report(&m.traffic)
}

// TierBytes is the part of Traffic that is always counted.
func (s *Source) TierBytes() map[string]int {
	bytes := map[string]int{}
	for tier := range engine.TierCount {
		bits := 0
		for _, w := range s.workers {
			bits += w.tierBits[tier]
		}
		bytes[tier.String()] = bits / 8
	}
	return bytes
}
