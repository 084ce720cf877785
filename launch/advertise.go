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

// list keeps the run's rooms on the LAN and in the directory whenever this machine is their
// host, which a guest becomes in a migration.
func (r *run) list(at place) {
	if inBrowser {
		return // nobody could dial it
	}
	r.listMu.Lock()
	defer r.listMu.Unlock()
	if r.unlisted {
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	r.unlist = cancel
	post := func(b lobby.Board, where, address string) {
		rooms := func() (all []lobby.Room) {
			for _, l := range r.listings() {
				room := r.roomOf(l, at)
				room.Address = cmp.Or(address, room.Address)
				all = append(all, room)
			}
			return all
		}
		r.listing.Go(func() {
			lobby.AdvertiseAll(ctx, b, rooms, func(room lobby.Room, err error) {
				if err == nil {
					r.log.Info("the room is listed "+where, "name", room.Name, "private", room.Private)
				} else if !keptToItself(err) {
					r.log.Warn("the room is not listed "+where+"; trying again", "cause", err)
				}
			})
		})
	}
	// A match begun with no command is the player's own, whatever the environment holds.
	inDirectory := r.directory.URL != "" && r.directory.Key != "" && (!r.solo() || r.listen != "")
	if inDirectory {
		address := at.address
		if !r.does(Hosts) {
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

func (r *run) roomOf(l play.Listing, at place) lobby.Room {
	room := lobby.RoomOf(l)
	if name := cmp.Or(r.room, r.target.Name); name != "" {
		room.Name = name
	}
	room.Region = cmp.Or(at.region, r.target.Region)
	room.NeedsToken, room.Web = r.does(Hosts) && !r.issuer.IsZero(), at.gateway
	return room
}
