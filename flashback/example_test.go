package flashback_test

import (
	"fmt"
	"log"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/flashback"
	"github.com/foretick/foretick/net/play"
)

func Example() {
	newGame := func() *foretick.Game { return foretick.NewGame("example") }
	session, err := play.Offline(newGame, play.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer session.Close() //nolint:errcheck // nothing is recorded

	reel := flashback.New(newGame, 5*time.Second)
	for range 600 {
		session.Time().Step()
		reel.Record(session.Context()) // after each update
	}

	if err := reel.Play(3 * time.Second); err != nil {
		log.Print(err)
	}
	reel.Update(0.5) // seconds since the last drawn frame
	if past := reel.Context(); past != nil {
		fmt.Println("live:", session.Context().Tick(), "flashback:", past.Tick())
	}
	// Output: live: 600 flashback: 451
}
