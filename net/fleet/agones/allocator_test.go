package agones_test

import (
	"bufio"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/foretick/foretick/launch"
	"github.com/foretick/foretick/net/fleet/agones"
	"github.com/foretick/foretick/net/lobby/directory"
	"github.com/foretick/foretick/net/lobby/token"
)

// mutual starts a service that demands a client certificate, and returns its client.
func mutual(t *testing.T, h http.HandlerFunc) agones.Allocator {
	s := httptest.NewUnstartedServer(h)
	s.TLS = &tls.Config{ClientAuth: tls.RequireAnyClientCert}
	s.StartTLS()
	t.Cleanup(s.Close)
	key, _ := x509.MarshalPKCS8PrivateKey(s.TLS.Certificates[0].PrivateKey)
	file := filepath.Join(t.TempDir(), "both.pem")
	both := append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: s.Certificate().Raw}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...)
	if err := os.WriteFile(file, both, 0o600); err != nil {
		t.Fatal(err)
	}
	by, err := agones.MutualTLS(file, file, file)
	if err != nil {
		t.Fatal(err)
	}
	return agones.Allocator{URL: s.URL, Transport: by}
}

func TestADirectoryAllocatesOneServerAndItsPlayersEnterByToken(t *testing.T) {
	const key = "0123456789abcdef"
	c, issuer := newCluster(t), token.NewIssuer([32]byte{1})
	c.absent = true
	sidecar := httptest.NewServer(http.HandlerFunc(c.sidecar))
	defer sidecar.Close()
	handler, err := directory.New(directory.Config{Key: key, Issuer: issuer, Allocator: mutual(t, c.allocator)})
	if err != nil {
		t.Fatal(err)
	}
	rooms := httptest.NewServer(handler)
	defer rooms.Close()

	env := map[string]string{
		agones.PortVariable: sidecar.URL[strings.LastIndex(sidecar.URL, ":")+1:], "FORETICK_LISTEN": "127.0.0.1:0", "FORETICK_LAN": "false",
		"FORETICK_DIRECTORY": rooms.URL, "FORETICK_DIRECTORY_KEY": key, "FORETICK_ISSUER": issuer.Public().String(), "FORETICK_IDLE": "1s",
	}
	log, stderr := io.Pipe()
	status := make(chan int, 1)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	go func() {
		status <- launch.Program{NewGame: walk, Stdout: io.Discard, Stderr: stderr, Getenv: func(name string) string { return env[name] }}.Run(ctx, []string{"serve"})
		_ = stderr.Close()
	}()
	lines, port := bufio.NewScanner(log), ""
	for lines.Scan() && !strings.Contains(lines.Text(), "stage=ready") {
		if m := regexp.MustCompile(`listening on [\d.]+:(\d+)`).FindStringSubmatch(lines.Text()); m != nil {
			port = m[1]
		} else if strings.Contains(lines.Text(), "the fleet does not answer") {
			c.change(func() { c.absent, c.gamePort = false, port })
		}
	}
	go io.Copy(io.Discard, log) //nolint:errcheck // the server must not block on its log

	join := func(args string) string {
		var out strings.Builder
		s := launch.Program{NewGame: walk, Stdout: &out, Stderr: &out}.Run(ctx, strings.Fields("join -lan=false -report - -for 2s "+args))
		return fmt.Sprint("status ", s, "\n", out.String())
	}
	if got := join("-region mars -directory " + rooms.URL); !strings.Contains(got, "no server is free") || !c.is("Ready") {
		t.Errorf("for a region with no server: %s", got)
	}
	if got := join("127.0.0.1:" + port); !strings.Contains(got, token.ErrMissing.Error()) {
		t.Errorf("with no token: %s", got)
	}
	var players sync.WaitGroup
	for range 3 {
		players.Go(func() {
			if got := join("-region EU -directory " + rooms.URL); !regexp.MustCompile(`(?s)^status 0.*"metres_moved": [1-9]`).MatchString(got) {
				t.Errorf("a player: %s", got)
			}
		})
	}
	players.Wait()
	if s := <-status; s != 0 || ctx.Err() != nil || !c.is("Shutdown") || c.count("allocation") != 2 || c.count("POST /allocate") != 0 {
		t.Errorf("once empty, the server ended with %d (%v), as %s, after %v", s, ctx.Err(), c.state, c.calls)
	}
}
