package session

import (
	"time"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/admit"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/migrate"
	"github.com/foretick/foretick/net/internal/wire"
)

const (
	// handOverPause is how long after a hand-over a player is shown as stalled, and not as reconnecting.
	handOverPause = 3 * time.Second
	// rumourPatience is how long a machine that has lost its host looks for one, though another
	// has said that the match is over.
	rumourPatience = time.Second
)

// migration is a player's part in a change of hosts.
type migration struct {
	welcomedOn *link.Conn
	// lastConn is the latest connection to a host, and lostAt when a search was seen to begin.
	lastConn       *link.Conn
	lostAt         time.Time
	changingHosts  bool
	votedWithWorld bool
	// over is set if the rules ended the match in this machine's own world.
	over    bool
	elected *Election
}

// An Election is what a player leaves for the Host that its machine is now to run.
type Election struct {
	*migrate.Takeover
	Endpoint *link.Endpoint
}

// TakeElection returns the election that this machine has won, once.
func (p *Player) TakeElection() *Election {
	e := p.elected
	p.elected = nil
	return e
}

// Listen has the handlers hear a peer's world from now on, after an election.
func (p *Player) Listen(hear func(engine.Event), handled engine.Tick) {
	if p.Peer() != nil {
		p.config.Options.Listener.Hear = hear
		p.Peer().Listen(handled)
	}
}

// Fail ends the player's part, for a cause that it has not found itself.
func (p *Player) Fail(now time.Time, err error) {
	defer p.rescue(now, p.failed)
	p.guest.End(now, match.Failed(err))
	p.finish(now, false)
}

// Hosts lists where a later session could find this match, which is nowhere once there is no
// seat to go back to. known is false while the player has nothing to say of that.
func (p *Player) Hosts() (targets []admit.Target, known bool) {
	switch g := p.guest; {
	case !g.Admitted() || g.State.Is(link.TimedOut, link.Migrated, link.Superseded):
		return nil, false
	case p.ended() || !g.Plan.Migrates:
		return nil, true
	case p.AtHome():
		return p.standby.Successors(), true
	default:
		return append(p.standby.Successors(), g.Host), true
	}
}

// silence is how long the host has not been heard for. One that has hung up was there to do so.
func (p *Player) silence(now time.Time) time.Duration {
	switch lost := p.guest.Lost(); {
	case p.guest.Conn != nil:
		return p.guest.Conn.Silence(now)
	case lost == nil || p.lostAt.IsZero():
		return 0
	case lost.Remote && lost.Cause == link.TimedOut:
		return now.Sub(p.lostAt)
	}
	return time.Hour
}

// hearGuest takes an event of a connection that does not lead to the host. It reports whether that one now does.
func (p *Player) hearGuest(now time.Time, m *wire.Message) bool {
	news := p.standby.Hear(now, m, p.standby.HostLost(p.silence(now)))
	if to := news.Called; to != nil && p.guest.Plan != nil {
		if p.guest.Lost() == nil {
			p.guest.Lose(now, &link.Error{Cause: link.Migrated})
		}
		p.guest.Consider(*to)
	}
	if news.Follow != nil {
		p.follow(now, news.Follow)
	}
	return p.guest.Owns(m.Conn)
}

// follow makes a standby link the connection to the host. That host will welcome the player to
// the world that it voted with, or offer another.
func (p *Player) follow(now time.Time, conn *link.Conn) {
	g := p.guest
	p.config.Options.Log.Info("the match has a new host", "address", conn.RemoteAddr(), "here", p.AtHome())
	g.Adopt(now, conn)
	p.standby.Serve(now, conn)
	p.changingHosts, p.lostAt = true, now
	switch {
	case p.world == nil || !p.votedWithWorld:
	case p.world.Follow():
		p.uplink.Conn = conn
	case g.Plan.Model.Peers():
		g.Lose(now, admit.OutOfStep())
	default:
		p.closeWorld(now, match.Finished(match.Rebuilt), false)
		p.build(now)
	}
}

func (p *Player) ballot() migrate.Ballot {
	g := p.guest
	b := migrate.Ballot{Candidate: g.Hello.Candidate, UploadKbps: g.Hello.UploadKbps}
	if p.world != nil {
		memory := p.world.Memory()
		b.Ready, b.Log = wire.Ready{World: p.worldID, Heard: memory.Heard}, p.world.Log()
	}
	p.votedWithWorld = p.world != nil
	return b
}

func (p *Player) standBy(now time.Time) {
	g := p.guest
	p.noteSearch(now)
	if over := p.standby.Over; over != nil && g.Lost() != nil && now.Sub(p.lostAt) > rumourPatience {
		p.over = true
		g.End(now, match.Finished(over.Detail))
		return
	}
	won, err := p.standby.Step(now, migrate.Situation{Silence: p.silence(now), Built: p.hostable(), Logs: g.Plan.Model.Peers(), Ballot: p.ballot})
	if err != nil {
		g.End(now, match.Failed(match.PublicError{Text: "the successor cannot take over", Cause: err}))
	} else if won != nil {
		p.promote(now, won)
	}
}

// hostable is the world that this machine could go on with, or zero. Among peers that takes its state.
func (p *Player) hostable() wire.WorldID {
	if own := p.Peer(); own != nil && own.NeedsState() {
		return 0
	}
	return p.worldID
}

// noteSearch has a search take in the successors.
func (p *Player) noteSearch(now time.Time) {
	g := p.guest
	switch lost := g.Lost(); {
	case g.InWorld():
		p.lostAt, p.changingHosts = time.Time{}, false
	case lost == nil:
	case p.lastConn != nil:
		p.lostAt, p.changingHosts = now, p.standby.HandedOver()
		if !lost.Remote && lost.Cause == link.TimedOut && len(p.standby.Order()) > 0 {
			lost.Detail += ", and too few machines could be reached to elect another host"
		}
		fallthrough
	default:
		g.Consider(p.standby.Successors()...)
	}
	p.lastConn = g.Conn
	p.changingHosts = p.changingHosts && now.Sub(p.lostAt) < handOverPause
}

// promote leaves the player's endpoint to the host that this machine is to run, and goes on as its guest.
func (p *Player) promote(now time.Time, won *migrate.Takeover) {
	g := p.guest
	p.elected = &Election{won, g.Endpoint}
	own := p.standby.Promote(now)
	g.Hello.Home, g.Hello.Candidate = p.home, false
	p.config.Options.Build = ""
	p.follow(now, own)
	g.Endpoint.Flush(now)
	g.Endpoint, p.standby.Loopback = p.standby.Loopback, nil
}
