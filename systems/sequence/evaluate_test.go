package sequence_test

import (
	"errors"
	"math"
	"testing"
	"time"

	"github.com/foretick/foretick/systems/sequence"
)

const ms = time.Millisecond

// A question is all that the evaluator is given.
type question struct {
	state    sequence.State
	client   sequence.Client
	settings sequence.Config
}

// ask evaluates a change to a client that is exactly in step, at frame 63.
func ask(change func(*question)) (sequence.Decision, error) {
	q := question{
		sequence.State{Session: 1, Sequence: intro, Revision: 3, Status: sequence.Playing, Frame: 60, ServerTime: time.Second, Rate: 1, Length: 300},
		sequence.Client{ID: 1, Loaded: intro, Frame: 63, Applied: 3, Time: time.Second, Latency: 50 * ms},
		sequence.Config{},
	}
	change(&q)
	return sequence.Evaluate(q.state, q.client, q.settings)
}

func TestTheEvaluatorPredictsAndDecides(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*question)
		action sequence.Action
		frame  float64
	}{
		"in step":           {func(*question) {}, sequence.Maintain, 63},
		"a newer revision":  {func(q *question) { q.state.Revision = 4 }, sequence.Maintain, 63},
		"fresh":             {func(q *question) { q.client.Applied = 0 }, sequence.Start, 63},
		"unloaded":          {func(q *question) { q.client.Loaded = 0 }, sequence.Start, 63},
		"3 behind":          {func(q *question) { q.client.Frame = 60 }, sequence.Maintain, 63},
		"3 ahead":           {func(q *question) { q.client.Frame = 66 }, sequence.Maintain, 63},
		"just over 3":       {func(q *question) { q.client.Frame = 59.9 }, sequence.Blend, 63},
		"just under 12":     {func(q *question) { q.client.Frame = 74.9 }, sequence.Blend, 63},
		"12 behind":         {func(q *question) { q.client.Frame = 51 }, sequence.Snap, 63},
		"12 ahead":          {func(q *question) { q.client.Frame = 75 }, sequence.Snap, 63},
		"own tolerance":     {func(q *question) { q.client.Frame, q.settings.MaintainWithin = 62, 0.5 }, sequence.Blend, 63},
		"own snap":          {func(q *question) { q.client.Frame, q.settings.SnapFrom = 58, 5 }, sequence.Snap, 63},
		"own frame rate":    {func(q *question) { q.settings.FrameRate = 20 }, sequence.Maintain, 61},
		"capped latency":    {func(q *question) { q.client.Latency = time.Second }, sequence.Snap, 75},
		"own cap":           {func(q *question) { q.settings.MaxPrediction = 25 * time.Millisecond }, sequence.Maintain, 61.5},
		"twice the rate":    {func(q *question) { q.state.Rate = 2 }, sequence.Maintain, 66},
		"reverse":           {func(q *question) { q.state.Direction = sequence.Reverse }, sequence.Blend, 57},
		"held at the end":   {func(q *question) { q.state.Length = 61 }, sequence.Maintain, 61},
		"held at the start": {func(q *question) { q.state.Frame, q.state.Direction = 1, sequence.Reverse }, sequence.Snap, 0},
		"endless":           {func(q *question) { q.state.Length, q.state.Loop = 0, true }, sequence.Maintain, 63},
		"round a loop":      {func(q *question) { q.state.Frame, q.state.Loop, q.client.Frame = 298, true, 299 }, sequence.Maintain, 1},
		"back round a loop": {func(q *question) {
			q.state.Frame, q.state.Loop, q.state.Direction, q.client.Frame = 1, true, sequence.Reverse, 0
		}, sequence.Maintain, 298},
		"paused":            {func(q *question) { q.state.Status = sequence.Paused }, sequence.Pause, 60},
		"paused, unloaded":  {func(q *question) { q.state.Status, q.client.Loaded = sequence.Paused, 0 }, sequence.Start, 60},
		"scrubbing":         {func(q *question) { q.state.Status, q.client.Frame = sequence.Scrubbing, 55 }, sequence.Blend, 60},
		"stopped":           {func(q *question) { q.state.Status = sequence.Stopped }, sequence.Stop, 60},
		"completed":         {func(q *question) { q.state.Status = sequence.Completed }, sequence.Stop, 60},
		"stopped, unloaded": {func(q *question) { q.state.Status, q.client.Loaded = sequence.Stopped, 0 }, sequence.Stop, 60},
	} {
		if d, err := ask(c.change); err != nil || d.Action != c.action || d.Frame != c.frame {
			t.Errorf("%s: got %+v and %v; want %v at frame %v", name, d, err, c.action, c.frame)
		}
	}
}

func TestEachFaultHasAnIssueOfItsOwn(t *testing.T) {
	nan := math.NaN()
	for want, faults := range map[sequence.Issue][]func(*question){
		sequence.ErrMissingSession:     {func(q *question) { q.state.Session = 0 }},
		sequence.ErrMissingSequence:    {func(q *question) { q.state.Sequence = 0 }},
		sequence.ErrMissingClient:      {func(q *question) { q.client.ID = 0 }},
		sequence.ErrSequenceMismatch:   {func(q *question) { q.client.Loaded = outro }},
		sequence.ErrInvalidRevision:    {func(q *question) { q.state.Revision = 0 }},
		sequence.ErrNegativeServerTime: {func(q *question) { q.state.ServerTime = -1 }},
		sequence.ErrNegativeClientTime: {func(q *question) { q.client.Time = -1 }},
		sequence.ErrNegativeLatency:    {func(q *question) { q.client.Latency = -1 }},
		sequence.ErrStaleRevision:      {func(q *question) { q.client.Applied = 4 }},
		sequence.ErrInvalidStatus:      {func(q *question) { q.state.Status = 9 }, func(q *question) { q.state.Direction = 2 }},
		sequence.ErrInvalidRate: {
			func(q *question) { q.state.Rate = 0 }, func(q *question) { q.state.Rate = -1 },
			func(q *question) { q.state.Rate = nan }, func(q *question) { q.state.Rate = math.Inf(1) },
		},
		sequence.ErrInvalidConfig: {
			func(q *question) { q.settings.FrameRate = -1 }, func(q *question) { q.settings.MaxPrediction = -1 },
			func(q *question) { q.settings.MaintainWithin = -1 }, func(q *question) { q.settings.SnapFrom = 3 },
			func(q *question) { q.settings.SnapFrom = nan },
		},
		sequence.ErrInvalidFrame: {
			func(q *question) { q.state.Frame = 301 }, func(q *question) { q.state.Frame = nan },
			func(q *question) { q.state.Length = -1 }, func(q *question) { q.client.Frame = nan },
		},
	} {
		for i, fault := range faults {
			d, err := ask(fault)
			if got, _ := errors.AsType[sequence.Issue](err); got != want || err.Error() != want.Error() || d != (sequence.Decision{}) {
				t.Errorf("fault %d: got %+v and %v; want no action, and only %v", i, d, err, want)
			}
		}
	}
	_, err := ask(func(q *question) { q.state.Session, q.client.Latency = 0, -1 })
	if !errors.Is(err, sequence.ErrMissingSession) || !errors.Is(err, sequence.ErrNegativeLatency) {
		t.Errorf("got %v; want both issues", err)
	}
}
