package engine

import (
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/store"
)

// A Sight is where a player was drawing an entity that they predict, or are sent less often
// than Critical ones. The server works it out when a system asks, and puts it in
// the frame, so that a replay gives the same answer.
type Sight struct {
	Question int // which of the tick's calls it answers
	Entity   store.Entity
	// Pos is zero if the player predicts the entity, and so draws it as it is now.
	Pos       geom.Vec3
	Predicted bool
}

// seeing is the call of Sights that is under way.
type seeing struct {
	// matters is the game's own function, since to wrap it would allocate.
	matters func(ecs.Entity, geom.Vec3) bool
	// noteSight is addSight, bound once so that a question allocates nothing.
	noteSight func(Sight)
}

func (l *Loop) addSight(s Sight) {
	if l.matters(ecs.Entity(s.Entity), l.PlaceOf(s)) {
		s.Question = l.questions - 1
		l.Frame.Sights = append(l.Frame.Sights, s)
	}
}

// PlaceOf returns where a sight has its entity.
func (l *Loop) PlaceOf(s Sight) geom.Vec3 {
	if !s.Predicted {
		return s.Pos
	}
	if at := (*Transform)(l.World.Peek(s.Entity, l.Transform)); at != nil {
		return at.Pos
	}
	return geom.Vec3{}
}

// Sights returns those of a player's sights, lag ticks ago, that matter.
func (l *Loop) Sights(p PlayerID, lag float64, matters func(ecs.Entity, geom.Vec3) bool) []Sight {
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
