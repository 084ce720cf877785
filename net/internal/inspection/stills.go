package inspection

import (
	"slices"
	"time"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/store"
)

// stillTime is how far apart a client's stills are while nobody attends.
const stillTime = time.Second

// stills are the past of a server's client, whose ticks follow from no frames. While somebody
// attends there is one for each tick.
type stills struct {
	list  []*still // oldest first
	spare *still
	size  int
	next  engine.Tick

	events   []engine.Event
	commands []engine.Command
}

type still struct {
	tick  engine.Tick
	world store.Snapshot
}

func (s *stills) oldest() engine.Tick { return s.list[0].tick }

func (s *stills) noteEvent(ev engine.Event) {
	ev.Data, ev.Players = slices.Clone(ev.Data), nil
	s.events = append(s.events, ev)
}

func (s *stills) noteCommands(sent []engine.Command) {
	for _, cmd := range sent {
		cmd.Data = slices.Clone(cmd.Data)
		s.commands = append(s.commands, cmd)
	}
}

// record keeps the present tick if one is due, and forgets what is not needed to show first.
func (s *stills) record(l *engine.Loop, attended bool, first engine.Tick) {
	if l.Tick < s.next && !attended {
		return
	}
	s.next = l.Tick + l.Ticks(stillTime)
	s.trim(first)
	taken := s.spare
	if taken == nil {
		taken = &still{}
	}
	s.spare, taken.tick = nil, l.Tick
	l.World.Save(&taken.world)
	s.list = append(s.list, taken)
	s.size += taken.world.Size()
}

func (s *stills) trim(first engine.Tick) {
	for len(s.list) > 1 && (s.list[1].tick <= first || s.size > keptBytes) {
		s.size -= s.list[0].world.Size()
		s.spare, s.list[0] = s.list[0], nil
		s.list = s.list[1:]
	}
	for len(s.events) > 0 && s.events[0].Tick < first {
		s.events = s.events[1:]
	}
	for len(s.commands) > 0 && s.commands[0].Tick < first {
		s.commands = s.commands[1:]
	}
}

// A stillPast answers from a client's stills.
type stillPast struct{ *Tape }

// picture is of the nearest tick that has a still, at or before the one that is asked for.
func (p stillPast) picture(tick engine.Tick) (picture *Picture, err error) {
	err = p.inTurn(func() {
		if tick >= p.last {
			picture = pictureOf(p.loop, p.last)
			return
		}
		list := p.stills.list
		i := max(slices.IndexFunc(list, func(s *still) bool { return s.tick > tick })-1, 0)
		if list[len(list)-1].tick <= tick {
			i = len(list) - 1
		}
		picture = copyOf(&list[i].world, list[i].tick)
	})
	return picture, err
}

func (stillPast) rerun(rerun) error { return errNoRerun }

func (stillPast) drift(engine.Tick) (string, error) { return "", nil }

// news lists what the client sent and heard on a tick.
func (p stillPast) news(tick engine.Tick) (f *engine.Frame, out *engine.Output, err error) {
	f, out = &engine.Frame{Tick: tick}, &engine.Output{}
	err = p.inTurn(func() {
		f.Commands = slices.DeleteFunc(slices.Clone(p.stills.commands), func(cmd engine.Command) bool { return cmd.Tick != tick })
		out.Events = slices.DeleteFunc(slices.Clone(p.stills.events), func(ev engine.Event) bool { return ev.Tick != tick })
	})
	return f, out, err
}
