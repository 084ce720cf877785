//go:build !js

package web

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/foretick/foretick/net/transport/internal/gateway"
)

// origins are those that are allowed besides the server's own, as a browser spells them.
type origins []string

func parseOrigins(given []string) (list origins, err error) {
	for _, o := range given {
		if o = strings.ToLower(strings.TrimSpace(o)); o != "*" {
			u, err := url.Parse(strings.TrimSuffix(o, "/"))
			if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || strings.Contains(u.Host, "*") || u.String() != u.Scheme+"://"+u.Host {
				return nil, fmt.Errorf("%q is not an origin; give a scheme and a host, such as https://games.example, or *", o)
			}
			o = strings.TrimSuffix(u.String(), map[string]string{"http": ":80", "https": ":443"}[u.Scheme])
		}
		list = append(list, o)
	}
	return list, nil
}

// allow passes a request with no origin, which is not from another site's page.
func (list origins) allow(r *http.Request) bool {
	origin := strings.ToLower(r.Header.Get("Origin"))
	if origin == "" || slices.Contains(list, origin) || slices.Contains(list, "*") {
		return true
	}
	page, err := url.Parse(origin)
	if err != nil {
		return false
	}
	own := url.URL{Host: strings.ToLower(r.Host)}
	ip, _ := netip.ParseAddr(own.Hostname())
	return page.Host == own.Host || page.Hostname() == "localhost" && ip.IsLoopback() && page.Port() == own.Port()
}

func refusal(r *http.Request) string {
	return fmt.Sprintf("it takes no players from pages on %.200s; start it with -origins %.200[1]s", r.Header.Get("Origin"))
}

func (s *Server) offer(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	// A browser hides why a connection was refused, so any page may read it here.
	w.Header().Set("Access-Control-Allow-Origin", "*")
	offer := gateway.Offer{Hashes: s.certs.hashes(time.Now()), NativePort: s.config.NativePort, Relay: s.config.Relay}
	if s.local.Addr().IsLoopback() && !s.Secure() {
		offer.Loopback = s.local.String()
	}
	if !s.origins.allow(r) {
		w.WriteHeader(http.StatusForbidden)
		offer = gateway.Offer{Refusal: refusal(r)}
	}
	_ = json.NewEncoder(w).Encode(offer) // the client has gone
}
