package background

import (
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// A stalledWriter waits until its channel is closed.
type stalledWriter struct {
	stall chan struct{}
	lines []string
}

func (w *stalledWriter) Write(b []byte) (int, error) {
	<-w.stall
	w.lines = append(w.lines, string(b))
	return len(b), nil
}

func TestAStalledLogStopsNobodyAndCountsWhatItDropped(t *testing.T) {
	for _, c := range []struct {
		records, lines int
		last           string
	}{
		{maxRecords, maxRecords, "msg=tick match=1 world.n=4095"},
		{maxRecords + 3, maxRecords + 1, `lines were dropped" lines=3`},
	} {
		synctest.Test(t, func(t *testing.T) {
			w := &stalledWriter{stall: make(chan struct{})}
			log, queue := Log(Go, slog.New(slog.NewTextHandler(w, nil)))
			for n := range c.records {
				log.With("match", 1).WithGroup("world").Info("tick", "n", n)
			}
			close(w.stall)
			if !queue.Wait(time.Second) || len(w.lines) != c.lines || !strings.HasSuffix(w.lines[c.lines-1], c.last+"\n") {
				t.Errorf("%+v: got %d lines, the last %q", c, len(w.lines), w.lines[len(w.lines)-1])
			}
		})
	}
}
