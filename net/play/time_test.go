package play_test

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/internal/fixture"
	"github.com/foretick/foretick/net/play"
)

func TestOfflineTimeCanBePausedSteppedSpedAndRestored(t *testing.T) {
	inRoom(t, func(r *room) {
		dir := r.TempDir()
		s := r.add(play.Offline(fixture.New, play.Config{Seed: 1, Players: bot, Record: filepath.Join(dir, "training.replay")}))
		clock := s.Time()
		ticks := func(speed float64) foretick.Tick {
			before := s.Context().Tick()
			clock.SetSpeed(speed)
			r.run(1600 * ms)
			return s.Context().Tick() - before
		}
		r.run(time.Second)
		if paused, slow, fast := ticks(0), ticks(0.25), ticks(4); paused != 0 || slow != 24 || fast != 384 {
			r.Errorf("1.6 s ran %d, %d and %d ticks", paused, slow, fast)
		}
		clock.SetSpeed(0)
		moment, then := clock.Save(), s.Context().Tick()
		var hashes [2]uint64
		for try := range hashes {
			for range 50 {
				clock.Step()
			}
			if hashes[try] = s.World().Hash(); s.Context().Tick() != then+50 {
				r.Errorf("50 steps came to tick %d from %d", s.Context().Tick(), then)
			}
			if err := clock.Restore(moment); err != nil || s.World().Hash() == hashes[try] {
				r.Fatalf("restoring gave %v", err)
			}
		}
		partner := s.AddPlayer(bot[0]).Player()
		clock.Step()
		if err := clock.Restore(moment); err != nil || hashes[0] != hashes[1] || fixture.BodyOf(s.World(), partner) != 0 {
			r.Errorf("got %v, and the hashes %x", err, hashes)
		}
		if clock.Step(); fixture.BodyOf(s.World(), partner) == 0 || s.Close() != nil {
			r.Error("the partner did not join again")
		}
		replay := r.add(play.Replay(fixture.New, filepath.Join(dir, "training.2.replay"), play.Config{}))
		if err := replay.Run(r.Context()); err != nil || replay.World().Hash() != hashes[1] {
			r.Errorf("the second try's replay gave %v", err)
		}
		if r.host(fixture.New, play.Config{}).Time() != nil {
			r.Error("a host can control time")
		}
	})
}
