package sequence

import (
	"errors"
	"math"
)

// An Issue is a reason to reject a state. An error from this package holds every
// issue that applies: test for one with errors.Is, or get the first with errors.As.
type Issue string

// The issues.
const (
	MissingSession     Issue = "the state has no session id"
	MissingSequence    Issue = "the state has no sequence id"
	MissingClient      Issue = "the client has no id"
	SequenceMismatch   Issue = "the client has loaded another sequence than the authority's"
	InvalidRevision    Issue = "the revision must be 1 or more"
	InvalidRate        Issue = "the rate must be above 0 and at most 1000; Reverse plays backwards"
	InvalidSettings    Issue = "the settings need a FrameRate above 0 and at most 1e6, a MaxPrediction of 0 or more, and 0 <= MaintainWithin < SnapFrom"
	NegativeServerTime Issue = "the server time is negative"
	NegativeClientTime Issue = "the client time is negative"
	NegativeLatency    Issue = "the latency is negative"
	StaleRevision      Issue = "the authority's revision is older than one that the client has applied"
	InvalidFrame       Issue = "a frame must be finite, and lie from 0 to the sequence's length"
	InvalidStatus      Issue = "the status or direction is not a known one"
	NotRunning         Issue = "it is not playing, paused or scrubbing; call Play first"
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

func finite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }

func (s State) check() error {
	var list issues
	list.need(s.Session != 0, MissingSession)
	list.need(s.Sequence != 0, MissingSequence)
	list.need(s.Revision != 0, InvalidRevision)
	list.need(s.Rate > 0 && s.Rate <= maxRate, InvalidRate)
	list.need(s.ServerTime >= 0, NegativeServerTime)
	list.need(finite(s.Length) && s.Frame >= 0 && s.Frame <= s.last(), InvalidFrame)
	list.need(s.Status <= Completed && s.Direction <= Reverse, InvalidStatus)
	return errors.Join(list...)
}

func (c Client) check(authority State) error {
	var list issues
	same := c.Loaded == authority.Sequence
	list.need(c.ID != 0, MissingClient)
	list.need(same || c.Loaded == 0 || authority.Sequence == 0, SequenceMismatch)
	list.need(c.Time >= 0, NegativeClientTime)
	list.need(c.Latency >= 0, NegativeLatency)
	list.need(authority.Revision >= c.Applied || authority.Revision == 0, StaleRevision)
	list.need(finite(c.Frame), InvalidFrame)
	return errors.Join(list...)
}

func (s Settings) check() error {
	if s.FrameRate > 0 && s.FrameRate <= maxFrameRate && s.MaxPrediction >= 0 && s.MaintainWithin >= 0 && s.SnapFrom > s.MaintainWithin {
		return nil
	}
	return InvalidSettings
}
