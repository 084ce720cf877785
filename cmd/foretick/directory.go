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
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"golang.org/x/net/netutil"

	"github.com/foretick/foretick/internal/loopback"
	"github.com/foretick/foretick/net/fleet/agones"
	"github.com/foretick/foretick/net/lobby/directory"
)

const (
	// requestPatience and maxConnections keep slow or idle clients from using up the directory.
	requestPatience = 10 * time.Second
	maxConnections  = 8192
	maxHeaderBytes  = 8 << 10
)

const secureHint = "give -tls-cert and -tls-key, or -plain-http behind a proxy that ends TLS"

func directoryCommand(flags *flag.FlagSet) action {
	var c directory.Config
	listen := flags.String("listen", "127.0.0.1:7780", "the `address` to listen on")
	flags.StringVar(&c.Key, "key", "", "the `key` that servers register with; $FORETICK_DIRECTORY_KEY keeps it out of the process list")
	flags.DurationVar(&c.Lease, "lease", 30*time.Second, "how `long` a room stays without a renewal")
	flags.IntVar(&c.Capacity, "capacity", 4096, "the most `rooms`")
	issuer := flags.String("issuer", "", "hand out connect tokens to anyone, signed with the key in this `file`")
	certificate := flags.String("tls-cert", "", "serve HTTPS with the certificate in this PEM `file`")
	secret := flags.String("tls-key", "", "the PEM `file` with that certificate's key")
	flags.BoolVar(&c.PlainHTTP, "plain-http", false, "take the key and hand out tokens over plain HTTP beyond loopback, as behind a proxy that ends TLS")
	var fleet agones.Allocator
	flags.StringVar(&fleet.URL, "allocator", "", "take servers from the Agones allocator service at this `URL`")
	flags.StringVar(&fleet.Namespace, "namespace", "default", "the Kubernetes `namespace` of the fleet")
	fleetCert := flags.String("allocator-cert", "", "the PEM `file` with a client certificate for the allocator")
	fleetKey := flags.String("allocator-key", "", "the PEM `file` with that certificate's key")
	fleetCA := flags.String("allocator-ca", "", "the PEM `file` with the authority of the allocator's own certificate")
	return func(ctx context.Context, _ string, out output) (err error) {
		c.Log = slog.New(slog.NewTextHandler(out.log, nil))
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
		listener, url, err := listenHTTP(*listen, *certificate, *secret)
		if err != nil {
			return err
		}
		ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
		defer stop()
		context.AfterFunc(ctx, stop) // a second signal kills
		c.Log.Info("listening on " + url)
		if exposed {
			c.Log.Warn("without HTTPS, only servers on this machine can list a room; " + secureHint)
		}
		return serveHTTP(ctx, listener, handler, c.Log)
	}
}

func listenHTTP(address, certificate, secret string) (l net.Listener, url string, err error) {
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
	if l = netutil.LimitListener(l, maxConnections); certificate == "" {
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
