// Package session has the cores of a session: the Host of a match, and the Player, Offline and
// Replay that somebody watches. A core is stepped with the time. It takes no lock, never
// sleeps, and leaves whatever can block to a background.Runner. Package play drives the cores,
// and so does package nettest.
package session

import (
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/sim"
	"github.com/foretick/foretick/net/internal/admit"
	"github.com/foretick/foretick/net/internal/background"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/migrate"
	"github.com/foretick/foretick/net/internal/peer"
	"github.com/foretick/foretick/net/internal/stats"
	"github.com/foretick/foretick/net/internal/wire"
)

const (
	// maxEvents is how many a host takes in one step, so that a flood cannot stop its ticks.
	maxEvents = 1 << 15
	// longestRest is the most time between two steps, however slow the world's own rate.
	longestRest = 50 * time.Millisecond
	// idleRest is the time between two steps while there is no world.
	idleRest = 10 * time.Millisecond
)

// An Authority is where a host's frames come from: a server, or a hub of peers.
type Authority interface {
	admit.World
	fallible
	Step(now time.Time) sim.Outcome
	Next(now time.Time) time.Time
	State() match.State
	// Reached reports whether everyone who simulates has confirmed a tick.
	Reached(engine.Tick) bool
	// Owes reports whether a submitted command has yet to be confirmed.
	Owes() bool
	Close(now time.Time, end match.State)
	Report(*foretick.Report)
	Vitals() stats.Vitals

	// These are for migration: one on the old host, and two on the new.
	Checkpoint() func() []byte
	Restore(now time.Time, checkpoint []byte, frames [][]byte) (sim.Outcome, error)
	Resume(now time.Time, voters []admit.Voter)
}

// HostConfig is what a machine hosts with.
type HostConfig struct {
	Config
	Guard admit.Guard
	// Stopwatch times each wake, for the report alone.
	Stopwatch func() time.Duration
	// OnDemand puts off the first world until another machine has passed its checks, so that a
	// stranger who is refused costs neither a world nor a recording.
	OnDemand bool
}

// A Host runs a match for others, through one world after another.
type Host struct {
	config     HostConfig
	def        *engine.Definition // of a game that runs no world
	endpoint   *link.Endpoint
	acceptor   *admit.Acceptor
	succession *migrate.Succession // nil unless the match can migrate
	files      engine.Map

	// world is the latest. While another is being loaded it is closed, and the acceptor has none.
	world    Authority
	unbuilt  *engine.Game // for the first world, until that is wanted
	planning *background.Task[planned]
	building *background.Task[built]
	estate   *migrate.Estate // for the world that is being built
	voters   []admit.Voter   // who wait for it

	end     match.State // zero until the match has ended here
	crash   crash
	next    time.Time
	woke    time.Time
	message wire.Message
}

// NewHost builds the first world of a match, in g.
func NewHost(e *link.Endpoint, c HostConfig, g *engine.Game, plan *match.Plan, files engine.Map) (*Host, error) {
	h := newHost(e, c, admit.Register{})
	if plan.Migrates {
		h.succession = migrate.NewSuccession(h.acceptor, e, c.Run)
	}
	h.offer(time.Time{}, plan, files)
	if c.OnDemand {
		h.unbuilt = g
		return h, nil
	}
	var world *sim.Sim
	var err error
	if !plan.Model.Peers() {
		world, err = c.Options.NewSim(g, plan.Setup(files), false)
	}
	if err != nil {
		return nil, err
	}
	return h, h.open(world)
}

func newHost(e *link.Endpoint, c HostConfig, r admit.Register) *Host {
	r.Counts, r.Log = &stats.Host{}, c.Options.Log
	def := c.NewGame().Def()
	acceptor := admit.NewAcceptor(e, def, r, c.Guard, c.Options.Seam)
	acceptor.Accounts = c.Options.Accounts
	return &Host{config: c, def: def, endpoint: e, acceptor: acceptor}
}

