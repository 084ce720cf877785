package browser_test

import (
	"os/exec"
	"testing"

	"github.com/foretick/foretick"
	urban "github.com/foretick/foretick/examples/urban-dm/game"
)

func firefoxJoinsAServer(t *testing.T, dir string) {
	needFirefox(t)
	if enterLab(t, dir) == nil {
		return
	}
	server := new(sighting)
	h := newHost(t, server.watch(urban.New, foretick.Rules), "serve", "-web-dir", dir)
	firefox := startFirefox(t, exec.Command, h.page+"?name=Ada&autoplay&for=5m")
	firefox.Await("msg=admitted", 1)
	eventually(t, "the server to see Ada walk", func() bool {
		_, _, walked := server.get()
		return walked > 5
	})
	requireOneAda(t, h, "webtransport")
}
