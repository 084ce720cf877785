package sequence

import (
	"errors"
	"math"
)

// An Action is what a client should do to keep in step.
type Action uint8

// The actions.
const (
	None     Action = iota // the state was rejected
	Start                  // it is fresh or has nothing loaded: load, and jump to the position
	Maintain               // it is close enough: carry on
	Blend                  // ease towards the position
	Snap                   // it is too far out: jump to the position
	Pause                  // hold at the position
	Stop                   // the sequence is stopped or completed
)

// String gives the action in a word.
func (a Action) String() string {
	return [...]string{"none", "start", "maintain", "blend", "snap", "pause", "stop", "invalid"}[min(a, Stop+1)]
}

// A Decision is the evaluator's answer.
type Decision struct {
	Action Action
	// Frame is where the authority is predicted to be by now.
	Frame float64
	// Drift leads from the client's position to that one, the short way round a loop.
	Drift float64
}

// Evaluate says what a client should do about the authority's state. It is pure.
// The first that applies of Stop, Start and Pause comes before any drift. With an
// error, which holds each Issue found, the action is None.
func Evaluate(authority State, client Client, s Config) (Decision, error) {
	s = s.filled()
	if err := errors.Join(authority.check(), client.check(authority), s.check()); err != nil {
		return Decision{}, err
	}
	d := Decision{Frame: authority.after(min(client.Latency, s.MaxPrediction), s.FrameRate).Frame}
	d.Drift = authority.gap(client.Frame, d.Frame)
	switch drift := math.Abs(d.Drift); {
	case authority.Status == Stopped || authority.Status == Completed:
		d.Action = Stop
	case client.Loaded == 0 || client.Applied == 0:
		d.Action = Start
	case authority.Status == Paused:
		d.Action = Pause
	case drift <= s.MaintainWithin:
		d.Action = Maintain
	case drift < s.SnapFrom:
		d.Action = Blend
	default:
		d.Action = Snap
	}
	return d, nil
}
