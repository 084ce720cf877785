// Package background does what can block or take long off the tick: one job as a Task, and
// a stream of them through a bounded Queue.
package background

// A Runner starts a job, and need not wait for its end.
type Runner func(job func())

// Go runs a job on a goroutine of its own.
func Go(job func()) { go job() }

// Inline runs a job at once. It is for a session on its caller's clock, which may run far
// faster than a goroutine would, and in which all must follow from that clock alone.
func Inline(job func()) { job() }

// A Task is a job whose result is asked for until it is there.
type Task[T any] struct {
	done   chan struct{}
	result T
}

// Start has run start a job.
func Start[T any](run Runner, job func() T) *Task[T] {
	t := &Task[T]{done: make(chan struct{})}
	run(func() {
		t.result = job()
		close(t.done)
	})
	return t
}

// Result never waits. It is false until the job has ended, and for a nil task.
func (t *Task[T]) Result() (result T, done bool) {
	if t == nil {
		return result, false
	}
	select {
	case <-t.done:
		return t.result, true
	default:
		return result, false
	}
}
