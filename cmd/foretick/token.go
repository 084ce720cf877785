package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"time"

	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/net/lobby"
	"github.com/foretick/foretick/net/lobby/token"
)

func issuerCommand(*flag.FlagSet) action {
	return func(_ context.Context, path string, out output) error {
		key, err := lobby.KeyFile(path)
		if err == nil {
			_, err = fmt.Fprintln(out, token.NewIssuer(key).Public())
		}
		return err
	}
}

// readIssuer makes no key: one made by a slip in the path would sign tokens that nobody takes.
func readIssuer(path string) (*token.Issuer, error) {
	if _, err := os.Stat(path); err != nil {
		return nil, fmt.Errorf("cannot read the issuer's key, which \"foretick issuer FILE\" makes: %w", err)
	}
	key, err := lobby.KeyFile(path)
	if err != nil {
		return nil, err
	}
	return token.NewIssuer(key), nil
}

func tokenCommand(flags *flag.FlagSet) action {
	var g token.Grant
	path := flags.String("issuer", "", "the `file` with the issuer's private key")
	flags.Func("pin", "the server's public `key`, which it logs as it starts", func(s string) error { return g.Key.UnmarshalText([]byte(s)) })
	flags.StringVar(&g.Account.ID, "id", "", "the `id` of the player's account")
	flags.StringVar(&g.Account.Name, "name", "", "the player's `name` (default: their own choice)")
	flags.StringVar(&g.Match, "match", "", "admit only to the match of this `name`, on a server that runs many")
	team := flags.Uint("team", 0, "put the player on the team of this `number`")
	life := flags.Duration("for", 5*time.Minute, "how `long` the token can be joined with")
	return func(_ context.Context, address string, out output) error {
		switch {
		case *path == "" || g.Key.IsZero() || g.Account.ID == "":
			return misuse{errors.New("a token needs -issuer, -pin and -id")}
		case *team > components.MaxTeams:
			return misuse{fmt.Errorf("-team is %d; it must be from 1 to %d", *team, components.MaxTeams)}
		case *life < time.Second:
			return misuse{fmt.Errorf("-for is %v; it must be at least 1s", *life)}
		}
		issuer, err := readIssuer(*path)
		if err != nil {
			return err
		}
		g.Address, g.Expires = address, time.Now().Add(*life)
		g.Team = components.Team(*team)
		t, err := issuer.Issue(g)
		if err != nil {
			return misuse{err}
		}
		_, err = fmt.Fprintln(out, t)
		return err
	}
}
