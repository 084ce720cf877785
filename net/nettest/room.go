package nettest

import (
	"context"
	"testing/synctest"

	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/net/relay"
	"github.com/foretick/foretick/net/transport"
)

const relayName = "relay"

// A room is a relay.Server, through which all the machines of a match reach each other.
type room struct {
	socket transport.Transport
	key    play.Key
	code   string
	// stop is nil while the relay is down.
	stop func()
}

// connect gives a machine its socket. Only the first host has a name.
func (m *Match) connect(name string) (transport.Transport, error) {
	r := m.room
	if r == nil {
		return m.network.Listen(name)
	}
	socket, err := m.network.Listen("")
	if err != nil {
		return nil, err
	}
	c := play.Config{Transport: socket, Key: r.key}
	if name == "" {
		_, err = relay.Join(m.t.Context(), relayName, r.code, &c)
	} else {
		m.startRelay()
		r.code, err = relay.Host(m.t.Context(), relayName, &c)
	}
	return c.Transport, err
}

// startRelay starts one that remembers nothing.
func (m *Match) startRelay() {
	r := m.room
	socket, err := m.network.Listen(relayName)
	if err != nil {
		m.t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(m.t.Context())
	go relay.NewServer(socket, relay.Config{}).Run(ctx)
	r.socket, r.stop = socket, cancel
}

func (r *room) stopRelay() {
	if r == nil || r.stop == nil {
		return
	}
	r.stop()
	synctest.Wait()
	_ = r.socket.Close() // one in memory cannot fail
	r.stop = nil
}

// forward lets the relay pass on all that it has been sent, so that a run repeats.
func (r *room) forward() {
	if r != nil {
		synctest.Wait()
	}
}
