package directory_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/netip"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/foretick/foretick/net/lobby"
	"github.com/foretick/foretick/net/lobby/directory"
)

// A walkFleet has servers for the game "walk", and counts the calls for others by name.
type walkFleet struct {
	servers standIn
	mu      sync.Mutex
	madeUp  map[string]int
	calls   int
}

func (f *walkFleet) Allocate(ctx context.Context, filter lobby.Filter) (string, error) {
	if filter.Game == "walk" {
		return f.servers.Allocate(ctx, filter)
	}
	f.mu.Lock()
	f.madeUp[filter.Game]++
	f.calls++
	f.mu.Unlock()
	time.Sleep(500 * time.Millisecond)
	return "", errors.New("there is no available GameServer to allocate")
}

// from has requests come from an address, by way of a proxy.
type from struct {
	address string
	next    http.RoundTripper
}

func (f from) RoundTrip(r *http.Request) (*http.Response, error) {
	r.Header.Set("X-Forwarded-For", f.address)
	return f.next.RoundTrip(r)
}

// makeUpGames has some clients each queue for games that do not exist, for as long as meanwhile runs.
func makeUpGames(t *testing.T, clients, games int, meanwhile func(lobby.Directory)) *walkFleet {
	fleet := &walkFleet{madeUp: map[string]int{}}
	proxy := []netip.Prefix{netip.MustParsePrefix("192.0.2.1/32")}
	d, w := open(t, directory.Config{Allocator: fleet, Proxies: proxy, Log: slog.New(slog.DiscardHandler)})
	fleet.servers.board = d
	d.Key = ""
	ctx, cancel := context.WithCancel(t.Context())
	var machines sync.WaitGroup
	for i := range clients * games {
		d := d
		d.Transport = from{fmt.Sprint("198.51.100.", i%clients), w}
		machines.Go(func() {
			if _, err := d.Queue(ctx, lobby.QueueEntry{Game: fmt.Sprint("g", i), Players: 2}, nil); !errors.Is(err, context.Canceled) {
				t.Error(err)
			}
		})
	}
	meanwhile(d)
	cancel()
	machines.Wait()
	time.Sleep(2 * time.Second)
	synctest.Wait()
	return fleet
}

func TestAGameThatNeverHadAServerIsAskedForEverMoreSlowly(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		fleet := makeUpGames(t, 1, 1, func(lobby.Directory) { time.Sleep(time.Minute) })
		if fleet.calls != 7 {
			t.Errorf("got %d calls; want pauses of 1, 2, 4, 8, 16 and 16 s", fleet.calls)
		}
	})
}

func TestOneClientHasFewGamesOnTrial(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		fleet := makeUpGames(t, 1, 50, func(d lobby.Directory) {
			time.Sleep(10 * time.Second)
			d.Transport = from{"198.51.100.0", any(d.Transport).(http.RoundTripper)}
			_, err := d.Ticket(t.Context(), lobby.Room{Game: "another"})
			wantError(t, err, "8 games, modes or regions")
		})
		if len(fleet.madeUp) != 8 {
			t.Errorf("the allocator was asked for %d games", len(fleet.madeUp))
		}
	})
}

func TestMadeUpGamesShareASmallBudgetAndHoldUpNoRealOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		fleet := makeUpGames(t, 5, 8, func(d lobby.Directory) {
			time.Sleep(25 * time.Second)
			if seats, longest := arrive(t, d, 80, 0); len(seats) != 20 || longest > 2*time.Second {
				t.Errorf("got %d matches after %v", len(seats), longest)
			}
		})
		if fleet.calls < 40 || fleet.calls > 8+2*27 {
			t.Errorf("got %d calls in 27 s", fleet.calls)
		}
	})
}

func TestAFullTableOfMadeUpGamesLeavesRoomForAListedOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		makeUpGames(t, 130, 8, func(d lobby.Directory) {
			time.Sleep(1500 * time.Millisecond)
			board := d
			board.Key = key
			post(t, board, match(server(6000, 0), "full", 4))
			if _, longest := arrive(t, d, 1, 0); longest > time.Second {
				t.Errorf("it took %v", longest)
			}
		})
	})
}
