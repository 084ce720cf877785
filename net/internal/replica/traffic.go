package replica

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
)

func (k *coder) spentOn(st *state, tier engine.Tier, n int) {
	if k.tierBits[tier] += n; st != nil {
		st.shape.bits += n
	}
}

// traffic names the bits that the coder has counted, or is nil if it counts none.
func (k *coder) traffic() *foretick.Traffic {
	if k.fieldBits == nil {
		return nil
	}
	t := &foretick.Traffic{Components: map[string]int{}, Fields: map[string]int{}, Kinds: map[string]int{}, Tiers: map[string]int{}}
	add := func(m map[string]int, name string, bits int) {
		if bits > 0 {
			m[name] += (bits + 4) / 8
		}
	}
	for i, def := range k.components {
		for n := range def.Fields {
			add(t.Components, def.Name, k.fieldBits[k.firstField[i]+n])
			add(t.Fields, def.Name+"."+def.Fields[n].Name, k.fieldBits[k.firstField[i]+n])
		}
	}
	for _, s := range k.shapes {
		add(t.Kinds, s.name(), s.bits)
	}
	for tier, bits := range k.tierBits {
		add(t.Tiers, engine.Tier(tier).String(), bits)
	}
	return t
}

// Traffic is where the bytes of every feed went, or nil unless profiling.
func (s *Source) Traffic() *foretick.Traffic { return s.coder.traffic() }

// Traffic is where the bytes received went, or nil unless profiling.
func (m *Mirror) Traffic() *foretick.Traffic { return m.coder.traffic() }

// TierBytes is the part of Traffic that is always counted.
func (s *Source) TierBytes() map[string]int {
	bytes := map[string]int{}
	for tier, bits := range s.coder.tierBits {
		bytes[engine.Tier(tier).String()] = bits / 8
	}
	return bytes
}
