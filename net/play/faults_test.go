package play_test

import (
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/internal/fixture"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/net/transport"
)

// A skew is a machine whose clock runs at a rate of its own.
type skew struct {
	transport.Transport
	at, since time.Time // its clock and the true one, when the rate was set
	rate      float64
}

func (s *skew) read(t time.Time) time.Time {
	return s.at.Add(time.Duration(float64(t.Sub(s.since)) * s.rate))
}

func (s *skew) Send(_ time.Time, to transport.Addr, data []byte) error {
	return s.Transport.Send(time.Now(), to, data)
}

func (s *skew) Receive(time.Time) (transport.Packet, bool) {
	p, ok := s.Transport.Receive(time.Now())
	p.At = s.read(p.At)
	return p, ok
}

func TestAClockThatRunsFastAndThenSlowStaysInStep(t *testing.T) {
	for _, model := range []foretick.Model{foretick.Server, foretick.Rollback} {
		inRoom(t, func(r *room) {
			host := r.host(fixture.New, play.Config{Model: model, Players: bot, Seats: 2})
			clock := &skew{r.socket(""), time.Now(), time.Now(), 1}
			guest := r.add(play.Join(fixture.New, "host", play.Config{Seed: 1, Players: bot, Transport: clock, Manual: true, Link: transport.Link{RTT: 80 * ms}}))
			var before foretick.PlayerReport
			for i, rate := range []float64{1, 1.01, 0.99} {
				clock.at, clock.since, clock.rate = clock.read(time.Now()), time.Now(), rate
				for range min(1+5*i, 6) * 300 {
					r.run(16*ms, host)
					guest.Update(clock.read(time.Now()))
				}
				if i == 0 {
					before = guest.Report().Players[0]
				}
				if apart := int(guest.Context().Tick()) - int(host.Context().Tick()); apart < -4 || apart > 8 {
					r.Errorf("%s: at the rate %v they are %d ticks apart", model, rate, apart)
				}
			}
			if got := guest.Report().Players[0]; got.LateInputs > before.LateInputs+2 || got.StalledTicks > before.StalledTicks || got.MetresMoved < 100 {
				r.Errorf("%s: got %+v", model, got)
			}
		})
	}
}

// A roamer is a machine whose address changes, as when it leaves one network for another.
type roamer struct{ transport.Transport }

func TestAPlayerWhoseAddressChangesPlaysOn(t *testing.T) {
	inRoom(t, func(r *room) {
		r.host(fixture.New, play.Config{Players: bot})
		socket := &roamer{r.socket("")}
		guest := r.add(play.Join(fixture.New, "host", play.Config{Seed: 1, Players: bot, Transport: socket, Manual: true, Link: transport.Link{RTT: 80 * ms}}))
		for range 4 {
			r.run(2 * time.Second)
			socket.Transport = r.socket("")
		}
		r.run(time.Second)
		if got := guest.Report().Players[0]; got.Reconnects > 0 || got.LongestSilenceMillis > 400 || got.LongestSilenceMillis < 60 || guest.Status().State != play.Playing {
			r.Errorf("got %+v", got)
		}
	})
}

func heap() int {
	var m runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&m)
	return int(m.HeapAlloc)
}

// TestMain checks for goroutines, and TestOverRealUDP that the port is freed.
func TestFiveHundredVisitsLeaveNothingBehind(t *testing.T) {
	inRoom(t, func(r *room) {
		host := r.host(fixture.New, play.Config{Admit: func(a *play.Applicant) error {
			if string(a.Credential) != "open" {
				return foretick.Rejection("not on the list")
			}
			return nil
		}})
		visit := func(batch int) {
			var guests []*play.Session
			var sockets []transport.Transport
			for i := range 25 {
				// A third are refused, a third say goodbye, and a third vanish.
				c := play.Config{Players: bot, Credential: []byte([]string{"wrong", "open", "open"}[i%3]), Manual: true, Transport: r.socket(fmt.Sprint(batch, "-", i))}
				s, err := play.Join(fixture.New, "host", c)
				if err != nil {
					r.Fatal(err)
				}
				guests, sockets = append(guests, s), append(sockets, c.Transport)
			}
			r.run(300*ms, guests...)
			for i, s := range guests {
				if i%3 == 2 {
					_ = sockets[i].Close()
				}
				_ = s.Close()
			}
			for host.Listing().Players > 0 {
				time.Sleep(time.Second)
			}
		}
		batches := 20
		if testing.Short() {
			batches = 2
		}
		visit(batches)
		before := heap()
		for batch := range batches {
			visit(batch)
		}
		if grown, joined := heap()-before, host.Report().Server.PlayersJoined; grown > 512<<10 || joined != 16*(batches+1) {
			r.Errorf("after %d players the heap has grown by %d KB", joined, grown>>10)
		}
	})
}
