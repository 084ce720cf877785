package play_test

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/internal/fixture"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/net/transport"
)

type (
	chime  struct{ Text string }
	nudge  struct{}
	notice struct{}
)

// chiming is the fixture with an event for the host on each tick, and more.
func chiming(text string, more func(*foretick.Game)) func() *foretick.Game {
	return func() *foretick.Game {
		g := fixture.New()
		foretick.DeclareEvent[chime](g, foretick.EventOptions{})
		foretick.HandleCommand(g, foretick.CommandOptions{FromHost: true}, func(*foretick.Context, foretick.Caller, nudge) (foretick.None, error) {
			return foretick.None{}, nil
		})
		g.AddSystem(foretick.Rules, "chime", func(c *foretick.Context) { foretick.Emit(c, 0, foretick.ToHost(), chime{text}) })
		more(g)
		return g
	}
}

func callAll(s *play.Session) {
	s.Update(time.Now())
	_, _, _, _ = s.Status(), s.Report(), s.Vitals(), s.Listing()
	_, _, _, _ = s.Context(), s.Players(), s.Mispredictions(), s.Successors()
	s.SetLink(s.Link())
	_ = s.Inspect(func(*foretick.Context) {})
	_ = s.RemovePlayer(99)
	_ = play.Submit(s, nudge{})
	_ = s.Run(context.Background())
	s.AddPlayer(play.Player{})
	if clock := s.Time(); clock != nil {
		clock.SetSpeed(clock.Speed())
	}
}

func TestEveryMethodMayBeCalledFromTheGamesOwnCode(t *testing.T) {
	for _, model := range []foretick.Model{foretick.Offline, foretick.Server, foretick.Rollback} {
		for _, from := range []string{"rules", "present", "controls", "handler"} {
			t.Run(string(model)+"/"+from, func(t *testing.T) { inRoom(t, func(r *room) { callFrom(r, model, from) }) })
		}
	}
}

func callFrom(r *room, model foretick.Model, from string) {
	var session atomic.Pointer[play.Session]
	var calls atomic.Int32
	call := func(place string) {
		s := session.Load()
		if s == nil || place != from {
			return
		}
		switch calls.Add(1) {
		case 40:
			if got := s.Report(); got.Ticks == 0 || len(got.Players) != 1 {
				r.Errorf("the first report is %+v", got)
			}
			callAll(s)
		case 90:
			_ = s.Close()
		}
	}
	game := chiming("", func(g *foretick.Game) {
		g.AddSystem(foretick.Rules, "call", func(*foretick.Context) { call("rules") })
		g.AddSystem(foretick.Present, "call too", func(*foretick.Context) { call("present") })
	})
	controls := foretick.Control(func(*foretick.Context, foretick.PlayerID) (in fixture.Input) {
		call("controls")
		return in
	})
	handler := play.On(func(foretick.Tick, chime) { call("handler") })
	s := r.host(game, play.Config{Model: model, Players: []play.Player{{Controls: controls}}, Handlers: []play.Handler{handler}})
	session.Store(s)
	r.run(4 * time.Second)
	if got := s.Status(); got.Cause != play.Finished || calls.Load() < 90 || len(s.Players()) != 2 {
		r.Errorf("after %d calls it has players %v, and %+v", calls.Load(), s.Players(), got)
	}
}

// A stalledLog takes no line until it is released.
type stalledLog struct{ release chan struct{} }

func (l stalledLog) Write(line []byte) (int, error) {
	<-l.release
	return len(line), nil
}

func TestWhatBlocksStopsNoTick(t *testing.T) {
	for name, block := range map[string]func(c *play.Config, release chan struct{}){
		"a stalled log": func(c *play.Config, release chan struct{}) {
			c.Log = slog.New(slog.NewTextHandler(stalledLog{release}, nil))
		},
		"a hung handler": func(c *play.Config, release chan struct{}) {
			c.Handlers = []play.Handler{play.On(func(foretick.Tick, chime) { <-release })}
		},
	} {
		inRoom(t, func(r *room) {
			release, c := make(chan struct{}), play.Config{Players: bot}
			defer close(release)
			block(&c, release)
			game := chiming("", func(*foretick.Game) {})
			r.host(game, c)
			guest := r.join(game, play.Config{Players: bot, Link: transport.Link{RTT: 80 * ms, Loss: 0.05}})
			r.run(8 * time.Second)
			if got := guest.Report().Players; guest.Context().Tick() < 450 || got[0].MetresMoved < 10 || got[0].Reconnects > 0 {
				r.Errorf("with %s, the guest is on tick %d with %+v", name, guest.Context().Tick(), got)
			}
		})
	}
}

