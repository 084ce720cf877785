package account

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/foretick/foretick/internal/logs"
)

const (
	// defaultLease is how long a crashed server keeps its players out.
	defaultLease = 6 * time.Second
	leastLease   = 100 * time.Millisecond
	// longestLease leaves a newcomer who waits one out the time to join.
	longestLease = 20 * time.Second
	defaultQueue = 1 << 16
	// ClosePatience is the longest that closing waits for the writes that are queued.
	ClosePatience = 30 * time.Second
	closePoll     = 2 * time.Millisecond
	// quietWait is how long it waits before it says so, since the process may be killed meanwhile.
	quietWait = time.Second
)

// Options is the twin of storage.Options, which says what each field means.
type Options struct {
	Lease time.Duration
	Queue int
	Log   *slog.Logger
}

// Check names an option that is out of its range.
func (o Options) Check() error {
	switch {
	case o.Lease != 0 && (o.Lease < leastLease || o.Lease > longestLease):
		return fmt.Errorf("a lease of %v is outside %v to %v", o.Lease, leastLease, longestLease)
	case o.Queue < 0:
		return fmt.Errorf("the queue cannot hold %d writes", o.Queue)
	}
	return nil
}

// A Store is one process's way to a database.
type Store struct {
	db      Database
	options Options
	holder  Holder

	// ctx ends the goroutines. Each is woken by its channel.
	ctx                    context.Context
	stop                   context.CancelFunc
	running                sync.WaitGroup
	wakeWriter, wakeReader chan struct{}
	close                  func() error

	// mu guards what follows, and all of the store's keepers, worlds and leases. It is never held during I/O.
	mu sync.Mutex
	queue
	queries []*query
	// down is set from a renewal that has failed until one that has not.
	down, closed bool
}

// NewStore starts a store, which will close db. o must have passed Check.
func NewStore(db Database, o Options) *Store {
	o.Lease, o.Queue, o.Log = cmp.Or(o.Lease, defaultLease), cmp.Or(o.Queue, defaultQueue), logs.OrDefault(o.Log)
	s := &Store{db: db, options: o, holder: Holder(rand.Text()), wakeWriter: make(chan struct{}, 1), wakeReader: make(chan struct{}, 1)}
	s.held = map[Key]*Lease{}
	s.ctx, s.stop = context.WithCancel(context.Background())
	s.close = sync.OnceValue(s.shutDown)
	s.running.Go((&writer{store: s}).run)
	s.running.Go(s.read)
	return s
}

// Database is for reading.
func (s *Store) Database() Database { return s.db }

// Close waits for the writes that are queued, ends every lease, and closes the database. It may be called again.
func (s *Store) Close() error { return s.close() }

func (s *Store) shutDown() error {
	s.mu.Lock()
	s.closed = true
	s.mu.Unlock()
	s.awaitWrites(s.options.Log, &s.writes, func() bool { return s.writes == 0 })
	s.stop()
	s.running.Wait()
	s.mu.Lock()
	left, down := s.writes, s.down
	s.refuseClaims(errClosed)
	s.mu.Unlock()
	if !down {
		s.retire()
	}
	return errors.Join(unfinished(s.options.Log, left), s.db.Close())
}

// retire spares the players a wait for their leases, which is all that a failure costs.
func (s *Store) retire() {
	ctx, cancel := context.WithTimeout(context.Background(), roundPatience)
	defer cancel()
	tx, err := s.db.Begin(ctx)
	if err != nil {
		return
	}
	defer tx.Rollback()
	if tx.Retire(s.holder) == nil {
		_ = tx.Commit()
	}
}

// unfinished also logs its error, since its caller may have another to return.
func unfinished(log *slog.Logger, writes int) error {
	if writes == 0 {
		return nil
	}
	err := fmt.Errorf("the account store had not taken %d writes after %v, so they may be lost", writes, ClosePatience)
	log.Error(err.Error())
	return err
}

// awaitWrites is await for closing, which waits long only once for the same writes. The lock guards writes.
func (s *Store) awaitWrites(log *slog.Logger, writes *int, done func() bool) {
	s.await(quietWait, done)
	s.mu.Lock()
	waiting, stuck := *writes, s.stuck
	s.mu.Unlock()
	if waiting > 0 {
		log.Warn("closing waits for the account store; these writes are lost if the process is killed", "writes", waiting)
	}
	if stuck {
		return
	}
	s.await(ClosePatience-quietWait, done)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stuck = s.stuck || *writes > 0
}

// await polls done, under the lock, for up to patience.
func (s *Store) await(patience time.Duration, done func() bool) {
	check := func() bool {
		s.mu.Lock()
		defer s.mu.Unlock()
		return done()
	}
	for end := time.Now().Add(patience); !check() && time.Now().Before(end); {
		time.Sleep(closePoll)
	}
}

func wake(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// gather lets more work come, until so far into the next millisecond. Package nettest steps on
// whole milliseconds, so there the store never runs beside a match, and a run repeats.
func gather(offset time.Duration) {
	time.Sleep(time.Until(time.Now().Truncate(time.Millisecond).Add(time.Millisecond + offset)))
}
