package lobby

import (
	"crypto/rand"
	"fmt"
	"sync"
	"syscall/js"
	"time"

	"github.com/foretick/foretick/internal/page"
	"github.com/foretick/foretick/net/play"
)

func defaultIdentity(game string) (*play.Identity, func(), error) {
	t := tab{shared: page.LocalStorage, own: page.SessionStorage, prefix: "foretick/" + game + "/", name: rand.Text(), reloaded: page.Reloaded()}
	n, err := t.claim()
	if err != nil {
		return nil, nil, fmt.Errorf("cannot keep an identity: %w", err)
	}
	key := t.key(n, "identity")
	identity, err := play.LoadIdentity([]byte(t.shared.Get(key)), func(stored []byte) error { return t.shared.Set(key, string(stored)) })
	if err != nil {
		t.release(n)
		return nil, nil, fmt.Errorf("cannot use %s in the page's localStorage: %w", key, err)
	}
	return identity, t.hold(n), nil
}

// hold renews a lease until the page goes, or release is called.
func (t tab) hold(n int) (release func()) {
	done := make(chan struct{})
	go func() {
		for {
			select {
			case <-done:
				return
			case <-time.After(leaseRenewal):
				t.renew(n)
			}
		}
	}()
	stop := page.On(js.Global(), "pagehide", func(js.Value) { t.release(n) })
	return sync.OnceFunc(func() {
		stop()
		close(done)
		t.release(n)
	})
}
