package relay

import (
	"testing"
	"time"
)

func TestMovingToAnAddressDoesNotGetPastItsLimit(t *testing.T) {
	inTown(t, Config{MembersPerAddress: 2}, func(w *town) {
		code, err := Host(w.Context(), "relay", w.config("home:1"))
		if err != nil {
			w.Fatal(err)
		}
		joined := 0
		for _, name := range []string{"attic:1", "attic:2", "attic:3", "attic:4", "attic:5"} {
			c := w.config("cellar" + name[5:])
			if _, err := Join(w.Context(), "relay", code, c); err != nil {
				continue
			}
			joined++
			w.routers[len(w.routers)-1].Transport, _ = w.network.Listen(name)
			for range 20 {
				_ = c.Transport.Send(time.Now(), nameOf(hostID), []byte{0})
				c.Transport.Receive(time.Now())
				time.Sleep(50 * time.Millisecond)
			}
		}
		if joined != 4 {
			w.Errorf("two addresses hold %d places; want 4", joined)
		}
	})
}
