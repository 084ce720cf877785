//go:build !js

package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/pressly/goose/v3"
	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"github.com/foretick/foretick/net/internal/account"
	"github.com/foretick/foretick/net/storage"
	"github.com/foretick/foretick/net/storage/internal/sqldb"
)

// settings have a commit wait for the disk, readers go on during a write, and a transaction take
// the write lock as it begins, waiting up to 2 s for another process.
const settings = "_busy_timeout=2000&_journal_mode=WAL&_synchronous=FULL&_txlock=immediate"

// smallestFile is one page of the least size. SQLite takes some shorter files for empty, and writes over them.
const smallestFile = 512

var errNoDatabase = errors.New("it is not a SQLite database")

// Open starts a store in a file, which it makes if need be, for its user alone to read. Several
// processes on one machine may share the file. It must not be on a network file system.
func Open(ctx context.Context, path string, o storage.Options) (*storage.Store, error) {
	db, err := open(ctx, path, o)
	if failed, ok := errors.AsType[*sqlite.Error](err); ok && failed.Code() == codes.SQLITE_NOTADB {
		err = errNoDatabase
	}
	if err != nil {
		return nil, fmt.Errorf("cannot open the account store %q: %w", path, err)
	}
	return (*storage.Store)(account.NewStore(db, account.Options(o))), nil
}

func open(ctx context.Context, path string, o storage.Options) (*sqldb.DB, error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if err := prepare(absolute); err != nil {
		return nil, err
	}
	// As a URI, the path may hold any character. On Windows it gains a slash before its drive.
	uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/"), RawQuery: settings}
	db, err := sql.Open("sqlite", uri.String())
	if err != nil {
		return nil, err
	}
	return sqldb.Open(ctx, db, sqldb.Dialect{
		Goose: goose.DialectSQLite3, Bytes: "BLOB", Key: "TEXT", Now: "CAST(unixepoch('subsec') * 1000 AS INTEGER)",
	})
}

// prepare makes a file that is missing. It opens no other, since closing that would drop any lock that this process has on it.
func prepare(path string) error {
	made, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		return made.Close()
	}
	if !errors.Is(err, fs.ErrExist) {
		return err
	}
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if info.IsDir() {
		return errors.New("it is a folder; name a file in it")
	}
	if !info.Mode().IsRegular() || info.Size() > 0 && info.Size() < smallestFile {
		return errNoDatabase
	}
	return nil
}
