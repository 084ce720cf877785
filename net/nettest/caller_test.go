package nettest

import (
	"slices"
	"time"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/wire"
)

// A Caller is a bare connection to the host, with no session behind it.
type Caller struct {
	*link.Conn
	// Heard is the reliable messages so far, and End how the connection ended.
	Heard [][]byte
	End   *link.Error

	match    *Match
	endpoint *link.Endpoint
}

// Call runs the match until a new connection is open.
func (m *Match) Call() *Caller {
	socket, _ := m.network.Listen("")
	c := &Caller{match: m, endpoint: link.NewEndpoint(socket, link.Config{})}
	c.Conn = c.endpoint.Dial(time.Now(), m.host.probe.LocalAddr())
	c.Run(120 * time.Millisecond)
	return c
}

// Run runs the match, and serves the connection meanwhile.
func (c *Caller) Run(d time.Duration) {
	for end := time.Now().Add(d); time.Now().Before(end); c.match.Run(5 * time.Millisecond) {
		for ev, ok := c.endpoint.Poll(time.Now()); ok; ev, ok = c.endpoint.Poll(time.Now()) {
			switch ev.Kind {
			case link.Reliable:
				c.Heard = append(c.Heard, slices.Clone(ev.Data))
			case link.Closed:
				c.End = ev.Err
			}
		}
		c.endpoint.Flush(time.Now())
	}
}

// Say sends reliable messages, and gives the host the time to answer.
func (c *Caller) Say(messages ...[]byte) {
	for _, msg := range messages {
		_ = c.SendReliable(msg)
	}
	c.Run(120 * time.Millisecond)
}

// Greet says hello as this build would.
func (c *Caller) Greet(h wire.Hello) {
	def := (*engine.Game)(c.match.gameOf(c.match.host)()).Def()
	def.Freeze()
	h.Protocol, h.Schema = wire.Protocol, def.Hash
	c.Say(wire.JSON(wire.KindHello, h))
}

// Enter goes through all of admission.
func (c *Caller) Enter(h wire.Hello) {
	c.Greet(h)
	c.Say(wire.JSON(wire.KindReady, wire.Ready{}))
}

// Count is how many messages of a kind it has heard.
func (c *Caller) Count(kind wire.Kind) (n int) {
	for _, msg := range c.Heard {
		if got, _ := wire.KindOf(msg); got == kind {
			n++
		}
	}
	return n
}

// Party is the first host's record of the client's machine.
func (c *Client) Party() *match.Party {
	parties := c.match.host.probe.Door.Parties
	return parties[slices.IndexFunc(parties, func(p *match.Party) bool { return p.Has(c.Player()) })]
}

// Plan is what the first host offers.
func (m *Match) Plan() *match.Plan { return m.host.probe.Door.Plan }
