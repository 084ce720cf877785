package directory_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/lobby"
	"github.com/foretick/foretick/net/lobby/directory"
	"github.com/foretick/foretick/net/lobby/token"
	"github.com/foretick/foretick/net/play"
)

const key = "a key of enough bytes"

// A wire carries requests to a handler with no socket, so that time can be virtual.
// They seem to come from 192.0.2.1.
type wire struct {
	mu       sync.Mutex
	handler  http.Handler // nil while the directory is down
	requests int
}

func (w *wire) RoundTrip(r *http.Request) (*http.Response, error) {
	w.mu.Lock()
	handler := w.handler
	w.requests++
	if w.mu.Unlock(); handler == nil {
		return nil, errors.New("connection refused")
	}
	in, out := httptest.NewRequest(r.Method, r.URL.String(), r.Body), httptest.NewRecorder()
	in.Header = r.Header
	handler.ServeHTTP(out, in)
	return out.Result(), nil
}

func (w *wire) serve(h http.Handler) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.handler = h
}

func service(t *testing.T, c directory.Config) http.Handler {
	c.Key = key
	h, err := directory.New(c)
	if err != nil {
		t.Fatal(err)
	}
	return h
}

func open(t *testing.T, c directory.Config) (lobby.Directory, *wire) {
	w := &wire{handler: service(t, c)}
	return lobby.Directory{URL: "https://directory.test", Key: key, Transport: w}, w
}

func room(port int) lobby.Room {
	return lobby.Room{Name: "den", Address: fmt.Sprint("[::]:", port), Key: play.PublicKey{1}, Game: "walk", Mode: "park", Seats: 6}
}

func listed(t *testing.T, d lobby.Directory, f lobby.Filter) []lobby.Room {
	t.Helper()
	d.Key = "" // a player has none
	rooms, err := d.Rooms(t.Context(), f)
	if err != nil {
		t.Fatal(err)
	}
	return rooms
}

func post(t *testing.T, d lobby.Directory, r lobby.Room) {
	t.Helper()
	if _, err := d.Post(t.Context(), r); err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v; want an error with %q", err, want)
	}
}

func TestARoomIsListedWholeAtTheAddressItCameFromUntilItExpires(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d, _ := open(t, directory.Config{})
		r := room(7777)
		r.Private, r.Region, r.Profile, r.Model, r.Players = true, "eu", "urban", foretick.Rollback, 2
		r.Crossplay, r.Device = foretick.Crossplay{Fence: foretick.ByInput, Reason: "aim"}, foretick.Device{Platform: foretick.Switch, Input: foretick.Touch}
		post(t, d, r)
		time.Sleep(29 * time.Second)
		r.Address = "192.0.2.1:7777"
		if got := listed(t, d, lobby.Filter{Game: "walk", Mode: "park", Profile: "urban", Region: "eu", Access: lobby.Private}); len(got) != 1 || got[0] != r {
			t.Errorf("got %+v; want %+v", got, r)
		}
		for _, f := range []lobby.Filter{{Game: "x"}, {Mode: "x"}, {Profile: "x"}, {Region: "x"}, {Access: lobby.Open}} {
			if len(listed(t, d, f)) != 0 {
				t.Errorf("%+v passed it", f)
			}
		}
		if time.Sleep(time.Second); len(listed(t, d, lobby.Filter{})) != 0 {
			t.Error("it outlived its lease")
		}
	})
}

