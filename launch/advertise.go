package launch

import (
	"cmp"
	"context"

	"github.com/foretick/foretick/net/lobby"
	"github.com/foretick/foretick/net/play"
)

// A place is where a room says that it is.
type place struct {
	region, address string
	gateway         lobby.Gateway
}

// list keeps the session's room on the LAN and in the directory whenever this
// machine is its host, which a guest becomes in a migration.
func (r *run) list(s *play.Session, at place) {
	r.listMu.Lock()
	defer r.listMu.Unlock()
	if r.unlisted {
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	r.unlist = cancel
	post := func(b lobby.Board, where, address string) {
		room := func() (lobby.Room, bool) {
			room, ok := lobby.Describe(s)
			room.Name = cmp.Or(r.room, r.target.Name, room.Name)
			room.Region, room.Address = cmp.Or(at.region, r.target.Region), cmp.Or(address, room.Address)
			room.NeedsToken, room.Web = r.hosts() && !r.issuer.IsZero(), at.gateway
			return room, ok
		}
		r.listing.Go(func() {
			lobby.Advertise(ctx, b, room, func(room lobby.Room, err error) {
				if err == nil {
					r.log.Info("the room is listed "+where, "name", room.Name, "private", room.Private)
				} else if !keptToItself(err) {
					r.log.Warn("the room is not listed "+where+"; trying again", "cause", err)
				}
			})
		})
	}
	// A match begun with no command is the player's own, whatever the environment holds.
	inDirectory := r.directory.URL != "" && r.directory.Key != "" && (r.command != "" || r.listen != "")
	if inDirectory {
		address := at.address
		if !r.hosts() {
			address = "" // a guest that takes over listens on the port that it dialled from
		}
		post(r.directory, "in the directory", address)
	}
	if r.onLAN(inDirectory) {
		for _, b := range lanBoards() {
			post(b, "on the LAN", "")
		}
	}
}
