package transport_test

import (
	"fmt"
	"log"
	"time"

	"github.com/foretick/foretick/net/transport"
)

func Example() {
	network := transport.NewMemory()
	server, err := network.Listen("server")
	if err != nil {
		log.Fatal(err)
	}
	client, err := network.Listen("client")
	if err != nil {
		log.Fatal(err)
	}

	start := time.Unix(0, 0)
	if err := client.Send(start, server.LocalAddr(), []byte("hello")); err != nil {
		log.Fatal(err)
	}
	p, _ := server.Receive(start)
	fmt.Printf("%s from %s\n", p.Data, p.From)
	// Output: hello from client
}
