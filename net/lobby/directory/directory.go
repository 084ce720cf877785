// Package directory is the HTTP service in which servers list their rooms, and
// from which players get tickets. "foretick directory" runs it, and
// [lobby.Directory] is its client. It keeps nothing on disk: after a restart the
// servers' next renewals fill it again.
package directory

import (
	"cmp"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/netip"
	"strings"
	"time"

	"github.com/foretick/foretick/internal/logs"
	"github.com/foretick/foretick/internal/loopback"
	"github.com/foretick/foretick/net/lobby"
	"github.com/foretick/foretick/net/lobby/internal/api"
	"github.com/foretick/foretick/net/lobby/token"
)

// Config sets up a directory. Only Key must be set.
type Config struct {
	// Key is what a server must show to register: at least 16 bytes.
	Key string
	// Lease is how long a room stays without a renewal: 30 s, and at least 3 s.
	Lease time.Duration
	// Capacity is the most rooms: 4,096.
	Capacity int

	// Issuer, if set, signs connect tokens for the rooms that need them.
	Issuer *token.Issuer
	// Players says who is asking for one. The default is lobby.Guests: anyone.
	Players lobby.Verifier
	// Allocator, if set, supplies a server for a player who asks for any room when none has a seat.
	Allocator Allocator

	// PlainHTTP has the directory take its key and credentials, and hand out tokens, over plain
	// HTTP from beyond loopback, as behind a proxy that ends TLS. By default it refuses to.
	PlainHTTP bool

	// Log hears of rooms that come and go. With none, only warnings are logged, to slog.Default.
	Log *slog.Logger
}

const (
	shortestKey   = 16
	shortestLease = 3 * time.Second
)

type service struct {
	Config
	rooms *table
	// turn is held while allocating, and guards resting.
	turn    chan struct{}
	resting time.Time
}

// New returns a directory. It starts no goroutine.
func New(c Config) (http.Handler, error) {
	c.Lease, c.Capacity = cmp.Or(c.Lease, 30*time.Second), cmp.Or(c.Capacity, 4096)
	switch {
	case len(c.Key) < shortestKey:
		return nil, fmt.Errorf("the directory's key has %d bytes, and needs at least %d", len(c.Key), shortestKey)
	case c.Lease < shortestLease:
		return nil, fmt.Errorf("a lease of %v is too short to renew; the least is %v", c.Lease, shortestLease)
	case c.Capacity < 1:
		return nil, fmt.Errorf("a directory cannot hold %d rooms", c.Capacity)
	}
	if c.Players == nil {
		c.Players = lobby.Guests{}
	}
	c.Log = logs.OrDefault(c.Log)
	s := &service{Config: c, turn: make(chan struct{}, 1), rooms: &table{capacity: c.Capacity, log: c.Log, entries: map[string]entry{}}}
	mux := http.NewServeMux()
	mux.Handle("GET "+api.RoomsPath, endpoint(s.list))
	mux.Handle("PUT "+api.RoomsPath, endpoint(s.register))
	mux.Handle("DELETE "+api.RoomsPath, endpoint(s.remove))
	mux.Handle("POST "+api.TicketsPath, endpoint(s.ticket))
	mux.Handle("GET /healthz", endpoint(func(*http.Request) (struct{}, error) { return struct{}{}, nil }))
	return mux, nil
}

// A refusal is an error with a status other than 400.
type refusal struct {
	error
	status int
}

func endpoint[T any](handle func(*http.Request) (T, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		r.Body = http.MaxBytesReader(w, r.Body, api.MaxRequest)
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Cache-Control", "no-store")
		// A game's page may be on any host, and no answer depends on a cookie.
		w.Header().Set("Access-Control-Allow-Origin", "*")
		answer, err := handle(r)
		if err == nil {
			_ = json.NewEncoder(w).Encode(answer) // the client has gone
			return
		}
		refused, _ := errors.AsType[refusal](err)
		w.WriteHeader(cmp.Or(refused.status, http.StatusBadRequest))
		_ = json.NewEncoder(w).Encode(api.Refusal{Error: err.Error()})
	}
}

