package link_test

import (
	"fmt"
	"log"
	"time"

	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/transport"
)

func Example() {
	network := transport.NewMemory()
	endpoint := func(name string, cfg link.Config) *link.Endpoint {
		t, err := network.Listen(name)
		if err != nil {
			log.Fatal(err)
		}
		return link.NewEndpoint(t, cfg)
	}
	server, client := endpoint("server", link.Config{Listen: true}), endpoint("client", link.Config{})

	conn := client.Dial(time.Now(), transport.NamedAddr("server"))
	if err := conn.SendReliable([]byte("may I join?")); err != nil {
		log.Fatal(err)
	}
	for !client.Idle() {
		for _, e := range []*link.Endpoint{server, client} {
			now := time.Now()
			for ev, ok := e.Poll(now); ok; ev, ok = e.Poll(now) {
				switch ev.Kind {
				case link.Reliable:
					fmt.Printf("%s\n", ev.Data)
					ev.Conn.Close(now, link.Full, "all 6 seats are taken")
				case link.Closed:
					fmt.Println(ev.Err)
				}
			}
			e.Flush(now)
		}
	}
	// Output:
	// may I join?
	// the server is full: all 6 seats are taken
}
