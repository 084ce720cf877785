package sequence_test

import (
	"fmt"
	"time"

	"github.com/foretick/foretick/systems/sequence"
)

func ExampleEvaluate() {
	authority := sequence.State{Session: 1, Sequence: 7, Revision: 3, Status: sequence.Playing, Frame: 60, Rate: 1}
	client := sequence.Client{ID: 2, Latency: 50 * time.Millisecond}
	d, _ := sequence.Evaluate(authority, client, sequence.Config{})
	fmt.Println(d.Action, d.Frame)

	client.Loaded, client.Applied = 7, 4
	_, err := sequence.Evaluate(authority, client, sequence.Config{})
	fmt.Println(err)
	// Output:
	// start 63
	// sequence: the authority's revision is older than one that the client has applied
}
