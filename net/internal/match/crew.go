package match

import "time"

// A Crew lends a core the driver's goroutines, for work that it can split. The nil one has just
// the caller's.
type Crew struct {
	// Workers is how many can run at once. Start runs a job for each of n, and returns when all have.
	Workers int
	Start   func(n int, job func(worker int))
	// Stopwatch times that.
	Stopwatch func() time.Duration
	spent     time.Duration
}

// Size is at least 1.
func (c *Crew) Size() int {
	if c == nil {
		return 1
	}
	return max(c.Workers, 1)
}

// Run calls job for each of n workers, no more than Size, and returns when all have returned.
func (c *Crew) Run(n int, job func(worker int)) {
	if c == nil {
		job(0)
		return
	}
	start := c.Stopwatch()
	if n == 1 {
		job(0)
	} else {
		c.Start(n, job)
	}
	c.spent += c.Stopwatch() - start
}

// Spent is the time that Run has taken in all.
func (c *Crew) Spent() time.Duration {
	if c == nil {
		return 0
	}
	return c.spent
}
