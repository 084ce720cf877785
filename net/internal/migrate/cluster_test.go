package migrate

import (
	"bytes"
	"log/slog"
	"slices"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/admit"
	"github.com/foretick/foretick/net/internal/background"
	"github.com/foretick/foretick/net/internal/fixture"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/stats"
	"github.com/foretick/foretick/net/internal/wire"
	"github.com/foretick/foretick/net/transport"
)

// A cluster is a host whose world is some bytes, and its guests, on a clock of their own.
type cluster struct {
	*Succession
	t        *testing.T
	now      time.Time
	network  *transport.Memory
	def      *engine.Definition
	world    []byte
	dead     bool // the host is
	deposed  *link.Error
	machines []*machine
}

// A machine is one guest.
type machine struct {
	*admit.Guest
	standby *Standby
	// silence is what it believes of the host. A frozen one does nothing, and a mapless one acks no deal.
	silence         time.Duration
	frozen, mapless bool
	cutOff          bool // it runs, and hears nothing
	received        []byte
	takeover        *Takeover
}

var quiet = slog.New(slog.DiscardHandler)

// newCluster has a guest for each upload, with one player, and runs until the successors are ready.
func newCluster(t *testing.T, uploads ...int) *cluster {
	g := fixture.New()
	c := &cluster{t: t, now: epoch, network: transport.NewMemory(), def: (*engine.Game)(g).Def(), world: []byte("the secret world")}
	e, _ := c.listen("host")
	a := admit.NewAcceptor(e, c.def, admit.Register{Counts: &stats.Host{}, Log: quiet}, admit.Guard{}, nil)
	a.Offer(c.now, &match.Plan{Model: foretick.Server, Profile: g.Modes()[0].Profile.Filled(), Seats: 8, Migrates: true, Spectators: true}, engine.Map{})
	a.World = lobby{a}
	c.Succession = NewSuccession(a, e, background.Inline)
	for _, kbps := range uploads {
		c.join(1, kbps)
	}
	c.run(time.Second + contactPatience)
	return c
}

func (c *cluster) listen(name string) (*link.Endpoint, transport.Addr) {
	socket, _ := c.network.Listen(name)
	return link.NewEndpoint(socket, link.Config{Listen: true}), socket.LocalAddr()
}

func (c *cluster) join(players, kbps int) *machine {
	e, address := c.listen("")
	loopback, _ := c.listen("")
	id := admit.NewIdentity(link.NewKey())
	var locals []*match.Local
	for range players {
		locals = append(locals, &match.Local{Join: engine.Join{Name: "the secret name"}})
	}
	config := admit.GuestConfig{Identity: id, Hello: wire.Hello{Key: e.PublicKey(), Candidate: true, UploadKbps: kbps}, Log: quiet}
	m := &machine{
		Guest:   admit.NewGuest(e, c.def, config, locals, admit.Target{Address: transport.NamedAddr("host")}, nil),
		standby: &Standby{StandbyConfig: StandbyConfig{Identity: id, Endpoint: e, Key: e.PublicKey(), Loopback: loopback, Inside: address}},
	}
	c.machines = append(c.machines, m)
	return m
}

func poll(now time.Time, e *link.Endpoint, hear func(*wire.Message)) {
	for ev, ok := e.Poll(now); ok; ev, ok = e.Poll(now) {
		hear(new(wire.Open(ev)))
	}
}

func (c *cluster) run(d time.Duration) {
	for end := c.now.Add(d); c.now.Before(end); c.now = c.now.Add(20 * ms) {
		for _, m := range c.machines {
			if !m.frozen && m.takeover == nil {
				c.stepMachine(m)
			}
		}
		if !c.dead {
			c.stepHost()
		}
	}
}

func (c *cluster) stepHost() {
	poll(c.now, c.endpoint, func(m *wire.Message) {
		heard, deposed := c.Hear(c.now, m)
		if deposed != nil {
			c.deposed = deposed
		}
		if heard {
			return
		}
		if p := c.acceptor.Hear(c.now, m); p != nil {
			c.HearParty(c.now, p, m)
		}
	})
	c.acceptor.Step(c.now)
	c.Step(c.now, func() func() []byte {
		world := c.world
		return func() []byte { return world }
	})
	c.endpoint.Flush(c.now)
}

func (c *cluster) stepMachine(m *machine) {
	s := m.standby
	hear := func(msg *wire.Message) {
		if m.cutOff {
			return
		}
		if !m.Owns(msg.Conn) {
			s.Hear(c.now, msg, s.HostLost(m.silence))
			return
		}
		m.received = append(m.received, msg.Data...)
		switch m.Hear(c.now, msg) {
		case admit.Offered:
			s.Serve(c.now, m.Conn)
			m.Ready(wire.Ready{})
		case admit.Welcomed:
			s.Welcomed(&m.Welcome)
		case admit.ForMigration:
			s.HearHost(msg)
		}
	}
	poll(c.now, m.Endpoint, hear)
	poll(c.now, s.Loopback, hear)
	m.Step(c.now)
	at := Situation{Silence: m.silence, Built: m.World, Ballot: func() Ballot { return Ballot{} }}
	if m.mapless {
		at.Built = 0
	}
	var err error
	if m.takeover, err = s.Step(c.now, at); err != nil {
		c.t.Fatal(err)
	}
	m.Endpoint.Flush(c.now)
	s.Loopback.Flush(c.now)
}

// vote has some machines take the host for lost, for a while.
func (c *cluster) vote(d time.Duration, voters ...int) {
	for _, i := range voters {
		c.machines[i].silence = hostPatience
	}
	c.run(d)
	for _, i := range voters {
		c.machines[i].silence = 0
	}
}

// elected is the index of the machine that has taken over, or -1.
func (c *cluster) elected() int {
	return slices.IndexFunc(c.machines, func(m *machine) bool { return m.takeover != nil })
}

func (m *machine) wasSent(text string) bool { return bytes.Contains(m.received, []byte(text)) }

// connect returns both ends of a new connection between two strangers.
func (c *cluster) connect() (near, far *link.Conn) {
	a, _ := c.listen("")
	b, address := c.listen("")
	near = a.Dial(c.now, address)
	for range 5 {
		a.Flush(c.now)
		poll(c.now, b, func(m *wire.Message) { far = m.Conn })
		b.Flush(c.now)
		poll(c.now, a, func(*wire.Message) {})
	}
	return near, far
}

// A lobby is a World that only welcomes.
type lobby struct{ *admit.Acceptor }

func (lobby) Admitting() bool                                   { return true }
func (l lobby) Enter(_ time.Time, p *admit.Party, _ wire.Ready) { p.Tell(l.Welcome(p, 1)) }
func (lobby) Exit(*admit.Party, bool)                           {}
func (lobby) Add(*admit.Party, engine.Join)                     {}
func (lobby) Remove(...engine.PlayerID)                         {}
func (lobby) Receive(time.Time, *admit.Party, *wire.Message)    {}
