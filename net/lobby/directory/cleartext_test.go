package directory_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/foretick/foretick/net/lobby"
	"github.com/foretick/foretick/net/lobby/directory"
	"github.com/foretick/foretick/net/lobby/token"
	"github.com/foretick/foretick/net/play"
)

// Nothing in this file opens a socket.

const plainURL = "http://directory.test"

type login struct{}

func (login) Ticket(context.Context, lobby.Room) (lobby.Ticket, error) {
	return lobby.Ticket{Credential: []byte("a session")}, nil
}

// withRooms is a directory that lists an open room, and one that needs a token.
func withRooms(t *testing.T, plainHTTP bool) (w *wire, free, guarded lobby.Room) {
	d, w := open(t, directory.Config{Issuer: token.NewIssuer(play.NewKey()), PlainHTTP: plainHTTP})
	free, guarded = room(1), room(2)
	free.Address = "192.0.2.1:1"
	guarded.Address, guarded.NeedsToken = "192.0.2.1:2", true
	for _, r := range []lobby.Room{free, guarded} {
		if _, err := d.Post(t.Context(), r); err != nil {
			t.Fatal(err)
		}
	}
	w.requests = 0
	return w, free, guarded
}

// secretCalls makes each call that carries a secret, one way or the other.
func secretCalls(ctx context.Context, d lobby.Directory, free, guarded lobby.Room) map[string]error {
	errs := map[string]error{}
	d.Key = key
	_, errs["token"] = d.Ticket(ctx, guarded)
	d.Login = login{}
	_, errs["credential"] = d.Ticket(ctx, free)
	_, errs["post"] = d.Post(ctx, free)
	errs["remove"] = d.Remove(ctx, room(3))
	return errs
}

func TestSecretsGoBeyondLoopbackOnlyOverTLSUnlessBothEndsSayOtherwise(t *testing.T) {
	for _, c := range []struct {
		url            string
		client, server bool // PlainHTTP
		sent, passes   bool
	}{
		{url: "https://directory.test", sent: true, passes: true},
		{url: plainURL, client: true, server: true, sent: true, passes: true},
		{url: plainURL, client: true, sent: true},
		{url: plainURL, server: true},
		{url: "HTTP://localhost.test", server: true},
		{url: "http://localhost:7780", server: true, sent: true, passes: true},
	} {
		w, free, guarded := withRooms(t, c.server)
		d := lobby.Directory{URL: c.url, PlainHTTP: c.client, Transport: w}
		for call, err := range secretCalls(t.Context(), d, free, guarded) {
			if (err == nil) != c.passes || err != nil && !strings.Contains(err.Error(), "plain-http") {
				t.Errorf("%+v: the %s gave %v", c, call, err)
			}
		}
		if (w.requests > 0) != c.sent {
			t.Errorf("%+v: %d requests were sent", c, w.requests)
		}
	}
}

func TestWhatIsNoSecretStillGoesOverPlainHTTP(t *testing.T) {
	w, free, _ := withRooms(t, false)
	d := lobby.Directory{URL: plainURL, Transport: w}
	ticket, err := d.Ticket(t.Context(), lobby.Room{Address: free.Address})
	if err != nil || ticket.Key != free.Key || len(listed(t, d, lobby.Filter{})) != 2 {
		t.Errorf("got %+v, %v", ticket, err)
	}
}

func TestATokenOrAPasswordThatWasNotForeseenIsRefusedToo(t *testing.T) {
	w, _, guarded := withRooms(t, true)
	d := lobby.Directory{URL: plainURL, Transport: w}
	if ticket, err := d.Ticket(t.Context(), lobby.Room{Address: guarded.Address}); err == nil || ticket.Credential != nil {
		t.Errorf("got %+v, %v", ticket, err)
	}
	w.requests = 0
	d.URL = "http://ada:swordfish@directory.test"
	if _, err := d.Rooms(t.Context(), lobby.Filter{}); err == nil || strings.Contains(err.Error(), "swordfish") || w.requests > 0 {
		t.Errorf("got %v after %d requests", err, w.requests)
	}
}

func TestARedirectTakesNoSecretWithIt(t *testing.T) {
	w := &wire{handler: http.RedirectHandler(plainURL, http.StatusTemporaryRedirect)}
	errs := secretCalls(t.Context(), lobby.Directory{URL: "https://directory.test", Transport: w}, room(1), room(2))
	if w.requests != len(errs) || errs["post"] == nil {
		t.Errorf("%d requests gave %v", w.requests, errs)
	}
}

func TestAHeaderDoesNotPassForTLS(t *testing.T) {
	request := httptest.NewRequest(http.MethodPut, plainURL+"/v1/rooms", nil)
	request.Header = http.Header{"Authorization": {"Bearer " + key}, "X-Forwarded-Proto": {"https"}, "X-Forwarded-For": {"127.0.0.1"}}
	answer := httptest.NewRecorder()
	service(t, directory.Config{}).ServeHTTP(answer, request)
	if answer.Code != http.StatusForbidden {
		t.Errorf("got %d %s", answer.Code, answer.Body)
	}
}
