package admit

import (
	"cmp"
	"fmt"
	"log/slog"
	"slices"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/seldom"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/stats"
	"github.com/foretick/foretick/net/internal/wire"
)

const (
	// maxStrikes is how many breaches of the protocol earn a party a kick.
	maxStrikes = 3
	// maxExpelled is how many sessions that were put out are remembered.
	maxExpelled = 64
)

// A Register is who is in a match. A host's successors are given it, sealed.
type Register struct {
	// Epoch counts migrations.
	Epoch      int
	Parties    []*Party
	LastPlayer engine.PlayerID
	LastConn   engine.ConnID
	// Begun is set once peers have had their quorum, for which no later world or host waits again.
	Begun bool `json:",omitempty"`
	// Deed is the secret by which newcomers know the host, where there is one.
	Deed []byte `json:",omitempty"`
	// Expelled lets a session that was put out while it was away be told why.
	Expelled []Expulsion

	// Version counts changes, and Arrivals distinct players.
	Version, Arrivals int          `json:"-"`
	Counts            *stats.Host  `json:"-"`
	Log               *slog.Logger `json:"-"`

	seated []engine.PlayerID // scratch
}

// An Expulsion is why a session has no seats any longer.
type Expulsion struct {
	Identity link.PublicKey
	Session  wire.Nonce
	Why      link.Error
}

func (r *Register) find(is func(*Party) bool) *Party {
	if i := slices.IndexFunc(r.Parties, is); i >= 0 {
		return r.Parties[i]
	}
	return nil
}

// Find is the party of an identity, or nil.
func (r *Register) Find(identity link.PublicKey) *Party {
	return r.find(func(p *Party) bool { return p.Identity == identity && !p.Spare })
}

// Holder is the party of a player, or nil.
func (r *Register) Holder(player engine.PlayerID) *Party {
	return r.find(func(p *Party) bool { return p.Has(player) })
}

// Seated counts the players, those whose seats are held included.
func (r *Register) Seated() (n int) {
	for _, p := range r.Parties {
		n += len(p.Players)
	}
	return n
}

// Seat gives a party more players, each with an id that is not in use and a printable name.
// The ids count from first, unless that is zero.
func (r *Register) Seat(p *Party, players []engine.Join, first engine.PlayerID) {
	last := &r.LastPlayer
	if first != 0 {
		last = new(first - 1)
	}
	for _, j := range players {
		*last++
		for *last == 0 || r.Holder(*last) != nil {
			*last++
		}
		j.Player, j.Account = *last, p.account()
		j.Name = match.Name(wire.CleanName(j.Name), j.Player, j.Bot)
		p.Players = append(slices.Clip(p.Players), j)
	}
	r.Arrivals += len(players)
	r.Version++
}

// Begin notes that peers have had their quorum.
func (r *Register) Begin() {
	r.Begun = true
	r.Version++
}

// Unseat takes a player from a party.
func (r *Register) Unseat(p *Party, player engine.PlayerID) {
	p.Players = slices.DeleteFunc(slices.Clone(p.Players), func(j engine.Join) bool { return j.Player == player })
	r.Version++
}

// Remove takes a party out of the register.
func (r *Register) Remove(p *Party) {
	r.Parties = slices.DeleteFunc(r.Parties, func(o *Party) bool { return o == p })
	p.Gone = true
	r.Version++
}

func (r *Register) expel(p *Party, why *link.Error) {
	r.Expelled = append(r.Expelled[max(0, len(r.Expelled)+1-maxExpelled):], Expulsion{p.Identity, p.Session, *why})
}

func (r *Register) expulsion(of *wire.Proof) *link.Error {
	if i := slices.IndexFunc(r.Expelled, func(e Expulsion) bool { return e.Identity == of.Identity && e.Session == of.Session }); i >= 0 {
		return &r.Expelled[i].Why
	}
	return nil
}

// Apply carries out what a confirmed tick asks about one player.
func (r *Register) Apply(e engine.Effect) {
	switch p := r.Holder(e.Player); {
	case p == nil:
	case e.Kind == engine.StrikeEffect:
		r.Strike(p, e.Reason)
	case e.Kind == engine.KickEffect:
		r.Kick(p, e.Reason)
	case e.Kind == engine.PayloadEffect && p.Players[p.index(e.Player)].Payload != e.Payload:
		p.Players = slices.Clone(p.Players)
		p.Players[p.index(e.Player)].Payload = e.Payload
		r.Version++
	}
}

// Strike counts a breach against a party, whichever of its players made it.
func (r *Register) Strike(p *Party, reason string) {
	r.Counts.Strikes++
	r.Log.Warn("strike", "players", p.IDs(), "reason", reason)
	p.Strikes++
	r.Version++
	if p.Strikes >= maxStrikes {
		r.Kick(p, fmt.Sprintf("%d breaches of the protocol, the last: %s", p.Strikes, reason))
	}
}

// Kick puts a party out, even one that was about to be dropped with its seats held.
func (r *Register) Kick(p *Party, reason string) {
	if p.ending == nil || holds(p.ending.Cause) {
		p.ending = &link.Error{Cause: link.Kicked, Detail: reason}
		r.Counts.Kicks++
	}
}

// Vacancy is why so many more players may not enter, or nil.
func (r *Register) Vacancy(asking, seats int, open bool) *link.Error {
	switch seated := r.Seated(); {
	case asking > 1 && asking > seats-seated:
		return &link.Error{Cause: link.Full, Detail: fmt.Sprintf("%d of %d seats are taken, and %d players would join", seated, seats, asking)}
	case asking > 0 && asking > seats-seated:
		return &link.Error{Cause: link.Full, Detail: fmt.Sprintf("%d of %d seats are taken", seated, seats)}
	case asking > 0 && !open:
		return refusal(closedRound)
	}
	return nil
}

// Fit unseats those for whom a new world has no room: bots, then whoever is away, then the
// latest to have come. Their machines stay, and watch.
func (r *Register) Fit(seats int, away func(*Party) bool) (unseated []engine.PlayerID) {
	type seat struct {
		party  *Party
		player engine.PlayerID
		claim  int // the lowest is the strongest
	}
	var all []seat
	for _, p := range r.Parties {
		for _, j := range p.Players {
			s := seat{p, j.Player, 0}
			if j.Bot && p.Home {
				s.claim = 2
			} else if away(p) {
				s.claim = 1
			}
			all = append(all, s)
		}
	}
	seldom.Sort(all, func(a, b seat) int { return cmp.Compare(a.claim, b.claim) })
	for _, s := range all[min(seats, len(all)):] {
		r.Log.Warn("a player has lost their seat, since the new mode has too few", "player", s.player, "seats", seats)
		r.Unseat(s.party, s.player)
		unseated = append(unseated, s.player)
	}
	return unseated
}

// The details of refusals that are given in several places.
const (
	closedRound = "the match is closed to new players"
	seatLost    = "the seat is no longer held"
	tooSlow     = "joining took too long"
	cannotCheck = "the match has changed hosts, and this one cannot check newcomers"
)

func refusal(detail string) *link.Error { return &link.Error{Cause: link.Refused, Detail: detail} }

// ClosedRound is the refusal of a player who comes to a tick on which Rules admit nobody.
func ClosedRound() *link.Error { return refusal(closedRound) }
