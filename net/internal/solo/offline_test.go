package solo

import (
	"log/slog"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/admit"
	"github.com/foretick/foretick/net/internal/background"
	"github.com/foretick/foretick/net/internal/fixture"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/record"
	"github.com/foretick/foretick/net/internal/stats"
)

const ms = time.Millisecond

var quiet = slog.New(slog.DiscardHandler)

// newOffline has one bot, at 50 ticks a second. It records unless path is empty.
func newOffline(t *testing.T, path string) *Offline {
	g := fixture.New()
	settings, _ := (*engine.Game)(g).Def().EncodeSettings(engine.Boxed{})
	plan := &match.Plan{Model: foretick.Offline, Profile: foretick.Profile{TickRate: 50}, Settings: settings}
	plan.SetSecret((*engine.Game)(g).Def(), 1)
	o := match.Options{Log: quiet, Archive: record.NewArchive(record.Paths{Replay: path}, background.Inline, quiet)}
	world, err := o.NewSim((*engine.Game)(g), plan.Setup(engine.Map{}), false)
	if err != nil {
		t.Fatal(err)
	}
	who := match.Local{Join: engine.Join{Player: 1}, Controls: engine.Controls(g.Bot(1, foretick.Fight))}
	who.Seat(world.Loop)
	s, err := NewOffline(world, plan, &admit.Register{Parties: []*admit.Party{{Players: []engine.Join{who.Join}}}}, &stats.Meter{}, o)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// play returns the hash after each of so many ticks.
func (s *Offline) play(ticks int) (hashes []uint64) {
	for range ticks {
		s.Step()
		hashes = append(hashes, s.loop.World.Hash())
	}
	return hashes
}

func TestOfflineTicksFollowTheClockButNotAPause(t *testing.T) {
	for _, c := range []struct {
		name  string
		speed float64
		waits []time.Duration
		want  engine.Tick
	}{
		{"the first is at once", 1, nil, 1},
		{"a second of short frames", 1, slices.Repeat([]time.Duration{ms}, 1000), 51},
		{"twice as fast", 2, []time.Duration{100 * ms}, 11},
		{"stopped", 0, []time.Duration{100 * ms}, 1},
		{"a pause", 1, []time.Duration{time.Hour}, 13},
		{"the clock is set back", 1, []time.Duration{-time.Hour, 20 * ms}, 2},
	} {
		s, now := newOffline(t, ""), time.Unix(1e9, 0)
		s.Speed = c.speed
		for _, wait := range append([]time.Duration{0}, c.waits...) {
			now = now.Add(wait)
			for s.Advance(now); s.Due(); {
				s.Step()
			}
		}
		if s.loop.Tick != c.want {
			t.Errorf("%s: it is at tick %d; want %d", c.name, s.loop.Tick, c.want)
		}
	}
}

func TestOfflinePlayersComeAndGoWithTheRegister(t *testing.T) {
	s := newOffline(t, "")
	s.Step()
	party := s.register.Parties[0]
	s.register.Seat(party, make([]engine.Join, 1), 0)
	s.register.Unseat(party, 1)
	s.Step()
	if f := s.frame; len(f.Joins) != 1 || !slices.Equal(f.Leaves, []engine.PlayerID{1}) || !slices.Equal(s.sim.Present, []engine.PlayerID{2}) {
		t.Errorf("got the frame %+v, and %v present", f, s.sim.Present)
	}
}

func TestARestoredMomentPlaysOnAlikeInTheNextFile(t *testing.T) {
	s := newOffline(t, filepath.Join(t.TempDir(), "a.replay"))
	s.play(30)
	moment := s.Save()
	want := s.play(40)
	if err := newOffline(t, "").Restore(moment); err == nil {
		t.Error("another world took the moment")
	}
	if err := s.Restore(moment); err != nil {
		t.Fatal(err)
	}
	if got := s.play(40); !slices.Equal(got, want) {
		t.Error("it played on in another way")
	}
	s.Close(match.Finished("done"))
	p := open(t, fixture.New(), s.recorder.Path())
	p.Advance(100)
	if p.First != 31 || p.State().Reason != "done" || p.loop.World.Hash() != want[39] {
		t.Errorf("the second file starts on tick %d, and ends with %+v", p.First, p.State())
	}
}
