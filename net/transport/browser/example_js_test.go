package browser_test

import (
	"context"
	"log"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/net/transport/browser"
)

func Example() {
	const server = "http://localhost:8080"
	t, err := browser.Dial(context.Background(), server)
	if err != nil {
		log.Fatal(err)
	}
	session, err := play.Join(func() *foretick.Game { return foretick.NewGame("coins") }, server, play.Config{Transport: t})
	if err != nil {
		log.Fatal(err)
	}
	log.Println(session.Run(context.Background()), session.Close())
}
