package match

import (
	"fmt"
	"slices"
	"time"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/schema"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/wire"
	"github.com/foretick/foretick/net/transport"
)

const (
	// keptPayloads is how many unreliable payloads wait for a game that is not
	// updating, and keptBytes how much of the reliable ones.
	keptPayloads = 64
	keptBytes    = 16 << 20
)

// A Guest is the dialling end of a connection to a match.
type Guest struct {
	Conn    *link.Conn
	Players []Local
	// Plan and Map are set once Admit has reported true.
	Plan  *Plan
	Map   engine.Map
	State State

	endpoint *link.Endpoint
	to       transport.Addr
	def      *engine.Definition
	mapData  []byte
	kept     []link.Event
	bytes    int // in kept
	payload  int
	began    time.Time
	silence  time.Duration
	heard    time.Time
	ended    time.Time
}

// Dial prepares to join the match at to. It starts when it is first given the time.
func Dial(t transport.Transport, to transport.Addr, def *engine.Definition, players []Local) *Guest {
	def.Freeze()
	return &Guest{endpoint: link.NewEndpoint(t, link.Config{}), to: to, def: def, Players: players}
}

func (g *Guest) dial(now time.Time) {
	g.Conn, g.began = g.endpoint.Dial(now, g.to), now
	hello := wire.Hello{Protocol: wire.Protocol, Schema: g.def.Hash}
	for _, p := range g.Players {
		hello.Players = append(hello.Players, engine.Join{Name: p.Name, Bot: p.Bot})
	}
	g.Tell(wire.JSON(wire.KindHello, hello))
}

// Tell sends a reliable message. If the link cannot take it the match ends here.
func (g *Guest) Tell(msg []byte) {
	if err := g.Conn.SendReliable(msg); err != nil {
		g.State.Fail(&link.Error{Cause: link.Overloaded, Detail: err.Error()})
	}
}

// Admit carries on with admission, and reports true once the plan and map are here.
func (g *Guest) Admit(now time.Time) bool {
	defer g.Flush(now)
	for g.State.Stage != Ended {
		ev, ok := g.Poll(now)
		if !ok {
			break
		}
		if ev.Kind != link.Reliable {
			continue
		}
		done, err := g.hear(ev.Data)
		if err != nil {
			g.State.Fail(err)
		} else if done {
			return true
		}
	}
	return false
}

func (g *Guest) hear(msg []byte) (done bool, err error) {
	switch kind, body := wire.KindOf(msg); {
	case kind == wire.KindSchema:
		packed, _ := wire.Parse[[]byte](body)
		theirs, _ := Expand(packed)
		return false, &link.Error{Cause: link.WrongSchema, Detail: CleanLine(schema.Mismatch(g.def.Description, string(theirs), "the host")), Remote: true}
	case kind == wire.KindOffer && g.Plan == nil:
		plan, _ := wire.Parse[Plan](body)
		if err := plan.check(); err != nil {
			return false, fmt.Errorf("the host offers a match that cannot be played: %w", err)
		}
		g.Plan, g.State.Stage = &plan, Loading
		if g.def.Maps == nil {
			return true, nil
		}
		if g.Map, err = g.def.Maps.Builtin(plan.Mode); err == nil && plan.hasMap(g.Map.Bytes) {
			return true, nil
		}
		g.Tell([]byte{byte(wire.KindWantMap)})
		return false, nil
	case kind == wire.KindMap && g.Plan != nil:
		if g.mapData = append(g.mapData, body...); len(g.mapData) < g.Plan.MapSize {
			g.State.Progress = float64(len(g.mapData)) / float64(g.Plan.MapSize)
			return false, nil
		}
		if !g.Plan.hasMap(g.mapData) {
			return false, &link.Error{Cause: link.Failed, Detail: "the host's map is not the one that it named"}
		}
		if g.Map, err = g.def.DecodeMap(g.mapData); err != nil {
			return false, fmt.Errorf("the host's map cannot be played: %w", err)
		}
		g.mapData, g.State.Progress = nil, 0
		return true, nil
	}
	return false, &link.Error{Cause: link.Failed, Detail: "a message came out of turn"}
}

// Welcome seats the local players as the body of a Welcome says.
func (g *Guest) Welcome(body []byte, l *engine.Loop) (wire.Welcome, bool) {
	w, ok := wire.Parse[wire.Welcome](body)
	if !ok || len(w.Players) != len(g.Players) || w.Conn == 0 {
		g.State.Fail(&link.Error{Cause: link.Failed, Detail: "the host's welcome is garbled"})
		return w, false
	}
	for i, p := range w.Players {
		g.Players[i].Name = CleanName(p.Name)
		Seat(l, p.Player, g.Players[i])
	}
	return w, true
}

// Poll returns the next message. The end of the connection goes to State.
func (g *Guest) Poll(now time.Time) (ev link.Event, ok bool) {
	if ok = len(g.kept) > 0; ok {
		ev, g.kept = g.kept[0], g.kept[1:]
		g.bytes -= len(ev.Data)
	} else if ev, ok = g.poll(now); !ok {
		return ev, false
	}
	if ev.Kind == link.Closed {
		g.State.Closed(ev.Err)
	}
	return ev, true
}

func (g *Guest) poll(now time.Time) (link.Event, bool) {
	if g.Conn == nil && g.State.Stage != Ended {
		g.dial(now)
	}
	ev, ok := g.endpoint.Poll(now)
	g.payload += len(ev.Data)
	if ok && ev.Kind == link.Unreliable {
		if !g.heard.IsZero() {
			g.silence = max(g.silence, ev.At.Sub(g.heard))
		}
		if ev.At.After(g.heard) {
			g.heard = ev.At
		}
	}
	return ev, ok
}

// KeepAlive serves the link for a game that is not updating, and keeps what
// arrives for when it does.
func (g *Guest) KeepAlive(now time.Time) {
	for ev, ok := g.poll(now); ok; ev, ok = g.poll(now) {
		ev.Data = slices.Clone(ev.Data)
		g.kept, g.bytes = append(g.kept, ev), g.bytes+len(ev.Data)
	}
	fleeting := 0
	for i := len(g.kept) - 1; i >= 0; i-- {
		if g.kept[i].Kind == link.Unreliable {
			if fleeting++; fleeting > keptPayloads {
				g.bytes -= len(g.kept[i].Data)
				g.kept = slices.Delete(g.kept, i, i+1)
			}
		}
	}
	if g.bytes > keptBytes {
		g.State.Fail(&link.Error{Cause: link.Overloaded, Detail: "the game stopped updating"})
		g.Close(now)
	}
	g.Flush(now)
}

// Flush runs the link's timers.
func (g *Guest) Flush(now time.Time) { g.endpoint.Flush(now) }

// Close says goodbye, with the cause in State. KeepAlive repeats it until Idle.
func (g *Guest) Close(now time.Time) {
	if g.State.Finish(""); g.ended.IsZero() && g.Conn != nil {
		g.ended = now
		cause, detail := g.State.Cause(link.Left)
		g.Conn.Close(now, cause, detail)
	}
}

// Idle reports whether the goodbye is over.
func (g *Guest) Idle() bool { return g.endpoint.Idle() }
