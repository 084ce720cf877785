package netlab

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/foretick/foretick/net/relay"
	"github.com/foretick/foretick/net/transport"
)

// RelayPort is the UDP port of the lab's relay, and RelayAddress where homes reach it. The lab's ports are its own.
const (
	RelayPort    = 7781
	RelayAddress = Internet + ":7781"
)

// A Relay runs on the lab's internet, and counts what it passes on.
type Relay struct {
	transport.Transport
	forwarded atomic.Int64
}

// Relay starts one, which also takes members from any other transports.
func (l *Lab) Relay(others ...transport.Transport) *Relay {
	socket, err := transport.ListenUDP(RelayAddress)
	if err != nil {
		l.t.Fatal(err)
	}
	r := &Relay{Transport: transport.Merge(append(others, socket)...)}
	var running sync.WaitGroup
	running.Go(func() {
		relay.NewServer(r, relay.Config{}).Run(l.t.Context())
		_ = r.Close() // the test is over
	})
	l.t.Cleanup(running.Wait)
	return r
}

// Send implements transport.Transport.
func (r *Relay) Send(now time.Time, to transport.Addr, data []byte) error {
	const kindDeliver = 0xe6
	if data[0] == kindDeliver {
		r.forwarded.Add(1)
	}
	return r.Transport.Send(now, to, data)
}

// Forwards waits for a time, and returns how many datagrams the relay passed on in it.
func (r *Relay) Forwards(during time.Duration) int {
	before := r.forwarded.Load()
	time.Sleep(during)
	return int(r.forwarded.Load() - before)
}
