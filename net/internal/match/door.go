package match

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/foretick/foretick/internal/bitio"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/text"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/wire"
	"github.com/foretick/foretick/net/transport"
)

const (
	// admissionPatience is how long an applicant may take over one step, such as
	// building its world.
	admissionPatience = 30 * time.Second
	helloPatience     = 5 * time.Second
	mapChunk          = 8 << 10
	// maxRequest bounds a reliable message from anyone but a peer, who may supply a world.
	maxRequest = 64 << 10
	// maxEvents is how many a host takes between flushes, so that a flood cannot stop its ticks.
	maxEvents = 1 << 15

	seatLost = "the seat is no longer held"
	tooSlow  = "joining took too long"

	cannotCheck = "the match has changed hosts, and this one cannot check newcomers"
)

// A Guard is what a host demands of a newcomer.
type Guard struct {
	Password Password
	// Admit starts to consider a newcomer. It may change h until it has answered. The
	// newcomer reads the text of its error.
	Admit func(from transport.Addr, h *wire.Hello) <-chan error
	// Home is how the host's own players and bots are known.
	Home wire.Secret
}

// A Door takes connections through admission, and keeps the register. It outlives
// a travel, which replaces the server or hub behind it.
type Door struct {
	*link.Endpoint
	Register
	Plan *Plan
	Map  engine.Map
	// Open reports whether the rules admit players.
	Open func() bool
	// Arrivals counts distinct players.
	Arrivals int
	// Draining, if set, is why no newcomer is admitted. Those with a seat may still return.
	Draining string
	// Deposed is set once another machine has taken over.
	Deposed *link.Error

	def      *engine.Definition
	guard    Guard
	probe    *Probe
	shut     *link.Error
	waiting  []*applicant
	requests []*request
	polled   int
	admitted map[*link.Conn]*Party
	succession
}

type applicant struct {
	conn     *link.Conn
	hello    *wire.Hello
	deadline time.Time
	verdict  <-chan error // until the guard has answered
	vetted   bool         // as a newcomer, and not let by on a party's secret
	wantsMap bool
	early    []byte // a hello that waits for the host to stretch its password
	unsent   []byte
}

// An Arrival is an event of a party's connection. After Connected, any earlier
// connection of the party's has been closed.
type Arrival struct {
	link.Event
	Party *Party
	// Voted is set for one that came on a standby link, and has had no Offer.
	Voted bool
	// With no Event, one of these says that the party has one player more, or fewer.
	Added   engine.Join
	Removed engine.PlayerID
}

// NewDoor admits through e. Replan must follow.
func NewDoor(e *link.Endpoint, guard Guard, probe *Probe) *Door {
	return &Door{Endpoint: e, Register: Register{Host: NewSecret()}, guard: guard, probe: probe, admitted: map[*link.Conn]*Party{}}
}

// Replan sets the match that is behind the door.
func (d *Door) Replan(def *engine.Definition, plan *Plan, m engine.Map) {
	def.Freeze()
	d.def, d.Plan, d.Map, d.shut = def, plan, m, nil
	_, d.Secrets = plan.split(def)
	d.Listen(plan.Connections())
	d.expectedProof() // so that it is ready for the first newcomer
}

// Poll returns the next event of an admitted connection.
func (d *Door) Poll(now time.Time) (Arrival, bool) {
	for d.polled < maxEvents {
		d.polled++
		ev, ok := d.Endpoint.Poll(now)
		if !ok {
			break
		}
		if p := d.admitted[ev.Conn]; p != nil {
			if ev.Kind == link.Reliable {
				if err := p.allowance.charge(now, len(p.Players)); err != nil {
					ev.Conn.Close(now, err.Cause, err.Detail)
					ev = link.Event{Kind: link.Closed, Conn: ev.Conn, At: ev.At, Err: err}
				}
			}
			if gone, heard := d.hearOfSeat(now, p, ev); gone != 0 {
				return Arrival{Party: p, Removed: gone}, true
			} else if !heard && !d.hearOfSuccessor(now, p, ev) {
				return Arrival{Event: ev, Party: p}, true
			}
			continue
		}
		if d.hearFromDeposed(now, ev) {
			continue
		}
		if ev.Kind == link.Connected {
			ev.Conn.Limit(maxRequest)
			d.waiting = append(d.waiting, &applicant{conn: ev.Conn, deadline: now.Add(helloPatience)})
		}
		i := slices.IndexFunc(d.waiting, func(a *applicant) bool { return a.conn == ev.Conn })
		if i < 0 || ev.Kind == link.Connected {
			continue
		}
		a := d.waiting[i]
		party, refusal := d.hear(now, a, ev)
		if party != nil || refusal != nil || ev.Kind == link.Closed {
			d.waiting = slices.Delete(d.waiting, i, i+1)
		}
		if refusal != nil {
			a.conn.Close(now, refusal.Cause, refusal.Detail)
		} else if party != nil {
			d.LastConn++
			party.ID = d.LastConn
			d.Attach(now, party, a.conn)
			return Arrival{Event: link.Event{Kind: link.Connected, Conn: a.conn, At: ev.At}, Party: party, Voted: a.hello == nil}, true
		}
	}
	return d.grant(now)
}

