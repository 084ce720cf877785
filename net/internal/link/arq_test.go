package link

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/foretick/foretick/net/internal/weather"
	"github.com/foretick/foretick/net/transport"
)

// lossySchedule sends messages over a rough link on a clock of its own, calls
// between after each update, and returns when each message arrived.
func lossySchedule(t *testing.T, between func()) string {
	const count = 40
	network := transport.NewMemory()
	wire := weather.Condition(must(network.Listen("client")), rough, 1)
	server := &node{Endpoint: NewEndpoint(must(network.Listen("server")), Config{Listen: true})}
	client := &node{Endpoint: NewEndpoint(wire, Config{})}
	message := func(i int) []byte { return bytes.Repeat([]byte{byte(i)}, 100*i) }

	now := time.Unix(1000, 0)
	conn := client.Dial(now, transport.NamedAddr("server"))
	for update := range 600 {
		now = now.Add(17 * ms)
		if update%10 == 0 && update/10 < count {
			if err := conn.SendReliable(message(update / 10)); err != nil {
				t.Fatal(err)
			}
		}
		for _, n := range []*node{client, server} {
			n.poll(now)
			n.Flush(now)
		}
		between()
	}

	got := server.events[Reliable]
	if len(got) != count || conn.Queued() != 0 || wire.Counts().Lost < 30 {
		t.Fatalf("got %d messages, with %d bytes not acked, over %+v", len(got), conn.Queued(), wire.Counts())
	}
	var log strings.Builder
	for i, ev := range got {
		if !bytes.Equal(ev.Data, message(i)) {
			t.Fatalf("message %d is %v", i, ev.Data)
		}
		fmt.Fprintln(&log, ev.At.UnixMilli())
	}
	fmt.Fprintln(&log, conn.Stats())
	return log.String()
}

func TestTheScheduleFollowsTheCallersClockAlone(t *testing.T) {
	want := lossySchedule(t, func() {})
	for _, processTime := range []time.Duration{0, 17 * ms, time.Minute, 24 * time.Hour} {
		synctest.Test(t, func(t *testing.T) {
			if got := lossySchedule(t, func() { time.Sleep(processTime) }); got != want {
				t.Errorf("with %v of the process's time to an update, got\n%swant\n%s", processTime, got, want)
			}
		})
	}
}
