package agones

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strings"

	"github.com/foretick/foretick/net/lobby"
)

// An Allocator is the client of the agones-allocator service, for directory.Config.Allocator.
type Allocator struct {
	// URL is where the service is, such as "https://agones-allocator.agones-system.svc".
	URL string
	// Namespace holds the fleet: "default".
	Namespace string
	// Transport must show a client certificate that the service accepts. See MutualTLS.
	Transport http.RoundTripper
}

var labelValue = regexp.MustCompile(`^[a-z0-9]([-_.a-z0-9]{0,61}[a-z0-9])?$`)

// Allocate takes a Ready server whose labels foretick/game, foretick/mode and
// foretick/region are those that f gives, and returns its HOST:PORT.
func (a Allocator) Allocate(ctx context.Context, f lobby.Filter) (string, error) {
	type selector struct {
		Labels map[string]string `json:"matchLabels"`
	}
	wanted := selector{map[string]string{}}
	for label, value := range map[string]string{gameLabel: f.Game, modeLabel: f.Mode, regionLabel: f.Region} {
		if value = strings.ToLower(value); value == "" {
			continue
		} else if !labelValue.MatchString(value) {
			return "", fmt.Errorf("%.64q cannot be the value of the label %s", value, label)
		}
		wanted.Labels[label] = value
	}
	ask := struct {
		Namespace string     `json:"namespace"`
		Selectors []selector `json:"gameServerSelectors"`
	}{cmp.Or(a.Namespace, "default"), []selector{wanted}}
	var at location
	if err := exchange(ctx, a.Transport, strings.TrimSuffix(a.URL, "/")+"/gameserverallocation", ask, &at); err != nil {
		return "", err
	}
	if at.game() == "" {
		return "", errors.New("the allocated server has no address or no port")
	}
	return at.game(), nil
}

// MutualTLS returns a transport that shows the client certificate in two PEM files,
// read again for each connection, and trusts the authority in a third.
func MutualTLS(certFile, keyFile, authorityFile string) (http.RoundTripper, error) {
	load := func(*tls.CertificateRequestInfo) (*tls.Certificate, error) {
		cert, err := tls.LoadX509KeyPair(certFile, keyFile)
		return &cert, err
	}
	if _, err := load(nil); err != nil {
		return nil, fmt.Errorf("cannot use the allocator's client certificate: %w", err)
	}
	authority, err := os.ReadFile(authorityFile)
	roots := x509.NewCertPool()
	if err == nil && !roots.AppendCertsFromPEM(authority) {
		err = fmt.Errorf("%s holds no PEM certificate", authorityFile)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use the allocator's authority: %w", err)
	}
	return &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots, GetClientCertificate: load}, ForceAttemptHTTP2: true}, nil
}
