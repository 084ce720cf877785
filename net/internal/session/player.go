package session

import (
	"errors"
	"slices"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/admit"
	"github.com/foretick/foretick/net/internal/background"
	"github.com/foretick/foretick/net/internal/client"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/migrate"
	"github.com/foretick/foretick/net/internal/peer"
	"github.com/foretick/foretick/net/internal/record"
	"github.com/foretick/foretick/net/internal/wire"
)

const (
	// pollEvery is how often a player with no ticks to run looks for packets.
	pollEvery = 5 * time.Millisecond
	// panicGrace is how long a match goes on after a panic in the world of one of the
	// host's own players or bots. That world runs ahead of the one that records, which
	// is given the time to come to the same tick.
	panicGrace = time.Second
)

// PlayerConfig is what a machine joins with.
type PlayerConfig struct {
	Config
	Guest   admit.GuestConfig
	Standby migrate.StandbyConfig
	// Home is the secret by which this machine would know its own players, should it host.
	Home wire.Nonce
}

// A Player is one machine's stay in a match that has a host, with its players if it has any.
// Each connection and each travel may bring it a new world.
type Player struct {
	screen
	guest   *admit.Guest
	standby migrate.Standby
	home    wire.Nonce
	game    *engine.Game // not yet used for a world, or nil

	// world is the latest copy, of the world called worldID, and is nil once it has been retired.
	world    Copy
	worldID  wire.WorldID
	uplink   *match.Uplink
	welcomed bool // the world has had a Welcome
	owed     bool // it has been in that world, and has not had its last tick
	memory   match.Memory
	drawn    *record.Recorder // nil unless the world is a client that records
	building *background.Task[built]
	seated   int // the couch's count of changes when the world's seats were last set
	welcome  wire.Welcome

	message  wire.Message
	crashDue time.Time
	migration
}

// NewPlayer starts to join at a target. g is for its first world. The others are as for admit.NewGuest.
func NewPlayer(c PlayerConfig, g *engine.Game, players []*match.Local, to admit.Target, others []admit.Target) *Player {
	return &Player{
		screen: screen{config: c.Config}, game: g, home: c.Home, standby: migrate.Standby{StandbyConfig: c.Standby},
		guest: admit.NewGuest(c.Standby.Endpoint, g.Def(), c.Guest, players, to, others),
	}
}

// Guest is the player's way into the match.
func (p *Player) Guest() *admit.Guest { return p.guest }

// Fellows calls f for each link to another guest that is known to have been admitted.
func (p *Player) Fellows(f func(*link.Conn)) { p.standby.Fellows(f) }

// World is the present copy, or the last if there is none.
func (p *Player) World() Copy {
	w, _ := p.current.(Copy)
	return w
}

// Peer is World under the peer models, and otherwise nil.
func (p *Player) Peer() *peer.Peer {
	w, _ := p.current.(*peer.Peer)
	return w
}

// Client is World under the server model, and otherwise nil.
func (p *Player) Client() *client.Client {
	w, _ := p.current.(*client.Client)
	return w
}

// Confirmed is a peer's last confirmed tick, or zero.
func (p *Player) Confirmed() engine.Tick {
	if p.world == nil {
		return 0
	}
	return p.world.Memory().Confirmed
}

// Desync is the latest that this machine has found, or nil.
func (p *Player) Desync() *foretick.Desync { return p.meter.Desync }

// AtHome reports whether the host is in this process.
func (p *Player) AtHome() bool { return p.guest.Hello.Home != wire.Nonce{} }

// Crash is the panic that has left the world unfit to run, if any, and when the player leaves for it.
func (p *Player) Crash() (due time.Time, err error) { return p.crashDue, p.crashed }

func (p *Player) ended() bool { return p.guest.State.Stage == match.Ended }

// Step implements Front.
func (p *Player) Step(now time.Time) {
	defer p.flush(now)
	defer p.rescue(now, p.failed)
	p.closeQueries()
	p.receive(now)
	switch {
	case p.ended():
	case p.crashed == nil:
		p.advance(now)
	case !now.Before(p.crashDue):
		p.guest.End(now, match.Failed(p.crashed))
	}
	if p.ended() {
		p.finish(now, true)
	}
}

