package direct

import (
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/net/transport"
)

func TestWhatAClosingDataChannelDropsGoesThroughTheRelay(t *testing.T) {
	inTown(t, func(w *town) {
		host, page := w.add(true, play.Config{}), w.add(true, play.Config{})
		w.run(2 * time.Second)
		w.requirePlay(foretick.PathDirect, host, page)
		page.router.peers[host.router.LocalAddr()].search.attempt.dataChannel = true
		page.SetLink(transport.Link{})
		w.run(100 * time.Millisecond)

		page.muted.Store(true)
		page.StepAway()
		page.dead = true
		_ = page.router.Close()
		w.run(200 * time.Millisecond)
		if links := host.Vitals().Links; len(links) > 0 {
			t.Errorf("the host still has %v", links)
		}
	})
}
