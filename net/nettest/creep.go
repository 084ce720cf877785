package nettest

import (
	"fmt"
	"math"
	"strings"
	"unsafe"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/layout"
	"github.com/foretick/foretick/internal/schema"
)

const (
	// leastLost is how many lost writes, with none kept, make a field one that stands still.
	leastLost = 120
	// leastSteady is how many equal changes in a row make a rate.
	leastSteady = 30
)

// creep finds the fields whose step is too coarse for the rate at which they change.
type creep struct{ fields []*creeping }

type creeping struct {
	field *schema.Field
	name  string
	// axes are the fields of the vector that it is part of, or itself alone. It is the rate
	// of the whole that counts. There are none for a built-in field, whose step is settled.
	axes []*schema.Field

	lost int
	// rose and fell say which ways a write has ever moved it.
	rose, fell bool
	// streaks follow, by where each lies, the values that rounding last distorted.
	streaks map[unsafe.Pointer]*streak
	// bent is a steady change that rounding distorted, and stopped one that it undid.
	bent, stopped *schema.Write
	told          bool
}

// A streak is a value's latest changes, which were all the same.
type streak struct {
	last  schema.Write
	count int
	// moved says that the change was lost at more than one value. At only one, the field may
	// just be set again and again to something between two steps.
	moved bool
}

func (c *creep) faults() (faults []error) {
	for _, f := range c.fields {
		if err := f.fault(); err != nil && !f.told {
			faults, f.told = append(faults, err), true
		}
	}
	return faults
}

func (f *creeping) fault() error {
	const remedy = "give it a finer step, and keep the present one as its view"
	if !f.rose && !f.fell && f.lost >= leastLost {
		return fmt.Errorf("nettest: all %d writes to %s were rounded away; %s", f.lost, f.name, remedy)
	}
	w := f.bent
	if stopped := f.stopped; stopped != nil && (stopped.Wanted > 0 && !f.rose || stopped.Wanted < 0 && !f.fell) {
		w = stopped
	}
	if w == nil {
		return nil
	}
	return fmt.Errorf("nettest: %s changes again and again by %.3g of its step, which is rounded to %v, so its rate is %.0f%% out; %s",
		f.name, w.Wanted, w.Kept, 100*math.Abs(w.Kept/w.Wanted-1), remedy)
}

func (f *creeping) note(value, old unsafe.Pointer) {
	w, written := f.field.Written(value, old)
	if !written {
		return
	}
	if w.Kept == 0 {
		f.lost++
	}
	f.rose, f.fell = f.rose || w.Kept > 0, f.fell || w.Kept < 0
	if f.distorts(w, value, old) {
		f.follow(value, w)
	}
}

func (f *creeping) distorts(w schema.Write, value, old unsafe.Pointer) bool {
	// A miss of under a thousandth of a step is what is left of a float's own rounding.
	miss, length := math.Abs(w.Kept-w.Wanted), 0.0
	for _, axis := range f.axes {
		along, _ := axis.Written(value, old)
		length = math.Hypot(length, along.Wanted)
	}
	return len(f.axes) > 0 && miss > 1e-3 && miss > schema.MaxDistortion*length
}

func (f *creeping) follow(value unsafe.Pointer, w schema.Write) {
	s := f.streaks[value]
	if s == nil || math.Abs(w.Wanted-s.last.Wanted) > 1e-3*math.Abs(w.Wanted) {
		f.streaks[value] = &streak{last: w, count: 1}
		return
	}
	// One that does not follow from the last is a tick simulated again, or comes after another write.
	if w.From == s.last.To {
		s.count++
	} else {
		s.moved = true
	}
	s.last = w
	switch {
	case s.count < leastSteady:
	case w.Kept != 0:
		f.bent = &s.last
	case s.moved:
		f.stopped = &s.last
	}
}

func (c *creep) watch(l *engine.Loop) {
	for _, def := range l.Def.Components {
		settle, watched := def.Store.Settle, steppedFields(def)
		if len(watched) == 0 {
			continue
		}
		c.fields = append(c.fields, watched...)
		def.Store.Settle = func(value, old unsafe.Pointer) {
			for i := 0; old != nil && i < len(watched); i++ {
				watched[i].note(value, old)
			}
			settle(value, old)
		}
	}
}

func steppedFields(def *engine.ComponentDef) (list []*creeping) {
	vectors := map[string][]*schema.Field{}
	for i := range def.Fields {
		if f := &def.Fields[i]; f.Stepped() {
			list = append(list, &creeping{field: f, name: def.Name + "." + f.Name, streaks: map[unsafe.Pointer]*streak{}})
			vectors[vectorOf(f.Name)] = append(vectors[vectorOf(f.Name)], f)
		}
	}
	if !layout.BuiltIn(def.Go) {
		for _, f := range list {
			f.axes = vectors[vectorOf(f.field.Name)]
		}
	}
	return list
}

// vectorOf is "Vel." for "Vel.X", and any name that is no axis as it is.
func vectorOf(field string) string {
	last := strings.LastIndexByte(field, '.') + 1
	if axis := field[last:]; axis == "X" || axis == "Y" || axis == "Z" {
		return field[:last]
	}
	return field
}
