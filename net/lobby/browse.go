package lobby

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/seldom"
	"github.com/foretick/foretick/net/play"
)

// A Source is somewhere to look for rooms.
type Source interface {
	// Rooms may use f to send fewer. Browse checks and filters them again.
	Rooms(ctx context.Context, f Filter) ([]Room, error)
}

// MaxRooms is the most rooms that are taken from one source.
const MaxRooms = 256

const (
	// pingsAtOnce keeps a search from queueing behind itself on a home uplink.
	pingsAtOnce  = 32
	pingPatience = time.Second
)

// A Search says where to look for rooms, and for whom.
type Search struct {
	Sources []Source
	Filter  Filter
	// Device is held against each room's crossplay policy.
	Device foretick.Device
	// Ping measures a round trip. The default is play.Ping.
	Ping func(ctx context.Context, address string) (time.Duration, error)
}

// A List is what a search found.
type List struct {
	// Rooms come lowest ping first, and those that did not answer last.
	Rooms []Room
	// Fenced are the rooms that crossplay keeps the device out of. They are not
	// pinged, and [Room.Welcomes] gives the reason.
	Fenced []Room
}

// Browse asks all the sources at once, and pings the rooms that pass the filter.
// If some sources fail, the list holds what the others found.
func Browse(ctx context.Context, s Search) (list List, err error) {
	rooms, err := s.gather(ctx)
	for _, r := range rooms {
		if r.Welcomes(s.Device) == nil {
			list.Rooms = append(list.Rooms, r)
		} else {
			list.Fenced = append(list.Fenced, r)
		}
	}
	s.measure(ctx, list.Rooms)
	list.Rooms = slices.DeleteFunc(list.Rooms, func(r Room) bool { return !s.Filter.Match(r) })
	rank := func(r Room) time.Duration { return cmp.Or(r.Ping, math.MaxInt64) }
	seldom.Sort(list.Rooms, func(a, b Room) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Address, b.Address), cmp.Compare(a.Match, b.Match))
	})
	list.Rooms, list.Fenced = distinct(list.Rooms), distinct(list.Fenced)
	return list, cmp.Or(err, ctx.Err())
}

func (s Search) gather(ctx context.Context) (rooms []Room, err error) {
	f := s.Filter
	f.MaxPing = 0
	found, errs := make([][]Room, len(s.Sources)), make([]error, len(s.Sources))
	var group sync.WaitGroup
	for i, source := range s.Sources {
		group.Go(func() { found[i], errs[i] = source.Rooms(ctx, f) })
	}
	group.Wait()
	for _, some := range found {
		for _, r := range some[:min(len(some), MaxRooms)] {
			if r.Ping = 0; r.Check() == nil && f.Match(r) {
				rooms = append(rooms, r)
			}
		}
	}
	return rooms, errors.Join(errs...)
}

// measure pings each address once, however many matches it has.
func (s Search) measure(ctx context.Context, rooms []Room) {
	ping := s.Ping
	if ping == nil {
		ping = play.Ping
	}
	var addresses []string
	for _, r := range rooms {
		if !slices.Contains(addresses, r.Address) {
			addresses = append(addresses, r.Address)
		}
	}
	pings := make([]time.Duration, len(addresses))
	var group sync.WaitGroup
	turns := make(chan struct{}, pingsAtOnce)
	for i := 0; i < len(addresses) && ctx.Err() == nil; i++ {
		turns <- struct{}{}
		group.Go(func() {
			ctx, cancel := context.WithTimeout(ctx, pingPatience)
			defer cancel()
			if rtt, err := ping(ctx, addresses[i]); err == nil {
				pings[i] = max(rtt, 1) // a coarse clock can read zero
			}
			<-turns
		})
	}
	group.Wait()
	for i := range rooms {
		rooms[i].Ping = pings[slices.Index(addresses, rooms[i].Address)]
	}
}

// distinct keeps the first of the ways to one room, such as its addresses on the
// LAN and on the internet. Servers may share a key, so the name must agree too.
func distinct(rooms []Room) []Room {
	type identity struct {
		key                  play.PublicKey
		name, match, address string
	}
	seen := map[identity]bool{}
	return slices.DeleteFunc(rooms, func(r Room) bool {
		id := identity{key: r.Key, name: r.Name, match: r.Match}
		if r.Key.IsZero() {
			id.address = r.Address
		}
		again := seen[id]
		seen[id] = true
		return again
	})
}
