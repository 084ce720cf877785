package match

import "log/slog"

// maxProblems bounds how many distinct problems are counted at once.
const maxProblems = 256

// problemLog returns a function that logs each problem when it first comes, and again each
// time that its count doubles. One that comes on every tick then cannot flood the log.
func problemLog(log *slog.Logger) func(error) {
	counts := map[string]int{}
	return func(problem error) {
		text := problem.Error()
		if len(counts) >= maxProblems && counts[text] == 0 {
			clear(counts)
		}
		counts[text]++
		if n := counts[text]; n&(n-1) == 0 {
			log.Warn("a problem in the match", "error", text, "times", n)
		}
	}
}
