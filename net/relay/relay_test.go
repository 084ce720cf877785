package relay

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/net/internal/fixture"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/net/transport"
)

// A router lets a machine reach the relay and nothing else, and notes what passes.
type router struct {
	transport.Transport
	seen *[]byte
	cut  bool
	// halves loses every other datagram that comes in.
	halves, lost bool
}

func (r *router) Receive(now time.Time) (transport.Packet, bool) {
	p, ok := r.Transport.Receive(now)
	if ok && r.halves {
		r.lost = !r.lost
		if r.lost {
			return r.Receive(now)
		}
	}
	return p, ok
}

func (r *router) Send(now time.Time, to transport.Addr, data []byte) error {
	if to != transport.NamedAddr("relay") || r.cut {
		return transport.ErrUnreachable
	}
	*r.seen = append(*r.seen, data...)
	return r.Transport.Send(now, to, data)
}

type town struct {
	*testing.T
	network  *transport.Memory
	seen     []byte
	routers  []*router
	sessions []*play.Session
	stop     func() Stats
}

func inTown(t *testing.T, l Config, body func(*town)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		w := &town{T: t, network: transport.NewMemory()}
		w.start(l)
		defer func() {
			for _, s := range w.sessions {
				_ = s.Close()
			}
			w.stop()
		}()
		body(w)
	})
}

func (w *town) start(l Config) {
	socket, _ := w.network.Listen("relay")
	ctx, cancel := context.WithCancel(w.Context())
	var stats Stats
	done := make(chan struct{})
	go func() {
		stats = NewServer(socket, l).Run(ctx)
		close(done)
	}()
	w.stop = func() Stats {
		cancel()
		<-done
		_ = socket.Close()
		return stats
	}
}

func (w *town) config(name string) *play.Config {
	socket, _ := w.network.Listen(name)
	w.routers = append(w.routers, &router{Transport: socket, seen: &w.seen})
	return &play.Config{
		Transport: w.routers[len(w.routers)-1], Manual: true, Players: []play.Player{{Name: "Wilhelmina", Bot: true}},
		Seed: uint64(len(w.routers)), Link: transport.Link{RTT: 40 * time.Millisecond, Loss: 0.02},
	}
}

func (w *town) keep(s *play.Session, err error) *play.Session {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
	w.sessions = append(w.sessions, s)
	return s
}

// match opens a room with a host and guests.
func (w *town) match(model foretick.Model, guests int) (sessions []*play.Session) {
	w.Helper()
	c := w.config("")
	c.Model = model
	code, err := Host(w.Context(), "relay", c)
	if err != nil {
		w.Fatal(err)
	}
	sessions = append(sessions, w.keep(play.Host(fixture.New, *c)))
	for range guests {
		c := w.config("")
		address, err := Join(w.Context(), "relay", " "+strings.ToLower(code), c)
		if err != nil {
			w.Fatal(err)
		}
		sessions = append(sessions, w.keep(play.Join(fixture.New, address, *c)))
	}
	return sessions
}

func (w *town) run(d time.Duration) {
	for end := time.Now().Add(d); time.Now().Before(end); time.Sleep(8 * time.Millisecond) {
		for _, s := range w.sessions {
			s.Update(time.Now())
		}
	}
}

func (w *town) requirePlay(s *play.Session, bodies int) {
	w.Helper()
	before := s.Report().Players[0].MetresMoved
	w.run(time.Second)
	if r := s.Report().Players[0]; s.Status().State != play.Playing || r.MetresMoved < before+1 || ecs.NewFilter1[fixture.Body](s.World()).Count() != bodies {
		w.Errorf("got %+v and %+v; want play among %d", s.Status(), r, bodies)
	}
}

func TestRoomsPlayThroughARelayThatCannotReadThem(t *testing.T) {
	inTown(t, Config{}, func(w *town) {
		served, peers := w.match(foretick.Server, 1), w.match(foretick.Rollback, 2)
		w.run(4 * time.Second)
		w.requirePlay(served[1], 2)
		w.requirePlay(peers[2], 3)
		if stats := w.stop(); stats.Rooms != 2 || stats.Forwarded < 1000 || stats.Throttled > 0 || bytes.Contains(w.seen, []byte("Wilhelmina")) {
			w.Errorf("got %+v, or the relay saw a name", stats)
		}
		// They find their places again in a relay that has restarted.
		w.start(Config{})
		w.run(2 * time.Second)
		w.requirePlay(served[1], 2)
		w.requirePlay(peers[2], 3)
	})
}

