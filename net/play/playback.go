package play

import (
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/internal/solo"
)

// Playback controls a replay.
type Playback struct {
	node *solo.Playback
	s    *Session
}

// First is the earliest tick recorded.
func (p *Playback) First() foretick.Tick { return p.node.Replay.First }

// Last is the latest tick recorded.
func (p *Playback) Last() foretick.Tick { return p.node.Replay.Last }

// Tick is the tick that the world is at.
func (p *Playback) Tick() foretick.Tick { return p.node.Loop().Tick }

// Cut reports whether the recording was cut short, as by a crash.
func (p *Playback) Cut() bool { return p.node.Replay.Cut }

// Seek jumps to a tick, or to the nearest that there is. No event plays on the way.
func (p *Playback) Seek(tick foretick.Tick) {
	p.s.runSystems(func() { p.node.Seek(max(tick, p.First())) })
}

// Speed is how many times faster than it was played the replay runs.
func (p *Playback) Speed() float64 { return p.node.Speed }

// SetSpeed sets that, from 0, which pauses, to 64.
func (p *Playback) SetSpeed(speed float64) {
	if speed >= 0 {
		p.node.Speed = min(speed, 64)
	}
}

// rush plays the next second at once.
func (p *Playback) rush() {
	p.s.runSystems(func() {
		p.node.Stay = false
		p.node.Advance(p.Tick() + foretick.Tick(p.node.Replay.TickRate))
		p.s.front.present(time.Now())
	})
}
