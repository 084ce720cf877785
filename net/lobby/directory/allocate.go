package directory

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/lobby"
	"github.com/foretick/foretick/net/lobby/internal/api"
)

// An Allocator takes a server from a fleet, such as agones.Allocator. That server
// then lists its room as any other does.
type Allocator interface {
	// Allocate returns the address of a server for the game, mode and region of f.
	Allocate(ctx context.Context, f lobby.Filter) (address string, err error)
}

const (
	// allocationPatience is less than the 5 s that a player's machine waits.
	allocationPatience = 4 * time.Second
	listingPoll        = 25 * time.Millisecond
	// promiseLife is how long a ticket counts as a player, who by then is in the room's listing.
	promiseLife = 10 * time.Second
	// misfitRest is the pause in allocating after a server that was no use, so that
	// a fleet that is set up wrongly is not emptied by players who try again.
	misfitRest = 30 * time.Second
)

func unavailable(why string) error { return refusal{errors.New(why), http.StatusServiceUnavailable} }

// place finds a seat in the busiest open room, and allocates a server if there is none.
func (s *service) place(ctx context.Context, ask api.TicketRequest) (lobby.Room, error) {
	if ask.Game == "" {
		return lobby.Room{}, errors.New("name a room's address, or a game")
	}
	f := lobby.Filter{Game: ask.Game, Mode: ask.Mode, Region: ask.Region, Access: lobby.Open}
	device := foretick.Device{Platform: foretick.Platform(ask.Platform), Input: foretick.InputKind(ask.Input)}
	suits := func(r lobby.Room) bool {
		return f.Match(r) && r.Welcomes(device) == nil && (device.Platform != foretick.Web || r.Web.Port != 0) && (s.Issuer != nil || !r.NeedsToken)
	}
	if room, ok := s.rooms.promise(time.Now(), suits); ok {
		return room, nil
	} else if s.Allocator == nil {
		return room, unavailable("no room has a seat free")
	}
	// A player who hangs up must not cut short the wait that tells a good server from a bad one.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), allocationPatience)
	defer cancel()
	// One at a time, so that players who come together share a server.
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return lobby.Room{}, unavailable("a server is being started; try again")
	}
	if room, ok := s.rooms.promise(time.Now(), suits); ok {
		return room, nil
	} else if time.Now().Before(s.resting) {
		return room, unavailable("no server is free; try again in a minute")
	}
	address, err := s.Allocator.Allocate(ctx, f)
	if err != nil {
		s.Log.Warn("cannot allocate a server", "cause", err)
		return lobby.Room{}, unavailable("no server is free; try again in a minute")
	}
	s.Log.Info("allocated a server", "address", address, "game", f.Game)
	for ; ctx.Err() == nil; time.Sleep(listingPoll) {
		if room, ok := s.rooms.promise(time.Now(), suits); ok {
			return room, nil
		}
	}
	s.Log.Warn("the allocated server listed no room that suits; check its -directory, labels and -web", "address", address)
	s.resting = time.Now().Add(misfitRest)
	return lobby.Room{}, unavailable("a server was started, and has no room for you yet; try again")
}
