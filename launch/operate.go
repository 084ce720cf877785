package launch

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"time"
)

// ErrDrain has a host drain before it ends, if it is the cause with which the context
// of Program.Run is cancelled. Main gives it for SIGTERM.
var ErrDrain = errors.New("the server is shutting down")

// operations holds the flags for running a server.
type operations struct {
	http        string
	pprof       bool
	drain, idle time.Duration
	logFormat   string
	logLevel    slog.Level
}

const (
	operatorFlags = "http pprof drain idle "
	// defaultDrain leaves time to say goodbye within the 30 s that Kubernetes gives by default.
	defaultDrain = 20 * time.Second
	jsonLog      = "json"
)

func (o *operations) declare(f *flag.FlagSet) {
	f.StringVar(&o.http, "http", "", "serve /healthz, /readyz and /metrics at this `address`")
	f.BoolVar(&o.pprof, "pprof", false, "serve /debug/pprof/ there too")
	f.DurationVar(&o.drain, "drain", defaultDrain, "how `long` SIGTERM waits for the round to end")
	f.DurationVar(&o.idle, "idle", time.Minute, "how `long` a server that a fleet has allocated waits with no player")
	choice(f, &o.logFormat, "log", "the `format` of logs", []string{"text", jsonLog}, text)
	f.TextVar(&o.logLevel, "log-level", slog.LevelInfo, "the least `level` to log: debug, info, warn or error")
}

func (o *operations) checkOperations() error {
	switch {
	case o.pprof && o.http == "":
		return errors.New("-pprof needs -http")
	case o.drain < 0:
		return fmt.Errorf("-drain is %v; it must be a length of time, such as 20s, or 0", o.drain)
	case o.idle <= 0:
		return fmt.Errorf("-idle is %v; it must be a length of time, such as 1m", o.idle)
	}
	return nil
}

func (o *operations) logger(w io.Writer) *slog.Logger {
	options := &slog.HandlerOptions{Level: o.logLevel}
	if o.logFormat == jsonLog {
		return slog.New(slog.NewJSONHandler(w, options))
	}
	return slog.New(slog.NewTextHandler(w, options))
}

// A dismissal is a fleet's reason for a drain.
type dismissal string

func (d dismissal) Error() string      { return string(d) }
func (dismissal) Is(target error) bool { return target == ErrDrain }

// drained returns a context that ends with ctx, but only after the drain that its cause may ask for.
func (r *run) drained(ctx context.Context) (context.Context, context.CancelFunc) {
	if r.command != "serve" && r.command != "host" {
		return context.WithCancel(ctx)
	}
	after, end := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() {
		defer end()
		if cause := context.Cause(ctx); errors.Is(cause, ErrDrain) {
			r.log.Info("draining", "reason", cause, "for_at_most", r.drain.String())
			deadline, cancel := context.WithTimeout(after, r.drain)
			defer cancel()
			r.sessions[0].Drain(deadline, cause.Error())
		}
	})
	return after, func() {
		stop()
		end()
	}
}
