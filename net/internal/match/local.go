package match

import (
	"errors"
	"slices"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/wire"
)

// A Local is a player on this machine.
type Local struct {
	// Player is zero until they are seated.
	engine.Join
	// Guest marks a bot that shares an offline world.
	Guest    bool
	Controls engine.Controls
	// Renew, if set, makes controls that remember no earlier world.
	Renew func(*engine.Game) engine.Controls
	// Err is why they were not seated.
	Err error
}

// Seat gives a local player their place in the loop, unless they have it.
func Seat(l *engine.Loop, who *Local) {
	if slices.ContainsFunc(l.Seats, func(s *engine.Seat) bool { return s.Player == who.Player }) {
		return
	}
	controls := who.Controls
	if who.Renew != nil {
		controls = who.Renew(l.Game)
	}
	l.Seats = append(l.Seats, &engine.Seat{Player: who.Player, Controls: controls, Log: engine.NewLog(l.Def), Guest: who.Guest})
}

// Unseat takes a player out of the loop and the list, and reports whether they were in it.
func (m *Meter) Unseat(l *engine.Loop, players *[]*Local, p engine.PlayerID) bool {
	i := slices.IndexFunc(*players, func(who *Local) bool { return who.Player == p })
	if i < 0 || p == 0 {
		return false
	}
	if who := (*players)[i]; !who.Guest {
		line := m.line(m.Shared, l, who)
		line.EndReason = "finished"
		m.gone = append(m.gone, line)
	}
	if *players = slices.Delete(*players, i, i+1); l != nil {
		l.Unseat(p)
	}
	return true
}

// Add asks the host to seat one more player, as soon as there is a connection.
func (g *Guest) Add(who *Local) {
	switch {
	case g.closed && g.State.Stage == Ended:
		who.Err = errors.New("the session has ended")
	case len(g.asking) >= maxRequests:
		who.Err = errors.New("too many players are waiting to be seated")
	default:
		if g.asking = append(g.asking, who); g.Welcomed() {
			g.Tell(wire.JSON(wire.KindAdd, g.hello([]*Local{who})))
		}
	}
}

// Remove has a player leave, and reports whether they were this machine's.
func (g *Guest) Remove(p engine.PlayerID) bool {
	ok := g.Meter.Unseat(g.loop, &g.Players, p)
	if ok && g.Welcomed() {
		g.Tell(wire.JSON(wire.KindRemove, p))
	}
	return ok
}

// Refuse answers those who are still waiting for a seat.
func (l *Line) Refuse(why error) {
	for _, who := range l.asking {
		who.Err = why
	}
	l.asking = nil
}

func (g *Guest) hearSeating(body []byte) {
	s, ok := wire.Parse[wire.Seating](body)
	if !ok || len(g.asking) == 0 || !g.Welcomed() {
		return
	}
	who := g.asking[0]
	if g.asking = g.asking[1:]; s.Refusal != nil {
		who.Err = &link.Error{Cause: s.Refusal.Cause, Detail: CleanLine(s.Refusal.Detail)}
		return
	}
	who.Player, who.Name, g.Players = s.Player.Player, CleanName(s.Player.Name), append(g.Players, who)
	Seat(g.loop, who)
}

// seat brings this machine's players and the host's list of them in line. On a
// return, either may have missed a change.
func (g *Guest) seat(listed []engine.Join) {
	for i, j := range listed {
		if !g.Seated() {
			g.Players[i].Player, g.Players[i].Name = j.Player, CleanName(j.Name)
		} else if !slices.ContainsFunc(g.Players, func(who *Local) bool { return who.Player == j.Player }) {
			g.Tell(wire.JSON(wire.KindRemove, j.Player))
		}
	}
	g.Players = slices.DeleteFunc(g.Players, func(who *Local) bool {
		if slices.ContainsFunc(listed, func(j engine.Join) bool { return j.Player == who.Player }) {
			Seat(g.loop, who)
			return false
		}
		g.loop.Unseat(who.Player)
		who.Player, g.asking = 0, append(g.asking, who)
		return true
	})
	for _, who := range g.asking {
		g.Tell(wire.JSON(wire.KindAdd, g.hello([]*Local{who})))
	}
}
