//go:build !js

package web

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/coder/websocket"

	"github.com/foretick/foretick/net/transport"
)

const (
	// idlePatience is how long a connection may carry nothing from its browser, which dials again.
	idlePatience = 30 * time.Second
	// backlog is how many datagrams may wait for a slow connection. Later ones are lost.
	backlog = 128
	// These are the link's own limits on connections.
	maxPipes, maxPipesPerHost = 1024, 256
)

// The kinds of connection, as they appear in an address.
const (
	byWebSocket    = "websocket"
	byWebTransport = "webtransport"
)

// A pipe is one connection, of either kind. Closing it ends a read or write that is under way.
type pipe struct {
	read  func(context.Context) ([]byte, error)
	write func(context.Context, []byte) error
	close func() error
}

func (s *Server) acceptWebSocket(w http.ResponseWriter, r *http.Request) {
	s.accept(w, r, byWebSocket, func() (pipe, error) {
		c, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true}) // accept has checked the origin
		if err != nil {
			return pipe{}, err
		}
		c.SetReadLimit(transport.MaxDatagram)
		return pipe{
			read: func(ctx context.Context) ([]byte, error) {
				_, data, err := c.Read(ctx)
				return data, err
			},
			write: func(ctx context.Context, data []byte) error { return c.Write(ctx, websocket.MessageBinary, data) },
			close: c.CloseNow,
		}, nil
	})
}

func (s *Server) acceptWebTransport(w http.ResponseWriter, r *http.Request) {
	s.accept(w, r, byWebTransport, func() (pipe, error) {
		c, err := s.quic.Upgrade(w, r)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return pipe{}, err
		}
		return pipe{
			read: c.ReceiveDatagram,
			write: func(_ context.Context, data []byte) error {
				_ = c.SendDatagram(data) // one that the path is too narrow for is lost, and read hears of the end
				return nil
			},
			close: func() error { return c.CloseWithError(0, "") },
		}, nil
	})
}

// accept carries a connection's datagrams until it ends.
func (s *Server) accept(w http.ResponseWriter, r *http.Request, kind string, upgrade func() (pipe, error)) {
	if !s.origins.allow(r) {
		http.Error(w, refusal(r), http.StatusForbidden)
		return
	}
	from, outbox, err := s.enrol(r.RemoteAddr, kind)
	if err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
		return
	}
	defer s.dismiss(from)
	p, err := upgrade()
	if err != nil {
		return // it has answered
	}
	s.config.Log.Info("a browser connected", "transport", kind, "from", r.RemoteAddr)
	ctx, cancel := context.WithCancel(s.ctx)
	idle := time.AfterFunc(idlePatience, cancel)
	defer idle.Stop()
	s.workers.Go(func() {
		defer cancel()
		for {
			select {
			case data := <-outbox:
				if p.write(ctx, data) != nil {
					return
				}
			case <-ctx.Done():
				return
			}
		}
	})
	for data, err := p.read(ctx); err == nil; data, err = p.read(ctx) {
		idle.Reset(idlePatience)
		s.inbox.Put(from, data)
	}
	cancel()
	_ = p.close() // it may have ended already
}

// enrol names a connection so that its Host is that of a UDP address on the same machine.
func (s *Server) enrol(remote, kind string) (transport.Addr, chan []byte, error) {
	at, _ := netip.ParseAddrPort(remote)
	host := transport.UDPAddr(at).Host()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ctx.Err() != nil || len(s.pipes) >= maxPipes || s.perHost[host] >= maxPipesPerHost {
		return transport.Addr{}, nil, errors.New("the server takes no more connections")
	}
	s.workers.Add(1)
	s.serial++
	s.perHost[host]++
	name := transport.NamedAddr(net.JoinHostPort(host, fmt.Sprint(kind, "-", s.serial)))
	s.pipes[name] = make(chan []byte, backlog)
	return name, s.pipes[name], nil
}

func (s *Server) dismiss(name transport.Addr) {
	defer s.workers.Done()
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.pipes, name)
	if s.perHost[name.Host()]--; s.perHost[name.Host()] == 0 {
		delete(s.perHost, name.Host())
	}
}

// Send implements [transport.Transport]. A datagram for a connection that has ended is lost.
func (s *Server) Send(_ time.Time, to transport.Addr, data []byte) error {
	s.mu.RLock()
	outbox := s.pipes[to]
	s.mu.RUnlock()
	switch {
	case len(data) > transport.MaxDatagram:
		return transport.ErrTooLarge
	case s.ctx.Err() != nil:
		return transport.ErrClosed
	case outbox == nil && !strings.Contains(to.String(), ":"+byWebSocket+"-") && !strings.Contains(to.String(), ":"+byWebTransport+"-"):
		return transport.ErrUnreachable
	}
	select {
	case outbox <- slices.Clone(data):
	default:
	}
	return nil
}
