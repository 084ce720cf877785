package directory_test

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/lobby"
	"github.com/foretick/foretick/net/lobby/directory"
)

// spares are servers of four seats, each of which lists itself soon after it is allocated.
type spares struct {
	board lobby.Directory
	taken int
}

func (s *spares) Allocate(ctx context.Context, f lobby.Filter) (string, error) {
	s.taken++
	room := lobby.Room{Name: "spare", Game: f.Game, Address: fmt.Sprint("192.0.2.1:", 7000+s.taken), Seats: 4}
	time.AfterFunc(300*time.Millisecond, func() { _, _ = s.board.Post(context.WithoutCancel(ctx), room) })
	return room.Address, nil
}

func TestPlayersFillEachAllocatedServerBeforeTheNext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := new(wire)
		d := lobby.Directory{URL: "https://rooms.example", Key: key, Transport: w}
		fleet := &spares{board: d}
		w.serve(service(t, directory.Config{Allocator: fleet}))
		var players sync.WaitGroup
		addresses := make([]string, 10)
		for i := range addresses {
			players.Go(func() {
				ticket, err := d.Ticket(t.Context(), lobby.Room{Game: "walk"})
				if addresses[i] = ticket.Address; err != nil {
					t.Error(err)
				}
			})
		}
		players.Wait()
		if all := strings.Join(addresses, " "); fleet.taken != 3 || strings.Count(all, ":7001") != 4 || strings.Count(all, ":7002") != 4 {
			t.Errorf("%d servers were allocated for %s", fleet.taken, all)
		}
		// These servers take no browsers, and a browser that keeps asking must not use them up.
		for range 5 {
			if _, err := d.Ticket(t.Context(), lobby.Room{Game: "walk", Device: foretick.Device{Platform: foretick.Web}}); err == nil || fleet.taken != 4 {
				t.Errorf("a browser got %v, with %d servers allocated", err, fleet.taken)
			}
		}
	})
}
