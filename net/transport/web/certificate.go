//go:build !js

package web

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"sync"
	"time"
)

const (
	// A browser pins a certificate by its hash only if that lasts under two weeks. Each
	// is used for a turn, and is good for slack on either side, for clocks that are wrong.
	certificateTurn  = 7 * 24 * time.Hour
	certificateSlack = 3 * 24 * time.Hour
	// rereadEvery is how often a certificate's files are read again.
	rereadEvery = time.Minute
)

type certificates interface {
	current(now time.Time) (*tls.Certificate, error)
	// hashes lists what a page must pin, if anything.
	hashes(now time.Time) [][]byte
}

func newCertificates(c Config) (certs certificates, err error) {
	switch {
	case (c.CertFile == "") != (c.KeyFile == ""):
		return nil, errors.New("a certificate and its key go together, and only one was given")
	case c.CertFile == "":
		certs = new(selfSigned)
	default:
		certs = &onDisk{certFile: c.CertFile, keyFile: c.KeyFile, log: c.Log}
	}
	_, err = certs.current(time.Now())
	return certs, err
}

// selfSigned keeps its next certificate ready, so that an offer made just before a renewal holds after it.
type selfSigned struct {
	mu    sync.Mutex
	turn  time.Time // when the first of pair came into use
	inUse [2]*tls.Certificate
}

func (c *selfSigned) renew(now time.Time) (err error) {
	now = now.Round(0) // a machine that sleeps stops its monotonic clock
	switch age := now.Sub(c.turn); {
	case age < -certificateSlack || age >= 2*certificateTurn:
		c.turn, c.inUse = now, [2]*tls.Certificate{}
	case age >= certificateTurn:
		c.turn, c.inUse = c.turn.Add(certificateTurn), [2]*tls.Certificate{c.inUse[1]}
	}
	for i := 0; i < len(c.inUse) && err == nil; i++ {
		if c.inUse[i] == nil {
			c.inUse[i], err = sign(c.turn.Add(time.Duration(i) * certificateTurn))
		}
	}
	return err
}

func (c *selfSigned) current(now time.Time) (*tls.Certificate, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	err := c.renew(now)
	return c.inUse[0], err
}

func (c *selfSigned) hashes(now time.Time) (list [][]byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.renew(now) != nil {
		return nil
	}
	for _, cert := range c.inUse {
		sum := sha256.Sum256(cert.Certificate[0])
		list = append(list, sum[:])
	}
	return list
}

func sign(turn time.Time) (*tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, fmt.Errorf("cannot make a certificate: %w", err)
	}
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "Foretick"}, NotBefore: turn.Add(-certificateSlack), NotAfter: turn.Add(certificateTurn + certificateSlack),
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
		DNSNames: []string{"localhost"}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1), net.IPv6loopback},
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, fmt.Errorf("cannot make a certificate: %w", err)
	}
	return &tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key}, nil
}

// onDisk is a certificate that something else renews. While its files are unreadable the last one stays.
type onDisk struct {
	certFile, keyFile string
	log               *slog.Logger

	mu   sync.Mutex
	read time.Time
	cert *tls.Certificate
}

func (c *onDisk) current(now time.Time) (*tls.Certificate, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.cert != nil && now.Sub(c.read) < rereadEvery {
		return c.cert, nil
	}
	c.read = now
	switch cert, err := tls.LoadX509KeyPair(c.certFile, c.keyFile); {
	case err == nil:
		c.cert = &cert
	case c.cert == nil:
		return nil, fmt.Errorf("cannot use the certificate: %w", err)
	default:
		c.log.Warn("cannot read the certificate again; keeping the last", "cause", err)
	}
	return c.cert, nil
}

func (*onDisk) hashes(time.Time) [][]byte { return nil }
