package replica

import (
	"math"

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
	// burstShare leaves room for jitter, which can bunch a few more sends than usual into one second.
	burstShare = 0.85
	// mostFresh is in bytes. Even with no budget, a first state must not overflow a socket's buffer.
	mostFresh = 16 << 10

	// A path that is the limit saves up at most pathCredit seconds of its rate, and owes at most
	// pathDebt. Past chokeDebt, whole sends are left out.
	pathCredit = 0.1
	pathDebt   = 1
	chokeDebt  = 0.25
)

// A Budget meters one client's bytes on the wire, against the profile and against the path.
type Budget struct {
	// OverSeconds counts the seconds in which Critical alone was over the budget,
	// and Backoffs those in which the path's rate fell.
	OverSeconds, Backoffs int

	rate, burst   float64 // bytes a second; a rate of zero is no budget
	sends         float64 // a second
	balance, loan float64
	// pathRate is zero while the path is not the limit.
	pathRate, pathBalance float64
	counted               Usage

	observed, critical int // sends, and bytes that could not wait, in this second
	backedOff          bool
	started            bool
}

// A Usage is how a client's link stands before a send.
type Usage struct {
	// Sent is every byte so far, and Unbudgeted those of them that the budget does not cover.
	Sent, Unbudgeted int
	// Rate is the bytes a second that the path carries, or zero while it is not the limit.
	Rate float64
}

func newBudget(p foretick.Profile) Budget {
	return Budget{rate: float64(max(p.BudgetKbps, 0)) * 125, burst: float64(p.BurstKbps) * 125, sends: float64(p.SendRate)}
}

// Observe comes once before each send.
func (b *Budget) Observe(u Usage) {
	if !b.started {
		b.started, b.counted = true, u
	}
	spent := float64(u.Sent - b.counted.Sent)
	b.pay(spent - float64(u.Unbudgeted-b.counted.Unbudgeted))
	b.backedOff = b.backedOff || u.Rate > 0 && (u.Rate < b.pathRate || b.pathRate == 0)
	b.counted, b.pathRate = u, u.Rate
	income := u.Rate / b.sends
	b.pathBalance = max(-u.Rate*pathDebt, min(max(income, u.Rate*pathCredit), b.pathBalance+income-spent))
	b.observed++
	if b.observed == int(b.sends) {
		b.review()
	}
}

func (b *Budget) pay(spent float64) {
	income := b.rate * headroom / b.sends
	b.balance += income - spent
	repaid := min(b.loan, max(income*repayShare, b.balance-b.credit()))
	b.loan -= repaid
	b.balance = max(-2*b.credit(), min(b.credit(), b.balance-repaid))
}

func (b *Budget) review() {
	if b.rate > 0 && float64(b.critical) > b.rate {
		b.OverSeconds++
	}
	if b.backedOff {
		b.Backoffs++
	}
	b.observed, b.critical, b.backedOff = 0, 0, false
}

func (b *Budget) credit() float64 { return b.rate * creditSeconds }

// limited reports whether the path is the limit.
func (b *Budget) limited() bool { return b.pathRate > 0 }

// Choked reports whether the path is so narrow that this send is best left out, heads and all.
func (b *Budget) Choked() bool {
	const atLeast = 4 // one send in so many goes
	return b.pathBalance < -b.pathRate*chokeDebt && b.observed%atLeast != 0
}

// An allowance is the bytes that each class may bring one send up to.
type allowance struct {
	// path is what not even Critical may pass.
	path, burst, fresh, important, background float64
	// income is what one send may take on average.
	income float64
}

// allowance lets a client that is loading go on at the burst rate, however long that takes.
func (b *Budget) allowance(loading bool) allowance {
	inf := math.Inf(1)
	a := allowance{inf, inf, mostFresh, inf, inf, inf}
	if b.rate > 0 {
		a.income, a.burst = b.rate/b.sends, b.burst*burstShare/b.sends
		a.important, a.background = min(a.burst, b.balance+b.credit()), min(a.burst, b.balance)
		a.fresh = a.burst
	}
	if b.rate > 0 && b.loan > b.rate*loanSeconds && !loading {
		a.fresh = a.important
	}
	if b.limited() {
		a.path, a.income = b.pathBalance, min(a.income, b.pathRate/b.sends)
		a.burst, a.fresh = min(a.burst, a.path), min(a.fresh, a.path)
		a.important, a.background = min(a.important, a.path), min(a.background, a.path)
	}
	return a
}

// borrow keeps bytes spent on new entities from slowing the rest at once.
func (b *Budget) borrow(bytes float64, loading bool) {
	switch {
	case b.loan <= b.rate*loanSeconds:
		b.loan += bytes
		b.balance += bytes
	case loading:
		b.balance += bytes
	}
}