// Attach makes conn the party's connection.
func (d *Door) Attach(now time.Time, p *Party, conn *link.Conn) {
	if p.Conn != nil {
		p.Conn.Close(now, link.Left, "its players came back on another connection")
		delete(d.admitted, p.Conn)
	}
	d.waiting = slices.DeleteFunc(d.waiting, func(a *applicant) bool { return a.conn == conn })
	if d.forgetRequests(p); d.Plan.Model.Peers() {
		conn.Limit(link.MaxMessage)
	}
	p.Conn, d.admitted[conn], d.changed = conn, p, true
	p.told, p.supplied, p.allowance = "", false, newAllowance(now, len(p.Players))
}

func (d *Door) hear(now time.Time, a *applicant, ev link.Event) (*Party, *link.Error) {
	kind, body := wire.KindOf(ev.Data)
	switch {
	case ev.Kind == link.Closed:
	case d.shut != nil && d.shut.Cause == link.Migrated:
		return nil, d.shut
	case d.shut != nil:
		return nil, &link.Error{Cause: link.Refused, Detail: "the match is over"}
	case ev.Kind == link.Unreliable && (kind == wire.KindStandby || kind == wire.KindVote):
		return d.hearStandby(now, a, kind, body)
	case ev.Kind != link.Reliable:
	case a.verdict != nil || a.early != nil:
		return nil, &link.Error{Cause: link.Failed, Detail: "a message came out of turn"}
	case kind == wire.KindHello && a.hello == nil:
		return nil, d.greet(now, a, body)
	case kind == wire.KindWantMap && a.hello != nil && !a.wantsMap:
		a.wantsMap, a.unsent = true, d.Map.Bytes
		if d.Plan.SaveSize > 0 {
			a.unsent = slices.Concat(d.Map.Bytes, d.Map.Save)
		}
	case kind == wire.KindReady && a.hello != nil:
		return d.enter(a, body)
	default:
		return nil, &link.Error{Cause: link.Failed, Detail: "a message came out of turn"}
	}
	return nil, nil
}

func (d *Door) greet(now time.Time, a *applicant, body []byte) *link.Error {
	hello, ok := wire.Parse[wire.Hello](body)
	switch {
	case !ok || hello.Protocol != wire.Protocol || len(hello.Credential) > wire.MaxCredential:
		return &link.Error{Cause: link.WrongProtocol, Detail: fmt.Sprintf("the host speaks protocol %d", wire.Protocol)}
	case hello.Epoch > d.Epoch && same(hello.Resume, d.Host):
		d.Deposed = &link.Error{Cause: link.Migrated, Detail: fmt.Sprintf("while this one was cut off, the players went on at %s", a.conn.RemoteAddr())}
		return &link.Error{Cause: link.Migrated}
	case hello.Schema != d.def.Hash:
		_ = a.conn.SendReliable(wire.JSON(wire.KindSchema, Compress([]byte(d.def.Description)))) // the refusal stands without it
		return &link.Error{Cause: link.WrongSchema}
	case d.mustWait(&hello):
		a.early, a.deadline = slices.Clone(body), now.Add(admissionPatience)
		return nil
	}
	a.hello, a.deadline = &hello, now.Add(admissionPatience)
	if a.vetted = d.Find(hello.Resume) == nil; a.vetted {
		if refusal := cmp.Or(d.checkPassword(&hello), d.vet(&hello), d.room(a)); refusal != nil {
			return refusal
		}
		if d.guard.Admit != nil && !same(hello.Home, d.guard.Home) {
			a.verdict = d.guard.Admit(a.conn.RemoteAddr(), a.hello)
			return nil
		}
	}
	d.offer(a)
	return nil
}

func (d *Door) offer(a *applicant) {
	offer, _ := d.Plan.split(d.def)
	_ = a.conn.SendReliable(wire.JSON(wire.KindOffer, offer)) // the queue is empty
}

