package play

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"

	"github.com/foretick/foretick/net/internal/match"
)

// usualWorkers is the most that a server takes unasked. Past that, the rest of a tick is the limit.
const usualWorkers = 4

func newCrew(workers int) *match.Crew {
	return &match.Crew{Workers: cmp.Or(workers, min(runtime.GOMAXPROCS(0), usualWorkers)), Start: runAtOnce, Stopwatch: newStopwatch()}
}

// runAtOnce brings a worker's panic back to the caller, where it ends only the match.
func runAtOnce(n int, job func(worker int)) {
	var others sync.WaitGroup
	panics := make([]string, n)
	work := func(worker int) {
		defer func() {
			if cause := recover(); cause != nil {
				panics[worker] = fmt.Sprintf("%v\n%s", cause, debug.Stack())
			}
		}()
		job(worker)
	}
	for worker := 1; worker < n; worker++ {
		others.Go(func() { work(worker) })
	}
	work(0)
	others.Wait()
	if cause := cmp.Or(panics...); cause != "" {
		panic(cause)
	}
}
