package lobby_test

import (
	"context"
	"fmt"

	"github.com/foretick/foretick/net/lobby"
)

func ExampleBrowse() {
	// A game would use lan.Source{} or a lobby.Directory, and leave Ping alone.
	rooms := source{rooms: []lobby.Room{room("far", 30), room("near", 5), room("next door", 1, func(r *lobby.Room) { r.Private = true })}}
	list, err := lobby.Browse(context.Background(), lobby.Search{
		Sources: []lobby.Source{rooms},
		Filter:  lobby.Filter{Game: "walk", Access: lobby.Open},
		Ping:    pingByPort,
	})
	if err != nil {
		fmt.Println(err)
	}
	for _, r := range list.Rooms {
		fmt.Println(r.Name, r.Ping)
	}
	// Output:
	// near 5ms
	// far 30ms
}
