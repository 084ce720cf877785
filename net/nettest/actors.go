package nettest

import (
	"encoding/binary"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/admit"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/lobby"
	"github.com/foretick/foretick/net/lobby/token"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/net/transport"
)

const (
	// fullCast is the fewest guests of whom a majority outlives the host and any one other.
	fullCast = 4
	// leastHold is the shortest SeatHold of a trial. It outlasts each mishap.
	leastHold = 30 * time.Second
	// pingEvery is how often each player sends a command.
	pingEvery = 200 * time.Millisecond
)

// A troupe is who takes part in a trial.
type troupe struct {
	actors []*actor
	// seats is how many the match began with, and freeSeats those that are left for latecomers.
	seats, freeSeats int
	hostKey          play.Key
	witnesses        []*witness
}

// A fate is what is to become of an actor.
type fate uint8

const (
	staying     fate = iota
	replaceable      // a host that has been cut off, and may find that the match has gone on without it
	gone             // it has left, or the rules have put it out
	killed
)

// An actor is the people at one machine, through all of its sessions. Offline they share one.
type actor struct {
	machine *machine
	clients []*Client
	fate    fate
	// admitted is set once it has been seen to play, and struck once a mishap has picked it.
	admitted, struck bool
	late             bool // it came by a late join

	world    *foretick.Context
	pingedAt time.Duration
	// calmFrom is since when the trial has had nothing left to do.
	calmFrom time.Duration
}

func (a *actor) String() string {
	return fmt.Sprintf("%s, with players %v", a.machine.witness.name, a.players())
}

func (a *actor) status() play.Status { return a.machine.session.Status() }

func (a *actor) hosted() bool { return a.machine.cores.Host() != nil }

func (a *actor) live() bool {
	return a.fate != gone && !a.machine.dead && a.status().State != play.Ended
}

func (a *actor) players() (ids []foretick.PlayerID) {
	for _, c := range a.clients {
		if !c.spectator {
			ids = append(ids, c.Player())
		}
	}
	return ids
}

// playing reports whether, since all went calm, it has heard the world go on and each of its players has been answered.
func (a *actor) playing() bool {
	status, w := a.status(), a.machine.witness
	unanswered := func(p foretick.PlayerID) bool { return w.answered[p] <= a.calmFrom }
	return status.State == play.Playing && !status.Reconnecting && w.heardAt > a.calmFrom && !slices.ContainsFunc(a.players(), unanswered)
}

// shutOut reports whether the game's rules have refused it.
func (a *actor) shutOut() bool {
	return a.status().Cause == play.Refused && strings.Contains(a.status().Reason, admit.ClosedRound().Detail)
}

// shrunk reports whether the match has travelled to a mode with fewer seats.
func (tr *trial) shrunk() bool { return tr.plan().Seats < tr.seats }

// kicked notes that the game's rules have put some players out.
func (tr *trial) kicked(players []foretick.PlayerID) {
	for _, a := range tr.actors {
		if slices.ContainsFunc(a.players(), func(p foretick.PlayerID) bool { return slices.Contains(players, p) }) && a.fate == staying {
			a.fate = gone
		}
	}
}

func (a *actor) act(tr *trial) {
	if a.fate == gone || a.machine.dead || tr.clock-a.pingedAt < pingEvery {
		return
	}
	c := a.machine.session.Context()
	if c == nil {
		return
	}
	if tr.shrunk() && a.status().State == play.Playing {
		for _, client := range a.clients {
			client.spectator = client.spectator || !slices.Contains(a.machine.session.Players(), client.Player())
		}
	}
	if c != a.world {
		for _, client := range a.clients {
			client.Bot(foretick.Fight) // one that remembers no other world
		}
	}
	a.world, a.pingedAt = c, tr.clock
	for _, p := range a.players() {
		if c.IsLocal(p) {
			a.machine.witness.ping(c, p)
		}
	}
}

func (a *actor) leave() {
	a.fate = gone
	a.clients[0].Leave()
}

