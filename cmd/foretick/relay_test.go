//go:build !js

package main

import (
	"flag"
	"log/slog"
	"net/http"
	"strings"
	"testing"
)

func TestARelaysFlagsForBrowsersNeedEachOther(t *testing.T) {
	expect(t, exitUsage, []string{"relay", "-web-dir", "web"}, "need -web")
	expect(t, exitUsage, []string{"relay", "-web", "127.0.0.1:0", "-tls-key", "k"}, "go together")
}

func TestOnlyARelayWithNoPageOfItsOwnTakesAnySites(t *testing.T) {
	for line, want := range map[string]int{
		"":                             http.StatusOK,
		"-web-dir web":                 http.StatusForbidden,
		"-origins https://own.example": http.StatusForbidden,
	} {
		flags := flag.NewFlagSet("", flag.PanicOnError)
		browsers := declareBrowsers(flags)
		_ = flags.Parse(strings.Fields("-web 127.0.0.1:0 " + line))
		pages, err := browsers.listen(7781, slog.New(slog.DiscardHandler))
		if err != nil {
			t.Fatal(err)
		}
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, pages.LocalAddr().String()+"foretick/v1/offer", nil)
		request.Header.Set("Origin", "https://other.example")
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		if response.StatusCode != want {
			t.Errorf("with %q another site's page gets %s", line, response.Status)
		}
		_, _ = response.Body.Close(), pages.Close()
	}
}
