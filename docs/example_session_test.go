package docs_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/net/lobby"
	"github.com/foretick/foretick/net/lobby/lan"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/save"
)

type Shot struct{ Range float64 }

// An app is a game with its own loop. Its functions stand for the reader's.
type app struct {
	session      *play.Session
	notice       string
	failure      error
	updateTitle  func() error
	readDevices  func()
	wantsToLeave func() bool
	drawTracer   func(foretick.Event[Shot])
}

func (a *app) Update() error {
	if a.session == nil {
		return a.updateTitle() // calls play.Offline, play.Host or play.Join
	}
	a.readDevices()
	a.session.Update(time.Now())
	if status := a.session.Status(); status.State == play.Ended || a.wantsToLeave() {
		a.notice, a.failure = status.Reason, a.session.Close()
		a.session = nil
	}
	return nil
}

func Example_effects() {
	a := new(app)
	session := a.session
	type shown struct{ app *app }

	foretick.OnEvent(g, func(c *foretick.Context, shot foretick.Event[Shot]) {
		if a := ecs.Local[shown](c.World()).app; a != nil {
			a.drawTracer(shot)
		}
	})

	ecs.Local[shown](session.World()).app = a // in each update that has a world, before session.Update
	fmt.Println(a.Update())
}

func Example_couch() {
	const Gunner = 1
	type Input struct{ Fire bool }
	type Pick struct{ Class uint8 }
	var session *play.Session
	var seat struct {
		player foretick.PlayerID
		input  Input
	}
	var err error
	joining := session.AddPlayer(play.Player{
		Controls: foretick.Control(func(_ *foretick.Context, id foretick.PlayerID) Input {
			seat.player = id
			return seat.input // what this seat's device held at the last Update
		}),
		Payload: foretick.WithPayload(Pick{Class: Gunner}),
	})

	err = joining.Err() // a round trip later, it may say that the match is full
	if err == nil {
		err = session.RemovePlayer(seat.player) // the others on the couch play on
	}
	fmt.Println(err)
}

func Example_rooms() {
	var (
		ctx    = context.Background()
		url    string
		device foretick.Device
		config play.Config
	)
	list, err := lobby.Browse(ctx, lobby.Search{
		Sources: []lobby.Source{lan.Source{}, lobby.Directory{URL: url}},
		Filter:  lobby.Filter{Game: "coins", Access: lobby.Open, MaxPing: 80 * time.Millisecond},
		Device:  device,
	})
	if err != nil || len(list.Rooms) == 0 {
		log.Fatal("found no room: ", err)
	}
	ticket, err := lobby.Guests{}.Ticket(ctx, list.Rooms[0])
	if err != nil {
		log.Fatal(err)
	}
	session, err := ticket.Join(NewGame, config)
	fmt.Println(session, err)
}

func Example_changedTypes() {
	g := NewGame()
	save.Renamed(g, "game.Chest.Gems", "game.Chest.Jewels")
	save.Discard(g, "game.Curse", "game.Chest.Rust")
}
