// Package directory is the HTTP service in which servers list their rooms, and
// from which players get tickets, at once or from a queue. "foretick directory"
// runs it, and [lobby.Directory] is its client. It keeps nothing on disk: after a
// restart the servers' next renewals fill it again.
package directory

import (
	"cmp"
	"fmt"
	"log/slog"
	"net/http"
	"net/netip"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/foretick/foretick/internal/logs"
	"github.com/foretick/foretick/net/lobby"
	"github.com/foretick/foretick/net/lobby/internal/api"
	"github.com/foretick/foretick/net/lobby/internal/matchmaker"
	"github.com/foretick/foretick/net/lobby/token"
)

// Config sets up a directory. Only Key must be set.
type Config struct {
	// Key is what a server must show to register: at least 16 bytes.
	Key string
	// Lease is how long a room stays without a renewal: 30 s, and at least 3 s.
	Lease time.Duration
	// Capacity is the most rooms, of which a server has one for each match: 32,768.
	Capacity int

	// Issuer, if set, signs connect tokens for the rooms that need them.
	Issuer *token.Issuer
	// Players says who is asking for one. The default is lobby.Guests: anyone.
	Players lobby.Verifier
	// Allocator, if set, supplies servers for the players who find no seat in those that are listed.
	Allocator Allocator
	Queue     QueueConfig

	// Limit is how many requests a second one client may make: 20, and ten seconds' worth at once.
	// A client is an IPv4 address or an IPv6 /64. Whoever shows the Key has no limit.
	Limit int
	// Proxies are trusted to name the client in X-Forwarded-For, as loopback always is. With none
	// and PlainHTTP, any private address is.
	Proxies []netip.Prefix

	// PlainHTTP has the directory take the directory key and credentials, and hand out tokens, over plain
	// HTTP from beyond loopback, as behind a proxy that ends TLS. By default it refuses to.
	PlainHTTP bool

	// Log hears of rooms that come and go. With none, only warnings are logged, to slog.Default.
	Log *slog.Logger
}

const (
	shortestKey   = 16
	shortestLease = 3 * time.Second
	// stepEvery is the least time between two rounds of seating those who wait. Their requests drive them.
	stepEvery    = 500 * time.Millisecond
	highestLimit = 1_000_000
)

type service struct {
	Config
	clients *clients

	mu      sync.Mutex
	rooms   table
	supply  supply
	queue   *matchmaker.Queue
	waiters []*waiter // the oldest first
	stepped time.Time
}

// New returns a directory. Its only goroutines are calls to the Allocator.
func New(c Config) (http.Handler, error) {
	c.Lease, c.Capacity, c.Limit = cmp.Or(c.Lease, 30*time.Second), cmp.Or(c.Capacity, 32768), c.limit()
	if err := c.check(); err != nil {
		return nil, err
	}
	queue, err := c.Queue.newQueue(burstSeconds * c.Limit)
	if err != nil {
		return nil, err
	}
	if c.Players == nil {
		c.Players = lobby.Guests{}
	}
	c.Log = logs.OrDefault(c.Log)
	s := &service{
		Config: c, queue: queue,
		rooms:   table{capacity: c.Capacity, log: c.Log, servers: map[string]*server{}},
		supply:  supply{log: c.Log, pools: map[lobby.Filter]*pool{}, trials: newTrials()},
		clients: &clients{trust: c.trust(), perSecond: c.Limit, log: c.Log, limiters: map[netip.Addr]*rate.Limiter{}},
	}
	return s.routes(), nil
}

func (c Config) limit() int { return cmp.Or(c.Limit, 20) }

func (c Config) check() error {
	switch {
	case len(c.Key) < shortestKey:
		return fmt.Errorf("the directory's key has %d bytes, and needs at least %d", len(c.Key), shortestKey)
	case c.Lease < shortestLease:
		return fmt.Errorf("a lease of %v is too short to renew; the least is %v", c.Lease, shortestLease)
	case c.Capacity < 1:
		return fmt.Errorf("a directory cannot hold %d rooms", c.Capacity)
	case c.Limit < 1 || c.Limit > highestLimit:
		return fmt.Errorf("the limit is %d requests a second; it must be from 1 to %d", c.Limit, highestLimit)
	}
	return nil
}

// step seats those who wait, if a round of that is due. The lock must be held.
func (s *service) step(now time.Time) {
	if now.Sub(s.stepped) < stepEvery {
		return
	}
	s.stepped = now
	s.seatWaiters(now)
	s.stepQueue(now)
}

func (s *service) routes() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET "+api.RoomsPath, endpoint(s.list, s.charge))
	mux.Handle("PUT "+api.RoomsPath, endpoint(s.register, s.charge, s.authorise))
	mux.Handle("DELETE "+api.RoomsPath, endpoint(s.remove, s.charge, s.authorise))
	mux.Handle("PUT "+api.BatchPath, endpoint(s.registerAll, s.charge, s.authorise))
	mux.Handle("PUT "+api.BatchRemovePath, endpoint(s.removeAll, s.charge, s.authorise))
	mux.Handle("POST "+api.TicketsPath, endpoint(s.ticket, s.charge))
	mux.Handle("POST "+api.QueuePath, endpoint(s.enter, s.charge))
	mux.Handle("POST "+api.QueuePollPath, endpoint(s.poll))
	mux.Handle("POST "+api.QueueLeavePath, endpoint(s.leave))
	mux.Handle("GET /healthz", endpoint(func(*http.Request) (struct{}, error) { return struct{}{}, nil }))
	return mux
}
