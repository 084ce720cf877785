package play

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/logs"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/solo"
	"github.com/foretick/foretick/net/internal/weather"
	"github.com/foretick/foretick/net/internal/wire"
	"github.com/foretick/foretick/net/transport"
)

// Offline plays on this machine alone, whatever c.Model says. It opens no socket
// and starts no goroutine.
func Offline(newGame func() *foretick.Game, c Config) (*Session, error) {
	c.Model = foretick.Offline
	return Host(newGame, c)
}

// Host plays and lets others join: a listen server, or the first of the peers.
// Under the offline model it is Offline.
func Host(newGame func() *foretick.Game, c Config) (*Session, error) { return open(newGame, c, true) }

// Serve runs a dedicated server, or under a peer model a relay. It needs no
// calls to Update.
func Serve(newGame func() *foretick.Game, c Config) (*Session, error) {
	c.Players = nil
	return open(newGame, c, false)
}

// Join starts to join the match at an address such as "127.0.0.1:7777". Apart
// from looking up a host name it returns at once, and Status tells how it goes.
func Join(newGame func() *foretick.Game, address string, c Config) (*Session, error) {
	s := newSession(newGame, c)
	if len(c.Credential) > wire.MaxCredential {
		return s.start(fmt.Errorf("the credential has %d bytes, over the limit of %d", len(c.Credential), wire.MaxCredential))
	}
	s.back.options.Record = ""
	t, to, err := c.Transport, transport.NamedAddr(address), error(nil)
	if t == nil {
		if t, to, err = transport.DialUDP(address); err != nil {
			return nil, err
		}
	}
	s.address = address
	s.front, err = s.visit(t, to, c.Players, 0, s.options, &c.Link)
	return s.start(err)
}

// Replay plays a recording, and checks every hash in it. Driven by Run it goes
// at full speed and ends. Driven by Update it stays at its last tick until closed.
func Replay(newGame func() *foretick.Game, path string, c Config) (*Session, error) {
	s := newSession(newGame, c)
	p, err := solo.NewPlayback((*engine.Game)(newGame()), path, s.options)
	if err == nil {
		p.Stay = true
		s.front = &visitor{back: &s.back, node: p}
		s.playback = &Playback{p, s}
		s.back.plan = &match.Plan{Model: foretick.Model(match.CleanLine(p.Replay.Model)), Mode: match.CleanLine(p.Replay.Mode)}
	}
	return s.start(err)
}

func open(newGame func() *foretick.Game, c Config, plays bool) (*Session, error) {
	s, g := newSession(newGame, c), newGame()
	plan, m, err := s.config.plan(g)
	switch s.back.plan = plan; {
	case err != nil:
	case plan.Model != foretick.Offline:
		err = s.host(g, m, plays)
	case plays:
		err = s.alone(g, m)
	default:
		err = errors.New("the offline model has nothing to serve")
	}
	return s.start(err)
}

func bots(n int) []Player { return slices.Repeat([]Player{{Bot: true}}, n) }

func (s *Session) alone(g *foretick.Game, m engine.Map) error {
	c := &s.config
	locals, err := c.locals(g, slices.Concat(c.Players, bots(c.Bots)), 0)
	if err != nil {
		return err
	}
	node, err := solo.NewOffline((*engine.Game)(g), s.back.plan, m, s.back.options)
	if err != nil {
		return err
	}
	s.front = &visitor{back: &s.back, node: node, options: s.back.options, worlds: 1}
	for i, who := range locals {
		who.Guest = i >= len(c.Players)
		if node.Add(who); who.Err != nil {
			return who.Err
		}
	}
	return nil
}

