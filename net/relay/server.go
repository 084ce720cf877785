package relay

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"maps"
	"math"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/net/transport"
)

const (
	// memberLife is how long a silent member keeps its place: longer than a host holds seats.
	memberLife = 45 * time.Second
	// hostSilence is how long a host must be silent to lose its room to a later match. A live one speaks three times as often.
	hostSilence = 3 * idleRenewal
	// cookieLife is the least time for which a proof of address lasts.
	cookieLife = time.Minute
	// idMargin is how many ids a room may have given out since a member last heard of them.
	idMargin = 64
	// checksPerSecond bounds the claims that are checked, so that strangers cannot hold up the rooms.
	checksPerSecond = 2000
	// overhead is what IP and UDP add to a datagram.
	overhead = 28
)

// Config bounds what a relay carries. A zero field takes the default given with it.
type Config struct {
	// Rooms is 1,024, and RoomsPerAddress, for those opened from one machine, 8.
	Rooms, RoomsPerAddress int
	// Members is the most machines in a room, 64, and MembersPerAddress the most in all
	// rooms from one address, 128.
	Members, MembersPerAddress int
	// Kbps is the most that one machine may send, on average: 4,000. A quarter of a
	// second's worth may come at once.
	Kbps int
}

// Stats are a relay's counts.
type Stats struct {
	Rooms, Members int
	// These count datagrams: passed on, over a member's rate, and of no use.
	Forwarded, Throttled, Dropped int
	// Bindings counts the STUN requests that were answered.
	Bindings int
}

// A Server is a relay.
type Server struct {
	transport    transport.Transport
	limits       Config
	secret       play.Key
	rooms        map[code]*room
	members      map[token]*member
	loads        map[string]load // by machine
	claims, stun machineLimiter
	checks       *rate.Limiter
	stats        Stats
	swept        time.Time
	out          []byte
}

type load struct{ rooms, members int }

type room struct {
	claim   claim
	opener  string
	members map[uint16]*member
	lastID  uint16
}

type member struct {
	room    *room
	id      uint16
	token   token
	address transport.Addr
	heard   time.Time
	// allowance is in bytes.
	allowance *rate.Limiter
}

// NewServer prepares a relay on t, which stays the caller's to close.
func NewServer(t transport.Transport, l Config) *Server {
	l = Config{cmp.Or(l.Rooms, 1024), cmp.Or(l.RoomsPerAddress, 8), cmp.Or(l.Members, 64), cmp.Or(l.MembersPerAddress, 128), cmp.Or(l.Kbps, 4000)}
	return &Server{
		transport: t, limits: l, secret: play.NewKey(), rooms: map[code]*room{}, members: map[token]*member{}, loads: map[string]load{},
		checks: rate.NewLimiter(checksPerSecond, checksPerSecond/10), claims: newMachineLimiter(), stun: newMachineLimiter(),
	}
}

// Run forwards until ctx is done, and returns what it counted.
func (s *Server) Run(ctx context.Context) Stats {
	// A ticker could fall due unwatched, which in a synctest bubble crashes Go 1.26's race detector.
	wake, due := time.NewTimer(time.Second), time.Now().Add(time.Second)
	defer wake.Stop()
	for {
		for p, ok := s.transport.Receive(time.Now()); ok && ctx.Err() == nil; p, ok = s.transport.Receive(time.Now()) {
			s.take(time.Now(), p)
		}
		now := time.Now()
		if !now.Before(due) {
			s.sweep(now)
			due = now.Add(time.Second)
		}
		wake.Reset(due.Sub(now))
		select {
		case <-ctx.Done():
			s.stats.Rooms, s.stats.Members = len(s.rooms), len(s.members)
			return s.stats
		case <-wake.C:
		case <-s.transport.Ready():
		}
	}
}

func (s *Server) sweep(now time.Time) {
	if now.Sub(s.swept) >= time.Second {
		s.swept = now
		maps.DeleteFunc(s.members, func(_ token, m *member) bool { return now.Sub(m.heard) > memberLife && s.release(m) })
	}
}

func (s *Server) charge(machine string, rooms, members int) {
	if l := s.loads[machine]; l.rooms+rooms == 0 && l.members+members == 0 {
		delete(s.loads, machine)
	} else {
		s.loads[machine] = load{l.rooms + rooms, l.members + members}
	}
}

// release frees a member's place, and its room if that is then empty.
func (s *Server) release(m *member) bool {
	s.charge(m.address.Host(), 0, -1)
	if delete(m.room.members, m.id); len(m.room.members) == 0 {
		s.charge(m.room.opener, -1, 0)
		delete(s.rooms, m.room.claim.code())
	}
	return true
}

func (s *Server) answer(now time.Time, to transport.Addr, kind byte, t token, rest ...byte) {
	s.out = append(append(append(s.out[:0], kind), t[:]...), rest...)
	_ = s.transport.Send(now, to, s.out) // as if it were lost
}

func (s *Server) take(now time.Time, p transport.Packet) {
	s.sweep(now)
	if len(p.Data) < headSize || len(p.Data) > transport.MaxDatagram {
		s.stats.Dropped++
		return
	}
	kind, t, body := p.Data[0], token(p.Data[1:]), p.Data[headSize:]
	m := s.members[t]
	switch known := m != nil && m.address == p.From; {
	case isBindingRequest(p.Data):
		s.answerBinding(now, p)
	case kind == kindEnter && len(p.Data) == enterSize:
		s.enter(now, p.From, t, parseEntry(body))
	case kind == kindSend && known && len(body) > 2:
		s.forward(now, m, binary.BigEndian.Uint16(body), body[2:])
	case kind == kindSend && !known:
		s.answer(now, p.From, kindStranger, t)
	case kind == kindLeave && known:
		s.release(m)
		delete(s.members, t)
	default:
		s.stats.Dropped++
	}
}