func (p *Player) failed(now time.Time) {
	p.crashDue = now
	if p.AtHome() && !p.ended() {
		p.crashDue = now.Add(panicGrace)
		return
	}
	p.guest.End(now, match.Failed(p.crashed))
	p.finish(now, false)
}

func (p *Player) flush(now time.Time) {
	p.guest.Endpoint.Flush(now)
	if loopback := p.standby.Loopback; loopback != nil {
		loopback.Flush(now)
	}
}

func (p *Player) receive(now time.Time) {
	for _, endpoint := range [...]*link.Endpoint{p.guest.Endpoint, p.standby.Loopback} {
		for endpoint != nil {
			ev, ok := endpoint.Poll(now)
			if !ok {
				break
			}
			p.message = wire.Open(ev)
			p.route(now, &p.message)
		}
	}
}

func (p *Player) route(now time.Time, m *wire.Message) {
	if p.ended() && m.Connected() {
		m.Conn.Close(now, link.Migrated, "this machine is not hosting")
	}
	if p.ended() || p.crashed != nil || !p.guest.Owns(m.Conn) && !p.hearGuest(now, m) {
		return
	}
	switch p.guest.Hear(now, m) {
	case admit.Offered:
		p.takeOffer(now)
	case admit.Downloaded:
		p.build(now)
	case admit.Welcomed:
		p.takeWelcome(now)
	case admit.ForMigration:
		p.standby.HearHost(m)
	case admit.ForModel:
		if p.standby.HandedOver() && p.guest.Plan.Model.Peers() {
			return // the successor goes on from what is in the votes
		}
		p.config.Options.Seam.Received(m.Data)
		p.seatPlayers()
		p.world.Receive(now, m)
	}
}

func (p *Player) advance(now time.Time) {
	p.takeBuilt(now)
	if p.guest.InWorld() {
		p.stepWorld(now)
	}
	p.guest.Traffic.Waited(now)
	p.guest.Step(now)
	if !p.ended() && p.guest.Plan != nil && p.guest.Plan.Migrates && !p.AtHome() {
		p.standBy(now)
	}
}

func (p *Player) stepWorld(now time.Time) {
	p.seatPlayers()
	p.world.Step(now)
	for _, refused := range p.uplink.Refused {
		p.takeRefusal(refused)
	}
	p.uplink.Refused = nil
	if state := p.uplink.State; state.Stage == match.Ended {
		p.over = state.Err == nil
		p.guest.End(now, state)
	}
}

// takeRefusal is for a player whom the rules did not let in when their tick came.
func (p *Player) takeRefusal(refused engine.PlayerID) {
	if len(p.guest.Players) == 1 && p.guest.Players[0].Answered == nil {
		p.uplink.State.Fail(admit.ClosedRound())
	} else if who := p.guest.Remove(refused); who != nil {
		p.world.Loop().Unseat(refused)
		who.Player = 0
		who.Answer(admit.ClosedRound())
	}
}

// seatPlayers brings the world's seats in line with the couch.
func (p *Player) seatPlayers() {
	if p.seated == p.guest.Changes {
		return
	}
	l := p.world.Loop()
	p.seated = p.guest.Changes
	for _, seat := range slices.Clone(l.Seats) {
		if !slices.ContainsFunc(p.guest.Players, func(who *match.Local) bool { return who.Player == seat.Player }) {
			l.Unseat(seat.Player)
		}
	}
	for _, who := range p.guest.Players {
		who.Seat(l)
	}
}

// finish follows the end of the guest's part. It may be called again.
func (p *Player) finish(now time.Time, catchUp bool) {
	g := p.guest
	p.closeWorld(now, g.State, catchUp)
	p.building = nil
	if p.crashed != nil {
		g.State = match.Failed(p.crashed)
	} else if p.uplink != nil && isDesync(p.uplink.State) {
		g.State = p.uplink.State // it is the likelier cause of whatever else went wrong
	}
	var over *link.Error
	if g.State.Err == nil && (p.over || catchUp) {
		over = &link.Error{Cause: link.Finished, Detail: g.State.Reason}
	}
	if over != nil && (p.welcomedOn != g.Conn || p.Peer() == nil || p.Peer().Outrun()) {
		p.writeOff()
	}
	p.standby.Close(now, over)
}

