package tuning

import (
	"log/slog"
	"sync"
	"time"
	"unsafe"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/logs"
	"github.com/foretick/foretick/net/play"
)

// pollEvery is how often the file is read. A save counts once two readings agree, since an editor
// may empty or remove a file on its way to writing it.
const pollEvery = 100 * time.Millisecond

// A Watcher keeps a tuner in step with a file.
type Watcher struct {
	tuner  *play.Tuner
	tuning *engine.Tuning
	log    *slog.Logger
	// taken is the content that was last acted on, and seen the one that was last read.
	taken, seen content
	// values are the last good ones.
	values unsafe.Pointer

	stop    func()
	polling sync.WaitGroup
}

// Watch reads a file, and then again whenever it is saved, until Close. A file that is bad at
// first is an error. Later, the log says by line and field why it was refused, and the old
// values stay. With a nil log, that goes to slog.Default.
func Watch(newGame func() *foretick.Game, path string, log *slog.Logger) (*Watcher, error) {
	tuner, err := play.NewTuner(newGame)
	if err != nil {
		return nil, err
	}
	w := &Watcher{tuner: tuner, tuning: (*engine.Game)(newGame()).Def().Tuning, log: logs.OrDefault(log), seen: load(path)}
	if err := w.take(); err != nil {
		return nil, err
	}
	stopped := make(chan struct{})
	w.stop = sync.OnceFunc(func() { close(stopped) })
	w.polling.Go(func() { w.run(stopped) })
	return w, nil
}

// Tuner is for play.Config.Tuner.
func (w *Watcher) Tuner() *play.Tuner { return w.tuner }

// Close stops following the file. The tuner keeps its values.
func (w *Watcher) Close() {
	w.stop()
	w.polling.Wait()
}

func (w *Watcher) run(stopped <-chan struct{}) {
	ticker := time.NewTicker(pollEvery)
	defer ticker.Stop()
	for {
		select {
		case <-stopped:
			return
		case <-ticker.C:
			w.poll()
		}
	}
}

func (w *Watcher) poll() {
	before := w.seen
	w.seen = load(before.path)
	if w.seen != before || w.seen == w.taken {
		return
	}
	old := w.values
	if err := w.take(); err != nil {
		w.log.Error("the tuning stays as it was", "error", err)
		return
	}
	w.log.Info("the tuning has changed", "file", before.path, "changes", w.tuning.Changes(old, w.values))
}

func (w *Watcher) take() error {
	w.taken = w.seen
	values, err := w.seen.parse(w.tuning)
	if err != nil {
		return err
	}
	w.values = engine.Boxed(values).Open(w.tuning.Go)
	return w.tuner.Set(values)
}
