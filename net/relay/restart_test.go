package relay

import (
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/transport"
)

func (w *town) restart(l Config) {
	w.stop()
	w.start(l)
}

// room opens a room with no sessions in it, and returns its code and ports, the host's first.
func (w *town) room(guests int) (string, []transport.Transport) {
	w.Helper()
	c := w.config("")
	code, err := Host(w.Context(), "relay", c)
	if err != nil {
		w.Fatal(err)
	}
	ports := []transport.Transport{c.Transport}
	for range guests {
		ports = append(ports, w.join(code))
	}
	return code, ports
}

func (w *town) join(code string) transport.Transport {
	w.Helper()
	c := w.config("")
	_, err := Join(w.Context(), "relay", code, c)
	if err != nil {
		w.Fatal(err)
	}
	return c.Transport
}

// talks reports whether, within a second, each of two ports hears the other under the name it had.
func talks(a, b transport.Transport) bool {
	ports := [2]transport.Transport{a, b}
	names := [2]transport.Addr{a.LocalAddr(), b.LocalAddr()}
	var heard [2]bool
	for range 50 {
		for i, port := range ports {
			_ = port.Send(time.Now(), names[1-i], []byte("hello"))
			for p, ok := port.Receive(time.Now()); ok; p, ok = port.Receive(time.Now()) {
				heard[i] = heard[i] || p.From == names[1-i]
			}
			time.Sleep(10 * time.Millisecond)
		}
	}
	for _, port := range ports {
		for _, ok := port.Receive(time.Now()); ok; _, ok = port.Receive(time.Now()) {
		}
	}
	return heard[0] && heard[1]
}

func TestAMigratedMatchOutlivesARestart(t *testing.T) {
	inTown(t, Config{}, func(w *town) {
		sessions := w.match(foretick.Server, 2)
		w.run(3 * time.Second)
		w.routers[0].cut = true
		w.run(3 * time.Second)
		w.restart(Config{})
		w.run(7 * time.Second)
		w.requirePlay(sessions[1], 2)
		w.requirePlay(sessions[2], 2)
	})
}

func TestGuestsBringARoomBackAndLeaveTheOthersTheirPlaces(t *testing.T) {
	inTown(t, Config{}, func(w *town) {
		code, ports := w.room(3)
		for restart := range 3 {
			w.restart(Config{})
			if !talks(ports[1], ports[2]) {
				w.Fatalf("restart %d: two guests did not bring the room back", restart)
			}
			newcomer := w.join(code)
			for _, absent := range append(ports[3:], ports[0]) {
				if !talks(absent, newcomer) {
					w.Fatalf("restart %d: %v did not get its place back beside %v", restart, absent.LocalAddr(), newcomer.LocalAddr())
				}
			}
			ports = append(ports, newcomer)
		}
	})
}

func TestMembersGetBackInAfterTheirPlacesExpire(t *testing.T) {
	inTown(t, Config{}, func(w *town) {
		_, ports := w.room(2)
		for range 3 * memberLife / time.Second {
			talks(ports[0], ports[1])
		}
		if !talks(ports[2], ports[1]) {
			w.Error("a guest did not get back into a room that had stayed open")
		}
		time.Sleep(10 * time.Minute)
		if !talks(ports[1], ports[2]) || !talks(ports[0], ports[1]) {
			w.Error("they did not get back into a room that had closed")
		}
	})
}

func TestARoomComesBackOnlyWithinTheLimits(t *testing.T) {
	inTown(t, Config{}, func(w *town) {
		_, first := w.room(3)
		_, second := w.room(2)
		w.restart(Config{Rooms: 1, Members: 2})
		if !talks(first[1], first[2]) || talks(first[1], first[3]) || talks(second[1], second[2]) {
			w.Error("want one room of two members")
		}
	})
}
