package sequence_test

import (
	"errors"
	"math"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/systems/sequence"
)

const intro, outro sequence.ID = 1, 2

var (
	near = nettest.Link{RTT: 20 * ms}
	far  = nettest.Link{RTT: 200 * ms, Jitter: 10 * ms, Loss: 0.02}
)

// A remote lets a player direct, so that a replay holds it.
type remote struct{ Play, Pause bool }

func newGame() *foretick.Game {
	g := foretick.NewGame("cinema")
	foretick.UseInput[remote](g)
	sequence.Install(g, sequence.Config{})
	g.AddSystem(foretick.Rules, "remote", func(c *foretick.Context) {
		if in := foretick.InputOf[remote](c, 1); in.Play && intro.State(c).Status == sequence.Stopped {
			_ = intro.Play(c, sequence.Options{Length: 600})
		} else if in.Pause {
			_ = intro.Pause(c)
		}
	})
	return g
}

// An audience watches the intro.
type audience struct {
	*nettest.Match
	t       *testing.T
	clients []*nettest.Client
	limit   float64 // frames
}

func seat(t *testing.T, m *nettest.Match, links ...nettest.Link) *audience {
	a := &audience{Match: m, t: t, limit: 3}
	for _, link := range links {
		a.clients = append(a.clients, m.Join(link))
	}
	m.Ready()
	return a
}

func head(c *nettest.Client) sequence.Playhead { return intro.Playhead(c.Context()) }

func (a *audience) state() sequence.State {
	for q := ecs.NewFilter1[sequence.State](a.Authority()).Query(); q.Next(); {
		if q.Get().Sequence == intro {
			defer q.Close()
			return *q.Get()
		}
	}
	return sequence.State{}
}

// direct changes the course, and waits for the news to reach everyone.
func (a *audience) direct(change func(*foretick.Context) error) {
	a.InRules(func(c *foretick.Context) {
		if err := change(c); err != nil {
			a.t.Error(err)
		}
	})
	a.Run(400 * ms)
}

func (a *audience) play(o sequence.Options) {
	a.direct(func(c *foretick.Context) error { return intro.Play(c, o) })
}

// truth works out the authority's frame. Each peer is an authority, and the
// test's own lags them all, so there it goes by the nearest player's tick, which is the hub's.
func (a *audience) truth() float64 {
	s, tick := a.state(), float64(a.Tick())
	if a.Model().Peers() {
		tick = float64(a.clients[0].Context().Tick())
	}
	if s.Status != sequence.Playing {
		return s.Frame
	}
	return s.Frame + (tick-60*s.ServerTime.Seconds())*s.Rate*(1-2*float64(s.Direction))
}

// watch requires everyone within the limit of the authority at every moment, and the first to move so many.
func (a *audience) watch(what string, d time.Duration, frames float64) {
	a.t.Helper()
	worst, spread, moved, s := 0.0, 0.0, 0.0, a.state()
	for range d / (10 * ms) {
		was := head(a.clients[0]).Frame
		a.Run(10 * ms)
		moved += math.Remainder(head(a.clients[0]).Frame-was, s.Length)
		for _, c := range a.clients {
			h := head(c)
			for _, other := range a.clients {
				spread = max(spread, math.Abs(math.Remainder(h.Frame-head(other).Frame, s.Length)))
			}
			if worst = max(worst, math.Abs(math.Remainder(h.Frame-a.truth(), s.Length))); h.Status != s.Status || h.Err != nil || h.Frame < 0 || h.Frame > s.Length {
				a.t.Fatalf("%s: player %d has %+v; the authority has %+v", what, c.Player(), h, s)
			}
		}
	}
	if a.t.Logf("%s: at most %.2f frames from the authority, and %.2f from each other", what, worst, spread); worst > a.limit || math.Abs(moved-frames) > 3 {
		a.t.Errorf("%s: it moved %.1f frames; want %v, and everyone within %v", what, moved, frames, a.limit)
	}
}