// Acceptor has who is in the match.
func (h *Host) Acceptor() *admit.Acceptor { return h.acceptor }

// World is the latest server or hub. It is nil until a host that has taken over, or is OnDemand, has built one.
func (h *Host) World() Authority { return h.world }

// Endpoint is the host's.
func (h *Host) Endpoint() *link.Endpoint { return h.endpoint }

// Name is the game's.
func (h *Host) Name() string { return h.def.Name }

// Woke is when the host was last stepped.
func (h *Host) Woke() time.Time { return h.woke }

// Hosting reports whether the match goes on here.
func (h *Host) Hosting() bool { return h.end.Stage != match.Ended }

// Forwards reports whether the host should be stepped as soon as a packet comes.
func (h *Host) Forwards() bool { return h.acceptor.Plan().Model.Peers() }

// Period is how long a step may take: the time between two sends.
func (h *Host) Period() time.Duration {
	return time.Second / time.Duration(h.acceptor.Plan().Profile.SendRate)
}

// State is how the match stands.
func (h *Host) State() match.State {
	switch {
	case !h.Hosting():
		return h.end
	case h.acceptor.World == nil:
		return match.State{Stage: match.Loading}
	}
	return h.world.State()
}

// Step does what is due, and returns when more will be. That is in the past while a server catches up.
func (h *Host) Step(now time.Time) time.Time {
	if now.Before(h.next) && !h.Forwards() {
		return h.next
	}
	h.woke, h.next = now, now.Add(idleRest)
	defer h.rescue(now)
	timed := h.acceptor.World != nil && (h.Forwards() || !now.Before(h.world.Next(now)))
	began := h.config.Stopwatch()
	h.receive(now)
	h.work(now)
	if timed {
		h.acceptor.Counts.Timings.Add(h.config.Stopwatch() - began)
	}
	if h.acceptor.World != nil {
		h.next = earlier(h.world.Next(now), now.Add(longestRest))
	}
	return h.next
}

// work is all of a step that follows receiving. What it sends leaves in batches.
func (h *Host) work(now time.Time) {
	h.endpoint.Gather()
	defer h.endpoint.Flush(now)
	if h.Hosting() {
		h.load(now)
		h.acceptor.Step(now)
		h.advance(now)
	}
	h.acceptor.SweepAccounts()
}

func earlier(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}

func (h *Host) receive(now time.Time) {
	for range maxEvents {
		ev, ok := h.endpoint.Poll(now)
		if !ok {
			break
		}
		h.message = wire.Open(ev)
		h.route(now, &h.message)
	}
	if h.succession != nil && h.Hosting() {
		h.takeVotes(now)
	}
}

func (h *Host) route(now time.Time, m *wire.Message) {
	if h.succession == nil {
		h.acceptor.Hear(now, m)
		return
	}
	heard, deposed := h.succession.Hear(now, m)
	if deposed != nil {
		h.End(now, match.Failed(deposed))
	}
	if heard {
		return
	}
	if from := h.acceptor.Hear(now, m); from != nil && h.Hosting() {
		h.succession.HearParty(now, from, m)
	}
}

// advance steps the world, if there is one, and carries out what its rules ask for.
func (h *Host) advance(now time.Time) {
	if h.acceptor.World != nil {
		h.apply(now, h.world.Step(now))
	}
	if h.crash.err != nil && !now.Before(h.crash.due) {
		h.End(now, match.Failed(h.crash.err))
	}
	if h.succession == nil || !h.Hosting() {
		return
	}
	var checkpoint migrate.Checkpointer
	if h.acceptor.World != nil {
		checkpoint = h.world.Checkpoint
	}
	h.succession.Step(now, checkpoint)
}

