package background

import (
	"context"
	"log/slog"
	"sync/atomic"
)

// maxRecords is how many records may wait for a log that has stalled.
const maxRecords = 4096

// Log returns a logger that never waits for to, and the queue of what it has yet to write.
// Past the queue's bound it drops records, and puts a line in their place that counts them.
func Log(run Runner, to *slog.Logger) (*slog.Logger, *Queue) {
	h := queuedHandler{to.Handler(), &logQueue{Queue: NewQueue(run, maxRecords), root: to}}
	return slog.New(h), h.queue.Queue
}

type logQueue struct {
	*Queue
	root    *slog.Logger
	dropped atomic.Int64
}

type queuedHandler struct {
	slog.Handler
	queue *logQueue
}

func (h queuedHandler) Handle(_ context.Context, r slog.Record) error {
	q, kept := h.queue, r.Clone()
	if q.Add(1, func() { _ = h.Handler.Handle(context.Background(), kept) }) { // a log has nowhere to report its own failure
		return nil
	}
	if q.dropped.Add(1) == 1 {
		q.Add(0, func() { q.root.Warn("the log could not keep up, and lines were dropped", "lines", q.dropped.Swap(0)) })
	}
	return nil
}

func (h queuedHandler) WithAttrs(attrs []slog.Attr) slog.Handler {
	return queuedHandler{h.Handler.WithAttrs(attrs), h.queue}
}

func (h queuedHandler) WithGroup(name string) slog.Handler {
	return queuedHandler{h.Handler.WithGroup(name), h.queue}
}
