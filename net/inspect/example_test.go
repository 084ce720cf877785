package inspect_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/inspect"
	"github.com/foretick/foretick/net/play"
)

func Example() {
	inspector, err := inspect.Listen("127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	var config play.Config
	inspector.Attach(&config)
	session, err := play.Offline(func() *foretick.Game { return foretick.NewGame("mine") }, config)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(strings.Contains(inspector.URL(), "/?key="))
	fmt.Println(session.Close(), inspector.Close())
	// Output:
	// true
	// <nil> <nil>
}
