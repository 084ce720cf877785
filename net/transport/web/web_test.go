//go:build !js

package web

import (
	"bytes"
	"context"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/quic-go/quic-go"
	"github.com/quic-go/quic-go/http3"
	"github.com/quic-go/webtransport-go"
	"go.uber.org/goleak"

	"github.com/foretick/foretick/net/transport"
	"github.com/foretick/foretick/net/transport/internal/gateway"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func Example() {
	browsers, err := Listen(Config{Address: "127.0.0.1:0", Dir: "web/coins", BuildCommand: "foretick web ./coins"})
	if err != nil {
		log.Fatal(err)
	}
	udp, err := transport.ListenUDP("127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	all := transport.Merge(udp, browsers) // for play.Config.Transport
	fmt.Println(browsers.CheckBuild(), all.Close())
	// Output: there is no browser build to serve; make it with: foretick web ./coins <nil>
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func listen(t *testing.T, c Config) *Server {
	c.Address = "127.0.0.1:0"
	s := must(Listen(c))
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func get(s *Server, path, origin string) (int, string) {
	request := must(http.NewRequest(http.MethodGet, s.URL()+strings.TrimPrefix(path, "/"), nil))
	request.Header.Set("Origin", origin)
	// The certificates are this test's own.
	response := must((&http.Transport{DisableKeepAlives: true, TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}).RoundTrip(request))
	defer response.Body.Close() //nolint:errcheck // it is only read
	return response.StatusCode, string(must(io.ReadAll(response.Body)))
}

func pinned(hashes [][]byte, der []byte) bool {
	sum := sha256.Sum256(der)
	return slices.ContainsFunc(hashes, func(h []byte) bool { return bytes.Equal(h, sum[:]) })
}

// dial connects both ways, as a page from origin does.
func dial(t *testing.T, s *Server, origin string) (*websocket.Conn, *webtransport.Session, [2]error) {
	var offer gateway.Offer
	_, body := get(s, gateway.OfferPath, "")
	_ = json.Unmarshal([]byte(body), &offer)
	header := func() http.Header { return http.Header{"Origin": {origin}} }
	ws, _, first := websocket.Dial(t.Context(), "ws://"+s.local.String()+gateway.WebSocketPath, &websocket.DialOptions{
		HTTPHeader: header(), HTTPClient: &http.Client{Transport: &http.Transport{DisableKeepAlives: true}},
	})
	d := &webtransport.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true, VerifyPeerCertificate: func(chain [][]byte, _ [][]*x509.Certificate) error {
		if !pinned(offer.Hashes, chain[0]) {
			return errors.New("the certificate is not one that was offered")
		}
		return nil
	}}}
	_, wt, second := d.Dial(t.Context(), "https://"+s.local.String()+gateway.WebTransportPath, header())
	t.Cleanup(func() {
		if _ = d.Close(); first == nil {
			_ = ws.CloseNow()
		}
	})
	return ws, wt, [2]error{first, second}
}

func TestOneServerTakesAllThreeTransportsAtOnce(t *testing.T) {
	s := listen(t, Config{})
	all := transport.Merge(must(transport.ListenUDP("127.0.0.1:0")), s)
	defer all.Close() //nolint:errcheck // nothing more is to be sent
	ws, wt, errs := dial(t, s, strings.TrimSuffix(s.URL(), "/"))
	udp, to, err := transport.DialUDP(all.LocalAddr().String())
	if err = errors.Join(err, errs[0], errs[1]); err != nil {
		t.Fatal(err)
	}
	defer udp.Close() //nolint:errcheck // nothing more is to be sent
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
	defer cancel()
	receive := func(from transport.Transport) transport.Packet {
		for {
			if p, ok := from.Receive(time.Now()); ok {
				return p
			}
			select {
			case <-from.Ready():
			case <-ctx.Done():
				t.Fatal("nothing came")
			}
		}
	}
	full := func(b byte) []byte { return bytes.Repeat([]byte{b}, transport.MaxDatagram) }
	if err := errors.Join(ws.Write(ctx, websocket.MessageBinary, full(1)), wt.SendDatagram(full(2)), udp.Send(time.Now(), to, full(3))); err != nil {
		t.Fatal(err)
	}
	for range 3 {
		p := receive(all)
		if err := all.Send(time.Now(), p.From, p.Data); err != nil || p.From.Host() != "127.0.0.1" {
			t.Errorf("answering %v: %v", p.From, err)
		}
	}
	_, message, _ := ws.Read(ctx)
	if !bytes.Equal(message, full(1)) || !bytes.Equal(must(wt.ReceiveDatagram(ctx)), full(2)) || !bytes.Equal(receive(udp).Data, full(3)) {
		t.Error("an echo went astray")
	}
	if err := s.Send(time.Now(), transport.NamedAddr("elsewhere"), nil); !errors.Is(err, transport.ErrUnreachable) {
		t.Errorf("another transport's address gives %v", err)
	}
	_ = ws.Write(ctx, websocket.MessageBinary, append(full(1), 1))
	if _, _, err := ws.Read(ctx); websocket.CloseStatus(err) != websocket.StatusMessageTooBig {
		t.Errorf("a message that is too long gives %v", err)
	}
}

func TestOnlyAllowedOriginsConnect(t *testing.T) {
	s := listen(t, Config{Origins: []string{"https://Games.example:443/"}})
	for origin, want := range map[string]bool{
		"https://games.example": true, fmt.Sprint("http://localhost:", s.Port()): true,
		"http://games.example": false, "https://games.example.net": false, "http://localhost:1": false, "null": false,
	} {
		status, body := get(s, gateway.OfferPath, origin)
		if _, _, errs := dial(t, s, origin); (errs[0] == nil) != want || (errs[1] == nil) != want || strings.Contains(body, "-origins "+origin) == want {
			t.Errorf("%s gets %v, and %d %s", origin, errs, status, body)
		}
	}
	for _, bad := range []string{"games.example", "https://games.example/play", "https://*.example", ""} {
		if _, err := Listen(Config{Address: "127.0.0.1:0", Origins: []string{bad}}); err == nil || !strings.Contains(err.Error(), "is not an origin") {
			t.Errorf("%q gives %v", bad, err)
		}
	}
}

func TestAMissingBuildNamesItsCommandAndOnlyTheBuildIsServed(t *testing.T) {
	dir := t.TempDir()
	s := listen(t, Config{Dir: filepath.Join(dir, "web"), BuildCommand: "make it so"})
	if status, body := get(s, "/", ""); status != http.StatusServiceUnavailable || !strings.Contains(body, "make it so") {
		t.Errorf("got %d %s", status, body)
	}
	_ = os.MkdirAll(filepath.Join(dir, "web", "art"), 0o777)
	for _, name := range []string{"web/index.html", "web/game.wasm.gz", "web/.env", "secret"} {
		_ = os.WriteFile(filepath.Join(dir, name), []byte(name), 0o666)
	}
	for path, want := range map[string]bool{"/": true, "/game.wasm.gz": true, "/.env": false, "/art/": false, "/%2e%2e/secret": false} {
		if status, body := get(s, path, ""); (status == http.StatusOK) != want {
			t.Errorf("%s gives %d %s", path, status, body)
		}
	}
}

func TestASelfSignedCertificateIsAlwaysValidAndWasAlwaysOffered(t *testing.T) {
	var c selfSigned
	var offered [][]byte
	serials, now := map[string]bool{}, time.Now()
	for range 60 {
		cert := must(x509.ParseCertificate(must(c.current(now)).Certificate[0]))
		if now.Sub(cert.NotBefore) < 48*time.Hour || cert.NotAfter.Sub(now) < 48*time.Hour || cert.NotAfter.Sub(cert.NotBefore) >= 14*24*time.Hour {
			t.Fatalf("at %v the certificate lasts from %v to %v", now, cert.NotBefore, cert.NotAfter)
		}
		if offered != nil && !pinned(offered, cert.Raw) {
			t.Fatalf("yesterday's offer does not hold at %v", now)
		}
		offered, serials[cert.SerialNumber.String()], now = c.hashes(now), true, now.Add(24*time.Hour)
	}
	now = now.AddDate(1, 0, 0)
	if cert := must(x509.ParseCertificate(must(c.current(now)).Certificate[0])); len(serials) != 9 || now.After(cert.NotAfter) {
		t.Errorf("60 days took %d certificates, and after an idle year it lasts until %v", len(serials), cert.NotAfter)
	}
}

func TestAGivenCertificateIsServedAndReadAgain(t *testing.T) {
	file := filepath.Join(t.TempDir(), "both.pem")
	issue := func() []byte {
		cert := must(sign(time.Now()))
		key := pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(cert.PrivateKey))})
		_ = os.WriteFile(file, append(key, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: cert.Certificate[0]})...), 0o600)
		return cert.Certificate[0]
	}
	if _, err := Listen(Config{Address: "127.0.0.1:0", CertFile: file, KeyFile: file}); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("with no file: %v", err)
	}
	issue()
	s := listen(t, Config{CertFile: file, KeyFile: file})
	if status, offer := get(s, gateway.OfferPath, ""); status != http.StatusOK || offer != "{}\n" || !strings.HasPrefix(s.URL(), "https://") {
		t.Errorf("%s offers %d %s; want HTTPS and nothing to pin", s.URL(), status, offer)
	}
	renewed := issue()
	for i := range 2 {
		if got := must(s.certs.current(time.Now().Add(time.Duration(i+1) * time.Hour))); !bytes.Equal(got.Certificate[0], renewed) {
			t.Error("it does not use the renewed certificate")
		}
		_ = os.Remove(file)
	}
}

func TestAServerMayBeClosedAtOnce(t *testing.T) {
	for range 100 {
		s, err := Listen(Config{Address: "127.0.0.1:0"})
		if err == nil {
			err = s.Close()
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestTheSettingsThatSafariWantsAreSent(t *testing.T) {
	s := listen(t, Config{})
	trusting := &tls.Config{InsecureSkipVerify: true, NextProtos: []string{http3.NextProtoH3}}
	conn := must(quic.DialAddr(t.Context(), s.local.String(), trusting, &quic.Config{EnableDatagrams: true, EnableStreamResetPartialDelivery: true}))
	defer conn.CloseWithError(0, "") //nolint:errcheck // the test is over
	client := (&http3.Transport{EnableDatagrams: true}).NewClientConn(conn)
	select {
	case <-client.ReceivedSettings():
	case <-conn.Context().Done():
		t.Fatal(context.Cause(conn.Context()))
	}
	for name, id := range map[string]uint64{"data": 0x2b61, "one-way streams": 0x2b64, "two-way streams": 0x2b65} {
		if client.Settings().Other[id] == 0 {
			t.Errorf("it announces no limit on %s", name)
		}
	}
}
