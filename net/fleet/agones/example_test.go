package agones_test

import (
	"context"
	"fmt"

	"github.com/foretick/foretick/net/fleet/agones"
	"github.com/foretick/foretick/net/lobby"
)

// A directory allocates by labels, so what a player asks for must be fit to be one.
func Example() {
	fleet := agones.Allocator{URL: "https://agones-allocator.agones-system.svc", Namespace: "games"}
	_, err := fleet.Allocate(context.Background(), lobby.Filter{Game: "urban-dm", Region: "west europe"})
	fmt.Println(err)
	// Output: "west europe" cannot be the value of the label foretick/region
}
