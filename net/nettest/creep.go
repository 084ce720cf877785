package nettest

import (
	"fmt"
	"unsafe"

	"github.com/foretick/foretick/internal/engine"
)

// creep finds the fields whose every write is too small to survive rounding.
type creep struct{ fields []*creeping }

type creeping struct {
	name       string
	lost, kept int
}

// leastLost is how many lost writes, with none kept, make a fault.
const leastLost = 120

func (c *creep) faults() (faults []error) {
	for _, f := range c.fields {
		if f.kept == 0 && f.lost >= leastLost {
			faults = append(faults, fmt.Errorf("nettest: all %d writes to %s were rounded away; give it a finer step, and keep the present one as its view", f.lost, f.name))
			f.kept++
		}
	}
	return faults
}

func (c *creep) watch(l *engine.Loop) {
	for _, def := range l.Def.Components {
		settle := def.Store.Settle
		if settle == nil {
			continue
		}
		counts := make([]creeping, len(def.Fields))
		for i := range counts {
			counts[i].name = def.Name + "." + def.Fields[i].Name
			c.fields = append(c.fields, &counts[i])
		}
		def.Store.Settle = func(value, old unsafe.Pointer) {
			for i := 0; old != nil && i < len(counts); i++ {
				if f := &def.Fields[i]; counts[i].kept > 0 || !f.Stepped() {
					continue
				} else if f.RoundedAway(value, old) {
					counts[i].lost++
				} else if f.Lane(value) != f.Lane(old) {
					counts[i].kept++
				}
			}
			settle(value, old)
		}
	}
}
