package main

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/foretick/foretick/internal/loopback"
	"github.com/foretick/foretick/net/fleet/agones"
	"github.com/foretick/foretick/net/lobby/directory"
)

const (
	// requestPatience keeps slow or idle clients from using up the directory.
	requestPatience = 10 * time.Second
	maxHeaderBytes  = 8 << 10
	// allocatorPatience is how long the check of the allocator may delay the start.
	allocatorPatience = 5 * time.Second
)

const secureHint = "give -tls-cert and -tls-key, or -plain-http behind a proxy that ends TLS"

func directoryCommand(flags *flag.FlagSet) action {
	var c directory.Config
	listen := flags.String("listen", "127.0.0.1:7780", "the `address` to listen on")
	flags.StringVar(&c.Key, "key", "", "the directory `key`, which servers register with; $FORETICK_DIRECTORY_KEY keeps it out of the process list")
	flags.DurationVar(&c.Lease, "lease", 30*time.Second, "how `long` a room stays without a renewal")
	flags.IntVar(&c.Capacity, "capacity", 32768, "the most `rooms`, of which a server has one for each match")
	flags.IntVar(&c.Limit, "limit", 20, "the most `requests` a second from one client, which may make ten times as many at once")
	flags.Func("proxies", "trust X-Forwarded-For from these `networks`, such as 10.0.0.0/8,192.0.2.1 (default: loopback, and with -plain-http private addresses)", func(list string) (err error) {
		c.Proxies, err = parseNetworks(list)
		return err
	})
	declareQueue(flags, &c.Queue)
	newLog := declareLog(flags)
	issuer := flags.String("issuer", "", "hand out connect tokens to anyone, signed with the private key in this `file`")
	certificate := flags.String("tls-cert", "", "serve HTTPS with the certificate in this PEM `file`")
	secret := flags.String("tls-key", "", "the PEM `file` with that certificate's private key")
	flags.BoolVar(&c.PlainHTTP, "plain-http", false, "take the directory key and hand out tokens over plain HTTP beyond loopback, as behind a proxy that ends TLS")
	var fleet agones.Allocator
	flags.StringVar(&fleet.URL, "allocator", "", "take servers from the Agones allocator service at this `URL`")
	flags.StringVar(&fleet.Namespace, "namespace", "default", "the Kubernetes `namespace` of the fleet")
	fleetCert := flags.String("allocator-cert", "", "the PEM `file` with a client certificate for the allocator")
	fleetKey := flags.String("allocator-key", "", "the PEM `file` with that certificate's private key")
	fleetCA := flags.String("allocator-ca", "", "the PEM `file` with the authority of the allocator's own certificate")
	return func(ctx context.Context, _ string, out output) (err error) {
		c.Log = newLog(out.log)
		if q := c.Queue; min(c.Limit, q.Window, q.Widen, q.MinPlayers, q.Capacity) < 1 || q.Patience <= 0 {
			return misuse{errors.New("-limit and each -queue- flag must be above zero")}
		}
		if c.Key = cmp.Or(c.Key, os.Getenv("FORETICK_DIRECTORY_KEY")); c.Key == "" {
			return misuse{errors.New("servers need a key to register with; set FORETICK_DIRECTORY_KEY or -key")}
		}
		exposed := *certificate == "" && !c.PlainHTTP && !loopback.Address(*listen)
		if exposed && (*issuer != "" || fleet.URL != "") {
			return misuse{errors.New("beyond loopback, -issuer and -allocator need HTTPS; " + secureHint)}
		}
		if *issuer != "" {
			if c.Issuer, err = readIssuer(*issuer); err != nil {
				return err
			}
		}
		if fleet.URL != "" {
			if !strings.HasPrefix(fleet.URL, "https://") || *fleetCert == "" || *fleetKey == "" || *fleetCA == "" {
				return misuse{errors.New("-allocator takes an https URL, and needs -allocator-cert, -allocator-key and -allocator-ca")}
			}
			if fleet.Transport, err = agones.MutualTLS(*fleetCert, *fleetKey, *fleetCA); err != nil {
				return err
			}
			c.Allocator = fleet
		}
		handler, err := directory.New(c)
		if err != nil {
			return misuse{err}
		}
		if c.Allocator != nil {
			if err := checkAllocator(ctx, fleet, c.Log); err != nil {
				return err
			}
		}
		listener, url, err := listenHTTP(c, *listen, *certificate, *secret)
		if err != nil {
			return err
		}
		ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
		defer stop()
		c.Log.Info("listening on " + url)
		if exposed {
			c.Log.Warn("without HTTPS, only servers on this machine can list a room; " + secureHint)
		}
		return serveHTTP(ctx, listener, handler, c.Log)
	}
}

