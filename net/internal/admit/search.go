package admit

import (
	"cmp"
	"slices"
	"time"

	"github.com/foretick/foretick/net/internal/clock"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/transport"
)

const (
	// attemptSpacing is the least time between two attempts at one address.
	attemptSpacing = 250 * time.Millisecond
	// headStart is how long the places that an identity remembers have to answer, before an unknown host is asked.
	headStart = time.Second
)

// A Target is where a host may be, and the key that it must have there unless that is zero.
type Target struct {
	Address transport.Addr
	Key     link.PublicKey
}

// A search dials every place where the match may be, all at once, until one of them answers.
type search struct {
	attempts []*attempt
	// patience is how long it dials again for. With none, each place is tried once.
	patience time.Duration
	uptime   clock.Uptime
	began    time.Time // by uptime
	// lost is how the last connection ended, and is nil for a first join.
	lost *link.Error
}

// An attempt is the dialling of one target.
type attempt struct {
	Target
	// asked is set for the address that the player gave. Any other is only asked for the seats that are held.
	asked     bool
	conn      *link.Conn // nil between tries
	next      time.Time
	opened    time.Time // when conn was, by the search's uptime; zero until then
	owesHello bool
	failure   *link.Error
	spent     bool
}

func (s *search) add(t Target, asked bool) {
	known := slices.ContainsFunc(s.attempts, func(a *attempt) bool {
		return a.Address == t.Address && (a.Key == t.Key || a.Key == link.PublicKey{})
	})
	if !known && !t.Address.IsZero() {
		s.attempts = append(s.attempts, &attempt{Target: t, asked: asked})
	}
}

func (s *search) attemptOf(conn *link.Conn) *attempt {
	if i := slices.IndexFunc(s.attempts, func(a *attempt) bool { return a.conn == conn }); i >= 0 {
		return s.attempts[i]
	}
	return nil
}

// step dials what is due, and reports whether there is any hope left.
func (s *search) step(now time.Time, e *link.Endpoint) bool {
	uptime := s.uptime.At(now)
	if s.began.IsZero() {
		s.began = uptime
	}
	late, hope := uptime.Sub(s.began) > s.patience, false
	for _, a := range s.attempts {
		switch {
		case a.conn == nil && !a.spent && !now.Before(a.next) && (!late || a.failure == nil):
			a.conn, a.opened, a.next = e.DialPinned(now, a.Address, a.Key), time.Time{}, now.Add(attemptSpacing)
		case a.conn == nil:
		case a.opened.IsZero() && late && s.lost != nil:
			a.fail(now, s.lost)
		case !a.opened.IsZero() && uptime.Sub(a.opened) > stepPatience+helloPatience:
			a.fail(now, &link.Error{Cause: link.TimedOut, Detail: "the host answers, but admits nobody"})
		}
		hope = hope || a.conn != nil || !a.spent && !late
	}
	return hope
}

// fail ends one try. Closing as timed out has a host go on holding the seats.
func (a *attempt) fail(now time.Time, why *link.Error) {
	a.conn.Close(now, link.TimedOut, "")
	a.conn, a.failure, a.owesHello = nil, why, false
}

// closed takes the end of an attempt's connection. It reports whether that is the host's answer, which stands.
func (s *search) closed(now time.Time, a *attempt, why *link.Error) (final bool) {
	a.fail(now, why)
	switch why.Cause {
	case link.TimedOut, link.NoAnswer, link.Migrated:
		return s.patience == 0
	case link.Full:
		return s.lost == nil && a.asked // a returning machine has a seat, if not yet a connection
	case link.WrongKey:
		a.spent = true
		return false
	}
	a.spent = true
	return s.lost != nil || a.asked
}

// failure is why a search that has run out failed: the most telling answer, or else the loss that started it.
func (s *search) failure() *link.Error {
	if s.lost != nil && s.lost.Cause == link.Migrated {
		return &link.Error{Cause: link.TimedOut, Detail: "the host has gone, and no machine that took over from it could be found"}
	}
	if first := s.attempts[0].failure; s.lost != nil && first != nil && first.Cause == link.WrongKey {
		return &link.Error{Cause: link.TimedOut, Detail: "the server has been restarted, and the match that was on it is gone"}
	}
	if s.lost != nil {
		return s.lost
	}
	var best *link.Error
	for _, a := range s.attempts {
		silence := a.failure == nil || a.failure.Cause == link.NoAnswer || a.failure.Cause == link.Migrated
		if !silence && (a.asked || a.failure.Cause != link.WrongKey) {
			best = cmp.Or(best, a.failure)
		}
	}
	return cmp.Or(best, s.attempts[0].failure, &link.Error{Cause: link.NoAnswer})
}

// stop hangs up on all but one connection.
func (s *search) stop(now time.Time, but *link.Conn, cause link.Cause) {
	for _, a := range s.attempts {
		if a.conn != nil && a.conn != but {
			a.conn.Close(now, cause, "")
		}
	}
}
