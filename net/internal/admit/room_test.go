package admit

import (
	"log/slog"
	"slices"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/fixture"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/stats"
	"github.com/foretick/foretick/net/internal/wire"
	"github.com/foretick/foretick/net/transport"
)

// A room is an acceptor, a world that only lists its players, and the guests who dial it, on a clock of their own.
type room struct {
	*Acceptor
	now     time.Time
	network *transport.Memory
	guests  []*Guest

	closed  bool
	present []engine.PlayerID
}

var quiet = slog.New(slog.DiscardHandler)

func newRoom(guard Guard, seats int) *room {
	g := fixture.New()
	r := &room{now: time.Unix(1e9, 0), network: transport.NewMemory()}
	socket, _ := r.network.Listen("host")
	r.Acceptor = NewAcceptor(link.NewEndpoint(socket, link.Config{}), (*engine.Game)(g).Def(), Register{Counts: &stats.Host{}, Log: quiet}, guard, nil)
	plan := &match.Plan{Model: foretick.Server, Profile: g.Modes()[0].Profile.Filled(), Seats: seats, Private: guard.Password.Text != ""}
	r.Offer(r.now, plan, engine.Map{})
	r.World = lobby{r}
	return r
}

// dial adds a guest with so many players, under a new identity unless c has one.
func (r *room) dial(c GuestConfig, players int) *Guest {
	socket, _ := r.network.Listen("")
	if c.Identity == nil {
		c.Identity = NewIdentity(link.NewKey())
	}
	c.Log, c.Files = quiet, &Files{}
	var locals []*match.Local
	for range players {
		locals = append(locals, &match.Local{})
	}
	g := NewGuest(link.NewEndpoint(socket, link.Config{}), r.def, c, locals, Target{Address: transport.NamedAddr("host")}, nil)
	r.guests = append(r.guests, g)
	return g
}

// run steps everyone. A guest builds each world that it is offered at once.
func (r *room) run(d time.Duration) {
	for end := r.now.Add(d); r.now.Before(end); r.now = r.now.Add(10 * time.Millisecond) {
		for _, g := range r.guests {
			r.stepGuest(g)
		}
		for ev, ok := r.endpoint.Poll(r.now); ok; ev, ok = r.endpoint.Poll(r.now) {
			r.Hear(r.now, new(wire.Open(ev)))
		}
		r.Step(r.now)
		r.endpoint.Flush(r.now)
	}
}

func (r *room) stepGuest(g *Guest) {
	for ev, ok := g.Endpoint.Poll(r.now); ok; ev, ok = g.Endpoint.Poll(r.now) {
		if m := wire.Open(ev); g.Owns(m.Conn) && g.Hear(r.now, &m) == Offered {
			g.Ready(wire.Ready{})
		}
	}
	g.Step(r.now)
	g.Endpoint.Flush(r.now)
}

// kill stops a guest without a word.
func (r *room) kill(g *Guest) {
	r.guests = slices.DeleteFunc(r.guests, func(o *Guest) bool { return o == g })
}

// A lobby is a room's World.
type lobby struct{ *room }

func (l lobby) Admitting() bool                          { return !l.closed }
func (l lobby) Exit(*Party, bool)                        {}
func (l lobby) Receive(time.Time, *Party, *wire.Message) {}

func (l lobby) Enter(_ time.Time, p *Party, _ wire.Ready) {
	for _, j := range p.Players {
		l.Add(p, j)
	}
	p.Tell(l.Welcome(p, 1))
}

func (l lobby) Add(_ *Party, j engine.Join) {
	if !slices.Contains(l.present, j.Player) {
		l.present = append(l.present, j.Player)
	}
}

func (l lobby) Remove(players ...engine.PlayerID) {
	l.present = slices.DeleteFunc(l.present, func(p engine.PlayerID) bool { return slices.Contains(players, p) })
}
