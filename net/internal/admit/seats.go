package admit

import (
	"cmp"
	"slices"
	"time"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/link"
)

const (
	// A machine is looked for, and waited for after a migration, for at least leastHold.
	// A spectator is waited for, and a host looked for, for at most longestSearch.
	leastHold     = 10 * time.Second
	longestSearch = 5 * time.Minute
	// The old host may have given out a few more ids than it told its successors.
	untoldPlayers, untoldConns = 8, 64
)

// Attach makes conn the connection of a party, which has then to enter the world.
func (a *Acceptor) Attach(now time.Time, p *Party, conn *link.Conn) {
	a.disconnect(now, p, &link.Error{Cause: link.TimedOut, Detail: "its machine came back on another connection"})
	p.Conn, p.attachedAt, a.byConn[conn] = conn, now, p
	p.ending, p.inherited, p.Unbudgeted = nil, false, 0
	p.allowance = newAllowance(now, len(p.Players))
	p.Address = conn.RemoteAddr().String()
	if a.plan.Model.Peers() {
		conn.Limit(link.MaxMessage)
	}
}

// disconnect closes a party's connection, if it has one.
func (a *Acceptor) disconnect(now time.Time, p *Party, why *link.Error) {
	if p.InWorld {
		p.InWorld = false
		a.World.Exit(p, holds(why.Cause) || why.Cause == link.Superseded)
	}
	if conn := p.Conn; conn != nil {
		p.Address = conn.RemoteAddr().String()
		conn.Close(now, why.Cause, why.Detail)
		a.Release(conn)
		delete(a.byConn, conn)
	}
	a.requests = slices.DeleteFunc(a.requests, func(r *request) bool { return r.party == p })
	p.Conn, p.lostAt = nil, a.uptime.At(now)
	a.Version++
}

// Sweep ends the connections that are to end.
func (a *Acceptor) Sweep(now time.Time) {
	for p := a.find(isEnding); p != nil; p = a.find(isEnding) {
		why := p.ending
		a.Log.Info("left", "players", p.IDs(), "reason", why, "held", holds(why.Cause) && a.hold(p) > 0)
		a.disconnect(now, p, why)
		p.ending = nil
		if !holds(why.Cause) {
			a.dismiss(p, why)
		}
	}
}

func isEnding(p *Party) bool { return p.ending != nil }

// dismiss gives up a party's seats, and those that it had to spare.
func (a *Acceptor) dismiss(p *Party, why *link.Error) {
	if why != nil && why.Cause == link.Kicked && !p.Spare {
		a.expel(p, why)
	}
	a.Remove(p)
	if a.World != nil {
		a.World.Remove(p.IDs()...)
	}
	if spare := a.spareOf(p); spare != nil && why != nil {
		a.dismiss(spare, why)
	}
}

// hold is how long a party may be away.
func (a *Acceptor) hold(p *Party) time.Duration {
	hold := a.plan.Profile.SeatHold
	if p.inherited {
		hold = max(hold, leastHold)
	}
	if len(p.Players) == 0 {
		hold = min(hold, longestSearch)
	}
	return hold
}

// expire dismisses those who have been away too long. Of spectators, who take no seat, it
// keeps no more than could connect.
func (a *Acceptor) expire(now time.Time) {
	uptime, room := a.uptime.At(now), a.plan.Connections()
	a.home.expire(uptime)
	for i := len(a.Parties) - 1; i >= 0; i-- {
		p := a.Parties[i]
		if p.Conn != nil {
			continue
		}
		if len(p.Players) == 0 {
			room--
		}
		if uptime.Sub(p.lostAt) > a.hold(p) || len(p.Players) == 0 && room < 0 {
			a.Log.Info("the seats are held no longer", "players", p.IDs())
			a.dismiss(p, nil)
		}
	}
}

func (a *Acceptor) spareOf(p *Party) *Party {
	return a.find(func(o *Party) bool { return o.Spare && len(o.Players) > 0 && o != p && o.Identity == p.Identity })
}

// resume gives a party to the machine that has proved its identity or its account. A new
// session takes the seats in order, as far as it has players, and the older one is told why.
func (a *Acceptor) resume(now time.Time, p *Party, e *entry) {
	h := e.hello
	if h.Proof.Session != p.Session {
		why := superseded()
		a.expel(p, why)
		a.disconnect(now, p, why)
		if spare := a.spareOf(p); spare != nil {
			p.Players = slices.Concat(p.Players, spare.Players)
			a.Remove(spare)
		}
		p.Identity, p.Session, p.Lasting = h.Proof.Identity, h.Proof.Session, h.Lasting
		a.spare(p, len(h.Players))
	}
	a.Attach(now, p, e.conn)
	p.describe(e)
	e.party = p
}

func superseded() *link.Error {
	return &link.Error{Cause: link.Superseded, Detail: "it joined with the same identity or account"}
}

// spare splits off the seats past the first n.
func (a *Acceptor) spare(p *Party, n int) {
	if n >= len(p.Players) {
		return
	}
	spare := &Party{Identity: p.Identity, Players: slices.Clone(p.Players[n:]), Spare: true}
	spare.lostAt, p.Players = p.lostAt, p.Players[:n:n]
	a.Parties = append(a.Parties, spare)
}

func (p *Party) describe(e *entry) {
	h := e.hello
	p.Key, p.Candidate, p.UploadKbps = h.Key, h.Candidate, h.UploadKbps
	p.Credential = cmp.Or(e.credential, p.Credential)
}

// Inherit makes the register that of a successor, whose own party has this identity. Everyone
// is held until they come. The old host's own leave if they are gone for good, or could not come back.
func (a *Acceptor) Inherit(now time.Time, own link.PublicKey, goneForGood bool) {
	a.Epoch++
	a.LastConn += untoldConns
	a.LastPlayer += untoldPlayers
	a.Parties = slices.DeleteFunc(a.Parties, func(p *Party) bool { return p.Home && (goneForGood || !p.Lasting) })
	for _, p := range a.Parties {
		if p.Home {
			p.Address = ""
		}
		p.Home = p.Identity == own && !p.Spare
		p.lostAt, p.inherited = a.uptime.At(now), true
	}
	a.Arrivals = a.Seated()
	a.Version++
}

// Awaited reports whether a party has yet to come to a host that took over.
func (p *Party) Awaited() bool { return p.inherited && !p.Gone }

// Carried lists the players who have come through a travel while they were away. They join the
// new world as away, so that its rules know of every seat that is held.
func (a *Acceptor) Carried() (players []engine.Join) {
	for _, p := range a.Parties {
		if p.Conn == nil && a.plan.World > 0 {
			players = append(players, p.Players...)
		}
	}
	return players
}
