package admit

import (
	"fmt"
	"time"

	"golang.org/x/time/rate"

	"github.com/foretick/foretick/net/internal/link"
)

const (
	// maxMessageRate is the reliable messages that a machine may send in a second, for
	// each of its players. One datagram holds hundreds, so without it a thin stream of
	// them would use up maxEvents, and nobody else would be heard.
	maxMessageRate = 1000
	// savedSeconds is for how long an unused rate adds up. It covers the longest
	// silence, after which all that was waiting comes at once.
	savedSeconds = 5
)

// An allowance is what a connection has left of its rate.
type allowance struct{ limiter *rate.Limiter }

func messageRate(players int) int { return maxMessageRate * max(players, 1) }

// newAllowance starts with one second's worth, so that reconnecting saves up nothing.
func newAllowance(now time.Time, players int) allowance {
	perSecond := messageRate(players)
	limiter := rate.NewLimiter(rate.Limit(perSecond), savedSeconds*perSecond)
	limiter.AllowN(now, (savedSeconds-1)*perSecond)
	return allowance{limiter}
}

// charge counts one message, and is nil unless that is too many.
func (a allowance) charge(now time.Time, players int) *link.Error {
	perSecond := messageRate(players)
	if a.limiter.Limit() != rate.Limit(perSecond) {
		a.limiter.SetLimitAt(now, rate.Limit(perSecond))
		a.limiter.SetBurstAt(now, savedSeconds*perSecond)
	}
	if a.limiter.AllowN(now, 1) {
		return nil
	}
	return &link.Error{Cause: link.Overloaded, Detail: fmt.Sprintf("it sent over %d reliable messages a second", perSecond)}
}
