package play

import (
	"os"
	"runtime/debug"
	"strings"
	"time"
)

// buildName tells this program from other builds of the same game, as far as can be: by its
// commit if it was built from one, and by when its file was written.
func buildName() string {
	var words []string
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, s := range info.Settings {
			switch {
			case s.Key == "vcs.revision":
				words = append(words, s.Value[:min(len(s.Value), 7)])
			case s.Key == "vcs.modified" && s.Value == "true":
				words = append(words, "(modified)")
			}
		}
	}
	if path, err := os.Executable(); err == nil {
		if file, err := os.Stat(path); err == nil {
			words = append(words, "of "+file.ModTime().UTC().Format(time.DateTime))
		}
	}
	if len(words) == 0 {
		return "unknown"
	}
	return strings.Join(words, " ")
}

// newStopwatch measures what things cost, for the report. Nothing else depends on it.
func newStopwatch() func() time.Duration {
	start := time.Now()
	return func() time.Duration { return time.Since(start) }
}
