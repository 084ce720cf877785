//go:build !js

package web

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"sync"
	"time"

	"github.com/quic-go/quic-go"
	"github.com/quic-go/quic-go/http3"
	"github.com/quic-go/webtransport-go"
	"golang.org/x/net/netutil"

	"github.com/foretick/foretick/internal/logs"
	"github.com/foretick/foretick/net/transport"
	"github.com/foretick/foretick/net/transport/internal/gateway"
)

// Config sets up a Server.
type Config struct {
	// Address is "host:port", for both TCP and UDP. Port 0 picks a free one.
	Address string
	// Dir holds the files to serve, as "foretick web" writes them. While it has no
	// build, a visitor is told to run BuildCommand.
	Dir, BuildCommand string
	// Origins are those of pages on other hosts that may connect, such as
	// "https://games.example". "*" is any. The server's own page always may.
	Origins []string
	// CertFile and KeyFile are a PEM certificate for HTTPS and WebTransport, read again
	// when they change. Without them the page is plain HTTP, and WebTransport has a
	// self-signed certificate, renewed weekly, that the page pins by its hash.
	CertFile, KeyFile string
	// NativePort, if set, is the UDP port at which native players reach the same server or relay. Pages are told it.
	NativePort uint16
	// Relay tells pages that the transport is a relay's, so that the one in Dir hosts where it would join.
	Relay bool
	// Log hears of connections. With none, only warnings are logged, to slog.Default.
	Log *slog.Logger
}

const (
	// These keep slow or idle clients from using up the server. A download may take longer.
	headerPatience   = 10 * time.Second
	downloadPatience = 10 * time.Minute
	maxSockets       = 4096
	maxHeaderBytes   = 16 << 10
	// portTries is how many free TCP ports are tried for one whose UDP twin is free too.
	portTries = 16
)

// A Server is a [transport.Transport] to browsers. Each connection has a name of
// its own, such as "192.0.2.1:websocket-7".
type Server struct {
	config  Config
	local   netip.AddrPort
	certs   certificates
	origins origins
	inbox   gateway.Inbox

	udp  *net.UDPConn
	http *http.Server
	quic *webtransport.Server

	ctx     context.Context // done once it is closed
	cancel  context.CancelFunc
	workers sync.WaitGroup
	once    sync.Once

	mu      sync.RWMutex
	pipes   map[transport.Addr]chan []byte
	perHost map[string]int
	serial  int
}

// Listen starts a server, whose goroutines run until Close.
func Listen(c Config) (*Server, error) {
	c.Log = logs.OrDefault(c.Log)
	s := &Server{config: c, inbox: gateway.NewInbox(), pipes: map[transport.Addr]chan []byte{}, perHost: map[string]int{}}
	var err error
	if s.origins, err = parseOrigins(c.Origins); err != nil {
		return nil, err
	}
	if s.certs, err = newCertificates(c); err != nil {
		return nil, err
	}
	tcp, err := s.bind()
	if err != nil {
		return nil, fmt.Errorf("cannot listen for browsers on %s, which takes both the TCP and the UDP port: %w", c.Address, err)
	}
	secure := &tls.Config{GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return s.certs.current(time.Now()) }}
	quietQUIC()
	callers, err := quic.ListenEarly(s.udp, http3.ConfigureTLSConfig(secure), &quic.Config{
		MaxIdleTimeout: idlePatience, MaxIncomingStreams: 8, MaxIncomingUniStreams: 8,
		EnableDatagrams: true, EnableStreamResetPartialDelivery: true, RequireStreamCreditRelease: true,
	})
	if err != nil {
		return nil, errors.Join(err, tcp.Close(), s.udp.Close())
	}
	noteBuffer(c.Log, s.udp)
	s.ctx, s.cancel = context.WithCancel(context.Background())
	pages, datagrams := http.NewServeMux(), http.NewServeMux()
	pages.HandleFunc("GET /", s.serveFile)
	pages.HandleFunc("GET "+gateway.OfferPath, s.offer)
	pages.HandleFunc("GET "+gateway.WebSocketPath, s.acceptWebSocket)
	datagrams.HandleFunc(gateway.WebTransportPath, s.acceptWebTransport)
	s.http = &http.Server{
		Handler: pages, ReadHeaderTimeout: headerPatience, IdleTimeout: headerPatience, WriteTimeout: downloadPatience, MaxHeaderBytes: maxHeaderBytes,
		ErrorLog: slog.NewLogLogger(c.Log.Handler(), slog.LevelDebug), // strangers' failed handshakes
	}
	s.quic = &webtransport.Server{
		CheckOrigin: s.origins.allow, H3: &http3.Server{Handler: datagrams, MaxHeaderBytes: maxHeaderBytes},
		// No stream is used, but Safari refuses a server that does not announce all three limits.
		Config: &webtransport.Config{MaxIncomingStreams: 1, MaxIncomingUniStreams: 1, MaxIncomingData: 4 << 10},
	}
	if tcp = netutil.LimitListener(tcp, maxSockets); s.Secure() {
		tcp = tls.NewListener(tcp, secure)
	}
	// Each returns only once it is closed.
	s.workers.Go(func() { _ = s.http.Serve(tcp) })
	s.workers.Go(func() { s.serveQUIC(callers) })
	return s, nil
}

// serveQUIC stands in for webtransport.Server.Serve, which races with a prompt Close.
func (s *Server) serveQUIC(callers *quic.EarlyListener) {
	defer callers.Close() //nolint:errcheck // Close closes its socket
	for c, err := callers.Accept(s.ctx); err == nil; c, err = callers.Accept(s.ctx) {
		s.workers.Go(func() { _ = s.quic.ServeQUICConn(c) }) // it fails for one caller alone
	}
}

func (s *Server) bind() (net.Listener, error) {
	_, port, _ := net.SplitHostPort(s.config.Address)
	for try := 1; ; try++ {
		tcp, err := net.Listen("tcp", s.config.Address)
		if err != nil {
			return nil, err
		}
		at := tcp.Addr().(*net.TCPAddr).AddrPort()
		s.local = netip.AddrPortFrom(at.Addr().Unmap(), at.Port())
		if s.udp, err = net.ListenUDP("udp", net.UDPAddrFromAddrPort(s.local)); err == nil {
			return tcp, nil
		}
		if _ = tcp.Close(); port != "0" || try == portTries {
			return nil, err
		}
	}
}

// Secure reports whether the page is served by HTTPS.
func (s *Server) Secure() bool { return s.config.CertFile != "" }

// Port is the one that it listens on.
func (s *Server) Port() uint16 { return s.local.Port() }

// URL is where a browser on this machine finds the page.
func (s *Server) URL() string {
	scheme, host := "http", s.local.String()
	if s.Secure() {
		scheme = "https"
	}
	if s.local.Addr().IsUnspecified() {
		host = fmt.Sprint("localhost:", s.Port())
	}
	return scheme + "://" + host + "/"
}

// Receive implements [transport.Transport].
func (s *Server) Receive(time.Time) (transport.Packet, bool) { return s.inbox.Take() }

// Ready implements [transport.Transport].
func (s *Server) Ready() <-chan struct{} { return s.inbox.Ready() }

// LocalAddr implements [transport.Transport].
func (s *Server) LocalAddr() transport.Addr { return transport.NamedAddr(s.URL()) }

// Close implements [transport.Transport].
func (s *Server) Close() (err error) {
	s.once.Do(func() {
		s.mu.Lock()
		s.cancel()
		s.mu.Unlock()
		err = errors.Join(s.http.Close(), s.quic.Close(), s.udp.Close())
		s.workers.Wait()
	})
	return err
}
