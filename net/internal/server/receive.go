package server

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/foretick/foretick/internal/bitio"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/schema"
	"github.com/foretick/foretick/net/internal/admit"
	"github.com/foretick/foretick/net/internal/seam"
	"github.com/foretick/foretick/net/internal/stats"
	"github.com/foretick/foretick/net/internal/wire"
)

const (
	// maxWaiting bounds the commands that one client has waiting for their ticks.
	maxWaiting = 4096
	// oldestStamp is how far back a command's stamp counts towards its rate.
	oldestStamp = 5 * time.Second
)

// Receive implements admit.World.
func (s *Server) Receive(_ time.Time, p *admit.Party, m *wire.Message) {
	switch c := s.byParty[p]; m.Kind {
	case wire.KindInputs:
		c.welcome = nil
		s.gateInputs(c, m.Body, m.At)
	case wire.KindCommand:
		r := bitio.NewReader(m.Body)
		if cmd := wire.ReadStamped(&r, s.loop.Tick); r.Done() {
			s.gateCommand(c, cmd, m.Reliable())
		} else {
			s.garbled(c, "malformed")
		}
	default:
		s.garbled(c, "unknown_message")
	}
}

func (s *Server) strike(c *client, reason string) { s.acceptor.Strike(c.party, reason) }

// gone reports whether the client has left the world, or is about to.
func (c *client) gone() bool { return c.conn == nil || c.party.Ending() != nil }

// garbled counts a sealed message that no honest client could have sent.
func (s *Server) garbled(c *client, reason string) {
	stats.Add(&s.counts.Drops, reason, 1)
	s.strike(c, "a message that cannot be read")
}

func (s *Server) gateInputs(c *client, body []byte, at time.Time) {
	if gate := s.options.Seam.Intercept(c.id, seam.Inputs, 0); gate != nil {
		kept := slices.Clone(body)
		gate(func(bool) { s.takeInputs(c, kept, at) })
	} else {
		s.takeInputs(c, body, at)
	}
}

// takeInputs reads an ack, a few ticks of input from the newest back, and commands.
func (s *Server) takeInputs(c *client, body []byte, at time.Time) {
	r := bitio.NewReader(body)
	if r.Bool() {
		c.feed.ReadAck(&r)
	}
	head := wire.ReadInputHead(&r, s.loop.Tick)
	if !r.OK() {
		s.garbled(c, "malformed")
		return
	}
	arrival := s.clock(at)
	var player engine.PlayerID
	for more := head.Count > 0; more; more = r.Bool() {
		player = wire.ReadPlayer(&r, player)
		if err := s.takeSeatInputs(&r, c, c.seat(player), &head, arrival); err != nil {
			stats.Add(&s.counts.Drops, "bad_input", 1)
			s.strike(c, "bad input: "+err.Error())
			return
		}
	}
	if head.Newest > c.status.Input {
		c.status.Input = head.Newest
		c.status.Lead = float64(head.Newest) - arrival
	}
	if head.Newest > c.newest && head.Newest <= s.loop.Tick+maxAhead {
		c.newest = head.Newest
		c.steady = head.Steady
		c.first = cmp.Or(c.first, max(head.Newest, s.loop.Tick+1))
	}
	for r.Bool() {
		if cmd := wire.ReadStamped(&r, s.loop.Tick); r.OK() {
			s.gateCommand(c, cmd, false)
		}
	}
	if !r.Done() {
		s.garbled(c, "malformed")
	}
}

// takeSeatInputs reads one seat's inputs. A tick that it has already keeps the input that came
// first. The seat is nil for a player who has just left.
func (s *Server) takeSeatInputs(r *bitio.Reader, c *client, st *seat, head *wire.InputHead, arrival float64) error {
	input := s.loop.Def.Input
	var lacking uint8 // by bit, from the newest
	for i := range head.Count {
		if st != nil && st.lacks(head.Newest-i, s.loop.Tick) {
			lacking |= 1 << i
		}
	}
	err := input.Read(r, input.Scratch)
	for i := engine.Tick(0); i < head.Count && err == nil; i++ {
		if i > 0 {
			err = wire.ReadOlderInput(r, input.Type, input.Scratch, lacking>>i != 0)
		}
		if err == nil && !r.OK() {
			err = schema.ErrMalformed
		}
		if err == nil && lacking>>i&1 != 0 {
			tick := head.Newest - i
			s.checkPresumed(st, tick)
			st.log.MakeRoom(tick, s.loop.Tick)
			st.log.Put(tick, head.Lags[i], input.Scratch)
			*st.log.Note(tick) = int16(max(math.MinInt16, min(math.MaxInt16, (arrival-float64(tick))*arrivalUnits)))
		}
	}
	return err
}

