package direct

import (
	"time"

	"golang.org/x/time/rate"

	"github.com/foretick/foretick/net/transport"
)

const (
	// trustLife is how long after the session's last word a member may still be sent a description.
	trustLife = 500 * time.Millisecond
	// forgetAfter is how long after that word its path is kept, as for a session that is not being updated.
	forgetAfter = 15 * time.Second

	// resendEvery is for an ask or an offer that has had no reply.
	resendEvery = 250 * time.Millisecond
	// askPatience is how long an ask is repeated. A member that allows no direct path never replies.
	askPatience = 4 * time.Second
	// connectPatience is how long an attempt may take to find a path that works both ways.
	connectPatience = 10 * time.Second
	// The back-off is the wait before the next ask. It doubles until a path is steady.
	firstBackoff, longestBackoff = time.Second, 64 * time.Second
	// A member can have this one begin attemptBurst attempts at once, and then one in each attemptEvery.
	attemptBurst, attemptEvery = 4, 10 * time.Second
)

// A peer is a member that the session trusts, and the search for a path to it.
type peer struct {
	router *router
	name   transport.Addr
	// asks is set at the one of the two ends that begins each attempt.
	asks    bool
	trusted time.Time
	// arrivedDirect says how its newest datagram came, and logged what the log last said of the path.
	arrivedDirect, logged bool

	backoff  time.Duration
	askAt    time.Time
	attempts *rate.Limiter

	search    *search // nil between attempts
	health    health
	lastWords lastWords
}

// A search is the signalling of one attempt.
type search struct {
	serial          uint16
	began, signalAt time.Time
	// attempt is nil while this end is only asking.
	attempt *attempt
	stop    func()
	// described is set once the other end's description has come, and owesAnswer by each offer.
	described, owesAnswer bool
}

func newPeer(r *router, name transport.Addr) *peer {
	return &peer{
		router: r, name: name, asks: r.LocalAddr().String() > name.String(),
		backoff: firstBackoff, attempts: rate.NewLimiter(rate.Every(attemptEvery), attemptBurst),
		health: health{probation: firstProbation},
	}
}

func (p *peer) isTrusted(now time.Time) bool { return now.Sub(p.trusted) <= trustLife }

// step runs the timers.
func (p *peer) step(now time.Time) {
	p.health.update(now)
	if p.health.steady(now) {
		p.backoff = firstBackoff
	}
	if p.search != nil && p.searchFailed(now) {
		p.endSearch(now)
	}
	if p.search == nil && p.asks && p.isTrusted(now) && !now.Before(p.askAt) {
		p.search = &search{serial: p.router.nextSerial(), began: now}
	}
	if p.search != nil && p.isTrusted(now) {
		p.sendSignal(now)
	}
	if p.health.probeDue(now) {
		p.sendDirect(now, nil)
	}
	p.logChange()
}

func (p *peer) searchFailed(now time.Time) bool {
	switch s := p.search; {
	case s.attempt == nil:
		return now.Sub(s.began) >= askPatience
	case s.attempt.ended.Load():
		return true
	case p.health.confirmed.IsZero():
		return now.Sub(s.began) >= connectPatience
	}
	return p.health.dead(now)
}

func (p *peer) endSearch(now time.Time) {
	if p.search != nil && p.search.attempt != nil {
		p.search.stop()
	}
	p.search = nil
	p.health.fail()
	p.health = health{probation: p.health.probation}
	p.askAt = now.Add(p.backoff)
	p.backoff = min(2*p.backoff, longestBackoff)
}

// sendSignal sends whichever signal is due.
func (p *peer) sendSignal(now time.Time) {
	s := p.search
	if now.Before(s.signalAt) {
		return
	}
	out := signal{kind: kindAsk, browser: inBrowser, serial: s.serial}
	if s.attempt != nil {
		local := s.attempt.local.Load()
		switch {
		case local == nil:
			return
		case s.attempt.offers && !s.described:
			out.kind = kindOffer
		case s.owesAnswer:
			out.kind = kindAnswer
		default:
			return
		}
		out.description = *local
	}
	s.owesAnswer = false
	s.signalAt = now.Add(resendEvery)
	_ = p.router.port.Send(now, p.name, out.encode()) // as if it were lost
}

// hearSignal ignores a signal that is out of turn, as a late or repeated one is.
func (p *peer) hearSignal(now time.Time, in signal) {
	current := p.search != nil && p.search.serial == in.serial
	switch {
	case !p.isTrusted(now):
	case in.kind == kindAsk && !p.asks && !current:
		p.hearAsk(now, in)
	case in.kind == kindOffer && p.asks && current:
		if p.search.attempt == nil {
			p.beginAttempt(now, in)
		}
		p.search.owesAnswer = true
		p.search.takeDescription(in.description)
	case in.kind == kindAnswer && !p.asks && current:
		p.search.takeDescription(in.description)
	}
}

func (p *peer) hearAsk(now time.Time, ask signal) {
	if !p.attempts.AllowN(now, 1) {
		return
	}
	p.endSearch(now)
	p.search = &search{serial: ask.serial}
	p.beginAttempt(now, ask)
}

// beginAttempt follows a signal, by which the other end has said that it allows a direct path.
func (p *peer) beginAttempt(now time.Time, in signal) {
	s := p.search
	s.began = now
	s.signalAt = now
	s.attempt = &attempt{offers: !p.asks, dataChannel: inBrowser || in.browser, remote: make(chan description, 1)}
	s.stop = p.router.start(p, s.attempt)
}

func (s *search) takeDescription(d description) {
	if !s.described {
		s.described = true
		s.attempt.remote <- d
	}
}

// sendDirect sends a datagram by the path if that is open, or with no data a probe.
func (p *peer) sendDirect(now time.Time, data []byte) {
	if p.search == nil || p.search.attempt == nil {
		return
	}
	send := p.search.attempt.send.Load()
	if send == nil {
		return
	}
	r := p.router
	r.out = append(append(r.out[:0], p.health.send(now)), data...)
	(*send)(r.out)
	if p.search.attempt.dataChannel && len(data) > 0 {
		p.lastWords.keep(now, data)
	}
}

// logChange says nothing of a path that has failed because its member has left.
func (p *peer) logChange() {
	switch {
	case p.health.inUse && !p.logged:
		p.logged = true
		p.router.log.Info("the path is direct", "to", p.name.String())
	case !p.health.inUse && p.logged && !p.arrivedDirect:
		p.logged = false
		p.router.log.Info("the path is relayed again", "to", p.name.String())
	}
}
