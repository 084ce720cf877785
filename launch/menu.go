package launch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/netip"
	"slices"
	"strings"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/lobby"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/net/relay"
	"github.com/foretick/foretick/net/transport"
)

// A Menu is what a window's menu can do: leave one match for another, with the
// command line's flags still in force.
//
// Play, Host, Join, Again and Leave may take seconds. Call one at a time, from any
// goroutine, and leave the session alone meanwhile. If a new match cannot be opened,
// the old one goes on, unless it had to give up its port. Rooms may be called at any time.
type Menu struct {
	first *run
	last  *run // the latest to have opened a session, or first
	left  bool
	err   error // from closing a match, such as a replay that could not be finished
}

// Choices are what a player has picked in a menu.
type Choices struct {
	Name     string
	Device   foretick.Device
	Password string
	// Mode is for Play and Host, and the rest for Host. A zero Model or Seats is the default.
	Mode        string
	Model       foretick.Model
	Seats, Bots int
	Room        string
	// Public listens beyond loopback, which also announces the room.
	Public bool
}

// Defaults are the choices that the command line made.
func (m *Menu) Defaults() Choices {
	o := m.first.options
	return Choices{
		Name: o.name, Device: o.device, Password: o.password, Mode: o.mode.Name, Model: o.model,
		Seats: o.seats, Bots: o.bots, Room: o.room, Public: beyondLoopback(o.listen),
	}
}

func beyondLoopback(listen string) bool {
	host, _, err := net.SplitHostPort(listen)
	ip, _ := netip.ParseAddr(host)
	return err == nil && host != "localhost" && !ip.IsLoopback()
}

// Means say what can work on this machine, with this command line, so that a menu offers nothing else.
type Means struct {
	// Host is false in a browser with no relay, and Browse with neither a directory nor the LAN.
	Host, Browse bool
	// Relay is set if matches go through one. Join then takes a room's code for its address, and Host lists no room.
	Relay bool
	// Browser is set in one, which measures no room's ping, and joins only a room that has a Web gateway.
	Browser bool
}

// Means are this menu's.
func (m *Menu) Means() Means {
	r := m.first
	return Means{Host: r.canHost(), Browse: len(r.search().Sources) > 0, Relay: r.relay != "", Browser: inBrowser}
}

// Code is that of the latest match's room at the relay, or empty.
func (m *Menu) Code() string { return m.last.code }

// Modes lists the game's modes.
func (m *Menu) Modes() []foretick.Mode { return m.first.modes }

// Filter is the one that the command line asked for.
func (m *Menu) Filter() lobby.Filter { return m.first.search().Filter }

// Rooms lists this game's rooms, where the rooms command would look for them.
func (m *Menu) Rooms(ctx context.Context, f lobby.Filter, d foretick.Device) (lobby.List, error) {
	s := m.first.search()
	f.Game = s.Filter.Game
	s.Filter, s.Device = f, d
	return lobby.Browse(ctx, s)
}

// Session is the match being played, or nil.
func (m *Menu) Session() *play.Session {
	if m.left || len(m.last.sessions) == 0 {
		return nil
	}
	return m.last.sessions[0]
}

// Play starts a match among bots, as no command does.
func (m *Menu) Play(ctx context.Context, c Choices) error {
	r := m.next("", c)
	r.model, r.seats, r.bots, r.listen, r.password = m.first.model, 0, 0, "", ""
	r.given["bots"], r.web, r.relay, r.anyPort = false, "", "", true
	return m.enter(ctx, r, c)
}

// Host starts a match for others to join, on another port if the usual one is taken.
func (m *Menu) Host(ctx context.Context, c Choices) error {
	if !m.first.canHost() {
		return errors.New("a browser can host only through a relay")
	}
	r := m.next("host", c)
	r.model, r.seats, r.bots, r.room = c.Model, c.Seats, c.Bots, strings.TrimSpace(c.Room)
	if c.Public != beyondLoopback(r.listen) {
		if r.listen, r.anyPort = hostAddress, true; c.Public {
			r.listen = publicHostAddress
		}
	}
	return m.enter(ctx, r, c)
}

