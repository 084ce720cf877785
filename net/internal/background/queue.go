package background

import (
	"sync"
	"time"
)

// A Queue runs jobs in order. It has a goroutine only while there are any.
type Queue struct {
	run   Runner
	limit int

	mu     sync.Mutex
	jobs   []job
	weight int           // of the jobs that have not ended
	idle   chan struct{} // closed when they all have; nil while there are none
}

type job struct {
	do     func()
	weight int
}

// NewQueue returns a queue that holds jobs up to a total weight.
func NewQueue(run Runner, limit int) *Queue { return &Queue{run: run, limit: limit} }

// Add never waits for room. It is false, and drops the job, if the queue is full. An empty
// queue takes a job of any weight, and any queue one that weighs nothing.
func (q *Queue) Add(weight int, do func()) bool {
	q.mu.Lock()
	if weight > 0 && q.weight > 0 && q.weight+weight > q.limit {
		q.mu.Unlock()
		return false
	}
	q.jobs = append(q.jobs, job{do, weight})
	q.weight += weight
	start := q.idle == nil
	if start {
		q.idle = make(chan struct{})
	}
	q.mu.Unlock()
	if start {
		q.run(q.drain)
	}
	return true
}

func (q *Queue) drain() {
	for next, ok := q.next(job{}); ok; next, ok = q.next(next) {
		next.do()
	}
}

func (q *Queue) next(done job) (job, bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.weight -= done.weight
	if len(q.jobs) == 0 {
		close(q.idle)
		q.jobs, q.idle = nil, nil
		return job{}, false
	}
	first := q.jobs[0]
	q.jobs[0] = job{}
	q.jobs = q.jobs[1:]
	return first, true
}

// Wait reports whether the queue has emptied within patience.
func (q *Queue) Wait(patience time.Duration) bool {
	q.mu.Lock()
	idle := q.idle
	q.mu.Unlock()
	if idle == nil {
		return true
	}
	timer := time.NewTimer(patience)
	defer timer.Stop()
	select {
	case <-idle:
		return true
	case <-timer.C:
		return false
	}
}
