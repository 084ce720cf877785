package direct_test

import (
	"context"
	"log"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/net/relay"
	"github.com/foretick/foretick/net/relay/direct"
)

func newGame() *foretick.Game { return foretick.NewGame("example") }

func join(ctx context.Context, code string, c play.Config) (*play.Session, error) {
	host, err := relay.Join(ctx, "relay.example:7781", code, &c)
	if err != nil {
		return nil, err
	}
	if err := direct.Allow(&c, ""); err != nil {
		return nil, err
	}
	return play.Join(newGame, host, c)
}

func ExampleAllow() {
	session, err := join(context.Background(), "7K2QM-X94TB", play.Config{})
	if err != nil {
		log.Fatal(err)
	}
	log.Print(session.Run(context.Background()), session.Close())
}
