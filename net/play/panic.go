package play

import (
	"cmp"
	"fmt"
	"log/slog"
	"runtime/debug"
	"time"

	"github.com/foretick/foretick/net/internal/match"
)

// panicGrace is how long a match goes on after a panic in the world of one of the
// host's own players or bots. That world runs ahead of the one that records, which
// is given the time to come to the same tick.
const panicGrace = time.Second

// A crash is a panic, and when it is to end the match.
type crash struct {
	err error
	due time.Time
}

func (c *Config) logPanic(err error) {
	cmp.Or(c.Log, slog.Default()).Error(err.Error(), "stack", string(debug.Stack()))
}

// guarded is pump for a goroutine that no caller can recover for. A panic in a
// game's system ends the match and names the system.
func (b *backstage) guarded(now time.Time) (next time.Time) {
	b.Lock()
	defer b.Unlock()
	defer func() {
		if cause := recover(); cause != nil {
			err := cmp.Or(match.Panicked(now, b.node, cause), fmt.Errorf("panic: %v", cause))
			b.config.logPanic(err)
			b.fail(now, err)
			b.visitors, next = nil, now
		}
	}()
	return b.pump(now)
}

// fail ends the match, in place of a clean end or a travel, whose farewell would run the systems again.
func (b *backstage) fail(now time.Time, err error) {
	if state := b.node.State(); state.Err == nil || state.Over() {
		*state = match.State{}
	}
	b.node.State().Fail(err)
	b.node.Close(now)
	for _, v := range b.visitors {
		v.guest.State.Fail(err)
		v.close(now)
	}
}

// succumb ends the match once a crash is due, or puts it in place of a clean end.
func (b *backstage) succumb(now time.Time) {
	c, state := b.crash.Load(), b.node.State()
	if c != nil && state.Err == nil && (state.Stage == match.Ended || !now.Before(c.due)) {
		b.fail(now, c.err)
	}
}

// rescue is deferred by whatever runs the systems of a visitor's world. Under package
// nettest a panic is left to fail the test.
func (v *visitor) rescue(now time.Time) {
	node := v.node
	if node == nil || node.Loop().Running == nil {
		node = v.former
	}
	if node == nil || node.Loop().Running == nil || v.back.options.Probe.Manual {
		return
	}
	cause := recover()
	if cause == nil {
		return // the goroutine is exiting
	}
	v.crash = &crash{match.Panicked(now, node, cause), now}
	if v.back.config.logPanic(v.crash.err); v.home {
		v.crash.due = now.Add(panicGrace)
		v.back.crash.CompareAndSwap(nil, v.crash)
	}
	v.languish(now)
}

// languish is update for a world that a panic has left unfit to run.
func (v *visitor) languish(now time.Time) {
	if v.keepAlive(now); !now.Before(v.crash.due) {
		v.close(now)
	}
}

// confess gives a crash as the cause of a visitor's end.
func (v *visitor) confess() {
	if v.crash == nil {
		return
	}
	var failed match.State
	if failed.Fail(v.crash.err); v.guest != nil {
		v.guest.State = failed
	} else {
		*v.node.State() = failed
	}
}
