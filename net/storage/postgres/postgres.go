//go:build !js

package postgres

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"

	"github.com/foretick/foretick/net/internal/account"
	"github.com/foretick/foretick/net/storage"
	"github.com/foretick/foretick/net/storage/internal/sqldb"
)

const connectPatience = 5 * time.Second

// prepare sets these for one transaction, so that they hold behind a pooler too: a commit waits
// for the disk whatever the database's default, a lock is not waited for long, and a server that
// has frozen loses its locks.
const prepare = `SELECT
	set_config('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on'), true),
	set_config('lock_timeout', '250ms', true),
	set_config('idle_in_transaction_session_timeout', '5s', true)`

// IsURL reports whether a target begins as Open wants it to.
func IsURL(target string) bool {
	return strings.HasPrefix(target, "postgres://") || strings.HasPrefix(target, "postgresql://")
}

// Open starts a store at a URL such as postgres://game@db.example/accounts. The database must
// exist, and the user be allowed to make tables in it. What the URL leaves out comes from
// PGPASSWORD, ~/.pgpass and the like, as for psql. No error and no line of the log holds the password.
func Open(ctx context.Context, url string, o storage.Options) (*storage.Store, error) {
	if err := o.Check(); err != nil {
		return nil, fmt.Errorf("cannot open the account store: %w", err)
	}
	config, err := parse(url)
	if err != nil {
		return nil, fmt.Errorf("cannot open the account store: %w", err)
	}
	db, err := open(ctx, config)
	if err != nil {
		return nil, fmt.Errorf("cannot open the account store %q on %s: %w", config.Database, config.Host, err)
	}
	return (*storage.Store)(account.NewStore(db, account.Options(o))), nil
}

func open(ctx context.Context, config *pgx.ConnConfig) (*sqldb.DB, error) {
	db := stdlib.OpenDB(*config)
	if err := db.PingContext(ctx); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return sqldb.Open(ctx, db, sqldb.Dialect{
		Goose: goose.DialectPostgres, Numbered: true, Bytes: "BYTEA", Key: `TEXT COLLATE "C"`,
		Now: "(extract(epoch FROM clock_timestamp()) * 1000)::bigint", Prepare: prepare, SkipLocked: "FOR UPDATE SKIP LOCKED",
	})
}

// parse quotes nothing of a URL that it refuses.
func parse(url string) (*pgx.ConnConfig, error) {
	if !IsURL(url) {
		return nil, errors.New("its URL must begin with postgres://")
	}
	// With any of these in it, part of a password would be taken for a host or a database, which errors name.
	_, rest, _ := strings.Cut(url, "://")
	if user, host, found := strings.Cut(rest, "@"); found && (strings.ContainsAny(user, "/?#") || strings.Contains(host, "@")) {
		return nil, errors.New("its URL has an @ out of place; in a password, write @ as %40, / as %2F, ? as %3F and # as %23")
	}
	config, err := pgx.ParseConfig(url)
	if err != nil {
		return nil, fmt.Errorf("its URL cannot be used%s", settingFault(err))
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = connectPatience
	}
	return config, nil
}

// settingFault tells what is wrong with the settings of TLS. Other faults may quote the URL.
func settingFault(err error) string {
	failed, ok := errors.AsType[*pgconn.ParseConfigError](err)
	if ok && failed.Unwrap() != nil && strings.Contains(err.Error(), "failed to configure TLS") {
		return ": " + failed.Unwrap().Error()
	}
	return "; it should be like postgres://user:password@host:5432/database, with % and spaces in the password written as %25 and %20"
}
