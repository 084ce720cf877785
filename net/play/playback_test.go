package play_test

import (
	"path/filepath"
	"sync"
	"testing"

	"github.com/foretick/foretick/net/internal/fixture"
	"github.com/foretick/foretick/net/play"
)

// The race detector is the judge of the calls to Status.
func TestStatusIsSafeWhileTimeIsSteppedAndAClosedReplayStaysEnded(t *testing.T) {
	inRoom(t, func(r *room) {
		watched := func(s *play.Session, do func()) {
			var watcher sync.WaitGroup
			defer watcher.Wait()
			watcher.Go(func() {
				for range 100 {
					s.Status()
				}
			})
			do()
		}
		path := filepath.Join(r.TempDir(), "stepped.replay")
		s := r.add(play.Offline(fixture.New, play.Config{Seed: 1, Players: bot, Record: path}))
		for range 20 {
			watched(s, s.Time().Step)
		}
		if err := s.Close(); err != nil {
			r.Fatal(err)
		}
		replay := r.add(play.Replay(fixture.New, path, play.Config{}))
		watched(replay, func() { replay.Playback().Seek(10) })
		watched(replay, func() { _ = replay.Run(r.Context()) })
		_ = replay.Close()
		if replay.Playback().Seek(5); replay.Status().State != play.Ended || replay.Playback().Tick() != 20 {
			r.Errorf("after Close it is %v, at tick %d", replay.Status().State, replay.Playback().Tick())
		}
	})
}
