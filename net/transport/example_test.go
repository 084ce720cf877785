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
	plain, err := network.Listen("client")
	if err != nil {
		log.Fatal(err)
	}
	client := transport.Condition(plain, transport.Link{RTT: 150 * time.Millisecond}, 1)

	start := time.Unix(0, 0)
	if err := client.Send(start, server.LocalAddr(), []byte("hello")); err != nil {
		log.Fatal(err)
	}
	later := start.Add(time.Second)
	client.Flush(later)
	p, _ := server.Receive(later)
	fmt.Printf("%s from %s after %v\n", p.Data, p.From, p.At.Sub(start))
	// Output: hello from client after 75ms
}
