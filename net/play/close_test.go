package play_test

import (
	"context"
	"fmt"
	"log/slog"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/internal/fixture"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/net/transport"
)

var lagging = transport.Link{RTT: 60 * ms}

// meanwhile calls f on a goroutine, updates some sessions for a while, and returns f's error.
func (r *room) meanwhile(f func() error, d time.Duration, only ...*play.Session) error {
	done := make(chan error, 1)
	go func() { done <- f() }()
	r.run(d, only...)
	return <-done
}

func TestAMatchOutlivesAHostWhoLeavesWithTheirSuccessor(t *testing.T) {
	for _, model := range []foretick.Model{foretick.Server, foretick.Rollback} {
		for _, staying := range []int{1, 2, 3} {
			inRoom(t, func(r *room) {
				host := r.host(fixture.New, play.Config{Model: model, Players: bot})
				heir := r.join(fixture.New, play.Config{Players: bot, UploadKbps: 9000, Link: lagging})
				var others []*play.Session
				for range staying {
					others = append(others, r.join(fixture.New, play.Config{Players: bot, Link: lagging}))
				}
				r.run(4 * time.Second)
				go func() { _ = heir.Close() }()
				err := r.meanwhile(host.HandOver, 3*time.Second, others...)
				for _, s := range others {
					if got := s.Status(); err != nil || got.State != play.Playing || got.Stalled || s.Report().Players[0].Migrations != 1 {
						r.Errorf("%s, with %d staying: got %v and %+v", model, staying, err, got)
					}
				}
			})
		}
	}
}

func TestAHandOverFromASystemWaitsForASuccessorAndHoldsUpNoUpdate(t *testing.T) {
	for _, guestStays := range []bool{true, false} {
		inRoom(t, func(r *room) {
			var host *play.Session
			var quit atomic.Bool
			game := chiming("", func(g *foretick.Game) {
				g.AddSystem(foretick.Present, "quit", func(*foretick.Context) {
					if quit.Swap(false) {
						_, _ = host.HandOver(), host.Close()
					}
				})
			})
			host = r.host(game, play.Config{Players: bot, Log: discard})
			guest := r.join(game, play.Config{Players: bot, Link: transport.Link{RTT: 400 * ms}})
			for guest.Status().State < play.Playing {
				r.run(16 * ms)
			}
			quit.Store(true)
			before := time.Now()
			host.Update(before)
			if host.Status().State != play.Playing || time.Since(before) > 0 {
				r.Fatalf("after %v, got %+v", time.Since(before), host.Status())
			}
			if guestStays {
				r.run(5 * time.Second)
			} else {
				r.run(40*time.Second, host) // so the guest never acks the world
			}
			if host.Status().State != play.Ended || guest.Status().TookOver != guestStays {
				r.Errorf("got %+v and %+v", host.Status(), guest.Status())
			}
		})
	}
}

func TestAHandlerMayRunAndCloseAnotherSession(t *testing.T) {
	inRoom(t, func(r *room) {
		path := filepath.Join(r.TempDir(), "a.replay")
		recorded := r.add(play.Offline(fixture.New, play.Config{Players: bot, Record: path}))
		r.run(time.Second)
		_ = recorded.Close()
		replay := r.add(play.Replay(fixture.New, path, play.Config{}))
		guest := r.join(fixture.New, play.Config{})
		use := sync.OnceFunc(func() {
			if err := replay.Run(context.Background()); err != nil || replay.Report().StateHash != recorded.Report().StateHash {
				r.Errorf("got %v and %+v", err, replay.Report())
			}
			_ = guest.Close()
		})
		handlers := []play.Handler{play.On(func(foretick.Tick, chime) { use() })}
		other := r.add(play.Offline(chiming("", func(*foretick.Game) {}), play.Config{Handlers: handlers}))
		r.run(time.Second, other)
		if guest.Status().State != play.Ended {
			r.Errorf("got %+v", guest.Status())
		}
	})
}

func TestASubmittedCommandRunsOrIsReportedThroughAnyEnd(t *testing.T) {
	for _, model := range []foretick.Model{foretick.Offline, foretick.Server, foretick.Rollback} {
		for _, how := range []string{"close", "hand over", "travel", "end"} {
			t.Run(string(model)+"/"+how, func(t *testing.T) { inRoom(t, func(r *room) { submitThrough(r, model, how) }) })
		}
	}
}

func submitThrough(r *room, model foretick.Model, how string) {
	type mark struct{}
	game := func() *foretick.Game {
		g := fixture.New()
		foretick.DeclareEvent[chime](g, foretick.EventOptions{})
		foretick.HandleCommand(g, foretick.CommandOptions{FromHost: true}, func(c *foretick.Context, _ foretick.Caller, _ mark) (foretick.None, error) {
			foretick.Emit(c, 0, foretick.ToHost(), chime{})
			return foretick.None{}, nil
		})
		g.AddSystem(foretick.Rules, "finish", func(c *foretick.Context) {
			if c.Tick() == 200 && how == "travel" {
				c.Travel(foretick.Destination{})
			} else if c.Tick() == 200 && how == "end" {
				c.EndMatch("over")
			}
		})
		return g
	}
	var ran atomic.Int32
	log := &strings.Builder{}
	c := play.Config{Model: model, Players: bot, Handlers: []play.Handler{play.On(func(foretick.Tick, chime) { ran.Add(1) })}}
	var others []*play.Session
	if model != foretick.Offline {
		others = append(others, r.join(game, c))
		others[0].SetLink(transport.Link{RTT: 100 * ms})
	}
	c.Log = slog.New(slog.NewTextHandler(log, nil))
	host := r.host(game, c)
	r.run(3 * time.Second)
	accepted := 0
	for range 100 {
		r.run(16 * ms)
		if play.Submit(host, mark{}) == nil {
			accepted++
		}
	}
	if how == "travel" {
		r.run(2 * time.Second)
	}
	end := host.Close
	if how == "hand over" {
		end = host.HandOver
	}
	err := r.meanwhile(end, 3*time.Second, append(others, host)...)
	lost := accepted - int(ran.Load())
	reported := strings.Contains(log.String(), fmt.Sprintf(`commands had run" commands=%d`, lost))
	if err != nil || accepted < 10 || lost != 0 && (how != "end" || !reported) {
		r.Errorf("%d of %d were lost; got %v, and the log has %s", lost, accepted, err, log)
	}
}
