package match

import (
	"crypto/rand"
	"crypto/subtle"
	"slices"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/wire"
)

// SeatPatience is how long the seats of a connection that was lost are held.
const SeatPatience = 30 * time.Second

// A Party is the players of one machine, who outlive its connections.
type Party struct {
	Secret  wire.Secret
	Players []engine.Join
	// ID is that of its latest connection.
	ID engine.ConnID
	// Home is set for the host's own players and bots.
	Home bool
	// Spectator is set if it was admitted with no players, and the host's yes.
	Spectator bool

	// Conn is nil while their seats are held.
	Conn *link.Conn `json:"-"`
	// Strikes counts its breaches of the protocol, on any of its connections.
	Strikes   int `json:"-"`
	until     time.Time
	allowance allowance
	candidacy
}

// A Register is who is in a match. A host's successors are given it.
type Register struct {
	Epoch, World int
	Parties      []*Party
	LastPlayer   engine.PlayerID
	LastConn     engine.ConnID
	// Host is the secret by which the host knows news of its replacement.
	Host wire.Secret
	// Former is the hosts before it that have yet to hear.
	Former []Herald
	// Secrets are those of the plan, which a server's guests are not offered.
	Secrets Secrets
}

// NewSecret makes a secret.
func NewSecret() (s wire.Secret) {
	_, _ = rand.Read(s[:]) // it cannot fail
	return s
}

func same(a, b wire.Secret) bool {
	return subtle.ConstantTimeCompare(a[:], b[:]) == 1 && a != wire.Secret{}
}

// Find is nil unless a party has that secret.
func (r *Register) Find(secret wire.Secret) *Party {
	if i := slices.IndexFunc(r.Parties, func(p *Party) bool { return same(p.Secret, secret) }); i >= 0 {
		return r.Parties[i]
	}
	return nil
}

// Seated counts the players, those whose seats are held included.
func (r *Register) Seated() (n int) {
	for _, p := range r.Parties {
		n += len(p.Players)
	}
	return n
}

// Has reports whether a player is of this party.
func (p *Party) Has(player engine.PlayerID) bool {
	return slices.ContainsFunc(p.Players, func(j engine.Join) bool { return j.Player == player })
}

// IDs lists the party's players.
func (p *Party) IDs() (ids []engine.PlayerID) {
	for _, j := range p.Players {
		ids = append(ids, j.Player)
	}
	return ids
}

// assign gives each player an id that is not in use, and a printable name.
func (r *Register) assign(players []engine.Join, first engine.PlayerID) {
	last := &r.LastPlayer
	if first != 0 {
		last = new(first - 1)
	}
	for i := range players {
		for *last++; *last == 0 || slices.ContainsFunc(r.Parties, func(p *Party) bool { return p.Has(*last) }); {
			*last++
		}
		p := &players[i]
		p.Player, p.Name = *last, Name(CleanName(p.Name), *last, p.Bot)
	}
}

// Welcome is what a party is told on entering.
func (r *Register) Welcome(p *Party, tick engine.Tick) []byte {
	players := slices.Clone(p.Players)
	for i := range players {
		players[i].Payload = "" // what the host made of it is not theirs to see
	}
	return wire.JSON(wire.KindWelcome, wire.Welcome{Conn: p.ID, Players: players, Tick: tick, Secret: p.Secret, Epoch: r.Epoch, World: r.World})
}

// hides reports whether a spectator could see what a player cannot.
func (d *Door) hides() bool {
	return d.Plan.Model == foretick.Server && (d.Plan.Profile.InterestRadius > 0 || d.def.Visible != nil)
}

// invites reports whether the host has said yes to this applicant as a spectator.
func (d *Door) invites(a *applicant) bool {
	return d.Plan.Spectators || same(a.hello.Home, d.guard.Home) || d.probe.invited(a.conn.RemoteAddr())
}

// MaySpectate reports whether a party that has no players may see the whole world. An
// admission hook may refuse spectators, so nobody becomes one behind its back.
func (d *Door) MaySpectate(p *Party) bool {
	return p.Home || p.Spectator || d.Plan.Spectators && !d.Plan.Guarded
}

// Depart closes a party's connection, and reports whether its seats are held.
func (d *Door) Depart(now time.Time, p *Party, why *link.Error) (held bool) {
	if p.Conn != nil {
		p.Conn.Close(now, why.Cause, why.Detail)
		delete(d.admitted, p.Conn)
	}
	d.forgetRequests(p)
	p.Conn, p.until, d.changed = nil, now.Add(SeatPatience), true
	if held = len(p.Players) > 0 && slices.Contains([]link.Cause{link.TimedOut, link.Travelled, link.Migrated, link.Rejoin}, why.Cause); !held {
		d.Parties = slices.DeleteFunc(d.Parties, func(o *Party) bool { return o == p })
	}
	return held
}

// Standing is what carries over to a party's new connection from the end that awaited
// its old one: a kick, or else nil.
func Standing(end *link.Error) *link.Error {
	if end != nil && end.Cause == link.Kicked {
		return end
	}
	return nil
}

// Expired removes and returns a party that was held for too long, or else nil.
func (d *Door) Expired(now time.Time) *Party {
	i := slices.IndexFunc(d.Parties, func(p *Party) bool { return p.Conn == nil && now.After(p.until) })
	if i < 0 {
		return nil
	}
	p := d.Parties[i]
	d.Parties, d.changed = slices.Delete(d.Parties, i, i+1), true
	return p
}

// Evict ends the hold on a player's seat, if there is one.
func (d *Door) Evict(player engine.PlayerID) {
	for _, p := range d.Parties {
		if p.Conn == nil && p.Has(player) {
			p.until = time.Time{}
		}
	}
}

// Queued is the most reliable bytes that wait for any one party.
func (r *Register) Queued() (most int) {
	for _, p := range r.Parties {
		if p.Conn != nil {
			most = max(most, p.Conn.Queued())
		}
	}
	return most
}
