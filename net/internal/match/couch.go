package match

import (
	"cmp"
	"slices"
	"time"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/wire"
)

// maxRequests bounds the players that one machine may be asking to add.
const maxRequests = 16

// A request is a party's for one more player.
type request struct {
	party    *Party
	deadline time.Time
	hello    wire.Hello
	verdict  <-chan error
	refusal  *link.Error
}

// hearOfSeat takes a message that adds or removes one of a party's players.
func (d *Door) hearOfSeat(now time.Time, p *Party, ev link.Event) (removed engine.PlayerID, heard bool) {
	switch kind, body := wire.KindOf(ev.Data); {
	case ev.Kind != link.Reliable:
	case kind == wire.KindRemove:
		if removed, _ = wire.Parse[engine.PlayerID](body); !p.Has(removed) {
			return 0, true
		}
		p.Players, d.changed = slices.DeleteFunc(slices.Clone(p.Players), func(j engine.Join) bool { return j.Player == removed }), true
		return removed, true
	case kind == wire.KindAdd:
		hello, ok := wire.Parse[wire.Hello](body)
		others := slices.DeleteFunc(slices.Clone(d.requests), func(r *request) bool { return r.party != p })
		if !ok || len(hello.Players) != 1 || len(hello.Credential) > wire.MaxCredential || len(others) >= maxRequests {
			return 0, false
		}
		r := &request{party: p, deadline: now.Add(admissionPatience), hello: hello, refusal: cmp.Or(d.vet(&hello), d.vacancy(1))}
		if r.refusal == nil && d.guard.Admit != nil && !p.Home {
			r.verdict = d.guard.Admit(p.Conn.RemoteAddr(), &r.hello)
		}
		d.requests = append(d.requests, r)
		return 0, true
	}
	return 0, false
}

func (d *Door) forgetRequests(p *Party) {
	d.requests = slices.DeleteFunc(d.requests, func(r *request) bool { return r.party == p })
}

// grant answers the requests that are decided, each party's in order, up to the
// first that seats a player.
func (d *Door) grant(now time.Time) (Arrival, bool) {
	for i := 0; i < len(d.requests); i++ {
		r := d.requests[i]
		select {
		case err := <-r.verdict:
			if r.verdict = nil; err != nil {
				r.refusal = &link.Error{Cause: link.Refused, Detail: err.Error()}
			}
		default:
			if r.verdict != nil && now.After(r.deadline) {
				r.verdict, r.refusal = nil, &link.Error{Cause: link.TimedOut, Detail: tooSlow}
			}
		}
		if r.verdict != nil || slices.ContainsFunc(d.requests[:i], func(o *request) bool { return o.party == r.party }) {
			continue
		}
		d.requests, i = slices.Delete(d.requests, i, i+1), i-1
		p, answer := r.party, wire.Seating{Refusal: cmp.Or(r.refusal, d.vacancy(1))}
		if answer.Refusal == nil {
			d.assign(r.hello.Players, d.probe.firstID(p.Conn.RemoteAddr(), true))
			p.Players, d.Arrivals, d.changed = append(slices.Clip(p.Players), r.hello.Players[0]), d.Arrivals+1, true
			answer.Player = engine.Join{Player: r.hello.Players[0].Player, Name: r.hello.Players[0].Name}
		}
		_ = p.Conn.SendReliable(wire.JSON(wire.KindSeating, answer)) // a full queue ends the connection by other means
		if answer.Refusal == nil {
			return Arrival{Party: p, Added: r.hello.Players[0]}, true
		}
	}
	return Arrival{}, false
}