func declareQueue(flags *flag.FlagSet, q *directory.QueueConfig) {
	flags.IntVar(&q.Window, "queue-window", 100, "the `difference` in rating that a player in the queue accepts at once")
	flags.IntVar(&q.Widen, "queue-widen", 20, "how much the window `grows` in each second of waiting")
	flags.DurationVar(&q.Patience, "queue-patience", 30*time.Second, "how `long` a player waits for a full match, before one starts short-handed")
	flags.IntVar(&q.MinPlayers, "queue-min-players", 2, "the fewest `players` that start a short-handed match")
	flags.IntVar(&q.Capacity, "queue-capacity", 16384, "the most `machines` in the queue")
}

// parseNetworks reads prefixes and single addresses, with commas between them.
func parseNetworks(list string) (networks []netip.Prefix, err error) {
	for word := range strings.SplitSeq(list, ",") {
		word = strings.TrimSpace(word)
		if ip, err := netip.ParseAddr(word); err == nil {
			word = netip.PrefixFrom(ip, ip.BitLen()).String()
		}
		network, err := netip.ParsePrefix(word)
		if err != nil {
			return nil, fmt.Errorf("%q is neither an IP address nor a network such as 10.0.0.0/8", word)
		}
		networks = append(networks, network)
	}
	return networks, nil
}

// checkAllocator fails for a certificate that will never do. An allocator that is only down may
// come back, and the directory is of use without it.
func checkAllocator(ctx context.Context, a agones.Allocator, log *slog.Logger) error {
	ctx, cancel := context.WithTimeout(ctx, allocatorPatience)
	defer cancel()
	err := a.Check(ctx)
	if err != nil && !errors.Is(err, agones.ErrCertificate) {
		log.Warn("the allocator does not answer, so its certificate is unchecked", "cause", err)
		return nil
	}
	return err
}

func listenHTTP(c directory.Config, address, certificate, secret string) (l net.Listener, url string, err error) {
	var secure tls.Config
	if (certificate == "") != (secret == "") {
		return nil, "", misuse{errors.New("-tls-cert and -tls-key go together")}
	} else if certificate != "" {
		pair, err := tls.LoadX509KeyPair(certificate, secret)
		if err != nil {
			return nil, "", fmt.Errorf("cannot use the certificate: %w", err)
		}
		secure.Certificates = append(secure.Certificates, pair)
	}
	if l, err = net.Listen("tcp", address); err != nil {
		return nil, "", err
	}
	l = directory.LimitListener(l, c)
	if certificate == "" {
		return l, "http://" + l.Addr().String(), nil
	}
	return tls.NewListener(l, &secure), "https://" + l.Addr().String(), nil
}

// serveHTTP returns once ctx is done and the requests in hand are answered.
func serveHTTP(ctx context.Context, l net.Listener, h http.Handler, log *slog.Logger) error {
	server := http.Server{
		Handler: h, ReadTimeout: requestPatience, WriteTimeout: requestPatience, MaxHeaderBytes: maxHeaderBytes,
		ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelDebug), // strangers' failed handshakes
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(l) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		return server.Shutdown(context.WithoutCancel(ctx))
	}
}
