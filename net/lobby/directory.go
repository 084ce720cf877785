package lobby

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"time"

	"github.com/foretick/foretick/internal/loopback"
	"github.com/foretick/foretick/internal/text"
	"github.com/foretick/foretick/net/lobby/internal/api"
	"github.com/foretick/foretick/net/play"
)

// A Directory is the client of a directory service, such as "foretick directory".
// It is a [Source], a [BatchBoard] and an [Identity].
type Directory struct {
	// URL is where the service is, such as "https://rooms.example.com".
	URL string
	// Key lets a server register. A player's machine needs none.
	Key string
	// Login, if set, proves to the directory who is asking for a ticket.
	Login Identity
	// PlainHTTP lets the directory key, a credential or a token travel to and from an http:// URL
	// beyond loopback, where anyone on the path can read it. By default such a call fails.
	PlainHTTP bool
	// Transport defaults to http.DefaultTransport.
	Transport RoundTripper
}

const (
	directoryPatience = 5 * time.Second
	maxAnswer         = MaxRooms * api.MaxRequest // bytes
)

var errNotListed = errors.New("no such room")

// Check reports a URL that cannot be a directory's, or to which the Key cannot safely go.
func (d Directory) Check() error {
	if d.Key != "" {
		return d.checkPrivate("the key")
	}
	_, err := d.base()
	return err
}

// checkPrivate is nil if a secret may travel to or from the directory.
func (d Directory) checkPrivate(secret string) error {
	u, err := d.base()
	switch {
	case err != nil:
		return err
	case u.Scheme == "https" || loopback.Host(u.Hostname()) || d.PlainHTTP:
		return nil
	}
	return fmt.Errorf("%s would travel in the clear to or from the directory at %s; use an https URL, or on a network that you trust, -directory-plain-http (lobby.Directory.PlainHTTP)", secret, u.Redacted())
}

// checkTicket is nil if a ticket, or a request for one, holds no secret or may travel.
func (d Directory) checkTicket(credential []byte, needsToken bool) error {
	if len(credential) == 0 && !needsToken {
		return nil
	}
	return d.checkPrivate("a credential or connect token")
}

func (d Directory) base() (*url.URL, error) {
	u, err := url.Parse(d.URL)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" {
		return nil, errors.New("a directory's URL begins with https:// or http://, and a host")
	}
	return u, nil
}

// Rooms implements [Source].
func (d Directory) Rooms(ctx context.Context, f Filter) ([]Room, error) {
	var answer api.Rooms[Room]
	err := retry(ctx, isBusy, func() error { return d.call(ctx, methodGet, api.RoomsPath, f.query(), nil, &answer) })
	return answer.Rooms, err
}

// Post implements [Board].
func (d Directory) Post(ctx context.Context, r Room) (time.Duration, error) {
	var answer api.Lease
	err := d.call(ctx, methodPut, api.RoomsPath, nil, r, &answer)
	return time.Duration(answer.Millis) * time.Millisecond, err
}

// PostAll implements [BatchBoard].
func (d Directory) PostAll(ctx context.Context, rooms []Room) (time.Duration, error) {
	var answer api.Lease
	err := d.call(ctx, methodPut, api.BatchPath, nil, api.Batch[Room]{Rooms: rooms}, &answer)
	return time.Duration(answer.Millis) * time.Millisecond, err
}

// Remove implements [Board].
func (d Directory) Remove(ctx context.Context, r Room) error {
	query := url.Values{"address": {r.Address}, "key": {r.Key.String()}, "match": {r.Match}}
	return d.call(ctx, methodDelete, api.RoomsPath, query, nil, &struct{}{})
}

// RemoveAll implements [BatchBoard].
func (d Directory) RemoveAll(ctx context.Context, rooms []Room) error {
	return d.call(ctx, methodPut, api.BatchRemovePath, nil, api.Batch[Room]{Rooms: rooms}, &struct{}{})
}

// Ticket implements [Identity]. For a listed room it has the server's public key, and a
// connect token if the room needs one. For any other it is a guest's.
//
// With no address, the directory picks a room of r's Game, and its Mode and Region if
// set, that welcomes r's Device. It may allocate a server for that. While the directory
// answers with Retry-After, Ticket asks again, for up to 30 s.
func (d Directory) Ticket(ctx context.Context, r Room) (t Ticket, err error) {
	credential, err := d.credential(ctx, r)
	if err != nil {
		return Ticket{}, err
	}
	ask := api.TicketRequest{Game: r.Game, Address: r.Address, Match: r.Match, Credential: credential}
	if r.Address == "" {
		ask.Mode, ask.Region, ask.Platform, ask.Input = r.Mode, r.Region, string(r.Device.Platform), string(r.Device.Input)
	}
	err = retry(ctx, isBusy, func() error { return d.call(ctx, methodPost, api.TicketsPath, nil, ask, &t) })
	switch {
	case errors.Is(err, errNotListed) && !r.NeedsToken && r.Address != "":
		return Guests{}.Ticket(ctx, r)
	case err != nil:
		return Ticket{}, err
	}
	if err := d.vet(t); err != nil {
		return Ticket{}, err
	}
	return t, nil
}

// credential is what Login has to show, if it may travel.
func (d Directory) credential(ctx context.Context, r Room) (credential []byte, err error) {
	var t Ticket
	if d.Login != nil {
		if t, err = d.Login.Ticket(ctx, r); err != nil {
			return nil, err
		}
	}
	return t.Credential, d.checkTicket(t.Credential, r.NeedsToken)
}

// vet checks a ticket from the directory. Only that tells whether a room that was not taken from a list needs a token.
func (d Directory) vet(t Ticket) error {
	return cmp.Or(d.checkTicket(t.Credential, false), checkAddress(t.Address), play.CheckMatchName(t.Match))
}

func (d Directory) call(ctx context.Context, method, path string, query url.Values, ask, answer any) error {
	base, err := d.base()
	if err != nil {
		return err
	}
	var body []byte
	if ask != nil {
		if body, err = json.Marshal(ask); err != nil {
			return err
		}
	}
	u := base.JoinPath(path)
	u.RawQuery = query.Encode()
	r := request{method: method, url: u.String(), body: body}
	if err := d.authorise(&r, u); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, directoryPatience)
	defer cancel()
	got, err := d.exchange(ctx, r)
	if err != nil {
		return transient{error: fmt.Errorf("cannot reach the directory at %s: %w", base.Redacted(), err)}
	}
	if err := got.read(answer); err != nil {
		return classify(got, fmt.Errorf("the directory at %s: %w", base.Redacted(), err))
	}
	return nil
}

// authorise adds the key to a request that needs it, and refuses one whose secrets others could read.
func (d Directory) authorise(r *request, u *url.URL) error {
	switch {
	case r.method == methodPut || r.method == methodDelete:
		r.authorization = "Bearer " + d.Key
		return d.checkPrivate("the key")
	case u.User != nil:
		return d.checkPrivate("the URL's password")
	}
	return nil
}

func (r response) read(answer any) error {
	if r.status == statusOK {
		if json.Unmarshal(r.body, answer) != nil {
			return errors.New("its answer is cut short, too long, or not a directory's")
		}
		return nil
	}
	var refusal api.Refusal
	switch {
	case json.Unmarshal(r.body, &refusal) != nil || refusal.Error == "":
		return fmt.Errorf("it answered with status %d; check the URL", r.status)
	case r.status == statusNotFound:
		return errNotListed
	}
	return errors.New(text.Clean(refusal.Error, maxReason))
}