// host opens the server or hub, and joins this machine's players and bots to it.
func (s *Session) host(g *foretick.Game, m engine.Map, plays bool) (err error) {
	c, plan, peers := &s.config, s.back.plan, s.back.plan.Model.Peers()
	plan.Migrates = plays && !c.NoMigration
	outside := c.Transport
	if outside == nil {
		if outside, err = transport.ListenUDP(cmp.Or(c.Listen, "127.0.0.1:0")); err != nil {
			return err
		}
	}
	s.address, s.back.address = outside.LocalAddr().String(), outside.LocalAddr()
	loopback := c.Loopback && c.Transport == nil
	if !loopback || !plays {
		s.back.conditioner = weather.Condition(outside, c.Link, ^s.linkSeed)
		if outside = s.back.conditioner; s.options.Probe.Conditioned != nil {
			s.options.Probe.Conditioned(s.back.conditioner)
		}
	}
	memory, inside := indoors()
	s.back.transport, s.home = transport.Merge(inside, outside), match.NewSecret()
	s.back.door = match.NewDoor(link.NewEndpoint(s.back.transport, link.Config{Key: link.Key(c.Key)}), s.back.guard(s.home), s.options.Probe)
	if err := s.back.stage(g, plan, m); err != nil {
		return err
	}
	own, plain := s.options, match.Options{Log: logs.Warnings(s.options.Log), Probe: &match.Probe{}}
	if !peers {
		own.Record = ""
	} else {
		own.Witness = s.back.outside
	}
	join := func(players []Player, nth int, o match.Options, link *transport.Link) (*visitor, error) {
		t, err := memory.Listen(fmt.Sprint(insidePrefix, nth, "+", len(players)))
		to := inside.LocalAddr()
		if loopback {
			t, to, err = transport.DialUDP(s.address)
		}
		if err != nil {
			return nil, err
		}
		return s.visit(t, to, players, nth, o, link)
	}
	extra := func(players []Player, nth int, o match.Options) {
		if err == nil {
			var v *visitor
			if v, err = join(players, nth, o, nil); err == nil {
				s.back.visitors = append(s.back.visitors, v)
			}
		}
	}
	switch {
	case plays && peers && !loopback:
		// The way to the other peers is worsened already.
		s.front, err = join(c.Players, 0, own, nil)
	case plays:
		s.front, err = join(c.Players, 0, own, &c.Link)
	case peers && (c.Record != "" || len(c.Handlers) > 0):
		// A relay simulates nothing, so a spectator records and listens for it.
		extra(nil, 0, match.Options{Record: c.Record, Witness: own.Witness, Log: plain.Log, Probe: plain.Probe})
	}
	// A server's bot sees only what a client of its own is sent. Peers see it all.
	for n := 0; !peers && n < c.Bots; n++ {
		extra(bots(1), len(c.Players)+n, plain)
	}
	if peers && c.Bots > 0 {
		extra(bots(c.Bots), len(c.Players), plain)
	}
	return err
}

// insidePrefix begins the names by which a host's own players and bots reach it.
const insidePrefix = "this-process/"

// indoors makes the network by which a host is reached from its own process.
func indoors() (*transport.Memory, private) {
	memory := transport.NewMemory()
	inside, _ := memory.Listen(insidePrefix + "host") // the network is empty
	return memory, private{inside}
}

// private is a host's end of that network. It leaves other names to the transport
// that it is merged with.
type private struct{ transport.Transport }

func (p private) Send(now time.Time, to transport.Addr, data []byte) error {
	if _, udp := to.AddrPort(); udp || !strings.HasPrefix(to.String(), insidePrefix) {
		return transport.ErrUnreachable
	}
	return p.Transport.Send(now, to, data)
}

// visit dials a match. With a link, the connection goes through a conditioner.
func (s *Session) visit(t transport.Transport, to transport.Addr, players []Player, nth int, o match.Options, worse *transport.Link) (*visitor, error) {
	c, g := &s.config, s.back.newGame()
	locals, err := c.locals(g, players, nth)
	if err != nil {
		_ = t.Close() // nothing was sent
		return nil, err
	}
	v := &visitor{back: &s.back, game: g, options: o, transport: t, home: s.back.door != nil}
	if worse != nil {
		v.conditioner = weather.Condition(t, *worse, s.linkSeed)
		if v.transport = v.conditioner; o.Probe.Conditioned != nil && !v.home {
			o.Probe.Conditioned(v.conditioner)
		}
	}
	var home transport.Transport
	var inside transport.Addr
	pin := link.PublicKey(c.Pin)
	if v.home {
		pin = s.back.door.PublicKey()
	} else if !c.NoMigration && c.device().Platform != foretick.Web {
		memory, own := indoors()
		home, _ = memory.Listen(insidePrefix + "heir") // the name is free
		v.transport, inside = transport.Merge(own, v.transport), own.LocalAddr()
	}
	line := match.NewLine(v.transport, home, inside, (*engine.Game)(g).Def(), locals)
	line.Hello, line.Password, line.UploadKbps = wire.Hello{Device: c.device(), Credential: c.Credential, Home: s.home}, c.password(), c.UploadKbps
	v.guest = line.Dial(to, pin)
	return v, nil
}
