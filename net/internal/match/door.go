package match

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/schema"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/wire"
)

const (
	// admissionPatience is how long an applicant may take over one step, such as
	// building its world.
	admissionPatience = 30 * time.Second
	helloPatience     = 5 * time.Second
	mapChunk          = 8 << 10
)

// A Door takes connections through admission, and passes on the rest.
type Door struct {
	*link.Endpoint
	// Room returns nil if that many more players may enter, else why not.
	Room func(players int) *link.Error

	def     *engine.Definition
	plan    *Plan
	mapData []byte
	waiting []*applicant
	lastID  engine.PlayerID
}

type applicant struct {
	conn     *link.Conn
	hello    *wire.Hello
	deadline time.Time
	wantsMap bool
	unsent   []byte
}

// An Arrival is an event of an admitted connection. Connected comes with the players.
type Arrival struct {
	link.Event
	Players []engine.Join // without ids
}

// NewDoor admits through e to the planned match.
func NewDoor(e *link.Endpoint, def *engine.Definition, plan *Plan, m engine.Map) *Door {
	def.Freeze()
	return &Door{Endpoint: e, def: def, plan: plan, mapData: m.Bytes}
}

// Poll returns the next event of an admitted connection.
func (d *Door) Poll(now time.Time) (Arrival, bool) {
	for {
		ev, ok := d.Endpoint.Poll(now)
		if !ok {
			return Arrival{}, false
		}
		if ev.Kind == link.Connected {
			d.waiting = append(d.waiting, &applicant{conn: ev.Conn, deadline: now.Add(helloPatience)})
			continue
		}
		i := slices.IndexFunc(d.waiting, func(a *applicant) bool { return a.conn == ev.Conn })
		if i < 0 {
			return Arrival{Event: ev}, true
		}
		a := d.waiting[i]
		var ready bool
		var refusal *link.Error
		if ev.Kind == link.Reliable {
			ready, refusal = d.hear(now, a, ev.Data)
		}
		if ready || refusal != nil || ev.Kind == link.Closed {
			d.waiting = slices.Delete(d.waiting, i, i+1)
		}
		if refusal != nil {
			a.conn.Close(now, refusal.Cause, refusal.Detail)
		} else if ready {
			return Arrival{link.Event{Kind: link.Connected, Conn: a.conn, At: ev.At}, a.hello.Players}, true
		}
	}
}

func (d *Door) hear(now time.Time, a *applicant, msg []byte) (ready bool, refusal *link.Error) {
	switch kind, body := wire.KindOf(msg); {
	case kind == wire.KindHello && a.hello == nil:
		hello, ok := wire.Parse[wire.Hello](body)
		if !ok || hello.Protocol != wire.Protocol {
			return false, &link.Error{Cause: link.WrongProtocol, Detail: fmt.Sprintf("the host speaks protocol %d", wire.Protocol)}
		}
		if hello.Schema != d.def.Hash {
			_ = a.conn.SendReliable(wire.JSON(wire.KindSchema, Compress([]byte(d.def.Description)))) // the refusal stands without it
			return false, &link.Error{Cause: link.WrongSchema}
		}
		if refusal = d.Room(len(hello.Players)); refusal == nil {
			a.hello, a.deadline = &hello, now.Add(admissionPatience)
			_ = a.conn.SendReliable(wire.JSON(wire.KindOffer, d.plan)) // the queue is empty
		}
		return false, refusal
	case kind == wire.KindWantMap && a.hello != nil && !a.wantsMap:
		a.wantsMap, a.unsent = true, d.mapData
		return false, nil
	case kind == wire.KindReady && a.hello != nil:
		return true, d.Room(len(a.hello.Players))
	}
	return false, &link.Error{Cause: link.Failed, Detail: "a message came out of turn"}
}

// Assign gives each player an id that is not in use, and a printable name.
func (d *Door) Assign(conn *link.Conn, players []engine.Join, probe *Probe, inUse func(engine.PlayerID) bool) {
	last := &d.lastID
	if probe.FirstID != nil {
		if first := probe.FirstID(conn.RemoteAddr()); first != 0 {
			last = new(first - 1)
		}
	}
	for i := range players {
		for *last++; *last == 0 || inUse(*last); {
			*last++
		}
		p := &players[i]
		p.Player, p.Name = *last, Name(CleanName(p.Name), *last, p.Bot)
	}
}

// CleanName cuts a name to size, and drops what cannot be printed.
func CleanName(name string) string {
	return strings.TrimSpace(schema.Clip(strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return -1
	}, name), wire.MaxName))
}

// Refusal is why no more players may enter, or nil.
func Refusal(asking, seated, seats int, open bool) *link.Error {
	switch {
	case asking > seats-seated:
		return &link.Error{Cause: link.Full, Detail: fmt.Sprintf("%d of %d seats are taken", seated, seats)}
	case asking > 0 && !open:
		return &link.Error{Cause: link.Refused, Detail: "the match is closed to new players"}
	}
	return nil
}

// Flush sends maps, turns away the slow, and runs the link's timers.
func (d *Door) Flush(now time.Time) {
	d.waiting = slices.DeleteFunc(d.waiting, func(a *applicant) bool {
		for len(a.unsent) > 0 && a.conn.Queued() < 8*mapChunk {
			n := min(len(a.unsent), mapChunk)
			if err := a.conn.SendReliable(append([]byte{byte(wire.KindMap)}, a.unsent[:n]...)); errors.Is(err, link.ErrBackPressure) {
				break
			}
			a.unsent, a.deadline = a.unsent[n:], now.Add(admissionPatience)
		}
		late := now.After(a.deadline)
		if late {
			a.conn.Close(now, link.TimedOut, "joining took too long")
		}
		return late
	})
	d.Endpoint.Flush(now)
}

// Shut turns away those who are waiting, and all who come later.
func (d *Door) Shut(now time.Time, cause link.Cause, detail string) {
	for _, a := range d.waiting {
		a.conn.Close(now, cause, detail)
	}
	d.waiting = nil
	d.Room = func(int) *link.Error { return &link.Error{Cause: link.Refused, Detail: "the match is over"} }
}

// Linger keeps a shut door saying its goodbyes.
func (d *Door) Linger(now time.Time) {
	for _, ok := d.Poll(now); ok; _, ok = d.Poll(now) {
	}
	d.Flush(now)
}
