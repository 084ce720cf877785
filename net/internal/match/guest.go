package match

import (
	"errors"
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

// weight is about the bytes that it takes to keep an event, even an empty one.
func weight(ev link.Event) int { return len(ev.Data) + 80 }

// A Line is one machine's way to a match. It outlives each connection.
type Line struct {
	Players []*Local
	Meter   Meter
	// Host is where to dial, and Pin the key to expect there unless it is zero.
	Host transport.Addr
	Pin  link.PublicKey
	// Fallbacks are the heirs, as of the last connection.
	Fallbacks []Successor
	Hello     wire.Hello
	Password  Password
	// Candidate offers this machine as a successor. HomeSecret is its Guard's, should it host.
	Candidate  bool
	UploadKbps int
	HomeSecret wire.Secret

	def    *engine.Definition
	asking []*Local // for a seat, in order
	// A successor reaches its own endpoint from home, at inside.
	endpoint, home *link.Endpoint
	inside         transport.Addr

	secret       wire.Secret
	epoch, world int
	past         link.Stats // of the connections that have ended
	began, heard time.Time
	silence      time.Duration
	payload      int
}

// NewLine prepares to join over t. A machine that may host also gives a second
// transport, from which t is reached at inside.
func NewLine(t, home transport.Transport, inside transport.Addr, def *engine.Definition, players []*Local) *Line {
	def.Freeze()
	l := &Line{endpoint: link.NewEndpoint(t, link.Config{}), inside: inside, def: def, Players: players, HomeSecret: NewSecret()}
	if l.Candidate = home != nil; l.Candidate {
		l.home = link.NewEndpoint(home, link.Config{})
	}
	return l
}

// Key is what this machine is known by as a successor.
func (l *Line) Key() link.PublicKey { return l.endpoint.PublicKey() }

// Seated reports whether the line has been welcomed, and so has a seat to return to.
func (l *Line) Seated() bool { return l.secret != wire.Secret{} }

// A Guest is the dialling end of one connection to a match.
type Guest struct {
	*Line
	Conn *link.Conn
	// Plan and Map are set once Admit has reported true.
	Plan  *Plan
	Map   engine.Map
	State State
	// Voted is set if the connection was a standby link, which needs no admission.
	Voted bool
	// Greeted is set once the other end has answered.
	Greeted bool

	to                transport.Addr
	pin               link.PublicKey
	id                engine.ConnID
	loop              *engine.Loop // once it is welcomed
	mapData           []byte
	kept              []link.Event
	bytes             int // in kept
	closed            bool
	owesHello         bool // until its password is stretched
	tended, abandoned time.Time
	progressed        time.Time // in admission
	standby
}

// Dial prepares a connection. It starts when it is first given the time.
func (l *Line) Dial(to transport.Addr, pin link.PublicKey) *Guest {
	return &Guest{Line: l, to: to, pin: pin}
}

// greet says Hello, unless the proof of the password is still being made.
func (g *Guest) greet() {
	g.Greeted = true
	proof, ready := g.ownProof()
	g.owesHello = !ready
	if !ready {
		return
	}
	hello := g.hello(g.Players)
	hello.Resume, hello.Password = g.secret, proof
	g.Tell(wire.JSON(wire.KindHello, hello))
}

func (g *Guest) hello(players []*Local) wire.Hello {
	hello := g.Hello
	hello.Protocol, hello.Schema = wire.Protocol, g.def.Hash
	for _, who := range players {
		hello.Players = append(hello.Players, who.Join)
	}
	return hello
}

// Ready says that the world is built.
func (g *Guest) Ready() {
	var ready wire.Ready
	if g.Plan.Migrates && g.Candidate {
		g.endpoint.Listen(maxVoters)
		ready = wire.Ready{Key: g.endpoint.PublicKey(), UploadKbps: g.UploadKbps}
	}
	if !g.Voted {
		g.Tell(wire.JSON(wire.KindReady, ready))
	}
}

// Welcomed reports whether the host has seated this connection.
func (g *Guest) Welcomed() bool { return g.id != 0 }

// Tell sends a reliable message. If the link has no room the match ends here.
func (g *Guest) Tell(msg []byte) {
	if err := g.Conn.SendReliable(msg); err != nil && !errors.Is(err, link.ErrClosed) {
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
		if g.def.Maps != nil {
			g.Map, err = g.def.Maps.Builtin(plan.Mode)
		}
		if err == nil && plan.hasMap(g.Map.Bytes) && plan.SaveSize == 0 {
			return true, nil
		}
		g.Tell([]byte{byte(wire.KindWantMap)})
		return false, nil
	case kind == wire.KindMap && g.Plan != nil:
		size := g.Plan.MapSize
		if g.mapData = append(g.mapData, body...); len(g.mapData) < size+g.Plan.SaveSize {
			g.State.Progress = float64(len(g.mapData)) / float64(size+g.Plan.SaveSize)
			return false, nil
		}
		if !g.Plan.hasMap(g.mapData[:size]) {
			return false, &link.Error{Cause: link.Failed, Detail: "the host's map is not the one that it named"}
		}
		if g.Map, err = g.def.DecodeMap(g.mapData[:size:size]); err != nil {
			return false, fmt.Errorf("the host's map cannot be played: %w", err)
		}
		g.Map.Save = g.mapData[size:]
		g.mapData, g.State.Progress = nil, 0
		return true, nil
	}
	return false, &link.Error{Cause: link.Failed, Detail: "a message came out of turn"}
}

// Welcome seats the local players as the body of a Welcome says.
func (g *Guest) Welcome(body []byte, l *engine.Loop) (wire.Welcome, bool) {
	w, ok := wire.Parse[wire.Welcome](body)
	if !ok || !g.Seated() && len(w.Players) != len(g.Players) || w.Conn == 0 {
		g.State.Fail(&link.Error{Cause: link.Failed, Detail: "the host's welcome is garbled"})
		return w, false
	}
	g.loop = l
	g.seat(w.Players)
	switch r := &g.Meter.Shared; {
	case !g.Seated():
	case w.Epoch > g.epoch:
		r.Migrations += w.Epoch - g.epoch
	case w.World == g.world:
		r.Reconnects++
	}
	g.id, g.secret, g.epoch, g.world = w.Conn, w.Secret, w.Epoch, w.World
	g.Host, g.Pin = g.Conn.RemoteAddr(), g.Conn.ListenerKey()
	return w, true
}

// Poll returns the next message of the match. The end of the connection goes to State.
func (g *Guest) Poll(now time.Time) (ev link.Event, ok bool) {
	for {
		if ok = len(g.kept) > 0; ok {
			ev, g.kept = g.kept[0], g.kept[1:]
			g.bytes -= weight(ev)
		} else if ev, ok = g.poll(now); !ok {
			if !g.Welcomed() && !g.progressed.IsZero() && now.Sub(g.progressed) > admissionPatience+helloPatience {
				g.State.Fail(&link.Error{Cause: link.TimedOut, Detail: "the host answers, but admits nobody"})
			}
			return ev, false
		}
		if g.read = now; ev.Kind == link.Reliable {
			g.progressed = now
		}
		switch kind, body := wire.KindOf(ev.Data); {
		case ev.Kind == link.Reliable && kind == wire.KindSeating:
			g.hearSeating(body)
		case ev.Kind == link.Closed && g.HandedOver():
			// A host that hands over goes before its successor is there.
			g.abandoned = now
		case ev.Kind == link.Closed:
			g.State.Closed(ev.Err)
			return ev, true
		case !g.hearHost(ev):
			return ev, true
		}
	}
}

func (g *Guest) poll(now time.Time) (link.Event, bool) {
	if g.Conn == nil && g.State.Stage != Ended {
		if g.Conn = g.endpoint.DialPinned(now, g.to, g.pin); g.began.IsZero() {
			g.began = now
		}
	}
	if g.owesHello && g.State.Stage != Ended {
		g.greet()
	}
	for _, endpoint := range [...]*link.Endpoint{g.endpoint, g.home} {
		for endpoint != nil {
			ev, ok := endpoint.Poll(now)
			if !ok {
				break
			}
			if ev.Conn != g.Conn {
				g.hearOther(now, ev)
			} else if ev.Kind == link.Connected {
				g.progressed = now
				g.greet()
			} else {
				g.note(ev)
				return ev, true
			}
		}
	}
	return link.Event{}, false
}

// Waited counts the silence so far, since one that never ends is noted by no packet.
// Call it after reading all that has come.
func (l *Line) Waited(now time.Time) {
	if !l.heard.IsZero() {
		l.silence = max(l.silence, now.Sub(l.heard))
	}
}

func (l *Line) note(ev link.Event) {
	kind, _ := wire.KindOf(ev.Data)
	if l.payload += len(ev.Data); ev.Kind != link.Unreliable || kind != wire.KindSnapshot && kind != wire.KindRecords {
		return
	}
	if !l.heard.IsZero() {
		l.silence = max(l.silence, ev.At.Sub(l.heard))
	}
	if ev.At.After(l.heard) {
		l.heard = ev.At
	}
}

// KeepAlive serves the link for a game that is not updating, and keeps what
// arrives for when it does.
func (g *Guest) KeepAlive(now time.Time) {
	for ev, ok := g.poll(now); ok; ev, ok = g.poll(now) {
		ev.Data = slices.Clone(ev.Data)
		g.kept, g.bytes = append(g.kept, ev), g.bytes+weight(ev)
	}
	fleeting := 0
	for i := len(g.kept) - 1; i >= 0; i-- {
		if g.kept[i].Kind == link.Unreliable {
			if fleeting++; fleeting > keptPayloads {
				g.bytes -= weight(g.kept[i])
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
func (l *Line) Flush(now time.Time) {
	if l.endpoint.Flush(now); l.home != nil {
		l.home.Flush(now)
	}
}

// Close says goodbye, with the cause in State. KeepAlive repeats it until Idle.
func (g *Guest) Close(now time.Time) {
	if g.State.Finish(""); g.closed || g.Conn == nil {
		return
	}
	cause, detail := g.State.Cause(link.Left)
	g.Conn.Close(now, cause, detail)
	if g.id != 0 {
		g.standDown(now)
	}
	g.past, g.closed = g.stats(), true
}

// stats are those of this connection, with the counts of the ones before.
func (g *Guest) stats() link.Stats {
	if g.Conn == nil || g.closed {
		return g.past
	}
	s, p := g.Conn.Stats(), &g.past
	s.BytesReceived, s.BytesSent, s.PacketsLost = s.BytesReceived+p.BytesReceived, s.BytesSent+p.BytesSent, s.PacketsLost+p.PacketsLost
	if s.PeakDown = max(s.PeakDown, p.PeakDown); s.LastHeard.Before(p.LastHeard) {
		s.LastHeard, s.RTT = p.LastHeard, p.RTT
	}
	return s
}

// Idle reports whether the goodbye is over.
func (l *Line) Idle() bool { return l.endpoint.Idle() }
