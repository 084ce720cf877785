package play

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/logs"
	"github.com/foretick/foretick/internal/sim"
	"github.com/foretick/foretick/net/internal/admit"
	"github.com/foretick/foretick/net/internal/background"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/migrate"
	"github.com/foretick/foretick/net/internal/seam"
	"github.com/foretick/foretick/net/internal/session"
	"github.com/foretick/foretick/net/internal/weather"
	"github.com/foretick/foretick/net/internal/wire"
	"github.com/foretick/foretick/net/transport"
)

// hostConfig is what this machine hosts with, from the start or after an election.
func (s *Session) hostConfig(home wire.Nonce) session.HostConfig {
	o := s.probed(s.authorityOptions(), s.back)
	o.Accounts = s.accounts
	if s.player != nil {
		o.Archive = nil // a guest's is its own world's
	}
	guard := admit.Guard{Password: s.password(), Home: home}
	if s.config.Admit != nil {
		guard.Admit = s.consider
	}
	c := session.HostConfig{Config: s.coreConfig(o), Guard: guard, Stopwatch: newStopwatch()}
	s.config.tenancy.fitHost(&c)
	return c
}

func (s *Session) password() admit.Password {
	return admit.Password{Text: s.config.Password, Runner: s.runner()}
}

// condition puts the simulated link on a transport. The session's own is the one that a test may cut.
func (s *Session) condition(t transport.Transport, seed uint64, own bool) *weather.Conditioner {
	c := weather.Condition(t, s.config.Link, seed)
	s.conditioners = append(s.conditioners, c)
	if own {
		seam.Of(s.config.testSlot).Conditioned(c)
	}
	return c
}

// serve opens the host, and joins this machine's players and bots to it.
func (s *Session) serve(g *foretick.Game, plan *match.Plan, m engine.Map, plays bool) (err error) {
	c, outside := &s.config, s.config.Transport
	if outside == nil {
		outside, err = transport.ListenUDP(cmp.Or(c.Listen, "127.0.0.1:0"))
	}
	if err != nil {
		return err
	}
	s.address, s.listening = outside.LocalAddr().String(), outside.LocalAddr()
	h := house{session: s, secret: admit.NewNonce(), loopback: c.Loopback && c.Transport == nil}
	if !h.loopback || !plays {
		s.conditioner = s.condition(outside, ^s.linkSeed, true)
		outside = s.conditioner
	}
	h.memory, h.inside = indoors()
	s.socket = transport.Merge(h.inside, outside)
	host, err := session.NewHost(s.newEndpoint(s.socket, link.Key(c.Key)), s.hostConfig(h.secret), (*engine.Game)(g), plan, m)
	if err != nil {
		return err
	}
	s.host = host
	if c.Venue != nil {
		host.Acceptor().Deed = c.Venue.Deed()
	}
	if plays {
		err = h.addFront(plan.Model.Peers())
	}
	return cmp.Or(err, h.addBots(plan.Model.Peers(), plays))
}

// A house joins a host's own players and bots to it.
type house struct {
	session *Session
	secret  wire.Nonce
	memory  *transport.Memory
	inside  transport.Transport
	// loopback has them come through the host's socket.
	loopback bool
}

func (h *house) addFront(peers bool) error {
	s := h.session
	o := s.options()
	if peers {
		o = s.authorityOptions()
	}
	// Among peers the way to the others is worsened already.
	p, err := h.join(s.config.Players, 0, s.frontConfig(o), !peers || h.loopback)
	if err != nil {
		return err
	}
	s.core, s.player = p, p
	s.trail, _ = s.newTrailKeeper(endpoint{s.address, PublicKey(s.host.Endpoint().PublicKey())})
	return nil
}

func (h *house) addBots(peers, plays bool) error {
	s, c := h.session, &h.session.config
	plain := match.Options{Log: logs.Warnings(s.log)}
	add := func(players []Player, nth int, o match.Options) error {
		p, err := h.join(players, nth, s.playerConfig(s.coreConfig(o), nil), false)
		if err == nil {
			s.bots = append(s.bots, &bot{Player: p, records: o.Archive != nil, keeps: o.Accounts != nil})
		}
		return err
	}
	var err error
	// A hub simulates nothing, so a spectator records and listens for it. One also keeps the accounts
	// for a host who plays, whose own world may stall or be put out of the match.
	spectator := match.Options{Log: plain.Log, Accounts: s.accounts}
	if !plays {
		spectator.Archive, spectator.Listener = s.archive, s.courier.listener()
		spectator = s.probed(spectator, s.back)
	}
	if peers && (s.accounts != nil || !plays && (s.archive != nil || len(c.Handlers) > 0 || s.watch != nil)) {
		err = add(nil, -1, spectator)
	}
	// Peers see it all, and so can share a world. A server's bot sees only what a client of its own is sent.
	if peers && c.Bots > 0 {
		return cmp.Or(err, add(bots(c.Bots), len(c.Players), plain))
	}
	for n := 0; n < c.Bots && err == nil; n++ {
		err = add(bots(1), len(c.Players)+n, plain)
	}
	return err
}

