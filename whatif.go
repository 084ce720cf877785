package foretick

import (
	"fmt"

	"github.com/foretick/foretick/ecs"
)

// A WhatIf says where a recording's frames, run under other rules or tuning, part ways with what was recorded.
type WhatIf struct {
	// TicksCompared counts those that have been run so far.
	TicksCompared int `json:"ticks_compared"`
	// Tick is the first after which the two worlds differ, or zero if there is none.
	Tick Tick `json:"tick"`
	// Differences has the first of each field, the earliest first, up to 32. One difference
	// leads to others, so the first is the cause and the later ones are its effects.
	Differences []Difference `json:"differences"`
	// Note says so if the recording does not hold the values of Tick.
	Note string `json:"note,omitempty"`
}

// A Difference is a value that is not the recorded one. With no Field it is about whether the
// component, or with no Component the entity, is "present" or "absent".
type Difference struct {
	Tick      Tick       `json:"tick"`
	Entity    ecs.Entity `json:"entity"`
	Component string     `json:"component"`
	Field     string     `json:"field"`
	Recorded  string     `json:"recorded"`
	Now       string     `json:"now"`
}

// String says it in a line.
func (d Difference) String() string {
	return fmt.Sprintf("tick %d, %s: %s in the recording, %s now", d.Tick, place(d.Entity, d.Component, d.Field), d.Recorded, d.Now)
}
