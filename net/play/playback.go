package play

import (
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/internal/session"
)

// Playback controls a replay, or a recording of states.
type Playback struct {
	core *session.Replay
	s    *Session
}

// maxSpeed is the most times faster than real time that a replay or an offline match runs.
const maxSpeed = 64

// First is the earliest tick recorded.
func (p *Playback) First() foretick.Tick { return p.core.Playback.First }

// Last is the latest tick recorded.
func (p *Playback) Last() foretick.Tick { return p.core.Playback.Last }

// Tick is the tick that the world is at.
func (p *Playback) Tick() foretick.Tick {
	p.s.board.Lock()
	defer p.s.board.Unlock()
	return p.s.board.tick
}

// Cut reports whether the recording was cut short, as by a crash.
func (p *Playback) Cut() bool { return p.core.Playback.Cut }

// Player is whose view a server's client recorded. It is zero for any other recording.
func (p *Playback) Player() foretick.PlayerID { return p.core.Playback.Player }

// Seek jumps to a tick, or to the nearest that there is. No event plays on the way.
func (p *Playback) Seek(tick foretick.Tick) {
	p.s.changeOrLog("seek", func() {
		p.core.Do(p.s.now(), func() { p.core.Playback.Seek(max(tick, p.First())) })
	})
}

// Speed is how many times faster than it was played the replay runs.
func (p *Playback) Speed() float64 { return p.s.speed() }

func (s *Session) speed() float64 {
	s.board.Lock()
	defer s.board.Unlock()
	return s.board.speed
}

// SetSpeed sets that, from 0, which pauses, to 64.
func (p *Playback) SetSpeed(speed float64) {
	if speed >= 0 {
		p.s.changeOrLog("set the speed", func() { p.core.Playback.Speed = min(speed, maxSpeed) })
	}
}

// rush plays the next second at once.
func (p *Playback) rush() {
	s, node, now := p.s, p.core.Playback, time.Now()
	s.front.run(func() {
		node.Stay = false
		p.core.Do(now, func() { node.Advance(node.Loop().Tick + foretick.Tick(node.TickRate)) })
		s.publish()
		p.core.Present(now)
		s.front.deliver()
	})
	s.betweenUpdates()
}
