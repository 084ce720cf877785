//go:build !js

package direct

import (
	"bytes"
	"context"
	"net"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/net/relay"
	"github.com/foretick/foretick/net/transport"
)

func TestPionCarriesTheLargestDatagramOnLoopback(t *testing.T) {
	for name, dataChannel := range map[string]bool{"ICE": false, "DataChannel": true} {
		t.Run(name, func(t *testing.T) {
			defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
			socket, err := transport.ListenUDP("127.0.0.1:0")
			if err != nil {
				t.Fatal(err)
			}
			defer socket.Close() //nolint:errcheck // the test is over
			ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
			defer cancel()
			go relay.NewServer(socket, relay.Config{}).Run(ctx)

			var host, guest play.Config
			code, err := relay.Host(ctx, socket.LocalAddr().String(), &host)
			if err == nil {
				_, err = relay.Join(ctx, socket.LocalAddr().String(), code, &guest)
			}
			if err != nil {
				t.Fatal(err)
			}
			var ends []*router
			for _, c := range []*play.Config{&host, &guest} {
				if err := Allow(c, ""); err != nil {
					t.Fatal(err)
				}
				r := c.Transport.(*router)
				defer r.Close() //nolint:errcheck // the test is over
				r.connect = func(ctx context.Context, a *attempt) error {
					if dataChannel {
						return connectDataChannel(ctx, a)
					}
					return connect(ctx, a)
				}
				ends = append(ends, r)
			}
			talkUntilDirect(ctx, t, ends)
		})
	}
}

func talkUntilDirect(ctx context.Context, t *testing.T, ends []*router) {
	message := bytes.Repeat([]byte{0x80}, transport.MaxDatagram-transport.Headroom)
	tick := time.NewTicker(20 * time.Millisecond)
	defer tick.Stop()
	for ends[0].Relayed(ends[1].LocalAddr()) || ends[1].Relayed(ends[0].LocalAddr()) {
		select {
		case <-ctx.Done():
			t.Fatal("they found no direct path")
		case <-tick.C:
		}
		for i, r := range ends {
			other := ends[1-i].LocalAddr()
			r.Trust(time.Now(), other)
			_ = r.Send(time.Now(), other, message)
			for p, ok := r.Receive(time.Now()); ok; p, ok = r.Receive(time.Now()) {
				if p.From != other || !bytes.Equal(p.Data, message) {
					t.Fatalf("got %d bytes from %v", len(p.Data), p.From)
				}
			}
		}
	}
	for _, p := range ends[0].peers {
		local := p.search.attempt.local.Load().candidates
		for _, c := range local {
			if !c.Addr().IsLoopback() {
				t.Errorf("with the relay on loopback, it named %v", local)
			}
		}
	}
}

func TestAnAgentTakesOnlySoManyRemoteCandidates(t *testing.T) {
	filter, taken := network{}.remoteFilter(), 0
	for range 1000 {
		if filter(net.IPv4(192, 0, 2, 1)) {
			taken++
		}
	}
	if taken != maxRemotes {
		t.Errorf("it took %d", taken)
	}
}

func TestAllowNeedsARelayAndItsUDPAddress(t *testing.T) {
	if err := Allow(new(play.Config), ""); err == nil || !strings.Contains(err.Error(), "relay.Host") {
		t.Errorf("with no relay, got %v", err)
	}
	inTown(t, func(w *town) {
		var c play.Config
		w.enter(&c)
		if err := Allow(&c, ""); err == nil || !strings.Contains(err.Error(), "UDP address") {
			t.Errorf("with a relay in memory, got %v", err)
		}
	})
}

func TestOnlyThisPackageLinksPionAndOnlyNatively(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs the go command")
	}
	pion := regexp.MustCompile(`github.com/pion/(ice|webrtc|stun|dtls|sctp)`)
	for _, c := range []struct {
		env, packages string
		links         bool
	}{
		{"", ".", true},
		{"", ".. ../../play ../../nettest", false},
		{"GOOS=js GOARCH=wasm", ". ../../../launch", false},
	} {
		list := exec.Command("go", append([]string{"list", "-deps"}, strings.Fields(c.packages)...)...)
		list.Env = append(os.Environ(), strings.Fields(c.env)...)
		out, err := list.CombinedOutput()
		if err != nil || pion.Match(out) != c.links {
			t.Errorf("%+v: got %v and\n%s", c, err, out)
		}
	}
}
