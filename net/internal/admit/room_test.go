package admit

import (
	"fmt"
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
	// A slow guest never says that it is ready. downloaded counts the bytes of files that guests have been sent.
	slow       *Guest
	downloaded int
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
	return r.dialAt(c, players, Target{Address: transport.NamedAddr("host")}, nil)
}

func (r *room) dialAt(c GuestConfig, players int, to Target, others []Target) *Guest {
	socket, _ := r.network.Listen("")
	if c.Identity == nil {
		c.Identity = NewIdentity(link.NewKey())
	}
	c.Log, c.Files = quiet, &Files{}
	var locals []*match.Local
	for range players {
		locals = append(locals, &match.Local{})
	}
	g := NewGuest(link.NewEndpoint(socket, link.Config{}), r.def, c, locals, to, others)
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
		m := wire.Open(ev)
		if !g.Owns(m.Conn) {
			continue
		}
		if m.Kind == wire.KindFile {
			r.downloaded += len(m.Body)
		}
		if news := g.Hear(r.now, &m); news == Offered || news == Downloaded {
			r.build(g)
		}
	}
	g.Step(r.now)
	g.Endpoint.Flush(r.now)
}

func (r *room) build(g *Guest) {
	if _, err := g.Files.Load(r.def, g.Plan); err != nil {
		g.Download()
	} else if g != r.slow {
		g.Ready(wire.Ready{})
	}
}

// join dials, and runs until the guest has had its answer.
func (r *room) join(c GuestConfig, players int) *Guest {
	g := r.dial(c, players)
	r.run(200 * time.Millisecond)
	return g
}

// holdSeats sets how long seats are held, before anyone has dialled.
func (r *room) holdSeats(d time.Duration) {
	r.plan.Profile.SeatHold = d
	r.world = r.plan.ID()
}

// travel offers the next world.
func (r *room) travel(seats int, m engine.Map) {
	plan := *r.plan
	plan.World++
	plan.Seats = seats
	plan.SetMap(m)
	r.CloseWorld()
	r.Offer(r.now, &plan, m)
	r.World, r.present = lobby{r}, nil
}

// again is a new session of a guest's identity.
func again(g *Guest) GuestConfig {
	return GuestConfig{Identity: &Identity{g.Identity.key, NewNonce()}}
}

// standing is a guest's players if it is in the world, and otherwise why not.
func standing(g *Guest) string {
	if !g.InWorld() {
		return g.State.Reason
	}
	var ids []engine.PlayerID
	for _, who := range g.Players {
		ids = append(ids, who.Player)
	}
	return fmt.Sprint(ids)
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