func isDesync(s match.State) bool {
	_, is := errors.AsType[*foretick.Desync](s.Err)
	return is
}

// Leave implements Front. One who is looking for the way back ends with the loss that started that.
func (p *Player) Leave(now time.Time, handingOver bool) {
	defer p.flush(now)
	defer p.rescue(now, p.failed)
	end := match.Finished("")
	switch lost := p.guest.Lost(); {
	case p.ended():
		return
	case p.crashed != nil:
		end = match.Failed(p.crashed)
	case lost != nil && lost.Cause != link.Migrated && !p.changingHosts:
		end = match.Failed(lost)
	case handingOver:
		end = match.Finished(match.HandedOver)
	}
	p.closeWorld(now, end, false)
	p.owed = false
	p.guest.End(now, end)
	p.finish(now, false)
}

// StepAway gives up the connection to another machine's host, which holds the seats.
func (p *Player) StepAway(now time.Time) {
	if p.ended() || p.AtHome() || p.guest.Conn == nil {
		return
	}
	p.guest.Endpoint.Hurry(now, func() {
		// As when the host hangs up, this is no sign that the host has gone, and so no reason to vote.
		p.guest.Lose(now, &link.Error{Cause: link.TimedOut, Remote: true, Detail: "its machine has stepped away"})
		p.guest.Endpoint.LastWords(now)
	})
}

// Present implements Front.
func (p *Player) Present(now time.Time) {
	defer p.rescue(now, p.failed)
	p.present(now)
	if p.welcomed && p.crashed == nil {
		p.drawn.Drawn()
	}
}

// Next implements Front.
func (p *Player) Next(now time.Time) time.Time {
	if p.guest.InWorld() && p.crashed == nil {
		return p.world.Next(now)
	}
	return now.Add(pollEvery)
}

// View implements Front.
func (p *Player) View() View {
	g := p.guest
	v := View{State: g.State, Plan: g.Plan, Reconnecting: g.Lost() != nil, Successors: p.standby.Order()}
	if g.Admitted() && !p.AtHome() {
		v.Host = g.Host.Address
	}
	switch {
	case p.ended() || p.world == nil:
	case g.InWorld() && p.uplink.State.Stage != match.Ended:
		v.State, v.Warning = p.uplink.State, p.uplink.Warning
	case p.changingHosts && p.welcomed && p.uplink.State.Stage == match.Playing:
		v.State, v.Reconnecting = match.State{Stage: match.Playing, Progress: 1, Stalled: true}, false
	}
	if g.Draining != "" && !p.ended() {
		v.Warning = "This match will end soon: " + g.Draining
	}
	return v
}

// Players implements Front.
func (p *Player) Players(to []engine.PlayerID) []engine.PlayerID {
	return appendIDs(to, p.guest.Players)
}

// Add implements Front.
func (p *Player) Add(who *match.Local) { p.guest.Add(who) }

// Remove implements Front.
func (p *Player) Remove(player engine.PlayerID) bool {
	who := p.guest.Remove(player)
	if who != nil {
		p.unseat(who)
	}
	return who != nil
}

// Inspect implements Front.
func (p *Player) Inspect(f func(*engine.Loop)) bool {
	own, whole := p.latest().(*peer.Peer)
	if whole {
		own.Inspect(func() { f(own.Loop()) })
	}
	return whole
}

// Idle implements Front.
func (p *Player) Idle() bool { return p.guest.Endpoint.Idle() }

// Report implements Front.
func (p *Player) Report(r *foretick.Report) {
	g := p.guest
	p.report(r, g.Players, g.State, func(line *foretick.PlayerReport) { g.Traffic.Describe(line, g.Endpoint.Drops()) })
}