func TestNearFarAndLatePlayersKeepWithinThreeFrames(t *testing.T) {
	nettest.EveryModel(t, newGame, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		a := seat(t, m, near, far)
		a.play(sequence.Options{Length: 1800})
		a.watch("20 and 200 ms", 5*time.Second, 300)
		late := m.Join(far)
		m.RunUntil(10*time.Second, func() bool {
			return late.Status().State == play.Playing && late.Context() != nil && head(late).Active()
		})
		a.clients = append(a.clients, late)
		if m.Model().Peers() {
			// A join can stall one peer for a few ticks, and the others hear of that a trip later.
			a.limit = 4
			a.watch("as a peer joins", 250*ms, 15)
			a.limit = 3
		}
		a.watch("a late joiner", 5*time.Second, 300)
		m.RequireConverged()
	})
}

func direction(t *testing.T, m *nettest.Match) {
	a := seat(t, m, near, far)
	a.play(sequence.Options{Length: 120, Loop: true})
	a.watch("looping", 5*time.Second, 300)
	a.direct(intro.Pause)
	if a.watch("paused", time.Second, 0); head(a.clients[1]).Frame != a.state().Frame || head(a.clients[1]).Action != sequence.Pause {
		t.Errorf("got %+v; want a pause at exactly %v", head(a.clients[1]), a.state().Frame)
	}
	for _, frame := range []float64{10, 70, 77} {
		a.direct(func(c *foretick.Context) error { return intro.Scrub(c, frame) })
		if a.watch("scrubbed", 200*ms, 0); math.Abs(head(a.clients[1]).Frame-frame) > 0.1 {
			t.Errorf("got %+v; want frame %v", head(a.clients[1]), frame)
		}
	}
	a.direct(intro.Resume)
	a.watch("resumed", time.Second, 60)
	a.direct(func(c *foretick.Context) error { return intro.SetRate(c, 0.5, sequence.Reverse) })
	a.watch("reversed", 5*time.Second, -150)
	a.direct(func(c *foretick.Context) error { return intro.SetLoop(c, false) })
	m.Run(4 * time.Second)
	if h := head(a.clients[1]); h.Status != sequence.Completed || h.Action != sequence.Stop || h.Frame != 0 || h.Active() {
		t.Errorf("got %+v; want it completed at frame 0", h)
	}
	a.play(sequence.Options{Length: 300, Direction: sequence.Reverse})
	a.watch("played again", time.Second, -60)
	a.direct(func(c *foretick.Context) error { intro.Stop(c); return nil })
	if h := head(a.clients[1]); h.Status != sequence.Stopped || h.Session != 2 || h.Frame != a.state().Frame {
		t.Errorf("got %+v; want the second session stopped", h)
	}
}

func TestEveryoneFollowsALoopPauseScrubAndReverse(t *testing.T) {
	nettest.EveryModel(t, newGame, nettest.Config{}, direction)
}

func TestSequencesSurviveARewindOnEveryTick(t *testing.T) {
	nettest.SyncTest(t, newGame, nettest.Config{}, direction)
}

func TestADriftIsBlendedAwayAndAGreatOneSnapped(t *testing.T) {
	nettest.Run(t, newGame, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		a := seat(t, m, near)
		a.play(sequence.Options{Length: 1800})
		for shift, want := range map[float64]sequence.Action{-8: sequence.Blend, 8: sequence.Blend, 40: sequence.Snap} {
			m.InRules(func(c *foretick.Context) {
				_ = errors.Join(intro.Scrub(c, intro.State(c).Frame+shift), intro.Resume(c))
			})
			seen, least, most := map[sequence.Action]bool{}, 0.0, 0.0
			for range 50 {
				was := head(a.clients[0]).Frame
				m.Run(10 * ms)
				h := head(a.clients[0])
				seen[h.Action], least, most = true, min(least, h.Frame-was), max(most, h.Frame-was)
			}
			if len(seen) != 2 || !seen[want] || least < -1e-6 || want == sequence.Blend && most > 4 {
				t.Errorf("a shift of %v took %v, in steps of %v to %v; want %v, and never backwards", shift, seen, least, most, want)
			}
			a.watch("afterwards", time.Second, 60)
		}
	})
}

func TestPlayingCostsNoBytesAndOutlastsAnOutage(t *testing.T) {
	nettest.Run(t, newGame, nettest.Config{Profiling: true}, func(t *testing.T, m *nettest.Match) {
		a := seat(t, m, far)
		bytes := func() int { return a.clients[0].Traffic().Components["sequence.State"] }
		a.play(sequence.Options{Length: 600})
		m.Run(time.Second)
		before := bytes()
		a.clients[0].Partition(true)
		a.watch("cut off", time.Second, 60)
		a.clients[0].Partition(false)
		if a.watch("back", 2*time.Second, 120); before == 0 || bytes() != before {
			t.Errorf("starting took %d bytes and playing %d; want some, and none", before, bytes()-before)
		}
	})
}

