package sequence

import (
	"errors"

	"github.com/foretick/foretick/internal/number"
)

// An Issue is a reason to reject a state. An error from this package holds every
// issue that applies: test for one with errors.Is, or get the first with errors.As.
type Issue string

// The issues.
const (
	ErrMissingSession     Issue = "the state has no session id"
	ErrMissingSequence    Issue = "the state has no sequence id"
	ErrMissingClient      Issue = "the client has no id"
	ErrSequenceMismatch   Issue = "the client has loaded another sequence than the authority's"
	ErrInvalidRevision    Issue = "the revision must be 1 or more"
	ErrInvalidRate        Issue = "the rate must be above 0 and at most 1000; Reverse plays backwards"
	ErrInvalidConfig      Issue = "the settings need a FrameRate above 0 and at most 1e6, a MaxPrediction of 0 or more, and 0 <= MaintainWithin < SnapFrom"
	ErrNegativeServerTime Issue = "the server time is negative"
	ErrNegativeClientTime Issue = "the client time is negative"
	ErrNegativeLatency    Issue = "the latency is negative"
	ErrStaleRevision      Issue = "the authority's revision is older than one that the client has applied"
	ErrInvalidFrame       Issue = "a frame must be finite, and lie from 0 to the sequence's length"
	ErrInvalidStatus      Issue = "the status or direction is not a known one"
	ErrNotRunning         Issue = "it is not playing, paused or scrubbing; call Play first"
)

// Error gives the cause in words.
func (i Issue) Error() string { return "sequence: " + string(i) }

// The limits keep a predicted frame finite.
const maxRate, maxFrameRate = 1000, 1e6

type issues []error

// need is given what must hold, so that a NaN fails.
func (list *issues) need(holds bool, otherwise Issue) {
	if !holds {
		*list = append(*list, otherwise)
	}
}

func (s State) check() error {
	var list issues
	list.need(s.Session != 0, ErrMissingSession)
	list.need(s.Sequence != 0, ErrMissingSequence)
	list.need(s.Revision != 0, ErrInvalidRevision)
	list.need(s.Rate > 0 && s.Rate <= maxRate, ErrInvalidRate)
	list.need(s.ServerTime >= 0, ErrNegativeServerTime)
	list.need(number.Finite(s.Length) && s.Frame >= 0 && s.Frame <= s.last(), ErrInvalidFrame)
	list.need(s.Status <= Completed && s.Direction <= Reverse, ErrInvalidStatus)
	return errors.Join(list...)
}

func (c Client) check(authority State) error {
	var list issues
	same := c.Loaded == authority.Sequence
	list.need(c.ID != 0, ErrMissingClient)
	list.need(same || c.Loaded == 0 || authority.Sequence == 0, ErrSequenceMismatch)
	list.need(c.Time >= 0, ErrNegativeClientTime)
	list.need(c.Latency >= 0, ErrNegativeLatency)
	list.need(authority.Revision >= c.Applied || authority.Revision == 0, ErrStaleRevision)
	list.need(number.Finite(c.Frame), ErrInvalidFrame)
	return errors.Join(list...)
}

func (s Config) check() error {
	if s.FrameRate > 0 && s.FrameRate <= maxFrameRate && s.MaxPrediction >= 0 && s.MaintainWithin >= 0 && s.SnapFrom > s.MaintainWithin {
		return nil
	}
	return ErrInvalidConfig
}
