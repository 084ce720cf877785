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
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/peer"
	"github.com/foretick/foretick/net/internal/server"
	"github.com/foretick/foretick/net/internal/solo"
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
	s := newSession(c)
	t, to, err := c.Transport, transport.NamedAddr(address), error(nil)
	if t == nil {
		if t, to, err = transport.DialUDP(address); err != nil {
			return nil, err
		}
	}
	s.address = address
	s.front, err = s.visit(newGame, t, to, c.Players, 0, s.options, &c.Link)
	return s.start(err)
}

// Replay plays a recording, and checks every hash in it. Driven by Run it goes
// at full speed and ends. Driven by Update it stays at its last tick until closed.
func Replay(newGame func() *foretick.Game, path string, c Config) (*Session, error) {
	s := newSession(c)
	p, err := solo.NewPlayback((*engine.Game)(newGame()), path, s.options)
	if err == nil {
		p.Stay = true
		s.front, s.playback = &visitor{node: p}, &Playback{p}
		s.plan = &match.Plan{Model: foretick.Model(match.CleanLine(p.Replay.Model)), Mode: match.CleanLine(p.Replay.Mode)}
	}
	return s.start(err)
}

func open(newGame func() *foretick.Game, c Config, plays bool) (*Session, error) {
	s, g := newSession(c), newGame()
	plan, m, err := c.plan(g)
	switch s.plan = plan; {
	case err != nil:
	case plan.Model != foretick.Offline:
		err = s.host(newGame, g, m, plays)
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
	node, err := solo.NewOffline((*engine.Game)(g), s.plan, m, s.options)
	if err != nil {
		return err
	}
	s.front = &visitor{node: node, options: s.options}
	for i, who := range locals {
		who.Guest = i >= len(c.Players)
		if _, err := node.Add(who); err != nil {
			return err
		}
	}
	return nil
}

// host opens the server or hub, and joins this machine's players and bots to it.
func (s *Session) host(newGame func() *foretick.Game, g *foretick.Game, m engine.Map, plays bool) (err error) {
	c, peers := &s.config, s.plan.Model.Peers()
	outside := c.Transport
	if outside == nil {
		if outside, err = transport.ListenUDP(cmp.Or(c.Listen, "127.0.0.1:0")); err != nil {
			return err
		}
	}
	s.address = outside.LocalAddr().String()
	loopback := c.Loopback && c.Transport == nil
	if !loopback || !plays {
		s.back.conditioner = transport.Condition(outside, c.Link, ^c.Seed)
		outside = s.back.conditioner
	}
	memory := transport.NewMemory()
	inside, _ := memory.Listen(insidePrefix + "host") // the network is empty
	s.back.transport = transport.Merge(private{inside}, outside)

	own, plain := s.options, match.Options{Log: s.options.Log, Probe: &match.Probe{}}
	if peers {
		s.back.node = peer.NewHub(g, s.plan, m, s.back.transport, s.options)
	} else {
		node, err := server.New((*engine.Game)(g), s.plan, m, s.back.transport, s.options)
		if err != nil {
			return err
		}
		s.back.node, own.Record = node, ""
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
		return s.visit(newGame, t, to, players, nth, o, link)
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
	case peers && c.Record != "":
		// A relay simulates nothing, so a spectator records for it.
		extra(nil, 0, match.Options{Record: c.Record, Log: plain.Log, Probe: plain.Probe})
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
func (s *Session) visit(newGame func() *foretick.Game, t transport.Transport, to transport.Addr, players []Player, nth int, o match.Options, link *transport.Link) (*visitor, error) {
	g := newGame()
	locals, err := s.config.locals(g, players, nth)
	if err != nil {
		_ = t.Close() // nothing was sent
		return nil, err
	}
	v := &visitor{game: (*engine.Game)(g), options: o, transport: t}
	if link != nil {
		v.conditioner = transport.Condition(t, *link, s.config.Seed)
		if v.transport = v.conditioner; o.Probe.Conditioned != nil {
			o.Probe.Conditioned(v.conditioner)
		}
	}
	v.guest = match.Dial(v.transport, to, v.game.Def(), locals)
	return v, nil
}
