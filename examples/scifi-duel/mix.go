package main

import (
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/view"
)

// A din rations the sounds of other players' fights. A speaker drops its oldest voice
// for a new one, so unrationed they would cut off the player's own.
type din struct {
	// clearAt is when, in seconds, the sounds admitted so far are paid for.
	clearAt float64
}

// admit allows 10 sounds a second, and a few at once after a lull.
func (d *din) admit(now float64) bool {
	const cost, burst = 0.1, 0.3 // seconds
	if d.clearAt > now+burst {
		return false
	}
	d.clearAt = max(d.clearAt, now) + cost
	return true
}

// prominence scales a sound or a shake. In a melee, what does not concern a watched player stays in the background.
func prominence(f *view.Frame, own bool) float64 {
	if own || !inMelee(f) {
		return 1
	}
	return 0.4
}

// playFor plays a sound of battle, which is own if it concerns a watched player.
func (s *scene) playFor(f *view.Frame, own bool, sound string, volume float64, at geom.Vec2) {
	if own || !inMelee(f) {
		s.sounds.PlayAt(f, sound, volume, at)
		return
	}
	if !f.Camera.Sees(at, 0) {
		return
	}
	admitted := s.din.admit(s.clock)
	if admitted {
		s.sounds.PlayAt(f, sound, volume*prominence(f, own), at)
	}
}
