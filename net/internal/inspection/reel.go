package inspection

import (
	"slices"
	"time"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/sim"
	"github.com/foretick/foretick/internal/store"
)

// segmentTime is how far apart checkpoints are, and so the most that a question has to simulate.
// They are further apart in a world so large that a minute of them would take half of keptBytes.
const segmentTime = 4 * time.Second

// A reel is the past of a world that has authority.
type reel struct {
	segments []*segment // oldest first
	spare    *segment
	// next is the tick of the next checkpoint.
	next      engine.Tick
	inputSize int
	// take counts the times that it has been cleared.
	take int
	// newest is the world after the last tick, if the loop has gone on from there.
	newest *store.Snapshot
}

// A segment is a checkpoint, and the frames that follow it up to the next one.
type segment struct {
	sim.Checkpoint
	// frames are as writeFrame has them, and ends has where each one ends.
	frames []byte
	ends   []int
}

func (s *segment) size() int { return s.World.Size() + len(s.History) + len(s.frames) }

func (r *reel) clear() { *r = reel{take: r.take + 1} }

func (r *reel) oldest() engine.Tick { return r.segments[0].Tick }

// record keeps a tick, and forgets what is not needed to reach first.
func (r *reel) record(l *engine.Loop, step sim.Step, first engine.Tick) {
	if n := len(r.segments); n > 0 {
		s := r.segments[n-1]
		s.frames = writeFrame(s.frames, step.Frame, r.inputSize)
		s.ends = append(s.ends, len(s.frames))
	}
	r.newest = step.After
	if step.Frame.Tick >= r.next {
		r.trim(first)
		r.checkpoint(l, step)
	}
}

func (r *reel) trim(first engine.Tick) {
	size := 0
	for _, s := range r.segments {
		size += s.size()
	}
	for len(r.segments) > 1 && (r.segments[1].Tick <= first || size > keptBytes) {
		size -= r.segments[0].size()
		r.spare = r.segments[0]
		r.segments = slices.Delete(r.segments, 0, 1)
	}
}

func (r *reel) checkpoint(l *engine.Loop, step sim.Step) {
	s := r.spare
	if s == nil {
		s = r.newSegment()
	}
	r.spare, r.inputSize = nil, int(l.Def.Input.Go.Size())
	if step.After == nil {
		l.World.Save(s.World)
	} else {
		s.World.Copy(step.After)
	}
	s.Tick, s.History = step.Frame.Tick, l.AppendHistory(s.History[:0])
	s.frames, s.ends = s.frames[:0], s.ends[:0]
	r.segments = append(r.segments, s)
	inKeptTime := max(keptBytes/2/s.size(), 1)
	r.next = s.Tick + l.Ticks(max(segmentTime, keptTime/time.Duration(inKeptTime)))
}

// newSegment has room for as much as the last one took.
func (r *reel) newSegment() *segment {
	s := &segment{Checkpoint: sim.Checkpoint{World: new(store.Snapshot)}}
	if n := len(r.segments); n > 0 {
		last := r.segments[n-1]
		s.frames, s.ends = make([]byte, 0, len(last.frames)*9/8), make([]int, 0, len(last.ends))
	}
	return s
}

// find is the place of the last segment that starts on a tick or before it, or -1.
func (r *reel) find(tick engine.Tick) int {
	i := len(r.segments) - 1
	for i >= 0 && r.segments[i].Tick > tick {
		i--
	}
	return i
}

// frames copies those of the ticks after from, up to to. It is false unless it has them all.
func (r *reel) frames(from, to engine.Tick) (list [][]byte, whole bool) {
	for tick := from + 1; tick <= to; tick++ {
		i := r.find(tick - 1)
		if i < 0 || int(tick-r.segments[i].Tick) > len(r.segments[i].ends) {
			return nil, false
		}
		s := r.segments[i]
		n, start := int(tick-s.Tick-1), 0
		if n > 0 {
			start = s.ends[n-1]
		}
		list = append(list, slices.Clone(s.frames[start:s.ends[n]]))
	}
	return list, true
}
