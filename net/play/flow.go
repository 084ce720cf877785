package play

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// A session has two flows of control that run the game's code: the front, on the goroutine that
// calls Update, and the back, which runs the host and its bots. Each has a turn, which whoever
// touches its cores must have. The game's code may call any method of the session, so a method
// first asks where it was called from, and waits for a turn only where that cannot deadlock:
//
//	from         for the front's turn      for the back's
//	outside      waits                     waits
//	a handler    posts, and waits a while  waits
//	the front    never waits               waits
//	the back     waits a moment, to read   never waits
//
// What cannot be done at once is posted to the flow's mailbox, or answered from the last reading.

// A place is where a call comes from.
type place uint8

const (
	outside place = iota
	inFront
	inBack
	inHandler
)

// The game's code is called through one of these, which leave their marks on the stack. Go
// has no other way to tell a call that comes from a system from one on another goroutine.

//go:noinline
func asFront(f func()) { f() }

//go:noinline
func asBack(f func()) { f() }

//go:noinline
func asHandler(f func()) { f() }

// marks has the address to which each of those returns.
var marks = [...]uintptr{inFront: markOf(asFront), inBack: markOf(asBack), inHandler: markOf(asHandler)}

func markOf(as func(func())) uintptr {
	var pc [1]uintptr
	as(func() { runtime.Callers(2, pc[:]) })
	return pc[0]
}

// caller is the innermost place that the calling goroutine is in, and whether that is this
// session's own. A mark does not say whose it is, but it is not that of a session which is
// running no such code. Another session's handler holds no turn, and so is outside.
func (s *Session) caller() (from place, own bool) {
	busy := s.busy()
	var pcs [32]uintptr
	for skip, n := 2, len(pcs); n == len(pcs); skip += n {
		n = runtime.Callers(skip, pcs[:])
		for _, pc := range pcs[:n] {
			switch where := place(max(slices.Index(marks[:], pc), 0)); {
			case busy[where]:
				return where, true
			case from == outside && where != inHandler:
				from = where
			}
		}
	}
	return from, false
}

// busy says in which places the session is running code.
func (s *Session) busy() [len(marks)]bool {
	return [...]bool{inFront: len(s.front.turn) > 0, inBack: len(s.back.turn) > 0, inHandler: s.handlers.running.Load() > 0}
}

// calledByOwnCode is caller's second result. It spares an idle session the walk of the stack.
func (s *Session) calledByOwnCode() bool {
	if s.busy() == [len(marks)]bool{} {
		return false
	}
	_, own := s.caller()
	return own
}

// A handlerCount counts a session's handlers and calls of Admit that are running.
type handlerCount struct{ running atomic.Int32 }

func (h *handlerCount) run(f func()) {
	h.running.Add(1)
	defer h.running.Add(-1)
	asHandler(f)
}

// maxMail bounds the calls that wait for a flow's turn to end.
const maxMail = 1024

// running has the sum of the ids of the process's flows that are running, by place.
var (
	running  [inBack + 1]atomic.Int64
	lastFlow atomic.Uint32
)

// A flow is a turn and a mailbox.
type flow struct {
	place place
	id    int64
	turn  chan struct{}
	// after is called at the end of each turn.
	after func()

	mu   sync.Mutex
	mail []func()
}

func newFlow(place place, after func()) *flow {
	return &flow{place: place, id: 1<<32 + int64(lastFlow.Add(1)), turn: make(chan struct{}, 1), after: after}
}

// run waits for the turn, and calls f and then what has been posted.
func (w *flow) run(f func()) {
	w.turn <- struct{}{}
	w.take(f)
}

// try is run, unless someone else has the turn.
func (w *flow) try(f func()) bool {
	select {
	case w.turn <- struct{}{}:
		w.take(f)
		return true
	default:
		return false
	}
}

func (w *flow) take(f func()) {
	running[w.place].Add(w.id)
	defer func() {
		running[w.place].Add(-w.id)
		<-w.turn
	}()
	if w.place == inFront {
		asFront(f)
	} else {
		asBack(f)
	}
	w.after()
}

// surelyHas reports whether a caller from some place has this flow's turn. That is sure only
// while no other session's is running, since a mark does not say whose it is.
func (w *flow) surelyHas(from place) bool { return from == w.place && running[w.place].Load() == w.id }

// tryFor is try, with some patience.
func (w *flow) tryFor(patience time.Duration, f func()) bool {
	timer := time.NewTimer(patience)
	defer timer.Stop()
	select {
	case w.turn <- struct{}{}:
		w.take(f)
		return true
	case <-timer.C:
		return false
	}
}

// deliver makes the calls that have been posted. Its caller has the turn.
func (w *flow) deliver() {
	w.mu.Lock()
	mail := w.mail
	w.mail = nil
	w.mu.Unlock()
	for _, f := range mail {
		f()
	}
}

// post has f called by the flow's own goroutine. It is false if the mailbox is full.
func (w *flow) post(f func()) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.mail) >= maxMail {
		return false
	}
	w.mail = append(w.mail, f)
	return true
}

// await posts f and waits for it. If the flow has stopped, it takes the turn itself. It is
// false, and f is never called, if neither happens within patience.
func (w *flow) await(f func(), stopped <-chan struct{}, patience time.Duration) bool {
	var claim sync.Once
	done := make(chan struct{})
	call := func() {
		claim.Do(func() {
			defer close(done)
			f()
		})
	}
	if !w.post(call) {
		return false
	}
	timer := time.NewTimer(patience)
	defer timer.Stop()
	called := true
	select {
	case <-done:
	case <-stopped:
		w.run(call)
	case <-timer.C:
		claim.Do(func() { called = false })
	}
	return called
}

// A reading is the last answer to a question that cannot always be asked at once.
type reading[T any] struct {
	mu     sync.Mutex
	value  T
	wanted bool
}

// get returns a fresh answer if ask has one. Otherwise it returns the last, and notes that another is wanted.
func (r *reading[T]) get(ask func() (T, bool)) T {
	value, fresh := ask()
	r.mu.Lock()
	defer r.mu.Unlock()
	if fresh {
		r.value = value
	}
	r.wanted = !fresh
	return r.value
}

// refresh asks again, if an answer is wanted.
func (r *reading[T]) refresh(ask func() (T, bool)) {
	r.mu.Lock()
	wanted := r.wanted
	r.mu.Unlock()
	if wanted {
		r.get(ask)
	}
}
