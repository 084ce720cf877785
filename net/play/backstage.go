package play

import (
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync"
	"time"

	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/peer"
	"github.com/foretick/foretick/net/transport"
)

const (
	// quietAfter is how long a game may go without an Update before its link is
	// served for it.
	quietAfter = 100 * time.Millisecond
	// goodbyePatience is the longest that Close waits to be heard.
	goodbyePatience = 1500 * time.Millisecond
)

// backstage is the part of a session that runs by itself: a server or hub, and
// its bots.
type backstage struct {
	sync.Mutex
	node interface {
		match.Node
		Idle() bool
	}
	transport   transport.Transport
	conditioner *transport.Conditioner
	visitors    []*visitor
}

// pump runs what is due, and returns when more will be.
func (b *backstage) pump(now time.Time) time.Time {
	next := now.Add(quietAfter)
	if b.node == nil {
		return next
	}
	earliest := func(t time.Time) {
		if t.Before(next) {
			next = t
		}
	}
	b.node.Update(now)
	for _, v := range b.visitors {
		if v.updated.IsZero() || !now.Before(v.next(v.updated)) {
			v.update(now)
		}
		if !v.closed || !v.idle() {
			earliest(v.next(v.updated))
		}
	}
	if _, hub := b.node.(*peer.Hub); hub && len(b.visitors) > 0 {
		b.node.Update(now)
	}
	earliest(b.node.Next(now))
	if b.conditioner != nil {
		b.conditioner.Flush(now)
		if due, ok := b.conditioner.Next(); ok && due.After(now) {
			earliest(due)
		}
	}
	return next
}

// guarded is pump for a goroutine that no caller can recover for. A panic in a
// game's system ends the match and names the system.
func (b *backstage) guarded(now time.Time, log *slog.Logger) (next time.Time) {
	b.Lock()
	defer b.Unlock()
	defer func() {
		cause := recover()
		if cause == nil {
			return
		}
		err := fmt.Errorf("panic: %v", cause)
		nodes := []match.Node{b.node}
		for _, v := range b.visitors {
			if v.node != nil {
				nodes = append(nodes, v.node)
			}
		}
		for _, n := range nodes {
			if l := n.Loop(); l != nil && l.Running != nil {
				err = fmt.Errorf("system %q panicked on tick %d: %v", l.Running.Name, l.Now, cause)
				l.Abandon()
			}
		}
		log.Error(err.Error(), "stack", string(debug.Stack()))
		b.node.State().Fail(err)
		b.node.Close(now)
		for _, v := range b.visitors {
			v.close(now)
		}
		b.visitors, next = nil, now
	}()
	return b.pump(now)
}

// drive is the session's one goroutine.
func (s *Session) drive() {
	defer close(s.stopped)
	var arrivals <-chan struct{}
	if _, hub := s.back.node.(*peer.Hub); hub {
		arrivals = s.back.transport.Ready()
	}
	log := s.config.Log
	if log == nil {
		log = slog.Default()
	}
	timer := time.NewTimer(0)
	defer timer.Stop()
	for {
		select {
		case <-s.stop:
			return
		case <-arrivals:
		case <-s.wake:
		case <-timer.C:
		}
		now := time.Now()
		next := s.back.guarded(now, log)
		if due, ok := s.tend(now); ok && due.Before(next) {
			next = due
		}
		timer.Reset(time.Until(next))
	}
}

// tend serves the front's link where Update does not: it sends delayed packets on
// time, and keeps the connection alive for a game that has stopped updating.
func (s *Session) tend(now time.Time) (next time.Time, ok bool) {
	v := s.front
	if v == nil || v.guest == nil {
		return next, false
	}
	if s.mu.TryLock() {
		if now.Sub(s.updated) >= quietAfter {
			v.keepAlive(now)
		}
		s.mu.Unlock()
	}
	if v.conditioner == nil {
		return next, false
	}
	v.conditioner.Flush(now)
	if next, ok = v.conditioner.Next(); ok && !next.After(now) {
		// That one is for Update to receive, and hides any that are to be sent.
		next = now.Add(time.Millisecond)
	}
	return next, ok
}