func (s *Server) forward(now time.Time, from *member, id uint16, payload []byte) {
	from.heard = now
	to := from.room.members[id]
	if to == nil {
		s.stats.Dropped++
		return
	}
	if !from.allowance.AllowN(now, len(payload)+overhead) {
		s.stats.Throttled++
		return
	}
	s.out = append(binary.BigEndian.AppendUint16(append(s.out[:0], kindDeliver), from.id), payload...)
	_ = s.transport.Send(now, to.address, s.out) // as if it were lost
	s.stats.Forwarded++
}

// newAllowance lets a quarter of a second come at once, or at a low rate the largest
// datagram, which could otherwise never pass.
func (s *Server) newAllowance() *rate.Limiter {
	bytesPerSecond := float64(s.limits.Kbps) * 1000 / 8
	burst := max(bytesPerSecond/4, transport.MaxDatagram+overhead)
	return rate.NewLimiter(rate.Limit(bytesPerSecond), int(min(burst, math.MaxInt32)))
}

func (s *Server) bake(now time.Time, from transport.Addr, t token) []byte {
	mac := hmac.New(sha256.New, s.secret[:])
	mac.Write(from.AppendTo(binary.BigEndian.AppendUint64(t[:], uint64(now.Truncate(cookieLife).Unix()))))
	return mac.Sum(nil)[:len(cookie{})]
}

func (s *Server) enter(now time.Time, from transport.Addr, t token, e entry) {
	if fresh := s.bake(now, from, t); !hmac.Equal(e.cookie[:], fresh) && !hmac.Equal(e.cookie[:], s.bake(now.Add(-cookieLife), from, t)) {
		s.answer(now, from, kindCookie, t, fresh...)
		return
	}
	if !s.believes(now, from, e) {
		s.stats.Dropped++
		return
	}
	m, err := s.members[t], error(nil)
	switch {
	case m == nil:
		s.vacate(now, e)
		m, err = s.seat(from, e)
	case m.address.Host() != from.Host() && s.loads[from.Host()].members >= s.limits.MembersPerAddress:
		err = ErrBusy
	default:
		s.charge(m.address.Host(), 0, -1) // its router may have given it another address
	}
	if err != nil {
		s.answer(now, from, kindRefused, t, byte(slices.Index(refusals[:], err)))
		return
	}
	if e.claim.outranks(&m.room.claim) {
		m.room.claim = e.claim
	}
	s.charge(from.Host(), 0, 1)
	s.members[t] = m
	m.token, m.address, m.heard = t, from, now
	ids := binary.BigEndian.AppendUint16(nil, m.id)
	ids = binary.BigEndian.AppendUint16(ids, m.room.lastID)
	s.answer(now, from, kindEntered, t, append(ids, encode(&m.room.claim)...)...)
}

// believes checks the signature of a claim, unless the relay has no use for that.
func (s *Server) believes(now time.Time, from transport.Addr, e entry) bool {
	r := s.rooms[e.claim.code()]
	if e.claim == (claim{}) || r != nil && !e.claim.outranks(&r.claim) {
		return true
	}
	return s.claims.allow(now, from.Host()) && s.checks.AllowN(now, 1) && e.claim.holdsFor(e.code)
}

// vacate puts out a room's host who has fallen silent, when another opens a later match there. That is
// the same machine, after a reload or a crash.
func (s *Server) vacate(now time.Time, e entry) {
	r := s.rooms[e.code]
	if r == nil || e.id != 0 || e.claim.Term != 0 || !e.claim.outranks(&r.claim) {
		return
	}
	for _, id := range []uint16{r.claim.Host, hostID} {
		if m := r.members[id]; m != nil && now.Sub(m.heard) >= hostSilence {
			s.release(m)
			delete(s.members, m.token)
		}
	}
}

// seat finds a place for a machine that has none. Whoever has a claim to a room may open it.
func (s *Server) seat(from transport.Addr, e entry) (*member, error) {
	r, load := s.rooms[e.code], s.loads[from.Host()]
	knowsKey := e.claim.code() == e.code
	hosts := knowsKey && e.id <= hostID
	switch {
	case r == nil && !knowsKey:
		return nil, ErrNoRoom
	case load.members >= s.limits.MembersPerAddress || r == nil && (len(s.rooms) >= s.limits.Rooms || load.rooms >= s.limits.RoomsPerAddress):
		return nil, ErrBusy
	case r == nil:
		r = &room{claim: e.claim, opener: from.Host(), members: map[uint16]*member{}, lastID: e.lastID}
		s.rooms[e.code] = r
		s.charge(r.opener, 1, 0)
	case hosts && (r.members[hostID] != nil || e.id == 0 && r.members[r.claim.Host] != nil):
		return nil, ErrTaken
	case len(r.members) >= s.limits.Members:
		return nil, ErrRoomFull
	}
	if returns := knowsKey && e.id != 0; returns {
		r.reserve(e.lastID + idMargin)
	}
	id := uint16(hostID)
	if !hosts {
		id = r.guestID(e.id)
	}
	r.members[id] = &member{room: r, id: id, allowance: s.newAllowance()}
	return r.members[id], nil
}

// reserve keeps the ids up to last from newcomers, for members who are yet to return.
func (r *room) reserve(last uint16) {
	if ahead := int16(last - r.lastID); ahead > 0 { // ids wrap around
		r.lastID = last
	}
}

// guestID returns the id that a guest had if that is free, and otherwise a new one.
func (r *room) guestID(had uint16) uint16 {
	id := had
	for id <= hostID || r.members[id] != nil {
		r.lastID++
		id = r.lastID
	}
	return id
}
