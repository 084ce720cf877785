package play_test

import (
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/internal/fixture"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/net/transport"
)

// A gag loses what is sent while it is on.
type gag struct {
	transport.Transport
	on atomic.Bool
}

func (g *gag) Send(now time.Time, to transport.Addr, data []byte) error {
	if g.on.Load() {
		return nil
	}
	return g.Transport.Send(now, to, data)
}

// A server repeats a client's own event until it is acked, which a hidden tab never does.
func TestAnEventPlaysOnceAcrossALongPause(t *testing.T) {
	inRoom(t, func(r *room) {
		host := r.host(fixture.New, play.Config{Players: bot, Bots: 8, NoMigration: true})
		fire, played, confirmed, socket := false, 0, false, &gag{Transport: r.socket("")}
		game := func() *foretick.Game {
			g := fixture.New()
			own := func(c *foretick.Context, e foretick.Event[fixture.Shot]) bool {
				return e.Source == fixture.BodyOf(c.World(), 10)
			}
			foretick.OnEvent(g, func(c *foretick.Context, e foretick.Event[fixture.Shot]) {
				if own(c, e) {
					played++
				}
			})
			foretick.OnEventStatus(g, func(c *foretick.Context, e foretick.Event[fixture.Shot]) {
				confirmed = confirmed || own(c, e) && e.Status.String() == "confirmed"
			})
			return g
		}
		r.run(time.Second)
		controls := foretick.Control(func(*foretick.Context, foretick.PlayerID) fixture.Input { return fixture.Input{Fire: fire} })
		guest := r.add(play.Join(game, "host", play.Config{Players: []play.Player{{Controls: controls}}, Transport: socket, Link: transport.Link{RTT: 100 * ms}}))
		r.run(2 * time.Second)
		fire = true
		for n := 0; n < 60 && !confirmed; n++ {
			r.run(16 * ms)
			fire = n < 2
		}
		socket.on.Store(true)
		r.run(200*ms, host)
		socket.on.Store(false)
		r.run(35*time.Second, host)
		if r.run(time.Second); !confirmed || played != 1 || guest.Status().State != play.Playing {
			r.Errorf("the shot played %d times, and the guest is %+v", played, guest.Status())
		}
	})
}

func TestASystemMayAskItsSessionsStatusAndSubmit(t *testing.T) {
	type gift struct{}
	for _, model := range []foretick.Model{foretick.Offline, foretick.Server, foretick.Rollback} {
		inRoom(t, func(r *room) {
			var s *play.Session
			var seen play.Status
			var gifts atomic.Int32
			s = r.host(func() *foretick.Game {
				g := fixture.New()
				foretick.HandleCommand(g, foretick.CommandOptions{FromHost: true}, func(*foretick.Context, foretick.Caller, gift) (foretick.None, error) {
					gifts.Add(1)
					return foretick.None{}, nil
				})
				g.AddSystem(foretick.Present, "hud", func(*foretick.Context) {
					seen = s.Status()
					if err := play.Submit(s, gift{}); err != nil {
						r.Error(err)
					}
				})
				return g
			}, play.Config{Model: model, Players: bot})
			if r.run(time.Second); seen.State != play.Playing || seen.Model != model || gifts.Load() == 0 {
				r.Errorf("it saw %+v, and %d gifts came", seen, gifts.Load())
			}
		})
	}
}

func TestPlayGoesOnAfterTheServerStalls(t *testing.T) {
	inRoom(t, func(r *room) {
		server := r.add(play.Serve(fixture.New, play.Config{Transport: r.socket("host"), Manual: true}))
		guest := r.join(fixture.New, play.Config{Players: bot, Manual: true, Link: transport.Link{RTT: 80 * ms}})
		r.run(2 * time.Second)
		r.run(4*time.Second, guest)
		r.run(6 * time.Second)
		before := guest.Report().Players[0]
		r.run(2 * time.Second)
		if got := guest.Report().Players[0]; got.Reconnects > 0 || got.LateInputs > before.LateInputs || got.MetresMoved < before.MetresMoved+1 || got.Ticks < before.Ticks+115 || server.Vitals().Strikes > 0 {
			r.Errorf("got %+v after %+v", got, before)
		}
	})
}

func TestAPanicAsTheLastPlayersLeaveIsNamed(t *testing.T) {
	inRoom(t, func(r *room) {
		server := r.add(play.Serve(func() *foretick.Game {
			g := fixture.New()
			g.AddSystem(foretick.Rules, "pay out", func(c *foretick.Context) {
				if c.Tick() == 30 {
					c.EndMatch("time")
				}
				if len(c.Leaves()) > 0 {
					panic("no purse")
				}
			})
			return g
		}, play.Config{Transport: r.socket("host"), Bots: 1, Log: discard, Handlers: []play.Handler{play.On(func(foretick.Tick, fixture.Shot) {})}}))
		if r.run(time.Second); !strings.Contains(server.Status().Reason, `"pay out" panicked`) {
			r.Errorf("got %+v", server.Status())
		}
	})
}

func TestOnlyAGuestThatMayReconnectOutlastsALostLink(t *testing.T) {
	inRoom(t, func(r *room) {
		r.host(fixture.New, play.Config{Players: bot, NoMigration: true})
		var sockets [2]*gag
		var guests [2]*play.Session
		for i := range guests {
			sockets[i] = &gag{Transport: r.socket("")}
			guests[i] = r.add(play.Join(fixture.New, "host", play.Config{Seed: 1, Players: bot, Transport: sockets[i], NoReconnect: i == 1}))
		}
		for _, on := range []bool{false, true, false} {
			sockets[0].on.Store(on)
			sockets[1].on.Store(on)
			r.run(12 * time.Second)
		}
		if a, b := guests[0].Status(), guests[1].Status(); a.State != play.Playing || guests[0].Report().Players[0].Reconnects != 1 || b.Cause != play.TimedOut {
			r.Errorf("got %+v, and with NoReconnect %+v", a, b)
		}
	})
}
