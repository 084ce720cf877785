package play_test

import (
	"fmt"
	"log"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/play"
)

func Example() {
	newGame := func() *foretick.Game { return foretick.NewGame("empty") }

	// Host, Serve, Join and Replay give the same kind of session.
	s, err := play.Offline(newGame, play.Config{Players: []play.Player{{Name: "Ada"}}})
	if err != nil {
		log.Fatal(err)
	}
	// An ebiten.Game calls this from its own Update, with time.Now().
	start := time.Now()
	for frame := range 25 {
		s.Update(start.Add(time.Duration(frame) * 40 * time.Millisecond))
	}
	fmt.Println(s.Status().State, "on tick", s.Context().Tick(), "as player", s.Players()[0])
	if err := s.Close(); err != nil {
		log.Fatal(err)
	}
	// Output: playing on tick 58 as player 1
}