func TestSequencesRunSideBySideAndCompleteOnTheirTick(t *testing.T) {
	nettest.Run(t, newGame, nettest.Config{Model: foretick.Offline}, func(t *testing.T, m *nettest.Match) {
		a := seat(t, m, near)
		for length := 31.0; length < 34; length++ {
			var began foretick.Tick
			a.direct(func(c *foretick.Context) error {
				began = c.Tick()
				return errors.Join(intro.Play(c, sequence.Options{Length: length}), outro.Play(c, sequence.Options{Rate: 2}))
			})
			m.RunUntil(time.Second, func() bool { return a.state().Status == sequence.Completed })
			other := outro.Playhead(a.clients[0].Context())
			if took := float64(m.Tick() - began); took != length || head(a.clients[0]).Frame != length || math.Abs(other.Frame-2*length) > 2 {
				t.Errorf("%v frames took %v ticks, and the other is at %+v", length, took, other)
			}
		}
	})
}

func TestARejectedChangeOrStateChangesNothing(t *testing.T) {
	nettest.Run(t, newGame, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		a := seat(t, m, near)
		a.play(sequence.Options{Length: 600})
		before := a.state()
		m.InRules(func(c *foretick.Context) {
			for want, err := range map[sequence.Issue]error{
				sequence.ErrInvalidRate: intro.SetRate(c, -1, sequence.Forward), sequence.ErrInvalidFrame: intro.Scrub(c, 601),
				sequence.ErrInvalidStatus: intro.Play(c, sequence.Options{Direction: 2}), sequence.ErrNotRunning: outro.Pause(c),
				sequence.ErrMissingSequence: sequence.ID(0).Play(c, sequence.Options{}),
			} {
				if !errors.Is(err, want) {
					t.Errorf("got %v; want %v", err, want)
				}
			}
		})
		if a.state() != before || ecs.NewFilter1[sequence.State](m.Authority()).Count() != 1 {
			t.Errorf("the state became %+v; want %+v", a.state(), before)
		}
		a.direct(intro.Pause)
		held := head(a.clients[0])
		a.direct(func(c *foretick.Context) error {
			for q := ecs.NewFilter1[sequence.State](c.World()).Query(); q.Next(); {
				s := q.Get()
				s.Session, s.Status, s.Frame, s.Rate = 9, sequence.Playing, 500, -1
			}
			return nil
		})
		if h := head(a.clients[0]); !errors.Is(h.Err, sequence.ErrInvalidRate) || h.Frame != held.Frame || h.Status != held.Status || h.Session != held.Session {
			t.Errorf("got %+v; want %+v, and the issue", h, held)
		}
	})
}

func TestAPlayheadFollowsAReplayBackInTime(t *testing.T) {
	c := nettest.Config{Model: foretick.Offline, Record: t.TempDir() + "/cinema.replay"}
	var began foretick.Tick
	nettest.Run(t, newGame, c, func(t *testing.T, m *nettest.Match) {
		director := seat(t, m, near).clients[0]
		m.Run(time.Second)
		began = m.Tick() + 1
		for _, in := range []remote{{Play: true}, {Pause: true}} {
			nettest.Hold(director, in)
			m.Run(2 * time.Second)
		}
	})
	s, err := play.Replay(newGame, c.Record, play.Config{})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = s.Close() }()
	s.Playback().SetSpeed(0)
	for _, want := range []struct {
		tick   foretick.Tick
		status sequence.Status
		frame  float64
	}{{began + 200, sequence.Paused, 120}, {began + 50, sequence.Playing, 50}, {began + 10, sequence.Playing, 10}, {began - 10, sequence.Stopped, 0}} {
		s.Playback().Seek(want.tick)
		s.Update(time.Now())
		if h := intro.Playhead(s.Context()); h.Err != nil || h.Status != want.status || math.Abs(h.Frame-want.frame) > 1.5 {
			t.Errorf("got %+v; want %+v", h, want)
		}
	}
}
