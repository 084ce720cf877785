package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"time"

	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/net/transport"
)

// A socket is a UDP transport on the benchmark's clock, which counts what passes.
type socket struct {
	transport.Transport
	to                         transport.Addr // if set, where everything goes
	in, out, bytesIn, bytesOut int
}

func (s *socket) Send(now time.Time, to transport.Addr, data []byte) error {
	s.out, s.bytesOut = s.out+1, s.bytesOut+len(data)
	return s.Transport.Send(now, cmp.Or(s.to, to), data)
}

func (s *socket) Receive(now time.Time) (transport.Packet, bool) {
	p, ok := s.Transport.Receive(now)
	if p.At = now; ok {
		s.in, s.bytesIn = s.in+1, s.bytesIn+len(p.Data)
	}
	if !s.to.IsZero() {
		p.From = transport.NamedAddr("host")
	}
	return p, ok
}

// A crew is the other process, which plays the clients one order at a time, so
// that this one's CPU time is the server's alone.
type crew struct {
	cmd     *exec.Cmd
	orders  io.WriteCloser
	answers *bufio.Scanner
	failed  bool
}

func hire(clients int, address string) (*crew, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	c := &crew{cmd: exec.Command(self)}
	c.cmd.Env, c.cmd.Stderr = append(os.Environ(), fmt.Sprint(roleVariable, "=", clients, " ", address)), os.Stderr
	if c.orders, err = c.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	out, err := c.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	c.answers = bufio.NewScanner(out)
	return c, c.cmd.Start()
}

func (c *crew) order(order string) string {
	if _, err := fmt.Fprintln(c.orders, order); err != nil || !c.answers.Scan() {
		c.failed = true
	}
	return c.answers.Text()
}

func (c *crew) dismiss() error {
	_ = c.orders.Close() // which ends it; Wait says how
	return c.cmd.Wait()
}

// A load is the cost of one server tick, in microseconds of CPU time.
type load struct{ server, floor, inView, bytes float64 }

func measureLoad(clients int) (l load, err error) {
	const turns, ticksPerTurn = 4, 15
	udp, err := transport.ListenUDP("127.0.0.1:0")
	if err != nil {
		return l, err
	}
	port := &socket{Transport: udp}
	host, err := play.Serve(plaza(clients), play.Config{Seed: 1, Transport: port, Manual: true})
	if err != nil {
		return l, err
	}
	defer func() { err = cmp.Or(err, host.Close()) }()
	c, err := hire(clients, udp.LocalAddr().String())
	if err != nil {
		return l, err
	}
	defer func() { err = cmp.Or(c.dismiss(), err) }()
	floor, err := newFloor(clients, c)
	if err != nil {
		return l, err
	}
	defer floor.close()

	at := clock{start: time.Now(), rate: 30}
	tick := func() (ready bool) {
		ready = c.order("play") == "playing"
		host.Update(at.now())
		at.frame++
		return ready
	}
	for !tick() {
		if time.Sleep(10 * time.Millisecond); at.frame > 1000 || c.failed {
			return l, errors.New("the clients did not all get in")
		}
	}
	for range 30 {
		tick()
	}
	l.server, l.floor = math.Inf(1), math.Inf(1)
	for range turns {
		*port = socket{Transport: udp}
		start := cpuTime()
		for range ticksPerTurn {
			tick()
		}
		l.server = min(l.server, micros(cpuTime()-start, ticksPerTurn))
		if want := clients * ticksPerTurn; port.out < want || port.in < want*19/10 {
			return l, fmt.Errorf("the server read %d packets and sent %d, in %d ticks of %d clients", port.in, port.out, ticksPerTurn, clients)
		}
		l.bytes = float64(port.bytesOut) / float64(port.out)
		spent, err := floor.run(ticksPerTurn, port.bytesIn/port.in, port.bytesOut/port.out)
		if err != nil {
			return l, err
		}
		l.floor = min(l.floor, micros(spent, ticksPerTurn))
	}
	if _, err := fmt.Sscan(c.order("check"), &l.inView); err != nil {
		return l, fmt.Errorf("the clients' worlds are wrong: %s", c.answers.Text())
	}
	return l, nil
}

func measureServer(f *figures) error {
	large, err := measureLoad(1000)
	if err != nil {
		return err
	}
	small, err := measureLoad(100)
	if err != nil {
		return err
	}
	allocs, err := tickAllocations()
	if err != nil {
		return err
	}
	perClient, perEntity, err := serverMemory()
	*f = append(*f, figures{
		{"server_over_floor", large.server / large.floor}, {"server_growth", large.server / large.floor / (small.server / small.floor)}, {"tick_allocs", allocs},
		{"server_tick_us_1000", large.server}, {"server_floor_us_1000", large.floor}, {"server_tick_us_100", small.server}, {"server_floor_us_100", small.floor},
		{"server_entities_in_view", large.inView}, {"server_datagram_bytes", large.bytes},
		{"server_kb_per_client", perClient / 1000}, {"server_bytes_per_entity", perEntity},
	}...)
	return err
}

func plazaRig(size, clients int) (*rig, error) {
	r, err := newRig(plaza(size), 60, play.Config{})
	for n := 0; n < clients && err == nil; n++ {
		err = r.join(play.Config{Players: []play.Player{{Bot: true}}}, nil)
	}
	if err != nil {
		return nil, err
	}
	return r, r.admit()
}

// tickAllocations is the mean for a server and eight clients together, once their
// pools have grown, rounded down as testing.AllocsPerRun does.
func tickAllocations() (float64, error) {
	r, err := plazaRig(30, 8)
	if err != nil {
		return 0, err
	}
	r.run(40)
	before := mallocs()
	r.run(20)
	return float64((mallocs() - before) / (20 * 60)), r.close()
}

// serverMemory is in bytes, for a world of 10,000 entities.
func serverMemory() (perClient, perEntity float64, err error) {
	const clients = 100
	with := func(size, clients int) float64 {
		before := heapBytes()
		r, failed := plazaRig(size, clients)
		if err = cmp.Or(err, failed); failed != nil {
			return 0
		}
		r.run(3)
		// They go without a goodbye, so the server still holds all that it did.
		r.clients, r.network = nil, nil
		used := heapBytes() - before
		err = cmp.Or(err, r.close())
		return used
	}
	empty := with(1000, 0)
	perClient, perEntity = (with(1000, clients)-empty)/clients, (empty-with(100, 0))/(900*(entitiesPerClient-1))
	return perClient, perEntity, err
}
