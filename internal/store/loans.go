package store

import "unsafe"

// keptLoans is how many loans a log remembers.
const keptLoans = 4096

// Loans is a log of the entities whose component has been handed out for writing. With it
// an index can follow writes in the middle of a version, at a cost that is in step with
// what was handed out and not with the world.
type Loans struct {
	// Count is how many there have ever been.
	Count uint64
	ring  [keptLoans]Entity
}

// At returns a loan by its number, or false if it is no longer remembered.
func (l *Loans) At(n uint64) (Entity, bool) { return l.ring[n%keptLoans], l.Count-n <= keptLoans }

func (l *Loans) add(e Entity) {
	l.ring[l.Count%keptLoans] = e
	l.Count++
}

func (l *Loans) addAll(list []Entity) {
	if forgotten := len(list) - keptLoans; forgotten > 0 {
		l.Count, list = l.Count+uint64(forgotten), list[forgotten:]
	}
	for len(list) > 0 {
		n := copy(l.ring[l.Count%keptLoans:], list)
		l.Count, list = l.Count+uint64(n), list[n:]
	}
}

// LogLoans starts the world's one log, of c.
func (w *World) LogLoans(c *Component) {
	w.lent, w.loans = c, &Loans{}
	clear(c.shortcuts)
}

// Loans returns the log.
func (w *World) Loans() *Loans { return w.loans }

// LogQueries logs the rows that the open queries have reached so far. For a run that was
// handed out as slices, any row of which may be written at any time, it calls whole instead.
func (w *World) LogQueries(whole func(run []Entity, first unsafe.Pointer)) {
	for _, c := range w.cursors {
		switch {
		case !c.lends || c.Row >= c.End:
		case c.Sliced:
			whole(c.Entities[c.Row:c.End], w.Peek(c.Entities[c.Row], w.lent))
		default:
			c.logRun()
		}
	}
}

// logRun logs the rows that the cursor has handed out since it last did.
func (c *Cursor) logRun() {
	reached := min(c.Row+1, c.End)
	if c.Sliced {
		reached = c.End
	}
	if c.lends && c.logged < reached {
		c.world.loans.addAll(c.Entities[c.logged:reached])
		c.logged = reached
	}
}