func TestAMatchMigratesInsideItsRoom(t *testing.T) {
	inTown(t, Config{}, func(w *town) {
		sessions := w.match(foretick.Server, 2)
		w.run(3 * time.Second)
		w.routers[0].cut = true
		w.run(3 * time.Second)
		if w.requirePlay(sessions[2], 2); sessions[2].Report().Players[0].Migrations != 1 {
			w.Errorf("got %+v", sessions[2].Report().Players[0])
		}
	})
}

func TestEachLimitAndMistakeIsNamed(t *testing.T) {
	inTown(t, Config{Rooms: 3, RoomsPerAddress: 2, Members: 2, Kbps: 80}, func(w *town) {
		first := w.config("home:1")
		code, _ := Host(w.Context(), "relay", first)
		host := func(name string, key play.Key) error {
			c := w.config(name)
			c.Key = key
			_, err := Host(w.Context(), "relay", c)
			return err
		}
		join := func(code string) error {
			_, err := Join(w.Context(), "relay", code, w.config(""))
			return err
		}
		for i, try := range [][2]error{
			{host("home:2", play.Key{}), nil}, {host("home:3", play.Key{}), ErrBusy},
			{host("", play.Key{}), nil}, {host("", play.Key{}), ErrBusy},
			{join("00000-00000"), ErrNoRoom}, {join(code), nil}, {join(code), ErrRoomFull},
		} {
			if !errors.Is(try[0], try[1]) {
				w.Errorf("try %d gave %v; want %v", i, try[0], try[1])
			}
		}
		if err := join("hello"); err == nil || !strings.Contains(err.Error(), "no join code") {
			w.Errorf("a mistyped code gave %v", err)
		}
		for range 100 {
			_ = first.Transport.Send(time.Now(), nameOf(2), make([]byte, 472))
			time.Sleep(10 * time.Millisecond)
		}
		time.Sleep(time.Minute)
		if stats := w.stop(); stats.Forwarded < 20 || stats.Forwarded > 26 || stats.Throttled != 100-stats.Forwarded || stats.Rooms+stats.Members > 0 {
			w.Errorf("400 kbps for a second, and then silence, gave %+v", stats)
		}
		if err := join(code); err == nil || !strings.Contains(err.Error(), "does not answer") {
			w.Errorf("with no relay, got %v", err)
		}
	})
}

func TestARelayCannotPoseAsTheHost(t *testing.T) {
	inTown(t, Config{}, func(w *town) {
		socket, _ := w.network.Listen("impostor")
		wanted, s := codeOf(play.NewKey().Public()), NewServer(socket, Config{})
		s.rooms[wanted] = &room{claim: new(newDeed(time.Now(), play.NewKey())).claim(0, hostID, play.NewKey().Public()), members: map[uint16]*member{}}
		go s.Run(w.Context())
		guest, _ := w.network.Listen("")
		if _, err := Join(w.Context(), "impostor", wanted.String(), &play.Config{Transport: guest}); err == nil || !strings.Contains(err.Error(), "not the code's") {
			w.Errorf("got %v", err)
		}
	})
}

// A stranger gets no state, and no more bytes than it sent.
func FuzzServer(f *testing.F) {
	f.Add(append([]byte{kindEnter}, make([]byte, enterSize-1)...))
	f.Add(append([]byte{kindSend}, make([]byte, 20)...))
	f.Fuzz(func(t *testing.T, data []byte) {
		network := transport.NewMemory()
		socket, _ := network.Listen("relay")
		stranger, _ := network.Listen("")
		s := NewServer(socket, Config{})
		s.take(time.Now(), transport.Packet{From: stranger.LocalAddr(), Data: data})
		if answer, _ := stranger.Receive(time.Now()); len(answer.Data) > len(data) || len(s.members)+len(s.rooms)+len(s.loads) > 0 {
			t.Errorf("%d bytes got %d", len(data), len(answer.Data))
		}
	})
}

func Example() {
	socket, _ := transport.ListenUDP("127.0.0.1:0")
	defer socket.Close() //nolint:errcheck // the example is over
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	go NewServer(socket, Config{}).Run(ctx) // or: foretick relay

	var host, guest play.Config
	code, err := Host(ctx, socket.LocalAddr().String(), &host)
	if err != nil {
		panic(err)
	}
	address, err := Join(ctx, socket.LocalAddr().String(), code, &guest)
	// Next come play.Host(newGame, host) and play.Join(newGame, address, guest).
	fmt.Println(address, errors.Join(err, host.Transport.Close(), guest.Transport.Close()))
	// Output: relay-1 <nil>
}
