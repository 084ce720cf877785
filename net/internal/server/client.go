package server

import (
	"math"
	"slices"
	"time"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/sim"
	"github.com/foretick/foretick/net/internal/admit"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/probe"
	"github.com/foretick/foretick/net/internal/replica"
	"github.com/foretick/foretick/net/internal/wire"
)

const (
	// maxAhead is how many ticks early an input or a command may come.
	maxAhead = 128
	// presumedTicks is how far past a steady input the same one is presumed, and is not late.
	// It covers the tick that has no packet, and the loss of the next packet.
	presumedTicks = 3
	// An input's note in the log is how long after its time it came, in arrivalUnits to a tick.
	arrivalUnits = 128
	// boundsLife is how long the bounds on a view lag stand. The round trip is measured no more often.
	boundsLife = 100 * time.Millisecond
)

// A client is one party's stay in the world, on one connection. While the party is away
// it has no connection, and is kept for the events that it would have heard.
type client struct {
	party   *admit.Party
	conn    *link.Conn
	id      engine.ConnID
	players []engine.PlayerID
	former  []engine.PlayerID // who have left, and may have messages in flight
	seats   []*seat
	feed    *replica.Feed
	losses  probe.LossCount
	// welcome is sent with each snapshot until it is answered, when there is no time for a resend.
	welcome []byte
	// unheard is the reliable events that the link has not acked. marks has, for each that
	// has been sent, how much it must ack for that.
	unheard sim.Journal
	marks   []int64

	first, newest engine.Tick // of its inputs
	absent        bool
	// steady says that the newest had stopped changing. The latest run of ticks that
	// presumed so is from presumedFrom to presumedTo.
	steady                   bool
	presumedFrom, presumedTo engine.Tick
	boundsUntil              engine.Tick
	most, assumed            engine.Lag // the bound on its view lag, and what stands in for none
	status                   wire.Status
	late, reported           int
	waited                   float64
	waits                    int

	commands     []engine.Command // waiting for their ticks
	limiter      engine.Limiter
	nextReliable uint32
	// delivered is the latest reliable command to have had its tick, and told the last that it was told of.
	delivered, told uint32
	fleeting        uint32 // the newest unreliable command, and by bit those before it
	fleetingSeen    uint64
	notes           []note // since the last send
	rejections      []engine.Result
	foreseen        []engine.Event // those that it could have predicted, until acked
	resends         []engine.Event // those of what it predicts as a viewer, until the next send
	provedAt        []engine.Tick  // by foreseen event: from which send on it is in every one
}

// A seat is one player of a client.
type seat struct {
	player engine.PlayerID
	client *client
	log    *engine.Log
}

// lacks reports whether the seat has no input for a tick that is near enough to the present one.
func (st *seat) lacks(tick, present engine.Tick) bool {
	have, _ := st.log.At(tick)
	return have == nil && tick <= present+maxAhead && tick+maxAhead > present
}

// seat is nil for a player who is not the client's, or once it has no connection.
func (c *client) seat(p engine.PlayerID) *seat {
	for _, st := range c.seats {
		if st.player == p && c.conn != nil {
			return st
		}
	}
	return nil
}

func (c *client) seated(p engine.PlayerID) bool { return slices.Contains(c.players, p) }

// bound turns a claimed view lag into one that may enter a frame, late ticks
// after the one that it was claimed for.
func (c *client) bound(lag engine.Lag, late engine.Tick) engine.Lag {
	if lag == engine.NoLag {
		return c.assumed
	}
	return engine.Lag(min(uint64(lag)+uint64(late)*engine.LagUnits, uint64(c.most)))
}

// prepare readies a client for the frame's tick, and adds its commands.
func (s *Server) prepare(c *client, now time.Time) {
	f := &s.frame
	if f.Tick >= c.boundsUntil {
		s.setBounds(c)
	}
	c.absent = s.silent(c, f.Tick)
	if c.first != 0 && f.Tick >= c.first && len(c.seats) > 0 {
		s.timeInput(c, now)
	}
	if len(c.commands) == 0 {
		return
	}
	due := 0
	for ; due < len(c.commands) && c.commands[due].Tick <= f.Tick; due++ {
		cmd := c.commands[due]
		cmd.Lag = c.bound(cmd.Lag, f.Tick-cmd.Tick)
		f.Commands = append(f.Commands, cmd)
		if engine.Reliable(cmd.Seq) {
			c.delivered = cmd.Seq
		}
	}
	c.commands = slices.Delete(c.commands, 0, due)
}

// silent reports whether a client's newest input is too old to be held on a tick.
func (s *Server) silent(c *client, tick engine.Tick) bool {
	return tick > c.newest+s.loop.Ticks(match.HoldInput) && c.first != 0
}

func (s *Server) setBounds(c *client) {
	c.boundsUntil = s.frame.Tick + s.loop.Ticks(boundsLife)
	if window := s.plan.Profile.RewindWindow; window > 0 {
		rtt := min(c.conn.Path().RTT, window)
		c.most = s.plan.Lag(rtt + match.ViewAllowance)
		c.assumed = engine.Lag(math.Round(s.plan.Ticks(rtt/2))) * engine.LagUnits
	}
}

// timeInput notes how early the input for the frame's tick came, or that it has not.
func (s *Server) timeInput(c *client, now time.Time) {
	tick := s.frame.Tick
	switch value, _ := c.seats[0].log.At(tick); {
	case value != nil:
		c.waited += s.clock(now) - float64(tick) - float64(*c.seats[0].log.Note(tick))/arrivalUnits
		c.waits++
	case !c.steady || tick < c.newest || tick > c.newest+presumedTicks:
		s.countLate(c)
	case tick == c.presumedTo+1:
		c.presumedTo = tick
	default:
		c.presumedFrom = tick
		c.presumedTo = tick
	}
}

func (s *Server) countLate(c *client) {
	c.late++
	s.counts.LateInputs++
}
