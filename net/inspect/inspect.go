// Package inspect serves a page on which a developer looks inside running matches: their
// entities, their last minute, their corrections, what each client is sent, and where the time goes.
// A game on package launch has it through -inspect.
//
// The page shows everything, secrets of the match included, and can change its tuning. So every
// request needs the key in [Inspector.URL], and one from another site is refused.
package inspect

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/foretick/foretick/net/internal/probe"
	"github.com/foretick/foretick/net/play"
)

// requestPatience bounds the reading of a request, and the writing of its answer.
const requestPatience = 30 * time.Second

// An Inspector serves the page, for all the sessions that it is attached to.
type Inspector struct {
	guard   guard
	catalog catalog
	// asking is held while a request is answered. Tapes take one question at a time.
	asking sync.Mutex

	address string
	server  *http.Server
	serving sync.WaitGroup
}

// Listen starts to serve on a TCP address, such as "127.0.0.1:7790". With no host it is
// loopback's, and with port 0 a free one. The page goes over plain HTTP, so reach one on
// another machine through a tunnel.
func Listen(address string) (*Inspector, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, fmt.Errorf("the inspector's address must be HOST:PORT, such as 127.0.0.1:7790: %w", err)
	}
	host = cmp.Or(host, "127.0.0.1")
	listener, err := net.Listen("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return nil, fmt.Errorf("the inspector cannot listen: %w", err)
	}
	in := newInspector(host)
	in.address = reachableAt(listener.Addr())
	in.server = &http.Server{Handler: in.handler(), ReadTimeout: requestPatience, WriteTimeout: requestPatience, IdleTimeout: requestPatience}
	in.serving.Go(func() { _ = in.server.Serve(listener) }) // it ends only with Close
	return in, nil
}

func newInspector(host string) *Inspector {
	return &Inspector{guard: guard{key: rand.Text(), host: host}}
}

// reachableAt is an address that a browser on this machine can open.
func reachableAt(listening net.Addr) string {
	host, port, _ := net.SplitHostPort(listening.String())
	if net.ParseIP(host).IsUnspecified() {
		host = "127.0.0.1"
	}
	return net.JoinHostPort(host, port)
}

// URL is the page's address, with its secret key.
func (in *Inspector) URL() string { return "http://" + in.address + "/?key=" + in.guard.key }

// Attach has the inspector show the sessions that are opened with a config.
func (in *Inspector) Attach(c *play.Config) { probe.Fill(c, &in.catalog) }

// Close stops serving. Sessions go on.
func (in *Inspector) Close() error {
	err := in.server.Close()
	in.serving.Wait()
	return err
}
