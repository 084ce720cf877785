package browser

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"syscall/js"
	"time"

	"github.com/foretick/foretick/net/transport"
	"github.com/foretick/foretick/net/transport/internal/gateway"
)

const (
	// webTransportPatience is short because a firewall that drops UDP says nothing.
	webTransportPatience = 3 * time.Second
	requestPatience      = 10 * time.Second
	// redialEvery is the pause between tries, once a connection has been lost.
	redialEvery = time.Second
	maxOffer    = 4 << 10 // bytes
)

type client struct {
	server *url.URL
	remote transport.Addr
	inbox  gateway.Inbox
	stop   context.CancelFunc

	mu     sync.Mutex
	pipe   *pipe // nil while it dials again
	closed bool
}

// Dial connects to the server at a URL such as "https://play.example:8443", or at
// "host:port" under the page's own scheme. Give the same address to play.Join.
//
// It waits for the network, so call it from a goroutine that no JavaScript callback
// is waiting for. A connection that is lost is dialled again until Close, and the
// link above it goes on as over any new address.
func Dial(ctx context.Context, address string) (transport.Transport, error) {
	full := address
	if !strings.Contains(full, "://") {
		full = js.Global().Get("location").Get("protocol").String() + "//" + address
	}
	u, err := url.Parse(full)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" {
		return nil, fmt.Errorf("cannot reach %q: %w: want the URL of a server's -web address", address, transport.ErrBadAddress)
	}
	c := &client{server: &url.URL{Scheme: u.Scheme, Host: u.Host, Path: cmp.Or(u.Path, "/")}, remote: transport.NamedAddr(address), inbox: gateway.NewInbox()}
	if c.pipe, err = c.connect(ctx); err != nil {
		return nil, fmt.Errorf("cannot connect to %s: %w", c.server, err)
	}
	ctx, c.stop = context.WithCancel(context.WithoutCancel(ctx))
	go c.keep(ctx, c.pipe)
	return c, nil
}

func (c *client) connect(ctx context.Context) (*pipe, error) {
	ctx, cancel := context.WithTimeout(ctx, requestPatience)
	defer cancel()
	offer, err := c.offer(ctx)
	if err != nil {
		return nil, err
	}
	deliver := func(data []byte) { c.inbox.Put(c.remote, data) }
	u := c.server.JoinPath(gateway.WebTransportPath)
	if u.Scheme = "https"; u.Hostname() == "localhost" && offer.Loopback != "" {
		u.Host = offer.Loopback
	} else if c.server.Scheme == "http" && u.Port() == "" {
		u.Host += ":80"
	}
	brief, cancel := context.WithTimeout(ctx, webTransportPatience)
	defer cancel()
	p, err := openWebTransport(brief, u.String(), offer.Hashes, deliver)
	if err == nil {
		return p, nil
	}
	js.Global().Get("console").Call("info", "WebTransport is unavailable, so trying a WebSocket: "+err.Error())
	u = c.server.JoinPath(gateway.WebSocketPath)
	u.Scheme = strings.Replace(u.Scheme, "http", "ws", 1)
	p, second := openWebSocket(ctx, u.String(), deliver)
	if second != nil {
		return nil, fmt.Errorf("neither WebTransport (%w) nor a WebSocket (%w) got through", err, second)
	}
	return p, nil
}

func (c *client) offer(ctx context.Context) (offer gateway.Offer, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.server.JoinPath(gateway.OfferPath).String(), nil)
	if err != nil {
		return offer, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		hint := "check that it runs with -web"
		if c.server.Scheme == "http" && js.Global().Get("location").Get("protocol").String() == "https:" {
			hint = "an HTTPS page needs a server with -tls-cert"
		}
		return offer, fmt.Errorf("the server does not answer; %s", hint)
	}
	defer response.Body.Close() //nolint:errcheck // it is only read
	err = json.NewDecoder(io.LimitReader(response.Body, maxOffer)).Decode(&offer)
	switch {
	case offer.Refusal != "":
		return offer, fmt.Errorf("refused: %s", offer.Refusal)
	case err != nil || response.StatusCode != http.StatusOK:
		return offer, fmt.Errorf("it answered %s, and is not a game's server", response.Status)
	}
	return offer, nil
}

// keep replaces each pipe that ends.
func (c *client) keep(ctx context.Context, p *pipe) {
	for {
		select {
		case <-ctx.Done():
		case <-p.ended:
		}
		c.use(nil)
		for p.close(); ctx.Err() == nil; time.Sleep(redialEvery) {
			if p, _ = c.connect(ctx); p != nil {
				break
			}
		}
		if ctx.Err() != nil {
			if p != nil {
				p.close()
			}
			return
		}
		c.use(p)
	}
}

func (c *client) use(p *pipe) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.pipe = p
}

// Send implements [transport.Transport].
func (c *client) Send(_ time.Time, to transport.Addr, data []byte) error {
	c.mu.Lock()
	p, closed := c.pipe, c.closed
	c.mu.Unlock()
	switch {
	case len(data) > transport.MaxDatagram:
		return transport.ErrTooLarge
	case to != c.remote:
		return transport.ErrUnreachable
	case closed:
		return transport.ErrClosed
	case p != nil:
		p.send(toJS(data))
	}
	return nil
}

// Receive implements [transport.Transport].
func (c *client) Receive(time.Time) (transport.Packet, bool) { return c.inbox.Take() }

// Ready implements [transport.Transport].
func (c *client) Ready() <-chan struct{} { return c.inbox.Ready() }

// LocalAddr implements [transport.Transport]. Nobody can dial a browser.
func (c *client) LocalAddr() transport.Addr { return transport.NamedAddr("browser") }

// Close implements [transport.Transport].
func (c *client) Close() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.closed = true
	c.stop()
	return nil
}
