package main

import (
	"cmp"
	"errors"
	"runtime"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/net/transport"
)

// A rig is a match over memory, on a clock that runs as fast as it can.
type rig struct {
	newGame func() *foretick.Game
	network *transport.Memory
	host    *play.Session
	clients []*play.Session
	clock
}

// A clock counts frames of a fixed rate, in whole milliseconds.
type clock struct {
	start       time.Time
	rate, frame int
}

func (c *clock) now() time.Time {
	return c.start.Add(time.Duration((c.frame*1000+c.rate-1)/c.rate) * time.Millisecond)
}

func newRig(newGame func() *foretick.Game, rate int, c play.Config) (*rig, error) {
	return openRig(play.Serve, newGame, rate, c)
}

type opener func(func() *foretick.Game, play.Config) (*play.Session, error)

func openRig(open opener, newGame func() *foretick.Game, rate int, c play.Config) (r *rig, err error) {
	r = &rig{newGame: newGame, network: transport.NewMemory()}
	c.Manual = true
	if c.Transport, err = r.network.Listen("host"); err != nil {
		return nil, err
	}
	c.Seed = cmp.Or(c.Seed, 1)
	r.host, err = open(newGame, c)
	r.clock = clock{start: time.Now(), rate: rate}
	return r, err
}

// join adds a client, whose transport wrap may change.
func (r *rig) join(c play.Config, wrap func(transport.Transport) transport.Transport) (err error) {
	if c.Transport, err = r.network.Listen(""); err != nil {
		return err
	}
	if c.Manual, c.Seed = true, uint64(len(r.clients)+1); wrap != nil {
		c.Transport = wrap(c.Transport)
	}
	s, err := play.Join(r.newGame, "host", c)
	r.clients = append(r.clients, s)
	return err
}

// step runs one frame, and returns the time that the host and the clients took.
func (r *rig) step() (host, clients time.Duration) {
	now, start := r.now(), time.Now()
	r.host.Update(now)
	host = time.Since(start)
	for _, c := range r.clients {
		c.Update(now)
	}
	r.frame++
	return host, time.Since(start) - host
}

func (r *rig) run(seconds int) (host time.Duration) {
	for range seconds * r.rate {
		spent, _ := r.step()
		host += spent
	}
	return host
}

// admit runs until every client is playing.
func (r *rig) admit() error { return admit(r.clients, func() { r.step() }) }

func admit(clients []*play.Session, step func()) error {
	for range 2000 {
		step()
		if ready, err := playing(clients); ready || err != nil {
			return err
		}
		// Over real sockets, the other side needs time to answer.
		time.Sleep(10 * time.Millisecond)
	}
	return errors.New("the clients did not all get in")
}

func playing(clients []*play.Session) (all bool, err error) {
	all = true
	for _, c := range clients {
		s := c.Status()
		all, err = all && s.State == play.Playing, cmp.Or(err, s.Err)
	}
	return all, err
}

// close returns the error of any session that failed.
func (r *rig) close() (err error) {
	for _, s := range append(r.clients, r.host) {
		err = cmp.Or(err, s.Status().Err, s.Close())
	}
	return err
}

// A slowUplink holds back what is sent for a number of frames.
type slowUplink struct {
	transport.Transport
	clock  *clock
	frames int
	queue  []delayed
}

type delayed struct {
	due  int
	to   transport.Addr
	size int
	data [transport.MaxDatagram]byte
}

func (u *slowUplink) Send(_ time.Time, to transport.Addr, data []byte) error {
	u.queue = append(u.queue, delayed{due: u.clock.frame + u.frames, to: to})
	last := &u.queue[len(u.queue)-1]
	last.size = copy(last.data[:], data)
	return nil
}

func (u *slowUplink) Receive(now time.Time) (transport.Packet, bool) {
	for len(u.queue) > 0 && u.queue[0].due <= u.clock.frame {
		d := &u.queue[0]
		_ = u.Transport.Send(now, d.to, d.data[:d.size]) // memory fails only once closed
		u.queue = u.queue[:copy(u.queue, u.queue[1:])]
	}
	return u.Transport.Receive(now)
}

func heapBytes() float64 {
	var m runtime.MemStats
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&m)
	return float64(m.HeapAlloc)
}

func mallocs() uint64 {
	var m runtime.MemStats
	runtime.ReadMemStats(&m)
	return m.Mallocs
}

// sentKbps is the rate at which bytes that were received were sent, since what was lost was sent all the same.
func sentKbps(received, seconds int, loss float64) float64 {
	return float64(received) / 125 / float64(seconds) / (1 - loss)
}

func micros(d time.Duration, n int) float64 { return float64(d.Nanoseconds()) / 1e3 / float64(n) }
