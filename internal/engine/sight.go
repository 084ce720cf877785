package engine

import (
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/store"
)

// A Sight is where a player was drawing an entity that they predict, or are sent less often
// than Critical ones. The server works it out when a system asks, and puts it in
// the frame, so that a replay gives the same answer.
type Sight struct {
	Question int // which of the tick's calls it answers
	Entity   store.Entity
	Pos      geom.Vec3
}

// seeing is the call of Sights that is under way.
type seeing struct {
	matters func(store.Entity, geom.Vec3) bool
	// noteSight is addSight, bound once so that a question allocates nothing.
	noteSight func(store.Entity, geom.Vec3)
}

func (l *Loop) addSight(e store.Entity, pos geom.Vec3) {
	if l.matters(e, pos) {
		l.Frame.Sights = append(l.Frame.Sights, Sight{l.questions - 1, e, pos})
	}
}

// Sights returns those of a player's sights, lag ticks ago, that matter.
func (l *Loop) Sights(p PlayerID, lag float64, matters func(store.Entity, geom.Vec3) bool) []Sight {
	f, question := l.Frame, l.questions
	l.questions++
	if l.Seer != nil && lag > 0 {
		l.matters = matters
		if l.noteSight == nil {
			l.noteSight = l.addSight
		}
		l.Seer(p, float64(l.Now)-lag, l.noteSight)
	}
	first := 0
	for first < len(f.Sights) && f.Sights[first].Question != question {
		first++
	}
	end := first
	for end < len(f.Sights) && f.Sights[end].Question == question {
		end++
	}
	return f.Sights[first:end]
}
