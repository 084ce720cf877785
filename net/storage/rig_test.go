//go:build !js

package storage_test

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/accounts"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/account"
	"github.com/foretick/foretick/net/storage"
	"github.com/foretick/foretick/net/storage/postgres"
	"github.com/foretick/foretick/net/storage/sqlite"
	"github.com/foretick/foretick/save"
)

// postgresVariable names the URL of a database in which the tests may make schemas.
const postgresVariable = "FORETICK_POSTGRES"

// A target is a path or a URL.
type target string

func newFile(t testing.TB) target { return target(filepath.Join(t.TempDir(), "accounts.db")) }

// newSchema gives a test an empty part of the Postgres database.
func newSchema(t testing.TB) target {
	address := os.Getenv(postgresVariable)
	if address == "" {
		t.Skip("Postgres is not tested: set " + postgresVariable + " to a URL, or use .ci/run postgres")
	}
	name, db := "test_"+strings.ToLower(rand.Text()), target(address).sql(t)
	execute(t, db, "CREATE SCHEMA "+name)
	t.Cleanup(func() { execute(t, db, "DROP SCHEMA "+name+" CASCADE") })
	u := must(url.Parse(address))
	query := u.Query()
	query.Set("search_path", name)
	u.RawQuery = query.Encode()
	return target(u.String())
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (at target) open(o storage.Options) (*storage.Store, error) {
	if postgres.IsURL(string(at)) {
		return postgres.Open(context.Background(), string(at), o)
	}
	return sqlite.Open(context.Background(), string(at), o)
}

// sql reaches the database behind the store's back.
func (at target) sql(t testing.TB) *sql.DB {
	driver := "sqlite"
	if postgres.IsURL(string(at)) {
		driver = "pgx"
	}
	db := must(sql.Open(driver, string(at)))
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func execute(t testing.TB, db *sql.DB, statement string) {
	t.Helper()
	if _, err := db.Exec(statement); err != nil {
		t.Fatal(err)
	}
}

// everySQL runs a test against each real database.
func everySQL(t *testing.T, test func(*testing.T, target)) {
	t.Parallel()
	t.Run("sqlite", func(t *testing.T) { t.Parallel(); test(t, newFile(t)) })
	t.Run("postgres", func(t *testing.T) { t.Parallel(); test(t, newSchema(t)) })
}

// An opener starts one more store on a test's database.
type opener func(storage.Options) (*storage.Store, error)

// everyDatabase runs a test of the suite.
func everyDatabase(t *testing.T, test func(*testing.T, opener)) {
	everySQL(t, func(t *testing.T, at target) { test(t, at.open) })
	t.Run("memory", func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) { test(t, new(storage.Memory).Open) })
	})
}

// A server is a store whose way to the database can be made to fail.
type server struct {
	account.Database
	t     *testing.T
	store *account.Store
	down  atomic.Bool
	// The next so many commits of a batch are applied or not, and seem to fail either way. With
	// thenDown, an outage follows.
	loseAcks, loseCommits atomic.Int32
	thenDown              atomic.Bool
	// poison is a key that cannot be saved.
	poison  atomic.Value
	batches atomic.Int32
}

var errInjected = errors.New("a fault that the test has made")

const shortLease = 200 * time.Millisecond

func quiet() *slog.Logger { return slog.New(slog.DiscardHandler) }

func newServer(t *testing.T, open opener, o storage.Options) *server {
	t.Helper()
	o.Log = quiet()
	base, err := open(o)
	if err != nil {
		t.Fatal(err)
	}
	s := &server{Database: (*account.Store)(base).Database(), t: t}
	s.store = account.NewStore(s, account.Options(o))
	t.Cleanup(func() {
		s.down.Store(false)
		if err := errors.Join(s.store.Close(), base.Close()); err != nil {
			t.Error(err)
		}
	})
	return s
}

func (s *server) Close() error { return nil }

func (s *server) Begin(ctx context.Context) (account.Tx, error) {
	if s.down.Load() {
		return nil, errInjected
	}
	tx, err := s.Database.Begin(ctx)
	return &faultyTx{Tx: tx, server: s}, err
}

type faultyTx struct {
	account.Tx
	server *server
	saved  bool
}

func (tx *faultyTx) Save(records []*account.Record, scores []account.Score) error {
	tx.saved = true
	if slices.ContainsFunc(records, func(r *account.Record) bool { return r.Key == tx.server.poison.Load() }) {
		return errInjected
	}
	return tx.Tx.Save(records, scores)
}

func (tx *faultyTx) Commit() error {
	s := tx.server
	switch {
	case !tx.saved:
		return tx.Tx.Commit()
	case s.loseCommits.Load() > 0:
		s.loseCommits.Add(-1)
		return errInjected
	case s.loseAcks.Load() > 0:
		s.loseAcks.Add(-1)
		s.down.Store(s.thenDown.Load())
		return errors.Join(tx.Tx.Commit(), errInjected)
	}
	s.batches.Add(1)
	return tx.Tx.Commit()
}

// Wallet is the tests' document.
type Wallet struct{ Gold, Trades int64 }

func gameOf[D any](adjust ...func(*foretick.Game)) *foretick.Game {
	g := foretick.NewGame("bank")
	foretick.StoreAs[D](g, "bank.Wallet")
	accounts.Install(g, accounts.Config[D]{OnReload: func(*foretick.Context, foretick.PlayerID, D) {}})
	for _, f := range adjust {
		f(g)
	}
	(*engine.Game)(g).Def().Freeze()
	return g
}

// stored is what is durable of an account's first slot.
func (s *server) stored(name string) Wallet {
	s.t.Helper()
	f, err := (*storage.Store)(s.store).Document(context.Background(), name, 0)
	if errors.Is(err, storage.ErrNoDocument) {
		return Wallet{}
	}
	return must(save.ResourceOf[Wallet](gameOf[Wallet](), must(f, err)))
}

func (s *server) score(board, name string) storage.Row {
	return must((*storage.Store)(s.store).Rank(context.Background(), board, name, 0))
}

func eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for end := time.Now().Add(20 * time.Second); !done(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(end) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}