// vet decides about a newcomer.
func (d *Door) vet(h *wire.Hello) *link.Error {
	g := &d.guard
	refuse := func(why string) *link.Error { return &link.Error{Cause: link.Refused, Detail: why} }
	for _, j := range h.Players {
		if _, err := d.def.DecodePayload(j.Payload); err != nil {
			return refuse("the payload cannot be read: " + err.Error())
		}
	}
	switch {
	case same(h.Home, g.Home):
		return nil
	case d.Plan.Guarded && g.Admit == nil:
		return refuse(cannotCheck)
	}
	if err := d.Plan.Crossplay.Admits(d.Plan.Device, h.Device); err != nil && len(h.Players) > 0 {
		return refuse(err.Error())
	}
	return nil
}

func (d *Door) room(a *applicant) *link.Error {
	h := a.hello
	if h.Resume != (wire.Secret{}) && len(h.Players) > 0 {
		return &link.Error{Cause: link.Refused, Detail: seatLost}
	}
	if len(h.Players) == 0 && d.hides() && !d.invites(a) {
		return &link.Error{Cause: link.Refused, Detail: "this match hides things from its players, and its host allows no spectators"}
	}
	return d.vacancy(len(h.Players))
}

func (d *Door) enter(a *applicant, body []byte) (*Party, *link.Error) {
	p := d.Find(a.hello.Resume)
	if p == nil {
		if !a.vetted {
			return nil, &link.Error{Cause: link.Refused, Detail: seatLost}
		}
		if refusal := d.room(a); refusal != nil {
			return nil, refusal
		}
		p = &Party{Secret: NewSecret(), Players: a.hello.Players, Spectator: len(a.hello.Players) == 0 && d.invites(a)}
		d.assign(p.Players, d.probe.firstID(a.conn.RemoteAddr(), false))
		d.Parties, d.Arrivals = append(d.Parties, p), d.Arrivals+len(p.Players)
	}
	ready, _ := wire.Parse[wire.Ready](body)
	p.Home, p.candidacy = same(a.hello.Home, d.guard.Home), candidacy{Key: ready.Key, UploadKbps: ready.UploadKbps}
	return p, nil
}

// CleanName cuts a player's name to size, and drops what is unsafe to show.
func CleanName(name string) string { return text.Name(name, wire.MaxName) }

// ReadJoin reads a join, and cleans its name.
func ReadJoin(r *bitio.Reader) engine.Join {
	j := wire.ReadJoin(r)
	j.Name = CleanName(j.Name)
	return j
}

// Refusal is why no more players may enter, or nil.
func Refusal(asking, seated, seats int, open bool) *link.Error {
	switch {
	case asking > 0 && asking > seats-seated:
		return &link.Error{Cause: link.Full, Detail: fmt.Sprintf("%d of %d seats are taken", seated, seats)}
	case asking > 0 && !open:
		return &link.Error{Cause: link.Refused, Detail: "the match is closed to new players"}
	}
	return nil
}

// Flush sends maps, turns away the slow, and runs the link's timers.
func (d *Door) Flush(now time.Time) {
	d.polled = 0
	d.waiting = slices.DeleteFunc(d.waiting, func(a *applicant) bool {
		if refusal := d.greetEarly(now, a); refusal != nil {
			a.conn.Close(now, refusal.Cause, refusal.Detail)
			return true
		}
		select {
		case err := <-a.verdict:
			if a.verdict = nil; err != nil {
				a.conn.Close(now, link.Refused, err.Error())
				return true
			}
			d.offer(a)
		default:
		}
		for len(a.unsent) > 0 && a.conn.Queued() < 8*mapChunk {
			n := min(len(a.unsent), mapChunk)
			if a.conn.SendReliable(append([]byte{byte(wire.KindMap)}, a.unsent[:n]...)) != nil {
				break
			}
			a.unsent, a.deadline = a.unsent[n:], now.Add(admissionPatience)
		}
		late := now.After(a.deadline)
		if late {
			a.conn.Close(now, link.TimedOut, tooSlow)
		}
		return late
	})
	if d.shut == nil {
		d.Publish(now)
		d.announce(now)
	}
	d.Endpoint.Flush(now)
}

// Shut ends every connection, and turns away all who come before the next Replan.
// For a travel, the players' seats are held.
func (d *Door) Shut(now time.Time, cause link.Cause, detail string) {
	for _, a := range d.waiting {
		a.conn.Close(now, cause, detail)
	}
	for _, p := range slices.Clone(d.Parties) {
		d.Depart(now, p, &link.Error{Cause: cause, Detail: detail})
	}
	d.recallHeralds(now)
	d.waiting, d.shut, d.order = nil, &link.Error{Cause: cause, Detail: detail}, Order{}
}

// Linger keeps a shut door saying its goodbyes.
func (d *Door) Linger(now time.Time) {
	for _, ok := d.Poll(now); ok; _, ok = d.Poll(now) {
	}
	d.Flush(now)
}