func (h *Host) apply(now time.Time, outcome sim.Outcome) {
	for _, e := range outcome {
		h.acceptor.Apply(e)
	}
	h.acceptor.Sweep(now)
	switch final, ok := outcome.Final(); {
	case h.world.State().Stage == match.Ended:
		h.End(now, h.world.State())
	case !ok:
	case final.Kind == engine.EndEffect:
		h.End(now, match.Finished(final.Reason))
	default:
		h.travel(now, final.To)
	}
}

// closeWorld ends the present world, if there is one.
func (h *Host) closeWorld(now time.Time, end match.State) {
	if h.acceptor.World != nil {
		h.acceptor.Sweep(now)
		h.world.Close(now, end)
		h.acceptor.CloseWorld()
	}
}

// End ends the match here, and tells everyone why. The first end stands, but a panic in a
// world of the host's own takes the place of a clean one.
func (h *Host) End(now time.Time, end match.State) {
	if !h.Hosting() {
		return
	}
	defer h.rescue(now)
	if h.crash.err != nil && end.Err == nil {
		end = match.Failed(h.crash.err)
	}
	h.closeWorld(now, end)
	h.end, h.next = end, now
	cause, detail := end.Cause(link.Finished)
	if end.Reason == match.HandedOver {
		cause = link.Migrated
	}
	h.acceptor.Shut(now, cause, detail)
	if h.succession != nil {
		h.succession.Close(now, cause, detail)
	}
}

// Crashed ends the match at a time, for a panic in the world of one of the host's own players or bots.
func (h *Host) Crashed(err error, due time.Time) {
	if h.crash.err == nil {
		h.crash = crash{err, due}
	}
}

// rescue is deferred by whatever runs the game's systems. A panic in one ends the match and names it.
func (h *Host) rescue(now time.Time) {
	if h.world == nil || !h.config.rescues(h.world) {
		return
	}
	if cause := recover(); cause != nil {
		h.End(now, match.Failed(h.config.panicked(now, h.world, cause)))
	}
}

// WindDown has a hub stop the match, and returns the tick on which every peer will therefore be. A server's is zero.
func (h *Host) WindDown() engine.Tick {
	if hub, ok := h.acceptor.World.(*peer.Hub); ok {
		return hub.WindDown()
	}
	return 0
}

// Divided reports whether the match is ending in a desync that has no majority.
func (h *Host) Divided() bool {
	hub, ok := h.acceptor.World.(*peer.Hub)
	return ok && hub.Divided()
}

// Readiness says whether HandOver could be called now.
func (h *Host) Readiness(now time.Time) migrate.Readiness {
	if h.succession == nil || !h.Hosting() || h.crash.err != nil {
		return migrate.NoSuccessor
	}
	if hub, ok := h.acceptor.World.(*peer.Hub); ok && hub.Ending() {
		return migrate.NotReady // its peers will not stay to take over
	}
	return h.succession.Readiness(now)
}

// HandOver leaves the match to a successor that is ready. handled is the last tick that the
// host's handlers have heard, or zero.
func (h *Host) HandOver(now time.Time, handled engine.Tick) {
	h.succession.HandOver(now, handled, false)
	h.End(now, match.Finished(match.HandedOver))
}

// StepAway is HandOver for a host whose own players mean to come back, and sends all that it can at once.
func (h *Host) StepAway(now time.Time, handled engine.Tick) {
	h.succession.HandOver(now, handled, true)
	h.endpoint.Hurry(now, func() { h.End(now, match.Failed(HostSteppedAway())) })
}

// HostSteppedAway is how the match then ends on that machine.
func HostSteppedAway() *link.Error {
	return &link.Error{Cause: link.Migrated, Detail: "the host has stepped away"}
}

// Report fills in what the host has counted.
func (h *Host) Report(r *foretick.Report) {
	r.Server = h.acceptor.Counts.Report(h.acceptor.Arrivals, h.endpoint.Drops())
	if h.world != nil {
		h.world.Report(r)
	}
}
