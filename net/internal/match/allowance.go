package match

import (
	"fmt"
	"time"

	"github.com/foretick/foretick/net/internal/link"
)

const (
	// maxMessageRate is the reliable messages that a machine may send in a second, for
	// each of its players. One datagram holds hundreds, so without it a thin stream of
	// them would use up maxEvents, and nobody else would be heard.
	maxMessageRate = 1000
	// savedMessages is for how long an unused rate adds up. It covers the longest
	// silence, after which all that was waiting comes at once.
	savedMessages = 5 * time.Second
)

// An allowance is the time up to which a connection has spent its rate.
type allowance struct{ spent time.Time }

func newAllowance(now time.Time) allowance { return allowance{now.Add(-time.Second)} }

// charge counts one message, and is nil unless that is too many.
func (a *allowance) charge(now time.Time, players int) *link.Error {
	if now.Sub(a.spent) > savedMessages {
		a.spent = now.Add(-savedMessages)
	}
	rate := maxMessageRate * max(players, 1)
	if a.spent = a.spent.Add(time.Second / time.Duration(rate)); a.spent.After(now) {
		return &link.Error{Cause: link.Overloaded, Detail: fmt.Sprintf("it sent over %d reliable messages a second", rate)}
	}
	return nil
}
