package engine

import (
	"cmp"
	"fmt"
	"unsafe"

	"github.com/foretick/foretick/internal/schema"
)

// MaxReport bounds, in bytes as encoded, an event, a result or settings that cross a wire.
const MaxReport = 1 << 20

// An Undelivered is the error for an event or a result that cannot arrive whole.
type Undelivered struct {
	What  string
	Cause error
}

// Error names the type, the field and the limit.
func (u *Undelivered) Error() string { return fmt.Sprintf("cannot deliver %s: %v", u.What, u.Cause) }

// CheckWire returns an error if an encoded report is over a limit of the wire's. It
// overwrites Scratch.
func (m Message) CheckWire(data []byte) error {
	if len(data) <= MaxReport && !m.Limited() {
		return nil
	}
	if err := m.Decode(data, m.Scratch); err != nil {
		return err
	}
	if len(data) > MaxReport {
		return fmt.Errorf("it takes %d bytes, over the limit of %d, and its largest field is %s", len(data), MaxReport, cmp.Or(m.Largest(m.Scratch), "an array"))
	}
	return m.Check(m.Scratch)
}

// Withheld returns an encoded report without what a recipient is not cleared for.
func (m Message) Withheld(data []byte, to schema.Clearance) []byte {
	_ = m.Decode(data, m.Scratch) // it was encoded by the same table
	m.Withhold(m.Scratch, to)
	return m.Encode(m.Scratch)
}

// round is what the end of a tick does to a component that was written.
func (l *Loop) round(c *ComponentDef, value unsafe.Pointer) {
	// A replay's build may have lacked the resource. It must stay zero, even if its range leaves that out.
	if c.Store.Unused(c.Bytes(value)) {
		return
	}
	if f := c.Round(value); f != nil {
		l.AddProblem(fmt.Errorf("a system left %s.%s as NaN, and it was rounded to %s", c.Name, f.Name, f.Format(f.Lane(value))))
	}
}

// AddProblem has the host told of something, once this tick is certain.
func (l *Loop) AddProblem(problem error) { l.out.Problems = append(l.out.Problems, problem) }

// ReportStartProblems tells the host of those of the Start phase. Call it before any tick.
func (l *Loop) ReportStartProblems() { l.ReportProblems(l.out.Problems...) }

// ReportProblems tells the host of the problems of a tick that is certain.
func (l *Loop) ReportProblems(problems ...error) {
	for _, problem := range problems {
		if l.OnProblem != nil {
			l.OnProblem(problem)
		}
	}
}