func TestAnAdvertRenewsFollowsChangesSurvivesARestartAndIsTakenDown(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d, w := open(t, directory.Config{})
		ctx, stop := context.WithCancel(t.Context())
		began := time.Now()
		var outcomes []bool
		var group sync.WaitGroup
		group.Go(func() {
			lobby.Advertise(ctx, d, func() (lobby.Room, bool) {
				r := room(7777)
				r.Players = int(time.Since(began) / (302 * time.Second))
				return r, time.Since(began) > 2*time.Second
			}, func(_ lobby.Room, err error) { outcomes = append(outcomes, err == nil) })
		})
		after := func(wait time.Duration, rooms, players int) {
			t.Helper()
			time.Sleep(wait)
			synctest.Wait()
			if got := listed(t, d, lobby.Filter{}); len(got) != rooms || rooms > 0 && got[0].Players != players {
				t.Fatalf("at %v: got %+v; want %d rooms of %d players", time.Since(began), got, rooms, players)
			}
		}
		after(time.Second, 0, 0) // not yet the host
		after(299*time.Second, 1, 0)
		after(2*time.Second, 1, 1)
		w.serve(nil)
		time.Sleep(2 * time.Minute)
		w.serve(service(t, directory.Config{}))
		after(15*time.Second, 1, 1)
		stop()
		group.Wait()
		if after(0, 0, 0); fmt.Sprint(outcomes) != "[true false true]" || w.requests > 60 {
			t.Errorf("heard %v in %d requests", outcomes, w.requests)
		}
	})
}

func TestOnlyTheKeyChangesTheList(t *testing.T) {
	d, _ := open(t, directory.Config{})
	post(t, d, room(1))
	for _, wrong := range []string{"", key + "!"} {
		stranger := d
		stranger.Key = wrong
		_, err := stranger.Post(t.Context(), room(2))
		wantError(t, err, "the key is missing or wrong")
		wantError(t, stranger.Remove(t.Context(), room(1)), "the key is missing or wrong")
	}
	// A server that is slow to exit must not take down the one that replaced it.
	old := room(1)
	old.Key[0]++
	if err := d.Remove(t.Context(), old); err != nil || len(listed(t, d, lobby.Filter{})) != 1 {
		t.Errorf("got %v and %+v", err, listed(t, d, lobby.Filter{}))
	}
}

func TestEverythingIsBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d, _ := open(t, directory.Config{Capacity: 300})
		for port := 1; port <= 300; port++ {
			r := room(port)
			r.Players = port % 7 // 6 is full
			post(t, d, r)
		}
		if got := listed(t, d, lobby.Filter{}); len(got) != lobby.MaxRooms || got[0].Players != 5 || got[len(got)-1].Players != 0 {
			t.Errorf("got %d rooms; want %d, the busiest with a free seat first", len(got), lobby.MaxRooms)
		}
		_, err := d.Post(t.Context(), room(301))
		wantError(t, err, "full")
		post(t, d, room(300))
		time.Sleep(time.Minute)
		post(t, d, room(301))
		for want, change := range map[string]func(*lobby.Room){
			"the most is 64":        func(r *lobby.Room) { r.Name = strings.Repeat("a", 65) },
			"over 8192 bytes":       func(r *lobby.Room) { r.Name = strings.Repeat("a", 1<<20) },
			"nobody else can reach": func(r *lobby.Room) { r.Address = "127.0.0.1:7777" },
		} {
			r := room(1)
			change(&r)
			_, err := d.Post(t.Context(), r)
			wantError(t, err, want)
		}
	})
}

func TestTheClientNamesWhatIsNoDirectory(t *testing.T) {
	for want, h := range map[string]http.HandlerFunc{
		"status 404; check the URL": http.NotFound,
		"not a directory's":         func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>") },
		"too long": func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprintf(w, `{"rooms":[],"x":%q}`, strings.Repeat("a", 3<<20))
		},
		"307": http.RedirectHandler("http://elsewhere.test", http.StatusTemporaryRedirect).ServeHTTP,
	} {
		w := &wire{handler: h}
		_, err := lobby.Directory{URL: "http://directory.test", Transport: w}.Rooms(t.Context(), lobby.Filter{})
		if wantError(t, err, want); w.requests != 1 {
			t.Errorf("%s: %d requests", want, w.requests)
		}
	}
}

// A store stands for an online service with accounts of its own.
type store string

func (s store) Ticket(context.Context, lobby.Room) (lobby.Ticket, error) {
	return lobby.Ticket{Credential: []byte(s)}, nil
}

func (s store) Verify(_ context.Context, credential []byte) (lobby.Account, error) {
	if string(credential) != string(s) {
		return lobby.Account{}, errors.New("sign in first")
	}
	return lobby.Account{ID: "1815", Name: "Ada"}, nil
}

