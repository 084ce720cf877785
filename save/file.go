// Package save exports parts of a world to a file that later builds of the game can
// still import. Components and fields are matched by name, so they may be added,
// removed, reordered or widened between the two. docs/saves.md has the format.
package save

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"

	"github.com/foretick/foretick/ecs"
)

// Errors to test for with errors.Is.
var (
	ErrDamaged = errors.New("the save is damaged")
	ErrNewer   = errors.New("the save is in a newer format; update the game")
)

// A File is some entities and resources. It never changes, and belongs to no world.
type File struct {
	game    string
	types   []fileType
	records []record
}

type fileType struct {
	name   string
	fields []fileField
}

type fileField struct {
	name string
	kind reflect.Kind // kindEntity for a reference
}

// kindEntity is no kind that plain data can have.
const kindEntity = reflect.Complex64

// A record is one entity, or with id zero the resources.
type record struct {
	id     ecs.Entity
	values []value
}

type value struct {
	of    int     // its type
	words []int64 // by field, as schema.Raw reads them
}

// Read loads a file. One that is not there gives an error that is fs.ErrNotExist.
func Read(path string) (*File, error) {
	in, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the save: %w", err)
	}
	defer in.Close() //nolint:errcheck // it was only read
	data, err := io.ReadAll(io.LimitReader(in, maxSize+headSize+1))
	if err != nil {
		return nil, fmt.Errorf("cannot read the save: %w", err)
	}
	f, err := Decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return f, nil
}

// Write saves the file so that a crash at any moment leaves the old one or the new
// one. A crash may also leave PATH.NUMBER.tmp, which can be deleted.
func (f *File) Write(path string) error {
	data := f.Bytes()
	if _, err := Decode(data); err != nil {
		return fmt.Errorf("cannot write %s, which could not be read back: it is over %d MiB", path, maxSize>>20)
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	out, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*.tmp")
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	_, err = out.Write(data)
	if err = errors.Join(err, out.Sync(), out.Close()); err == nil {
		err = os.Rename(out.Name(), path)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, errors.Join(err, os.Remove(out.Name())))
	}
	// This makes the new name outlast a power cut, where a directory can be synced.
	if dir, err := os.Open(filepath.Dir(path)); err == nil {
		_ = errors.Join(dir.Sync(), dir.Close())
	}
	return nil
}
