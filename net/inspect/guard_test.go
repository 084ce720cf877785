package inspect

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestOnlyThePrintedAddressIsAnswered(t *testing.T) {
	in := newInspector("devbox")
	key := "?key=" + in.guard.key
	for _, c := range []struct {
		url, header string
		status      int
	}{
		{"http://127.0.0.1:7790/" + key, "", http.StatusOK},
		{"http://localhost:9000/" + key, "Origin: http://localhost:9000", http.StatusOK}, // through a tunnel
		{"http://[::1]:7790/v1/worlds" + key, "Sec-Fetch-Site: same-origin", http.StatusOK},
		{"http://DevBox:7790/" + key, "", http.StatusOK},
		{"http://127.0.0.1:7790/", "", http.StatusForbidden},
		{"http://127.0.0.1:7790/nothing", "", http.StatusForbidden},
		{"http://127.0.0.1:7790/v1/world?key=", "", http.StatusForbidden},
		{"http://127.0.0.1:7790/v1/world" + key[:len(key)-1], "", http.StatusForbidden},
		{"http://rebound.example:7790/" + key, "", http.StatusForbidden},
		{"http://localhost.example/" + key, "", http.StatusForbidden},
		{"http://127.0.0.1:7790/v1/worlds" + key, "Origin: http://other.example", http.StatusForbidden},
		{"http://127.0.0.1:7790/v1/worlds" + key, "Origin: http://127.0.0.1:8080", http.StatusForbidden},
		{"http://127.0.0.1:7790/v1/worlds" + key, "Origin: null", http.StatusForbidden},
		{"http://127.0.0.1:7790/v1/worlds" + key, "Sec-Fetch-Site: same-site", http.StatusForbidden},
		{"http://127.0.0.1:7790/v1/world" + key, "", http.StatusServiceUnavailable},
	} {
		r, w := httptest.NewRequest(http.MethodGet, c.url, nil), httptest.NewRecorder()
		if name, value, ok := strings.Cut(c.header, ": "); ok {
			r.Header.Set(name, value)
		}
		in.handler().ServeHTTP(w, r)
		if w.Code != c.status || strings.Contains(w.Body.String(), in.guard.key) {
			t.Errorf("%s with %q gave %d; want %d, and no key in the answer", c.url, c.header, w.Code, c.status)
		}
	}
}

func TestAnAddressWithNoHostIsLoopbacks(t *testing.T) {
	in, err := Listen(":0")
	if err != nil {
		t.Fatal(err)
	}
	defer in.Close() //nolint:errcheck // the test is over
	response, err := http.Get(in.URL())
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close() //nolint:errcheck // it was only read
	html, _ := io.ReadAll(response.Body)
	policy := response.Header.Get("Content-Security-Policy")
	if in.guard.host != "127.0.0.1" || !strings.Contains(string(html), "function start()") || !strings.Contains(policy, "script-src 'sha256-") {
		t.Errorf("%s gave %d bytes under %q", in.URL(), len(html), policy)
	}
	if strings.Contains(string(html), "innerHTML") {
		t.Error("the page could make markup of a player's text")
	}
	if _, err := Listen("7790"); err == nil || !strings.Contains(err.Error(), "HOST:PORT") {
		t.Errorf("a bare port gave %v", err)
	}
}
