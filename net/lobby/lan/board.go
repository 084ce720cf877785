package lan

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/mdns"

	"github.com/foretick/foretick/net/lobby"
)

// ErrLoopback is the answer to posting a room that only its own machine can reach.
var ErrLoopback = errors.New("a room on loopback is not announced")

// recheck is how long a post is said to last. Renewing it is what picks up a
// cable that was plugged in late.
const recheck = 15 * time.Second

// A Board is a [lobby.Board] for one room. It answers those who ask from the
// networks that the room listens on and nobody else, and opens no socket for a room
// on loopback. The zero value is ready. Use it from one goroutine at a time.
type Board struct {
	instance   string
	responders map[string]*responder // by interface and addresses
}

// Post implements [lobby.Board].
func (b *Board) Post(_ context.Context, r lobby.Room) (time.Duration, error) {
	if err := r.Check(); err != nil {
		return 0, err
	}
	at, err := netip.ParseAddrPort(r.HeardFrom(netip.IPv4Unspecified()).Address)
	switch {
	case err != nil:
		return 0, fmt.Errorf("a room on the LAN needs an IP address, not %s", r.Address)
	case at.Addr().IsLoopback():
		return 0, ErrLoopback
	}
	txt, err := encode(r)
	if err != nil {
		return 0, err
	}
	all, err := networks()
	if err != nil {
		return 0, err
	}
	if b.instance == "" {
		// A random name needs no probing for clashes, and tells nobody the machine's.
		b.instance = "room-" + strings.ToLower(rand.Text()[:12])
	}
	old := b.responders
	b.responders = map[string]*responder{}
	for _, n := range all {
		if !at.Addr().IsUnspecified() && !slices.ContainsFunc(n.prefixes, func(p netip.Prefix) bool { return p.Addr() == at.Addr() }) {
			continue
		}
		id := fmt.Sprint(n.Index, n.prefixes)
		if on, failed := b.respond(old[id], n, at, txt); failed != nil {
			err = failed
		} else {
			b.responders[id] = on
			delete(old, id)
		}
	}
	shut(old)
	switch {
	case len(b.responders) > 0:
		return recheck, nil
	case len(all) == 0:
		err = errNoNetwork
	case err == nil:
		err = fmt.Errorf("no IPv4 network with multicast has the address %s", at.Addr())
	}
	return 0, fmt.Errorf("cannot announce the room on the LAN: %w", err)
}

// respond gives a responder its records, and starts one if on is nil.
func (b *Board) respond(on *responder, n network, at netip.AddrPort, txt []string) (*responder, error) {
	ip := at.Addr()
	if ip.IsUnspecified() {
		ip = n.prefixes[0].Addr()
	}
	zone, err := mdns.NewMDNSService(b.instance, service, domain, b.instance+"."+domain, int(at.Port()), []net.IP{ip.AsSlice()}, txt)
	if err != nil {
		return nil, err
	}
	if on == nil {
		on = newResponder(n, zone)
		return on, on.start()
	}
	on.setZone(zone)
	return on, nil
}

// Remove implements [lobby.Board].
func (b *Board) Remove(context.Context, lobby.Room) error {
	shut(b.responders)
	b.responders = nil
	return nil
}

func shut(responders map[string]*responder) {
	for _, r := range responders {
		r.stop()
	}
}
