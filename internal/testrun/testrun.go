// Package testrun decides how Foretick's own tests run: briefly by default, and at
// full length when FORETICK_LONG=1 is in the environment.
//
// The examples' tests do not import it. CI builds those of the last release against
// today's framework, which would freeze this package.
package testrun

import (
	"flag"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"testing"
)

func long() bool { return os.Getenv("FORETICK_LONG") == "1" }

// Length chooses a test's duration, or its number of seeds or samples. The test
// must make the same checks at either length.
func Length[T any](brief, full T) T {
	if long() {
		return full
	}
	return brief
}

// VirtualTime is the TestMain of a package whose tests play matches in virtual time.
//
// It runs them on one thread. A match sleeps up to 1,000 times in a virtual second, and
// each sleep would wake another thread that finds nothing to do, which takes up to a
// quarter of the CPU time. A host then has one worker by default, so long runs, the race
// detector and benchmarks keep every thread. The -cpu flag overrides the choice.
func VirtualTime(m *testing.M) {
	flag.Parse()
	benchmarking := flag.Lookup("test.bench").Value.String() != ""
	if !long() && !racing() && !benchmarking {
		runtime.GOMAXPROCS(1)
		// Matches leave much garbage and keep little, so the usual 100 collects very often.
		debug.SetGCPercent(400)
	}
	m.Run()
}

// RealTime is the TestMain of a package whose parallel tests mostly wait on the real clock.
// It runs more of them at once than there are cores. The -parallel flag overrides the choice.
func RealTime(m *testing.M) {
	const atOnce = 6
	if runtime.GOMAXPROCS(0) < atOnce {
		_ = flag.Set("test.parallel", strconv.Itoa(atOnce)) // any number is valid
	}
	m.Run()
}

func racing() bool {
	build, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}