func (tr *trial) actorOf(mc *machine) *actor {
	if i := slices.IndexFunc(tr.actors, func(a *actor) bool { return a.machine == mc }); i >= 0 {
		return tr.actors[i]
	}
	return nil
}

func (tr *trial) plan() *match.Plan { return tr.match.hostMachine().plan() }

// cast seats as many of the guests and the couch player as leave room for the latecomers.
func (tr *trial) cast() {
	m := tr.match
	tr.seats = tr.plan().Seats
	seats := tr.seats - m.config.Bots
	if !tr.dedicated {
		seats--
		tr.enlist(m.Host())
	}
	tr.freeSeats = min(tr.count(lateJoin), max(seats-1, 0))
	seats -= tr.freeSeats
	guests := min(seats, fullCast)
	couch := seats > fullCast
	if !couch && seats > 2 && tr.random.Chance(0.3) {
		couch, guests = true, seats-1
	}
	for n := range guests {
		players := 1
		if couch && n == guests/2 {
			players = 2
		}
		tr.enlist(m.JoinTogether(tr.setup.Link, players)...)
	}
	if tr.model != foretick.Offline {
		tr.enlist(m.Spectate(tr.setup.Link))
	}
}

func (tr *trial) enlist(clients ...*Client) *actor {
	a := &actor{machine: clients[0].machine, clients: clients, calmFrom: tr.clock}
	tr.actors = append(tr.actors, a)
	return a
}

// tryConnect is nil while the relay is down, or has yet to hear of the room.
func (tr *trial) tryConnect() transport.Transport {
	if r := tr.match.room; r != nil && r.stop == nil {
		return nil
	}
	socket, err := tr.match.connect("")
	if err != nil {
		return nil
	}
	return socket
}

// tryJoin is nil if no session could be opened.
func (tr *trial) tryJoin(players int) *actor {
	m := tr.match
	if tr.model == foretick.Offline {
		c := m.Host().AddPlayer(foretick.Payload{})
		a := tr.enlist(c)
		if c.Refusal() != nil {
			a.fate = gone
		}
		return a
	}
	socket := tr.tryConnect()
	if socket == nil {
		return nil
	}
	a := tr.enlist(m.joinOn(socket, tr.setup.Link, players, nil)...)
	a.late = true
	return a
}

func keyOf(seed uint64, whose string) (key play.Key) {
	binary.BigEndian.PutUint64(key[1:], engine.Derive(seed, whose))
	return key
}

// tune holds seats for long enough to outlast the mishaps.
func (tr *trial) tune(p *foretick.Profile) {
	if tune := tr.setup.Match.Tune; tune != nil {
		tune(p)
	}
	p.SeatHold = max(p.SeatHold, leastHold)
}

// outfit gives each machine what it would have in a shipped game, and a witness.
func (tr *trial) outfit(mc *machine, c *play.Config) {
	n := len(tr.witnesses)
	w := newWitness(fmt.Sprint("machine ", n), tr)
	mc.witness, tr.witnesses = w, append(tr.witnesses, w)
	c.Log = slog.New(storyHandler{&tr.story, w})
	c.Tune = tr.tune
	if c.Identity != nil && mc.dialled != "" {
		return // it has been restarted
	}
	c.Identity, c.UploadKbps = play.NewIdentity(keyOf(tr.seed, w.name)), 100_000/(n+1)
	if mc.dialled == "" {
		c.Key = tr.hostKey
	} else {
		c.Password = tr.match.host.config.Password
	}
	if !tr.tokens {
		return
	}
	issuer := token.NewIssuer(keyOf(tr.seed, "issuer"))
	grant := token.Grant{Account: lobby.Account{ID: w.name}, Address: hostName + ":1", Key: tr.hostKey.Public(), Expires: time.Now().Add(time.Hour)}
	signed, err := issuer.Issue(grant)
	if err != nil {
		tr.match.t.Fatal(err)
	}
	c.Credential, c.Admit = []byte(signed), lobby.Admit(token.Verifier{Issuer: issuer.Public(), Key: tr.hostKey.Public()})
}