func decode[T any](r *http.Request) (v T, err error) {
	err = json.NewDecoder(r.Body).Decode(&v)
	if _, long := errors.AsType[*http.MaxBytesError](err); long {
		err = refusal{fmt.Errorf("the request is over %d bytes", api.MaxRequest), http.StatusRequestEntityTooLarge}
	} else if err != nil {
		err = fmt.Errorf("cannot read the request: %w", err)
	}
	return v, err
}

// checkPrivate is nil if a request or its answer may hold a secret. It trusts no header,
// since anyone can write one.
func (s *service) checkPrivate(r *http.Request) error {
	if r.TLS != nil || loopback.Address(r.RemoteAddr) || s.PlainHTTP {
		return nil
	}
	return refusal{errors.New("it takes and gives secrets only over HTTPS, unless it is run with -plain-http (directory.Config.PlainHTTP)"), http.StatusForbidden}
}

func (s *service) authorise(r *http.Request) error {
	if err := s.checkPrivate(r); err != nil {
		return err
	}
	// Hashing first keeps the key's length out of the timing too.
	got, want := sha256.Sum256([]byte(r.Header.Get("Authorization"))), sha256.Sum256([]byte("Bearer "+s.Key))
	if subtle.ConstantTimeCompare(got[:], want[:]) != 1 {
		return refusal{errors.New("the key is missing or wrong"), http.StatusUnauthorized}
	}
	return nil
}

// origin is the machine that a request came from, by way of any proxies. Anyone can write
// that header, but it counts only with the key, whose holder can list any address anyway.
func origin(r *http.Request) netip.Addr {
	first, _, _ := strings.Cut(r.Header.Get("X-Forwarded-For"), ",")
	if ip, err := netip.ParseAddr(strings.TrimSpace(first)); err == nil {
		return ip
	}
	from, _ := netip.ParseAddrPort(r.RemoteAddr)
	return from.Addr()
}

// located fills in the host of a server that does not know its own address.
func located(room lobby.Room, r *http.Request) lobby.Room {
	if from := origin(r); from.IsValid() {
		return room.HeardFrom(from)
	}
	return room
}

func (s *service) list(r *http.Request) (api.Rooms[lobby.Room], error) {
	f, err := lobby.ParseFilter(r.URL.Query())
	if err != nil {
		return api.Rooms[lobby.Room]{}, err
	}
	rooms := s.rooms.search(time.Now(), f)
	return api.Rooms[lobby.Room]{Rooms: rooms[:min(len(rooms), lobby.MaxRooms)], Total: len(rooms)}, nil
}

func (s *service) register(r *http.Request) (api.Lease, error) {
	if err := s.authorise(r); err != nil {
		return api.Lease{}, err
	}
	room, err := decode[lobby.Room](r)
	room = located(room, r)
	if err = cmp.Or(err, room.Check()); err != nil {
		return api.Lease{}, err
	}
	if loopback.Address(room.Address) && !origin(r).IsLoopback() {
		return api.Lease{}, fmt.Errorf("nobody else can reach %s; listen beyond loopback", room.Address)
	}
	if !s.rooms.put(time.Now(), room, s.Lease) {
		return api.Lease{}, refusal{fmt.Errorf("it is full, with %d rooms", s.Capacity), http.StatusServiceUnavailable}
	}
	return api.Lease{Address: room.Address, Millis: s.Lease.Milliseconds()}, nil
}

func (s *service) remove(r *http.Request) (struct{}, error) {
	room := located(lobby.Room{Address: r.URL.Query().Get("address")}, r)
	err := cmp.Or(s.authorise(r), room.Key.UnmarshalText([]byte(r.URL.Query().Get("key"))))
	if err == nil {
		s.rooms.remove(room)
	}
	return struct{}{}, err
}
