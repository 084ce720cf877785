package replica

import (
	"math"
	"time"

	"github.com/foretick/foretick"
)

const (
	// headroom keeps the mean under the budget though sizes are only estimated.
	headroom = 0.97
	// Important may run this many seconds of budget into debt. Background may not,
	// so it is the first to slow.
	creditSeconds = 0.25
	// Entities that are new to a client are sent at the burst rate, on a loan of up
	// to loanSeconds of budget, which takes at least repayShare of it until repaid.
	loanSeconds = 8
	repayShare  = 0.1

	// A link is congested when its round trip has grown by queueDelay over the
	// least of late, or it loses over congestedLoss.
	queueDelay    = 80 * time.Millisecond
	congestedLoss = 0.25
	leastShare    = 0.25
	floorSeconds  = 10
)

// A Budget meters one client's bytes on the wire.
type Budget struct {
	// OverSeconds counts the seconds in which Critical alone was over the budget,
	// and Backoffs those in which congestion cut it.
	OverSeconds, Backoffs int

	rate, burst   float64 // bytes a second; a rate of zero is no budget
	sends         int     // a second
	share         float64 // of the rate, after congestion
	balance, loan float64
	counted       int // the link's total when last told

	sent, critical int // sends, and bytes that could not wait, in this second
	seconds        int
	floors         [floorSeconds]time.Duration
}

func newBudget(p foretick.Profile) Budget {
	return Budget{rate: float64(max(p.BudgetKbps, 0)) * 125, burst: float64(p.BurstKbps) * 125, sends: p.SendRate, share: 1, counted: -1}
}

// Observe takes the link's figures, once before each send: every byte sent so
// far, the round trip and the loss.
func (b *Budget) Observe(total int, rtt time.Duration, loss float64) {
	if b.rate == 0 {
		return
	}
	if b.counted < 0 {
		b.counted = total
	}
	income := b.rate * b.share * headroom / float64(b.sends)
	b.balance += income - float64(total-b.counted)
	b.counted = total
	repaid := min(b.loan, max(income*repayShare, b.balance-b.credit()))
	b.loan -= repaid
	b.balance = max(-2*b.credit(), min(b.credit(), b.balance-repaid))
	if b.sent++; b.sent == b.sends {
		b.review(rtt, loss)
	}
}

func (b *Budget) review(rtt time.Duration, loss float64) {
	if float64(b.critical) > b.rate {
		b.OverSeconds++
	}
	b.floors[b.seconds%floorSeconds] = rtt
	b.sent, b.critical, b.seconds = 0, 0, b.seconds+1
	floor := rtt
	for _, past := range b.floors[:min(b.seconds, floorSeconds)] {
		floor = min(floor, past)
	}
	if rtt > floor+queueDelay || loss > congestedLoss {
		b.share = max(leastShare, b.share*0.7)
		b.Backoffs++
	} else {
		b.share = min(1, b.share+0.15)
	}
}

func (b *Budget) credit() float64 { return b.rate * creditSeconds }

// An allowance is the bytes that each class may bring one send up to.
type allowance struct{ burst, fresh, important, background float64 }

func (b *Budget) allowance() allowance {
	// Even with no budget, a first state must not overflow a socket's buffer.
	const mostFresh = 16 << 10
	if b.rate == 0 {
		return allowance{math.Inf(1), mostFresh, math.Inf(1), math.Inf(1)}
	}
	// Jitter can bunch a few more sends than usual into one second.
	burst := b.burst * b.share * 0.85 / float64(b.sends)
	a := allowance{burst, burst, min(burst, b.balance+b.credit()), min(burst, b.balance)}
	if b.loan > b.rate*loanSeconds {
		a.fresh = a.important
	}
	return a
}

// borrow keeps bytes spent on new entities from slowing the rest at once.
func (b *Budget) borrow(bytes float64) {
	if b.loan <= b.rate*loanSeconds {
		b.loan, b.balance = b.loan+bytes, b.balance+bytes
	}
}
