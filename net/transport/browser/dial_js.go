package browser

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"syscall/js"
	"time"

	"github.com/foretick/foretick/internal/loopback"
	"github.com/foretick/foretick/internal/page"
	"github.com/foretick/foretick/net/transport"
	"github.com/foretick/foretick/net/transport/internal/gateway"
)

const (
	// webTransportPatience is short because a firewall that drops UDP says nothing.
	webTransportPatience = 3 * time.Second
	requestPatience      = 10 * time.Second
	// dialPatience is how long a first connection is tried for. It covers a server's restart.
	dialPatience = 30 * time.Second
	// A connection is silent once so many datagrams, over so long, have had no answer.
	silentSends, silencePatience = 5, 3 * time.Second
	// lastWordsPatience is how long a pipe stays open after Close, since closing it drops what it has yet to send.
	lastWordsPatience = 250 * time.Millisecond
	// redialEvery is the pause between tries.
	redialEvery = time.Second
	maxOffer    = 4 << 10 // bytes
)

var errSilent = errors.New("the server does not answer; check that it runs with -web")

type client struct {
	server *url.URL
	remote transport.Addr
	inbox  gateway.Inbox
	stop   context.CancelFunc

	mu   sync.Mutex
	pipe *pipe
	// unanswered counts the datagrams sent since one was received, of which asked is the time of the first.
	unanswered int
	asked      time.Time
	closed     bool
	nativePort uint16
}

// Dial connects to the server at a URL such as "https://play.example:8443", or at
// "host:port" under the page's own scheme. Give the same address to play.Join.
//
// It waits for the network, and tries a server that does not answer for 30 s, so call it from a
// goroutine that no JavaScript callback is waiting for. A connection that is lost is dialled again
// until Close, and the link above it goes on as over any new address. Until then too, Go's timers
// keep time while the page is hidden.
func Dial(ctx context.Context, address string) (transport.Transport, error) {
	full := address
	if !strings.Contains(full, "://") {
		full = pageScheme() + "//" + address
	}
	u, err := url.Parse(full)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" {
		return nil, fmt.Errorf("cannot reach %q: %w; give the URL of a server's -web address", address, transport.ErrBadAddress)
	}
	c := &client{server: &url.URL{Scheme: u.Scheme, Host: u.Host, Path: cmp.Or(u.Path, "/")}, remote: transport.NamedAddr(address), inbox: gateway.NewInbox()}
	if c.pipe, err = c.connectFirst(ctx); err != nil {
		return nil, fmt.Errorf("cannot connect to %s: %w", c.server, err)
	}
	ctx, c.stop = context.WithCancel(context.WithoutCancel(ctx))
	go c.keep(ctx, c.pipe)
	return c, nil
}

func (c *client) connectFirst(ctx context.Context) (*pipe, error) {
	for end := time.Now().Add(dialPatience); ; {
		p, err := c.connect(ctx)
		if !errors.Is(err, errSilent) || time.Now().After(end) {
			return p, err
		}
		select {
		case <-ctx.Done():
			return nil, err
		case <-time.After(redialEvery):
		}
	}
}

func (c *client) connect(ctx context.Context) (*pipe, error) {
	ctx, cancel := context.WithTimeout(ctx, requestPatience)
	defer cancel()
	offer, err := c.offer(ctx)
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	c.nativePort = offer.NativePort
	c.mu.Unlock()
	u := c.server.JoinPath(gateway.WebTransportPath)
	if u.Scheme = "https"; u.Hostname() == "localhost" && offer.Loopback != "" {
		u.Host = offer.Loopback
	} else if c.server.Scheme == "http" && u.Port() == "" {
		u.Host += ":80"
	}
	brief, cancel := context.WithTimeout(ctx, webTransportPatience)
	defer cancel()
	p, err := openWebTransport(brief, u.String(), offer.Hashes, c.deliver)
	if err == nil {
		return p, nil
	}
	js.Global().Get("console").Call("info", "WebTransport is unavailable, so trying a WebSocket: "+err.Error())
	u = c.server.JoinPath(gateway.WebSocketPath)
	u.Scheme = strings.Replace(u.Scheme, "http", "ws", 1)
	p, second := openWebSocket(ctx, u.String(), c.deliver)
	if second != nil {
		return nil, fmt.Errorf("this network lets neither WebTransport (%w) nor a WebSocket (%w) through", err, second)
	}
	return p, nil
}

func (c *client) offer(ctx context.Context) (offer gateway.Offer, err error) {
	const statusOK, statusBadGateway = 200, 502
	if c.server.Scheme == "http" && pageScheme() == "https:" && !loopback.Host(c.server.Hostname()) {
		return offer, errors.New("this page is secure, and the server is not; start the server with -tls-cert")
	}
	response, err := page.Fetch(ctx, page.Request{Method: "GET", URL: c.server.JoinPath(gateway.OfferPath).String(), Limit: maxOffer})
	if err != nil || response.Status >= statusBadGateway { // a proxy's, while the server is down
		return offer, errSilent
	}
	err = json.Unmarshal(response.Body, &offer)
	switch {
	case offer.Refusal != "":
		return offer, errors.New(offer.Refusal)
	case err != nil || response.Status != statusOK:
		return offer, fmt.Errorf("it answered with status %d, and is not a game's server", response.Status)
	}
	return offer, nil
}

func pageScheme() string { return js.Global().Get("location").Get("protocol").String() }

// NativeAddress is the "host:port" at which native players reach, by UDP, the server or relay that
// t was dialled to. It is empty if that has not said, or if t is not from Dial.
func NativeAddress(t transport.Transport) string {
	c, dialled := t.(*client)
	if !dialled {
		return ""
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.nativePort == 0 {
		return ""
	}
	return net.JoinHostPort(c.server.Hostname(), strconv.Itoa(int(c.nativePort)))
}

// keep replaces each pipe that ends, or falls silent. QUIC takes half a minute to find that its server has been killed.
func (c *client) keep(ctx context.Context, p *pipe) {
	letSleep, err := page.KeepAwake()
	if err != nil {
		js.Global().Get("console").Call("warn", "the game will fall behind while this page is hidden: "+err.Error())
	}
	defer letSleep()
	defer func() { time.AfterFunc(lastWordsPatience, p.close) }()
	for ctx.Err() == nil {
		select {
		case <-ctx.Done():
			continue
		case <-p.ended:
		case <-time.After(redialEvery):
			if !c.silent() {
				continue
			}
		}
		next, _ := c.connect(ctx)
		if next == nil {
			time.Sleep(redialEvery)
			continue
		}
		p.close()
		p = next
		c.use(p)
	}
}

func (c *client) silent() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.unanswered >= silentSends && time.Since(c.asked) > silencePatience
}

func (c *client) deliver(data []byte) {
	c.mu.Lock()
	c.unanswered = 0
	c.mu.Unlock()
	c.inbox.Put(c.remote, data)
}

func (c *client) use(p *pipe) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.pipe, c.unanswered = p, 0
}

// Send implements [transport.Transport].
func (c *client) Send(_ time.Time, to transport.Addr, data []byte) error {
	c.mu.Lock()
	p, closed := c.pipe, c.closed
	if c.unanswered == 0 {
		c.asked = time.Now()
	}
	c.unanswered++
	c.mu.Unlock()
	switch {
	case len(data) > transport.MaxDatagram:
		return transport.ErrTooLarge
	case to != c.remote:
		return transport.ErrUnreachable
	case closed:
		return transport.ErrClosed
	}
	p.send(page.Array(data))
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