// join adds a core for some players, of whom the first is the nth of the session.
func (h *house) join(players []Player, nth int, c session.PlayerConfig, worsened bool) (*session.Player, error) {
	s := h.session
	t, err := h.memory.Listen(fmt.Sprint(insidePrefix, nth, "+", len(players)))
	to := h.inside.LocalAddr()
	if h.loopback {
		t, to, err = transport.DialUDP(s.address)
	}
	if err != nil {
		return nil, err
	}
	if worsened {
		t = s.condition(t, s.linkSeed, false)
	}
	c.Guest.Hello.Home, c.Guest.Hello.First = h.secret, s.host.Acceptor().Expect(len(players))
	c.Standby.Endpoint = s.newEndpoint(t, link.Key{})
	return s.newPlayer(c, players, nth, admit.Target{Address: to, Key: s.host.Endpoint().PublicKey()}, nil)
}

// join opens the player core of a guest.
func (s *Session) join(t transport.Transport, to transport.Addr) error {
	c, o := &s.config, s.options()
	key := o.Seam.Key()
	o.Archive, o.Listener, o.Build = s.archive, &sim.Listener{}, buildName()
	config := s.frontConfig(o)
	s.conditioner = s.condition(t, s.linkSeed, true)
	s.socket, s.listening = s.conditioner, t.LocalAddr()
	hello := &config.Guest.Hello
	hello.Key, hello.Candidate = key.Public(), !c.NoMigration && c.dialable()
	if hello.Candidate {
		memory, inside := indoors()
		loopback, _ := memory.Listen(insidePrefix + "successor") // the name is free
		s.socket = transport.Merge(inside, s.socket)
		config.Standby.Loopback, config.Standby.Inside = s.newEndpoint(loopback, link.Key{}), inside.LocalAddr()
	}
	config.Home, config.Standby.Key, config.Standby.Endpoint = admit.NewNonce(), hello.Key, s.newEndpoint(s.socket, key)
	trail, earlier := s.newTrailKeeper(endpoint{s.address, c.Pin})
	p, err := s.newPlayer(config, c.Players, 0, admit.Target{Address: to, Key: link.PublicKey(c.Pin)}, earlier)
	if err == nil {
		s.core, s.player, s.trail = p, p, trail
	}
	return err
}

// dialable reports whether other guests could reach this machine, were it to host.
func (c *Config) dialable() bool { return c.Venue != nil || c.device().Platform != foretick.Web }

// frontConfig is for the core that the caller updates. That builds its worlds on the caller's goroutine.
func (s *Session) frontConfig(o match.Options) session.PlayerConfig {
	c := s.coreConfig(s.probed(o, s.front))
	c.Run = background.Inline
	return s.playerConfig(c, s.config.Identity)
}

// playerConfig gives a core an identity of its own unless it is to have one that lasts.
func (s *Session) playerConfig(core session.Config, lasting *Identity) session.PlayerConfig {
	c, key := &s.config, link.NewKey()
	if lasting != nil {
		key = link.Key(lasting.key)
	}
	identity := admit.NewIdentity(key)
	return session.PlayerConfig{
		Config: core, Standby: migrate.StandbyConfig{Identity: identity},
		Guest: admit.GuestConfig{
			Identity: identity, Password: s.password(), NoReconnect: c.NoReconnect, Files: core.Files, Log: core.Options.Log,
			Hello: wire.Hello{Lasting: lasting != nil, Device: c.device(), Credential: c.Credential, UploadKbps: c.UploadKbps, Match: c.Match, Team: c.Team},
		},
	}
}

func (s *Session) newPlayer(c session.PlayerConfig, players []Player, nth int, to admit.Target, others []admit.Target) (*session.Player, error) {
	g := s.newGame()
	locals, err := s.config.locals(g, players, nth)
	if err != nil {
		return nil, err
	}
	return session.NewPlayer(c, (*engine.Game)(g), locals, to, others), nil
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
