// Package solo runs one world with no network: offline play, and replays.
package solo

import (
	"slices"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/match"
)

const (
	// maxCatchUp is the most lost time that is made up. The rest was a pause.
	maxCatchUp = 250 * time.Millisecond
	// localConn is the connection that offline players are on.
	localConn engine.ConnID = 1
)

// Offline is a match on one machine.
type Offline struct {
	plan     *match.Plan
	options  match.Options
	loop     *engine.Loop
	recorder *match.Recorder
	state    match.State
	meter    match.Meter

	players []match.Local // like the loop's seats
	lastID  engine.PlayerID
	joins   []engine.Join
	leaves  []engine.PlayerID
	strikes map[engine.PlayerID]int

	start  time.Time
	clock  float64 // in ticks
	frame  engine.Frame
	output engine.Output
}

// NewOffline starts a match with nobody in it.
func NewOffline(g *engine.Game, plan *match.Plan, m engine.Map, o match.Options) (*Offline, error) {
	l, err := o.NewLoop(g, plan.Setup(m), false)
	if err != nil {
		return nil, err
	}
	s := &Offline{plan: plan, options: o, loop: l, state: match.State{Stage: match.Playing, Progress: 1}, strikes: map[engine.PlayerID]int{}}
	s.recorder, err = match.Record(o.Record, plan, l)
	return s, err
}

// Add seats a player, who joins on the next tick.
func (s *Offline) Add(who match.Local) (engine.PlayerID, error) {
	if err := match.Refusal(1, len(s.players), s.plan.Seats, s.loop.Admitting()); err != nil {
		return 0, err
	}
	s.lastID++
	who.Name = match.Name(match.CleanName(who.Name), s.lastID, who.Bot)
	s.seat(s.lastID, who)
	return s.lastID, nil
}

func (s *Offline) seat(p engine.PlayerID, who match.Local) {
	match.Seat(s.loop, p, who)
	s.players, s.joins = append(s.players, who), append(s.joins, engine.Join{Player: p, Name: who.Name, Bot: who.Bot})
}

// Receive seats the players of a match that has travelled here.
func (s *Offline) Receive(from *Offline) {
	s.lastID, s.meter = from.lastID, from.meter
	for i, who := range from.players {
		s.seat(from.loop.Seats[i].Player, who)
	}
}

// Remove has a player leave on the next tick.
func (s *Offline) Remove(p engine.PlayerID) {
	i := slices.IndexFunc(s.loop.Seats, func(st *engine.Seat) bool { return st.Player == p })
	if i < 0 {
		return
	}
	s.loop.Seats, s.players = slices.Delete(s.loop.Seats, i, i+1), slices.Delete(s.players, i, i+1)
	if k := slices.IndexFunc(s.joins, func(j engine.Join) bool { return j.Player == p }); k >= 0 {
		s.joins = slices.Delete(s.joins, k, k+1)
	} else {
		s.leaves = append(s.leaves, p)
	}
}

// Loop implements match.Node.
func (s *Offline) Loop() *engine.Loop { return s.loop }

// State implements match.Node.
func (s *Offline) State() *match.State { return &s.state }

// Alpha implements match.Viewer.
func (s *Offline) Alpha() float64 { return max(0, min(1, s.clock-float64(s.loop.Tick))) }

// Next implements match.Node.
func (s *Offline) Next(time.Time) time.Time {
	return s.start.Add(s.plan.Duration(float64(s.loop.Tick + 1)))
}

// Update implements match.Node.
func (s *Offline) Update(now time.Time) {
	if s.start.IsZero() {
		s.start = now.Add(-s.plan.Duration(1))
	} else if late := now.Sub(s.Next(now)); late > maxCatchUp {
		s.start = s.start.Add(late - maxCatchUp)
	}
	s.clock = s.plan.Ticks(now.Sub(s.start))
	for s.state.Stage != match.Ended && s.state.Travel == nil && !now.Before(s.Next(now)) {
		s.step()
	}
}

func (s *Offline) step() {
	l, f := s.loop, &s.frame
	f.Reset(l.Tick + 1)
	for _, cmd := range l.Sample(f.Tick, 0) {
		cmd.Conn = localConn
		f.Commands = append(f.Commands, cmd)
	}
	match.SortCommands(f.Commands)
	f.Joins, s.joins = append(f.Joins, s.joins...), s.joins[:0]
	f.Leaves, s.leaves = append(f.Leaves, s.leaves...), s.leaves[:0]
	for _, st := range l.Seats {
		value, _ := st.Log.Held(f.Tick)
		// A game may remove the rounding system, but no other model would carry more.
		l.Def.Input.Round(value)
		f.Inputs = append(f.Inputs, engine.PlayerInput{Player: st.Player, Value: value})
	}
	l.Step(f, &s.output)
	s.meter.Ticked(l)
	s.recorder.Stepped(l, f, s.options.Probe)
	l.ConfirmAll(&s.output, localConn)
	l.CancelThrough(f.Tick)
	for _, e := range s.output.Effects {
		switch e.Kind {
		case engine.EndEffect:
			s.state.Finish(e.Reason)
		case engine.TravelEffect:
			s.state.Travel = &e.To
		case engine.StrikeEffect:
			if s.strikes[e.Player]++; s.strikes[e.Player] == match.MaxStrikes {
				s.kick(e)
			}
		case engine.KickEffect:
			s.kick(e)
		}
	}
}

// kick removes a player, and ends the match if that leaves only bots.
func (s *Offline) kick(e engine.Effect) {
	users := 0
	for _, p := range s.players {
		if !p.Guest {
			users++
		}
	}
	if users == 1 && s.loop.Seat(e.Player) != nil {
		s.state.Fail(&link.Error{Cause: link.Kicked, Detail: e.Reason})
	} else {
		s.Remove(e.Player)
	}
}

// Close implements match.Node.
func (s *Offline) Close(time.Time) {
	s.state.Finish("")
	s.recorder.Close(&s.state)
}

// Report implements match.Node.
func (s *Offline) Report(r *foretick.Report) {
	s.meter.Report(r, s.loop, s.players, &s.state, nil)
	r.StateHash, r.Systems = match.Hash(s.loop.World.Hash()), match.Systems(s.loop)
}
