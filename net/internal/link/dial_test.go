package link

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick/net/transport"
)

func TestHandshakeSurvivesLoss(t *testing.T) {
	inWorld(t, Config{}, func(w *world) {
		for seed := range uint64(40) {
			w.dial(rough, seed)
		}
		w.run(3 * time.Second)
		lost := 0
		for seed, n := range w.nodes[1:] {
			lost += n.wire.Counts().Lost
			if len(n.events[Connected]) != 1 || len(n.events[Closed]) != 0 {
				w.Errorf("seed %d: got %+v", seed, n.events)
			}
		}
		if got := len(w.server.events[Connected]); got != 40 || lost == 0 {
			w.Errorf("accepted %d with %d packets lost; want 40 and some", got, lost)
		}
	})
}

func TestHandshakeSurvivesAGarbledStep(t *testing.T) {
	for kind, size := range map[byte]int{typeCookie: replySize + cookieSize, typeInit: initSize, typeWelcome: welcomeSize} {
		for at := 1; at < size; at += 7 {
			inWorld(t, Config{}, func(w *world) {
				client, garbled := w.dial(perfect, 0), false
				garble := func(data []byte) bool {
					if data[0] == kind && !garbled {
						garbled = true
						defer func() { data[at] ^= 1 }()
						data[at] ^= 1
						if kind == typeInit {
							w.must(client.wire.Send(time.Now(), w.server.wire.LocalAddr(), data))
						} else {
							w.must(w.server.wire.Send(time.Now(), client.wire.LocalAddr(), data))
						}
						return false
					}
					return true
				}
				client.tap.pass, w.server.tap.pass = garble, garble
				if took := w.until(time.Second, "the connection", w.server.got(Connected, 1)); took < retryInterval {
					w.Errorf("type %d, byte %d: connected in %v, so the damage went unnoticed", kind, at, took)
				}
			})
		}
	}
}

func TestSilentServerIsNamed(t *testing.T) {
	inWorld(t, Config{}, func(w *world) {
		client := w.add("", Config{Timeout: 2 * time.Second}, perfect, 0)
		client.Dial(time.Now(), transport.NamedAddr("nobody"))
		w.run(1990 * ms)
		if client.Idle() {
			w.Error("gave up early")
		}
		if err := w.closed(client, 20*ms, NoAnswer, false); !strings.Contains(err.Error(), "nobody") || !client.Idle() {
			w.Errorf("got %q, idle: %v", err, client.Idle())
		}
	})
}

func TestOtherVersionIsRefusedByName(t *testing.T) {
	inWorld(t, Config{}, func(w *world) {
		client := w.add("", Config{}, far, 0)
		client.tap.pass = func(data []byte) bool { data[len(magic)+2]++; return true }
		client.Dial(time.Now(), w.server.wire.LocalAddr())
		if err := w.closed(client, 200*ms, WrongProtocol, true); !strings.Contains(err.Detail, fmt.Sprint("version ", protocolVersion)) {
			w.Errorf("got %q; want the versions", err)
		}
	})
}

func TestPinnedKeyIsChecked(t *testing.T) {
	key := NewKey()
	inWorld(t, Config{Key: key}, func(w *world) {
		right, wrong := w.add("", Config{}, far, 0), w.add("", Config{}, far, 0)
		right.DialPinned(time.Now(), w.server.wire.LocalAddr(), key.Public())
		wrong.DialPinned(time.Now(), w.server.wire.LocalAddr(), NewKey().Public())
		_ = w.closed(wrong, time.Second, WrongKey, false)
		w.run(time.Second)
		if len(w.server.events[Connected]) != 1 || right.conn.ListenerKey() != w.server.PublicKey() {
			w.Errorf("accepted %d; want only the right pin", len(w.server.events[Connected]))
		}
	})
}

func TestAnEndpointBothListensAndDials(t *testing.T) {
	inWorld(t, Config{}, func(w *world) {
		peer := w.add("peer", Config{Listen: true}, far, 0)
		w.must(peer.Dial(time.Now(), w.server.wire.LocalAddr()).SendReliable([]byte("up")))
		w.must(w.server.Dial(time.Now(), peer.wire.LocalAddr()).SendReliable([]byte("down")))
		w.run(time.Second)
		for _, n := range w.nodes {
			if len(n.events[Connected]) != 2 || len(n.events[Reliable]) != 1 || n.events[Reliable][0].Conn.ID() != 2 {
				w.Errorf("got %+v; want two connections, and a message on the second", n.events)
			}
		}
	})
}
