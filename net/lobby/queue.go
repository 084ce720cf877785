package lobby

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/lobby/internal/api"
)

// MaxRating is the highest rating, and its negative the lowest.
const MaxRating = 1_000_000

// A QueueEntry is what one machine asks of a directory's queue. Only Game must be set.
type QueueEntry struct {
	// Mode and Region take any if they are empty.
	Game, Mode, Region string
	// Device is held against each room's crossplay policy.
	Device foretick.Device
	// Rating is that of each of this machine's players, by their own word. One in the Account that
	// the directory verifies replaces it.
	Rating int
	// Players is how many play on this machine: 1. They are kept on one team.
	Players int
	// Party, of up to 64 bytes, is a code that friends agree on, to be kept on one team. Whoever
	// knows it can join them. PartySize then counts the players on all their machines.
	Party     string
	PartySize int
}

// Check names the first thing that keeps e out of a queue.
func (e QueueEntry) Check() error {
	switch players := cmp.Or(e.Players, 1); {
	case e.Game == "":
		return errors.New("the queue needs the name of a game")
	case e.Rating < -MaxRating || e.Rating > MaxRating:
		return fmt.Errorf("the rating is %d; it must be from %d to %d", e.Rating, -MaxRating, MaxRating)
	case players < 1 || players > maxSeats:
		return fmt.Errorf("a machine cannot have %d players; it has from 1 to %d", players, maxSeats)
	case e.Party == "" && e.PartySize != 0:
		return fmt.Errorf("a party of %d needs a code, which each of its machines gives", e.PartySize)
	case e.Party != "" && (e.PartySize < players || e.PartySize > maxSeats):
		return fmt.Errorf("the party's size is %d; it counts the players on all its machines, so it must be from %d to %d", e.PartySize, players, maxSeats)
	}
	return cmp.Or(
		checkText("game's name", e.Game, MaxName), checkText("mode", e.Mode, MaxName), checkText("region", e.Region, maxWord),
		checkText("platform", string(e.Device.Platform), maxWord), checkText("input", string(e.Device.Input), maxWord),
		checkText("party's code", e.Party, MaxName),
	)
}

// Awaited is what an entry in a queue lacks.
type Awaited string

// What an entry may be waiting for.
const (
	ForParty   Awaited = "party"   // the rest of its party
	ForPlayers Awaited = "players" // others within its window
	ForServer  Awaited = "server"  // a server that suits and has room for a match
)

// A Wait is how an entry stands in a queue.
type Wait struct {
	For    Awaited
	Waited time.Duration
	// Estimate is how much longer it is likely to take, or zero if the directory cannot tell.
	Estimate time.Duration
	// Players counts those who wait for the same game, mode and region, with this machine's.
	Players int
	// Window is the difference in rating that the entry accepts by now.
	Window int
}

// Queue waits in the directory's queue until it has a ticket for a match. About once a second
// it calls waiting, unless that is nil. To leave the queue, end ctx.
//
// It rides out 30 s in which the directory is busy or cannot be reached, and enters again if the
// directory has lost the entry, as in a restart.
func (d Directory) Queue(ctx context.Context, e QueueEntry, waiting func(Wait)) (Ticket, error) {
	if err := e.Check(); err != nil {
		return Ticket{}, err
	}
	status, err := d.enter(ctx, e)
	for err == nil && status.Ticket == nil {
		if waiting != nil {
			waiting(waitOf(status))
		}
		status, err = d.poll(ctx, e, status.ID)
	}
	if err != nil {
		return Ticket{}, err
	}
	if err := d.vet(*status.Ticket); err != nil {
		return Ticket{}, err
	}
	return *status.Ticket, nil
}

type queueStatus = api.QueueStatus[Ticket]

func waitOf(s queueStatus) Wait {
	w := Wait{
		For: ForPlayers, Players: s.Players, Window: s.Window,
		Waited: time.Duration(s.WaitedMillis) * time.Millisecond, Estimate: time.Duration(s.EstimateMillis) * time.Millisecond,
	}
	if awaited := Awaited(s.For); awaited == ForParty || awaited == ForServer {
		w.For = awaited
	}
	return w
}

func (d Directory) enter(ctx context.Context, e QueueEntry) (status queueStatus, err error) {
	credential, err := d.credential(ctx, Room{Game: e.Game, Mode: e.Mode, Region: e.Region, Device: e.Device})
	if err != nil {
		return status, err
	}
	ask := api.QueueRequest{
		Game: e.Game, Mode: e.Mode, Region: e.Region, Platform: string(e.Device.Platform), Input: string(e.Device.Input),
		Rating: e.Rating, Players: e.Players, Party: e.Party, PartySize: e.PartySize, Credential: credential,
	}
	err = retry(ctx, isBusy, func() error { return d.call(ctx, methodPost, api.QueuePath, nil, ask, &status) })
	return status, err
}

// poll pauses, and then asks how an entry stands. If it fails, the entry has left the queue.
func (d Directory) poll(ctx context.Context, e QueueEntry, id string) (status queueStatus, err error) {
	err = pause(ctx, api.PollEvery)
	if err == nil {
		err = retry(ctx, isBusyOrDown, func() error {
			return d.call(ctx, methodPost, api.QueuePollPath, nil, api.QueueID{ID: id}, &status)
		})
	}
	if errors.Is(err, errNotListed) {
		return d.enter(ctx, e)
	}
	if err != nil {
		d.leave(ctx, id)
	}
	return status, err
}

func (d Directory) leave(ctx context.Context, id string) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), removePatience)
	defer cancel()
	_ = d.call(ctx, methodPost, api.QueueLeavePath, nil, api.QueueID{ID: id}, &struct{}{}) // failing that, it expires
}
