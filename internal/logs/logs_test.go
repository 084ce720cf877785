package logs_test

import (
	"log/slog"
	"strings"
	"testing"

	"github.com/foretick/foretick/internal/logs"
)

func TestWithNoLoggerOnlyWarningsReachTheDefault(t *testing.T) {
	var fallback, own strings.Builder
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.NewTextHandler(&fallback, nil)))
	for _, log := range []*slog.Logger{nil, slog.New(slog.NewTextHandler(&own, nil))} {
		log = logs.OrDefault(log).With("room", 1).WithGroup("match")
		log.Info("chatter")
		log.Warn("trouble")
	}
	if got := fallback.String(); strings.Count(got, "\n") != 1 || !strings.Contains(got, "trouble room=1") {
		t.Errorf("the default got %q", got)
	}
	if got := own.String(); strings.Count(got, "\n") != 2 {
		t.Errorf("a logger of the config's own got %q", got)
	}
}
