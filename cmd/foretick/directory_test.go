package main

import (
	"bufio"
	"context"
	"crypto/x509"
	"encoding/pem"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/foretick/foretick/net/lobby"
	"github.com/foretick/foretick/net/lobby/token"
	"github.com/foretick/foretick/net/play"
)

const directoryKey = "a key of enough bytes"

// startDirectory runs one until the test ends, and returns its URL.
func startDirectory(t *testing.T, flags ...string) string {
	ctx, stop := context.WithCancel(t.Context())
	reader, writer := io.Pipe()
	status, rest := make(chan int, 1), make(chan []byte, 1)
	go func() {
		status <- run(ctx, append([]string{"directory", "-listen", "127.0.0.1:0"}, flags...), io.Discard, writer)
		_ = writer.Close()
	}()
	log := bufio.NewReader(reader)
	first, _ := log.ReadString('\n')
	go func() {
		text, _ := io.ReadAll(log)
		rest <- text
	}()
	t.Cleanup(func() {
		stop()
		if s, text := <-status, first+string(<-rest); s != exitOK || strings.Contains(text, directoryKey) {
			t.Errorf("exit status %d; want 0, and no key in\n%s", s, text)
		}
	})
	return regexp.MustCompile(`https?://[\d.:]+`).FindString(first)
}

func newIssuer(t *testing.T) (file string, public play.PublicKey) {
	file = filepath.Join(t.TempDir(), "issuer.key")
	if err := public.UnmarshalText([]byte(strings.TrimSpace(expect(t, exitOK, []string{"issuer", file})))); err != nil {
		t.Fatal(err)
	}
	return file, public
}

func TestTheDirectoryServesRoomsAndTokensOverHTTPS(t *testing.T) {
	// Only its certificate is wanted, and a client that trusts it.
	lender := httptest.NewTLSServer(http.NotFoundHandler())
	defer lender.Close()
	secret, _ := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	pair := write(t, "pair.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw}))+
		string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: secret})))
	file, issuer := newIssuer(t)
	t.Setenv("FORETICK_DIRECTORY_KEY", directoryKey)
	d := lobby.Directory{URL: startDirectory(t, "-issuer", file, "-tls-cert", pair, "-tls-key", pair), Key: directoryKey, Transport: lender.Client().Transport}

	if _, err := d.Post(t.Context(), lobby.Room{Name: "den", Address: ":7777", Key: play.PublicKey{1}, Game: "walk", Seats: 2, NeedsToken: true}); err != nil {
		t.Fatal(err)
	}
	rooms, err := d.Rooms(t.Context(), lobby.Filter{})
	if err != nil || len(rooms) != 1 || !strings.HasPrefix(d.URL, "https") {
		t.Fatalf("%s lists %+v, %v", d.URL, rooms, err)
	}
	ticket, err := d.Ticket(t.Context(), rooms[0])
	if _, refused := (token.Verifier{Issuer: issuer, Key: play.PublicKey{1}}).Verify(t.Context(), ticket.Credential); err != nil || refused != nil {
		t.Errorf("got %v; the server says %v", err, refused)
	}
}

func TestATokenFromTheToolPassesItsServer(t *testing.T) {
	file, issuer := newIssuer(t)
	v := token.Verifier{Issuer: issuer, Key: play.PublicKey{1}, Address: "127.0.0.1:7777"}
	args := []string{"token", v.Address, "-pin", v.Key.String(), "-id", "1815", "-name", "Ada", "-issuer"}
	signed := expect(t, exitOK, append(args, file))
	if who, err := v.Verify(t.Context(), []byte(strings.TrimSpace(signed))); err != nil || who != (lobby.Account{ID: "1815", Name: "Ada"}) {
		t.Errorf("got %+v, %v", who, err)
	}
	if again := expect(t, exitOK, append(args, file)); again == signed {
		t.Error("a second run gave the same token, which only one machine can use")
	}
	expect(t, exitFailure, append(args, file+"x"), "foretick issuer FILE")
	expect(t, exitUsage, []string{"token", v.Address}, "-issuer, -pin and -id")
}

func TestTheDirectoryRefusesBadSettings(t *testing.T) {
	t.Setenv("FORETICK_DIRECTORY_KEY", "")
	for want, flags := range map[string][]string{
		"FORETICK_DIRECTORY_KEY": nil,
		"at least 16":            {"-key", "short"},
		"the least is 3s":        {"-key", directoryKey, "-lease", "1s"},
		"go together":            {"-key", directoryKey, "-tls-cert", "a.pem"},
		"takes no argument":      {"here"},
	} {
		expect(t, exitUsage, append([]string{"directory"}, flags...), want)
	}
}

func TestADirectoryThatWouldHandOutTokensInTheClearDoesNotStart(t *testing.T) {
	// The issuer's key is missing, so that neither run gets as far as listening.
	args := []string{"directory", "-listen", ":0", "-key", "a key of enough bytes", "-issuer", filepath.Join(t.TempDir(), "missing")}
	expect(t, exitUsage, args, "-tls-cert", "-plain-http")
	expect(t, exitFailure, append(args, "-plain-http"), "issuer's key")
}
