// Package storage is the host's side of package accounts: the Store that play.Config takes.
// Packages sqlite and postgres open one, and a Memory stands in for those in tests.
// docs/accounts.md has the whole story.
package storage

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/foretick/foretick/net/internal/account"
	"github.com/foretick/foretick/save"
)

// ErrNoDocument is for an account that has never been written.
var ErrNoDocument = errors.New("the account has no document")

// Options tune a store. The zero value suits most.
type Options struct {
	// Lease is how long after this process's crash its players are kept out of other matches:
	// from 100 ms to 20 s, and by default 6 s.
	Lease time.Duration
	// Queue is the most writes that may wait, by default 65,536. They may also take up to
	// 64 MiB, and one account may have up to 1,024.
	Queue int
	// Log hears when the database goes down and comes back. The default is slog.Default.
	Log *slog.Logger
}

// Check names an option that is out of its range.
func (o Options) Check() error { return account.Options(o).Check() }

// A Store keeps one game's accounts. Open one for the process, and give it to every match: it
// gathers their writes into one transaction at a time. It is safe for concurrent use.
type Store account.Store

// Close waits up to 30 s for the writes that are queued, and fails if any are left. It then ends
// every lease, and closes the database. Close the sessions first.
func (s *Store) Close() error { return (*account.Store)(s).Close() }

// Document reads what is durable of an account, for save.ResourceOf. The slot counts from zero
// the players who share a machine. It takes no lease, so it suits a test or a web page.
func (s *Store) Document(ctx context.Context, accountName string, slot int) (*save.File, error) {
	stored, err := (*account.Store)(s).Database().Document(ctx, account.KeyOf(accountName, slot))
	if err != nil {
		return nil, fmt.Errorf("cannot read the account: %w", err)
	}
	if stored == nil {
		return nil, ErrNoDocument
	}
	return save.Decode(stored)
}

// A Row is one line of a leaderboard.
type Row struct {
	// Rank counts from 1. Equal scores share one.
	Rank  int
	Name  string
	Score int64
}

// Page reads up to count rows of a leaderboard, after the first skip.
func (s *Store) Page(ctx context.Context, board string, skip, count int) ([]Row, error) {
	if skip < 0 || count < 0 {
		return nil, fmt.Errorf("cannot read %d rows after %d: neither may be negative", count, skip)
	}
	return rowsOf((*account.Store)(s).Database().Page(ctx, board, skip, count))
}

// Rank reads one player's row of a leaderboard. It is zero if they have none.
func (s *Store) Rank(ctx context.Context, board, accountName string, slot int) (Row, error) {
	rows, err := rowsOf((*account.Store)(s).Database().Rank(ctx, board, account.KeyOf(accountName, slot)))
	if len(rows) == 0 {
		return Row{}, err
	}
	return rows[0], nil
}

func rowsOf(ranked []account.Ranked, err error) ([]Row, error) {
	if err != nil {
		return nil, fmt.Errorf("cannot read the leaderboard: %w", err)
	}
	var rows []Row
	for _, r := range ranked {
		rows = append(rows, Row{r.Rank, r.Name, r.Points})
	}
	return rows, nil
}

// A Memory is a database for tests, which nettest.Config takes. It outlasts the stores that are
// opened on it, and several at once stand for several servers. The zero value is empty.
type Memory struct{ db account.Memory }

// Open starts a store. In a testing/synctest bubble, that runs in virtual time.
func (m *Memory) Open(o Options) (*Store, error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	return (*Store)(account.NewStore(&m.db, account.Options(o))), nil
}

// SetDown takes the database down, or brings it back.
func (m *Memory) SetDown(down bool) { m.db.SetDown(down) }
