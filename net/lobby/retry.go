package lobby

import (
	"context"
	"errors"
	"math/rand/v2"
	"strconv"
	"time"
)

const (
	// retryPatience covers a fleet's autoscaler and a server's start.
	retryPatience = 30 * time.Second
	// retrySpread keeps those who were refused together from coming back together.
	retrySpread = 250 * time.Millisecond
)

// A transient failure may pass if the call is made again.
type transient struct {
	error
	// after is what the directory asked for in Retry-After, or zero if it gave no answer of its own.
	after time.Duration
}

func (t transient) Unwrap() error { return t.error }

// classify marks the error of a response as transient, if it is.
func classify(r response, err error) error {
	seconds, unread := strconv.ParseUint(r.retryAfter, 10, 31)
	switch {
	case unread == nil:
		return transient{err, time.Duration(max(seconds, 1)) * time.Second}
	case r.status >= statusBadGateway: // a proxy's, while the directory restarts
		return transient{err, 0}
	}
	return err
}

func isBusy(t transient) bool     { return t.after > 0 }
func isBusyOrDown(transient) bool { return true }

// retry makes a call until it ends in anything but a failure that is worth another, or the patience is up.
func retry(ctx context.Context, worth func(transient) bool, call func() error) error {
	deadline := time.Now().Add(retryPatience)
	for {
		err := call()
		t, ok := errors.AsType[transient](err)
		wait := max(t.after, time.Second) + rand.N(retrySpread)
		if !ok || !worth(t) || time.Now().Add(wait).After(deadline) {
			return err
		}
		if ended := pause(ctx, wait); ended != nil {
			return errors.Join(ended, err)
		}
	}
}

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