// Join starts to join a room from Rooms, or one that has only an address.
func (m *Menu) Join(ctx context.Context, room lobby.Room, c Choices) error {
	if m.hosts(room) {
		return errors.New("you are the host of that match")
	}
	r := m.next("join", c)
	r.target, r.room, r.region = room, "", ""
	if !room.Key.IsZero() {
		r.relay = "" // a listed room has an address, and no code
	}
	// A token or a pin is for one server, and the player may have picked another.
	if t, _ := lobby.Token(r.token).Ticket(ctx, lobby.Room{}); t.Key != room.Key && t.Address != room.Address && !m.cameFor(room) {
		r.token = ""
	}
	if m.first.target.Address != "" && !m.cameFor(room) {
		r.pin = play.PublicKey{}
	}
	if !m.cameFor(room) || !room.Key.IsZero() {
		r.match = ""
	}
	return m.enter(ctx, r, c)
}

func (m *Menu) hosts(room lobby.Room) bool {
	s := m.Session()
	if s == nil {
		return false
	}
	own, hosting := lobby.Describe(s)
	sameCode := m.last.code != "" && relay.Code(room.Address) == m.last.code
	return hosting && (sameCode || room.Key == own.Key || room.Address == own.Address)
}

func (m *Menu) cameFor(room lobby.Room) bool { return room.Address == m.first.target.Address }

// Leave ends this machine's part in the match, if it is in one. A host hands the
// match over if anyone can take it, for which it may wait 30 s. If that fails, the match ends.
func (m *Menu) Leave() {
	s := m.Session()
	if s == nil {
		return
	}
	// Closing a match that was lost gives the cause of that, which is no fault of the next.
	lost := s.Status().Reconnecting
	err := m.last.close(func(s *play.Session) error { return handOverOrClose(s) })
	if !lost {
		m.err = cmp.Or(m.err, err)
	}
	m.left = true
}

// A leaver is the two ways out of a play.Session.
type leaver interface {
	HandOver() error
	Close() error
}

// handOverOrClose ends the session in any case, since a hand-over that fails leaves it open.
func handOverOrClose(s leaver) error {
	handOverErr := s.HandOver()
	closeErr := s.Close()
	return cmp.Or(handOverErr, closeErr)
}

// next is the first run again, with another command.
func (m *Menu) next(command string, c Choices) *run { return m.after(m.first, command, c) }

// after is an earlier run again, with another command.
func (m *Menu) after(earlier *run, command string, c Choices) *run {
	o := *earlier.options
	o.command, o.given, o.target, o.anyPort = o.registry.find(command), maps.Clone(o.given), lobby.Room{}, o.listen == ""
	o.name, o.device, o.password = strings.TrimSpace(c.Name), c.Device, c.Password
	o.given["directory"] = false // it may be there only to browse, and without its key lists nothing
	if len(m.last.sessions) > 0 && o.record+o.recordState != "" {
		m.first.log.Warn("-record saves only the first match, and not this one; so does -record-state")
		o.record, o.recordState = "", "" // the first match may still be writing there
	}
	if !o.given["seed"] {
		o.seed = engine.NewSecret()
	}
	return &run{Program: m.first.Program, options: &o, title: m.first.title, log: m.first.log, controls: m.first.controls, identity: m.first.identity}
}

func (m *Menu) enter(ctx context.Context, r *run, c Choices) error {
	i := slices.IndexFunc(r.modes, func(mode foretick.Mode) bool { return mode.Name == c.Mode })
	if i < 0 {
		return fmt.Errorf("unknown mode %q", c.Mode)
	}
	r.mode = r.modes[i]
	if err := r.checkListing(); err != nil {
		return err
	}
	// A host that friends are to find should have the usual port, which the old match may hold.
	anyPort, holdsPort := r.anyPort, r.hostsOthers() && m.Session() != nil && m.last.does(Hosts)
	r.anyPort = anyPort && !holdsPort
	err := r.open(ctx)
	if holdsPort && errors.Is(err, transport.ErrPortTaken) {
		m.Leave()
		r.anyPort = anyPort
		err = r.open(ctx)
	}
	if err == nil {
		m.Leave()
		m.last, m.left = r, false
	}
	return err
}
