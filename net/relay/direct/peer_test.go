package direct

import (
	"fmt"
	"testing"
	"time"

	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/net/relay/internal/signalling"
	"github.com/foretick/foretick/net/transport"
)

// pester has a member send a host's router a new signal of some kinds 20 times a second, for a minute.
// It returns the host, and the most attempts that it had under way.
func (w *town) pester(trusted bool, kinds ...byte) (host *machine, most int64) {
	var hosts, members play.Config
	w.enter(&hosts)
	w.enter(&members)
	host = &machine{town: w}
	r, member := host.allow(&hosts), members.Transport
	defer r.Close() //nolint:errcheck // it is in memory
	for serial := range uint16(1200) {
		if trusted {
			r.Trust(time.Now(), member.LocalAddr())
		}
		for _, kind := range kinds {
			_ = member.Send(time.Now(), r.LocalAddr(), signal{kind: kind, serial: serial}.encode())
		}
		member.Receive(time.Now())
		time.Sleep(25 * time.Millisecond)
		if p, ok := r.Receive(time.Now()); ok {
			w.Fatalf("the link was given %x", p.Data)
		}
		time.Sleep(25 * time.Millisecond)
		most = max(most, host.running.Load())
	}
	return host, most
}

func TestAMemberWhoIsNotTrustedGetsNothing(t *testing.T) {
	inTown(t, func(w *town) {
		host, _ := w.pester(false, kindAsk)
		if len(host.begun) > 0 || w.relay.descriptions.Load() > 0 || w.relay.asks.Load() < 1000 {
			t.Errorf("%d asks drew %d attempts and %d descriptions", w.relay.asks.Load(), len(host.begun), w.relay.descriptions.Load())
		}
	})
}

func TestATrustedMemberGetsOneAttemptAtATimeAndFewOfThem(t *testing.T) {
	inTown(t, func(w *town) {
		host, most := w.pester(true, kindAsk, kindOffer, kindAnswer, kindAnswer)
		if n := len(host.begun); n < attemptBurst || n > attemptBurst+int(time.Minute/attemptEvery) || most != 1 {
			t.Errorf("got %d attempts in a minute, and %d at once", n, most)
		}
	})
}

func TestAnOfferOrAnAnswerThatWasNotAskedForIsIgnored(t *testing.T) {
	inTown(t, func(w *town) {
		if host, _ := w.pester(true, kindOffer, kindAnswer); len(host.begun) > 0 {
			t.Errorf("got %d attempts", len(host.begun))
		}
	})
}

func TestPeersAreBoundedAndJunkIsLeftForTheLinkToCount(t *testing.T) {
	inTown(t, func(w *town) {
		var hosts, members play.Config
		w.enter(&hosts)
		w.enter(&members)
		r := (&machine{town: w}).allow(&hosts)
		defer r.Close() //nolint:errcheck // it is in memory
		for id := range 2 * maxPeers {
			r.Trust(time.Now(), transport.NamedAddr(fmt.Sprint("relay-", id+2)))
		}
		_ = members.Transport.Send(time.Now(), r.LocalAddr(), []byte{signalling.Mark, 99})
		time.Sleep(time.Millisecond)
		if _, ok := r.Receive(time.Now()); !ok || len(r.peers) != maxPeers {
			t.Errorf("junk passed on: %v, with %d peers", ok, len(r.peers))
		}
	})
}
