package inspect

import (
	"crypto/subtle"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

// A guard keeps out all but the developer who has the printed address.
type guard struct {
	key string
	// host is the one that the inspector was told to listen on.
	host string
}

// refusal is empty for a request that may go on.
func (g guard) refusal(r *http.Request) string {
	origin, site := r.Header.Get("Origin"), r.Header.Get("Sec-Fetch-Site")
	// A link on another site may lead here, since that site cannot read the page.
	opens := r.Method == http.MethodGet && r.URL.Path == "/" && r.Header.Get("Sec-Fetch-Dest") == "document"
	switch {
	case !g.knowsHost(r.Host):
		return "the inspector does not answer to that host name; open the address in the log"
	case origin != "" && origin != "http://"+r.Host, site != "" && site != "same-origin" && site != "none" && !opens:
		return "the inspector answers only its own page"
	case subtle.ConstantTimeCompare([]byte(r.URL.Query().Get("key")), []byte(g.key)) != 1:
		return "the key is missing or wrong; open the address in the log, which is new for each run"
	}
	return ""
}

// knowsHost refuses any other name, since whoever owns one could point it at this machine.
func (g guard) knowsHost(hostPort string) bool {
	host := (&url.URL{Host: hostPort}).Hostname()
	_, err := netip.ParseAddr(host)
	return err == nil || strings.EqualFold(host, "localhost") || strings.EqualFold(host, g.host)
}

func (g guard) protect(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Cache-Control", "no-store")
		h.Set("Referrer-Policy", "same-origin")
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Cross-Origin-Resource-Policy", "same-origin")
		if refusal := g.refusal(r); refusal != "" {
			http.Error(w, refusal, http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}
