package directory

import (
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/foretick/foretick/net/lobby"
	"github.com/foretick/foretick/net/lobby/internal/api"
	"github.com/foretick/foretick/net/lobby/token"
)

// tokenLife covers a connection, and clocks that are a minute apart.
const tokenLife = 2 * time.Minute

// ticket goes in three steps: who is asking, which room, and the ticket for it.
func (s *service) ticket(r *http.Request) (lobby.Ticket, error) {
	ask, err := decode[api.TicketRequest](r)
	if err != nil {
		return lobby.Ticket{}, err
	}
	exposed := s.checkPrivate(r)
	if exposed != nil && len(ask.Credential) > 0 {
		return lobby.Ticket{}, exposed
	}
	who, err := s.Players.Verify(r.Context(), ask.Credential)
	if err != nil {
		return lobby.Ticket{}, refusal{err, http.StatusForbidden}
	}
	room, err := s.choose(r.Context(), ask)
	if err != nil {
		return lobby.Ticket{}, err
	}
	if exposed != nil && room.NeedsToken {
		return lobby.Ticket{}, exposed
	}
	return s.grant(r.Context(), who, room)
}

func (s *service) choose(ctx context.Context, ask api.TicketRequest) (lobby.Room, error) {
	if ask.Address == "" {
		return s.place(ctx, ask)
	}
	room, ok := s.rooms.find(time.Now(), ask.Address)
	if !ok || ask.Game != "" && !strings.EqualFold(ask.Game, room.Game) {
		return lobby.Room{}, refusal{errors.New("no such room is listed"), http.StatusNotFound}
	}
	return room, nil
}

func (s *service) grant(ctx context.Context, who lobby.Account, room lobby.Room) (lobby.Ticket, error) {
	switch {
	case !room.NeedsToken:
		return lobby.Guests{}.Ticket(ctx, room)
	case s.Issuer == nil:
		return lobby.Ticket{}, refusal{errors.New("the room needs a connect token, and this directory issues none"), http.StatusForbidden}
	case who.ID == "":
		who.ID = "guest-" + rand.Text()
	}
	t, err := s.Issuer.Issue(token.Grant{Account: who, Address: room.Address, Key: room.Key, Expires: time.Now().Add(tokenLife)})
	if err != nil {
		return lobby.Ticket{}, refusal{err, http.StatusInternalServerError}
	}
	return t.Ticket(ctx, room)
}