func TestHandlersThatFallTooFarBehindAreReportedAtOnce(t *testing.T) {
	inRoom(t, func(r *room) {
		release, log := make(chan struct{}), &strings.Builder{}
		s := r.host(chiming(strings.Repeat("x", 1<<20), func(*foretick.Game) {}), play.Config{
			Model: foretick.Offline, Manual: true, Log: slog.New(slog.NewTextHandler(log, nil)),
			Handlers: []play.Handler{play.On(func(foretick.Tick, chime) { <-release })},
		})
		r.run(1200 * ms)
		close(release)
		said := strings.Contains(log.String(), "events are being dropped")
		if err := s.Close(); !said || err == nil || !strings.Contains(err.Error(), "dropped") {
			r.Errorf("Close gave %v, after the log said %q", err, log)
		}
	})
}

func TestEightSecondsOfLoadingCostNobodyTheirPlace(t *testing.T) {
	for _, slow := range []string{"host", "guest"} {
		inRoom(t, func(r *room) {
			var travel, travelled atomic.Bool
			game := func(who string) func() *foretick.Game {
				return chiming("", func(g *foretick.Game) {
					g.OnLoad(func(*foretick.Context) error {
						if who == slow && travelled.Load() {
							time.Sleep(8 * time.Second)
						}
						return nil
					})
					g.AddSystem(foretick.Rules, "travel", func(c *foretick.Context) {
						if travel.Swap(false) {
							travelled.Store(true)
							c.Travel(foretick.Destination{})
						}
					})
				})
			}
			r.add(play.Serve(game("host"), play.Config{Transport: r.socket("host")}))
			guest := r.join(game("guest"), play.Config{Players: bot})
			r.run(time.Second)
			before := guest.Context()
			travel.Store(true)
			r.run(11 * time.Second)
			if got := guest.Report().Players; guest.Context() == before || guest.Status().State != play.Playing || got[0].Reconnects > 0 || got[0].ID != 1 {
				r.Errorf("with a slow %s, got %+v and %+v", slow, guest.Status(), got)
			}
		})
	}
}

func TestARecordingThatFailsIsReportedAndTheMatchGoesOn(t *testing.T) {
	inRoom(t, func(r *room) {
		dir, travel := filepath.Join(r.TempDir(), "replays"), false
		if err := os.Mkdir(dir, 0o700); err != nil {
			r.Fatal(err)
		}
		game := chiming("", func(g *foretick.Game) {
			g.AddSystem(foretick.Rules, "travel", func(c *foretick.Context) {
				if travel {
					travel = false
					c.Travel(foretick.Destination{})
				}
			})
		})
		s := r.host(game, play.Config{Model: foretick.Offline, Players: bot, Log: discard, Record: filepath.Join(dir, "match.replay")})
		r.run(time.Second)
		if err := os.Rename(dir, dir+".gone"); err != nil {
			r.Skip(err)
		}
		travel = true
		r.run(time.Second)
		if got := s.Status(); got.State != play.Playing || !strings.Contains(got.Warning, "recording has stopped") || s.Close() == nil {
			r.Errorf("got %+v", got)
		}
	})
}

func TestAHandOverThatNobodyIsReadyForLeavesTheMatchOpen(t *testing.T) {
	inRoom(t, func(r *room) {
		host := r.host(fixture.New, play.Config{Players: bot, Manual: true})
		guest := r.join(fixture.New, play.Config{Players: bot, Manual: true, Link: transport.Link{RTT: 400 * ms}})
		for guest.Status().State < play.Playing {
			r.run(16 * ms)
		}
		if err := host.HandOver(); !errors.Is(err, play.ErrNoSuccessor) || host.Status().State != play.Playing {
			r.Fatalf("got %v and %+v", err, host.Status())
		}
		r.run(2 * time.Second)
		if err := host.HandOver(); err != nil {
			r.Fatal(err)
		}
		r.run(2 * time.Second)
		if got := guest.Status(); !got.TookOver || got.State != play.Playing {
			r.Errorf("got %+v", got)
		}
	})
}

func TestAManualHostsGuestsHearThatItHasClosed(t *testing.T) {
	for _, model := range foretick.Models()[1:] {
		inRoom(t, func(r *room) {
			game := chiming("", func(g *foretick.Game) { foretick.DeclareEvent[notice](g, foretick.EventOptions{Reliable: true}) })
			host := r.host(game, play.Config{Model: model, Players: bot, Manual: true})
			guest := r.join(game, play.Config{Players: bot, Manual: true, Link: transport.Link{RTT: 80 * ms}})
			r.run(2 * time.Second)
			err := host.Close()
			r.run(500 * ms)
			if got := guest.Status(); err != nil || got.Cause != play.Finished || guest.Report().Players[0].EventsLost > 0 {
				r.Errorf("%s: got %v, %+v and %+v", model, err, got, guest.Report().Players)
			}
		})
	}
}