// checkPresumed counts the input just read as late, if its tick ran on the presumption that it would be the same.
func (s *Server) checkPresumed(st *seat, tick engine.Tick) {
	c, input := st.client, s.loop.Def.Input
	if tick < c.presumedFrom || tick > c.presumedTo {
		return
	}
	if held, _ := st.log.Held(c.presumedFrom - 1); !input.Equal(held, input.Scratch) {
		s.countLate(c)
	}
}

func (s *Server) gateCommand(c *client, cmd engine.Command, ordered bool) {
	if gate := s.options.Seam.Intercept(c.id, seam.Commands, cmd.Kind); gate != nil {
		gate(func(twice bool) { s.takeCommand(c, cmd, ordered, twice) })
	} else {
		s.takeCommand(c, cmd, ordered, false)
	}
}

// fresh reports whether a command is one to act on. A reliable one may also come
// early, with the inputs, but never ahead of another.
func (c *client) fresh(seq uint32, ordered bool) bool {
	if engine.Reliable(seq) {
		ok := seq == c.nextReliable || ordered && seq > c.nextReliable
		if ok {
			c.nextReliable = seq + 2
		}
		return ok
	}
	if seq > c.fleeting {
		c.fleetingSeen, c.fleeting = c.fleetingSeen<<((seq-c.fleeting+1)/2)|1, seq
		return true
	}
	bit := uint64(1) << ((c.fleeting - seq) / 2)
	seen := bit == 0 || c.fleetingSeen&bit != 0
	c.fleetingSeen |= bit
	return !seen
}

func (s *Server) takeCommand(c *client, cmd engine.Command, ordered, twice bool) {
	if c.gone() || !c.fresh(cmd.Seq, ordered) {
		return
	}
	cmd.Conn = c.id
	def, err := s.loop.Def.CheckCommand(&cmd)
	switch {
	case err != nil:
	case slices.Contains(c.former, cmd.Player):
		return
	case !c.seated(cmd.Player):
		err = fmt.Errorf("%s names player %d, who is not on this connection", def.Name, cmd.Player)
	case def.Unreliable == engine.Reliable(cmd.Seq):
		err = fmt.Errorf("%s came by the wrong channel", def.Name)
	case len(c.commands) >= maxWaiting:
		err = engine.ErrTooFast
	}
	if err != nil {
		s.strike(c, err.Error())
		c.reject(&cmd, def, err.Error())
		return
	}
	if s.options.Profiling() {
		stats.Add(&s.commands, def.Name, len(cmd.Data))
	}
	now := s.loop.Tick
	stamp := max(now-min(now, s.loop.Ticks(oldestStamp)), min(cmd.Tick, now+maxAhead))
	// The sender counted a command from Present against the tick before its stamp.
	if !c.limiter.Allow(def, cmd.Player, stamp, s.plan.Profile.TickRate, 1) {
		// Only reordering or a long delay makes an honest client's commands too many.
		if ordered && stamp == cmd.Tick || !ordered && cmd.Seq == c.fleeting && cmd.Tick > now {
			s.strike(c, def.Name+" was sent too often")
		}
		c.reject(&cmd, def, string(engine.ErrTooFast))
		return
	}
	cmd.Tick = min(cmd.Tick, stamp)
	at := len(c.commands)
	for at > 0 && c.commands[at-1].Tick > cmd.Tick && (!engine.Reliable(cmd.Seq) || !engine.Reliable(c.commands[at-1].Seq)) {
		at--
	}
	if c.commands = slices.Insert(c.commands, at, cmd); twice {
		c.commands = slices.Insert(c.commands, at, cmd)
	}
}

func (c *client) reject(cmd *engine.Command, def *engine.CommandDef, reason string) {
	if cmd.Reply && def != nil {
		c.rejections = append(c.rejections, engine.Result{Kind: cmd.Kind, Seq: cmd.Seq, Rejection: engine.Reason(reason)})
	}
}