func TestTheDirectoryTradesALoginForAToken(t *testing.T) {
	issuer := token.NewIssuer([32]byte{7})
	d, _ := open(t, directory.Config{Issuer: issuer, Players: store("session")})
	r := room(7777)
	r.NeedsToken = true
	post(t, d, r)
	at := lobby.Room{Game: "walk", Address: "192.0.2.1:7777"}
	_, err := d.Ticket(t.Context(), at)
	wantError(t, err, "sign in first")

	d.Login = store("session")
	ticket, err := d.Ticket(t.Context(), at)
	who, refused := token.Verifier{Issuer: issuer.Public(), Key: r.Key, Address: at.Address}.Verify(t.Context(), ticket.Credential)
	if err != nil || refused != nil || who.Name != "Ada" || ticket.Key != r.Key {
		t.Errorf("got %+v, %v; the server says %+v, %v", ticket, err, who, refused)
	}
	if ticket, err := d.Ticket(t.Context(), lobby.Room{Address: "192.0.2.1:1"}); err != nil || ticket.Address != "192.0.2.1:1" || ticket.Credential != nil {
		t.Errorf("for a room that is not listed: got %+v, %v; want a guest's ticket", ticket, err)
	}

	d, _ = open(t, directory.Config{})
	post(t, d, r)
	_, err = d.Ticket(t.Context(), at)
	wantError(t, err, "issues none")
}

func Example() {
	handler, _ := directory.New(directory.Config{Key: "a long, random secret"})
	service := httptest.NewServer(handler)
	defer service.Close()

	server := lobby.Directory{URL: service.URL, Key: "a long, random secret"}
	fmt.Println(server.Post(context.Background(), lobby.Room{Name: "The den", Address: ":7777", Game: "walk", Seats: 6}))

	player := lobby.Directory{URL: service.URL}
	rooms, _ := player.Rooms(context.Background(), lobby.Filter{Game: "walk"})
	fmt.Println(rooms[0].Name, rooms[0].Address)
	// Output:
	// 30s <nil>
	// The den 127.0.0.1:7777
}

func TestARoomBehindAProxyIsListedAtItsOwnAddress(t *testing.T) {
	d, w := open(t, directory.Config{})
	behind := w.handler
	w.serve(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		r.RemoteAddr = "127.0.0.1:5000"
		r.Header.Set("X-Forwarded-For", "198.51.100.7, 10.0.0.1")
		behind.ServeHTTP(out, r)
	}))
	if _, err := d.Post(t.Context(), room(7777)); err != nil {
		t.Fatal(err)
	}
	if got := listed(t, d, lobby.Filter{}); len(got) != 1 || got[0].Address != "198.51.100.7:7777" {
		t.Errorf("got %+v", got)
	}
	if err := d.Remove(t.Context(), room(7777)); err != nil || len(listed(t, d, lobby.Filter{})) != 0 {
		t.Errorf("it was not removed: %v", err)
	}
}

func TestEachRequestGetsATokenOfItsOwn(t *testing.T) {
	issuer := token.NewIssuer([32]byte{7})
	r := room(7777)
	r.NeedsToken = true
	for _, c := range []struct {
		players  lobby.Verifier
		login    lobby.Identity
		accounts int
	}{{nil, nil, 8}, {store("session"), store("session"), 1}} {
		d, _ := open(t, directory.Config{Issuer: issuer, Players: c.players})
		post(t, d, r)
		d.Login = c.login
		tokens, accounts := map[string]bool{}, map[string]bool{}
		for range 8 {
			ticket, err := d.Ticket(t.Context(), lobby.Room{Game: "walk", Address: "192.0.2.1:7777"})
			who, refused := token.Verifier{Issuer: issuer.Public(), Key: r.Key}.Verify(t.Context(), ticket.Credential)
			if err != nil || refused != nil {
				t.Fatal(err, refused)
			}
			tokens[string(ticket.Credential)] = true
			accounts[who.ID] = true
		}
		if len(tokens) != 8 || len(accounts) != c.accounts {
			t.Errorf("8 requests got %d tokens for %d accounts; want 8 for %d", len(tokens), len(accounts), c.accounts)
		}
	}
}
