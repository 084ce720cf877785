package sequence

import (
	"math"
	"slices"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
)

const (
	// blendTime is the seconds in which a blend makes up about two thirds of a drift.
	blendTime = 0.05
	// settled is the drift, in frames, at which a blend ends. Ending it as soon as the
	// evaluator allows would leave the playhead at the very edge of the tolerance.
	settled = 0.5
	// trim is the share by which Maintain may vary the speed, too little to see.
	trim = 0.1
	// spectator is the id of a client with no player.
	spectator ClientID = math.MaxUint32
)

// A Playhead is how a sequence should appear in this update.
type Playhead struct {
	// Frame has a fraction, since screens do not keep to the sequence's rate.
	Frame  float64
	Status Status
	// Session differs each time that the sequence is played.
	Session SessionID
	// Action is what was just applied. After Start or Snap, seek whatever runs by
	// itself, such as sound.
	Action Action
	// Err is why the authority's state was rejected. The rest is then as it was.
	Err error
}

// Active reports whether there is something to show.
func (p Playhead) Active() bool { return p.Status != Stopped && p.Status != Completed }

// Playhead is for presentation, after FollowSystem.
func (id ID) Playhead(c *foretick.Context) Playhead {
	for _, f := range ecs.Local[theatre](c.World()).followers {
		if f.id == id {
			return f.Playhead
		}
	}
	return Playhead{}
}

// theatre is a local resource, so a new world starts as a late joiner does.
type theatre struct {
	followers []follower
	time      time.Duration // of the last drawn frame
}

type follower struct {
	Playhead
	id       ID
	applied  Revision
	blending bool
}

func (s Config) follow(c *foretick.Context) {
	w, timing := c.World(), c.Timing()
	t := ecs.Local[theatre](w)
	client := Client{ID: spectator, Time: duration(c, timing.Local)}
	for p := range c.LocalPlayers() {
		client.ID = min(client.ID, ClientID(p))
	}
	elapsed, now := client.Time-t.time, duration(c, timing.Authority)
	t.time = client.Time
	// A rewind can take back the first Play.
	t.followers = slices.DeleteFunc(t.followers, func(f follower) bool { return f.id.find(w) == nil })
	for q := ecs.NewFilter1[State](w).Query(); q.Next(); {
		state := *q.Get()
		i := slices.IndexFunc(t.followers, func(f follower) bool { return f.id == state.Sequence })
		if i < 0 {
			i, t.followers = len(t.followers), append(t.followers, follower{id: state.Sequence})
		}
		// No news means no change, so the state still held one latency ago.
		age := max(now-state.ServerTime, 0)
		client.Latency = min(duration(c, timing.Latency), age)
		if state.check() == nil {
			state = state.after(age-client.Latency, s.FrameRate)
		}
		t.followers[i].apply(state, client, elapsed, s)
	}
}

// apply moves the playhead on by the time that has elapsed, and then as the evaluator says.
func (f *follower) apply(state State, client Client, elapsed time.Duration, s Config) {
	// A world's news is never out of order. If its revision falls, a rollback or a
	// replay's seek has undone the later ones, and the playhead starts afresh.
	if state.Session == f.Session && state.Revision >= f.applied {
		client.Loaded, client.Applied = f.id, f.applied
	}
	client.Frame = f.Frame
	if state.check() == nil {
		own := state
		own.Frame = f.Frame
		client.Frame = own.after(elapsed, s.FrameRate).Frame
	}
	d, err := Evaluate(state, client, s)
	if f.Action, f.Err = d.Action, err; err != nil {
		return
	}
	f.Frame, f.Status, f.Session, f.applied = d.Frame, state.Status, state.Session, state.Revision
	f.blending = d.Action == Blend || f.blending && d.Action == Maintain && math.Abs(d.Drift) > settled
	if d.Action != Maintain && d.Action != Blend {
		return
	}
	seconds := max(elapsed.Seconds(), 0)
	step, correction := state.speed(s.FrameRate)*seconds, d.Drift*(1-math.Exp(-seconds/blendTime))
	switch {
	case state.Status != Playing:
	case !f.blending:
		correction = geom.Clamp(correction, -trim*math.Abs(step), trim*math.Abs(step))
	case correction*step < 0 && math.Abs(correction) > math.Abs(step):
		// One that is ahead waits, and does not run backwards.
		correction = -step
	}
	f.Frame = state.fit(client.Frame + correction)
}
