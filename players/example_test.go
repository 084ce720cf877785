package players_test

import (
	"fmt"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/players"
)

func Example() {
	newGame := func() *foretick.Game {
		g := foretick.NewGame("walk")
		players.Install(g, players.Config{})
		return g
	}
	var device players.Latch
	session, err := play.Offline(newGame, play.Config{Players: []play.Player{{Name: "Ann", Controls: device.Controls()}}})
	if err != nil {
		panic(err)
	}
	defer func() { _ = session.Close() }()

	for frame := range time.Duration(60) {
		device.Set(players.MoveIntent{Move: geom.Vec2{X: 1}})
		session.Update(time.Unix(0, 0).Add(frame * time.Second / 60))
	}
	pawn := players.LocalPawn(session.Context(), session.Players()[0])
	fmt.Printf("%.0f m\n", ecs.Get[foretick.Transform](session.World(), pawn).Pos.X)
	// Output: 5 m
}
