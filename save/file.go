// Package save exports parts of a world to a file that later builds of the game can
// still import. Components and fields are matched by name, so they may be added,
// removed, reordered or widened between the two. docs/saves.md has the format.
package save

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/byteio"
	"github.com/foretick/foretick/internal/refit"
)

// Errors to test for with errors.Is.
var (
	ErrDamaged = errors.New("the save is damaged")
	ErrNewer   = errors.New("the save is in a newer format; update the game")
	// ErrLoss is for a save of which this build cannot keep everything. See Renamed and Discard.
	ErrLoss = refit.ErrLoss
	// ErrNoResource is for a save that lacks the resource asked for.
	ErrNoResource = errors.New("the save has no such resource")
)

// A File is some entities and resources. It never changes, and belongs to no world.
type File struct {
	game string
	// tick is when it was saved. Only its instants need that, and the rate.
	tick     foretick.Tick
	tickRate int
	types    []refit.Type
	// records stay as they are stored, so that a file takes no more memory than its size.
	count   int
	records byteio.Writer
}

// Read loads a file. One that is not there gives an error that is fs.ErrNotExist.
func Read(path string) (*File, error) {
	in, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the save: %w", err)
	}
	defer in.Close() //nolint:errcheck // it was only read
	data, err := io.ReadAll(io.LimitReader(in, maxStored+1))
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
// one. A crash may also leave PATH.NUMBER.tmp, which can be deleted. A file that is
// there keeps its permissions, and a new one is for its owner alone.
func (f *File) Write(path string) error {
	data := f.Bytes()
	if _, err := Decode(data); err != nil {
		return fmt.Errorf("cannot write %s, which could not be read back: %w", path, err)
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	out, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*.tmp")
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	_, err = out.Write(data)
	err = errors.Join(err, keepMode(out, path), out.Sync(), out.Close())
	if err == nil {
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

func keepMode(replacement *os.File, path string) error {
	old, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return replacement.Chmod(old.Mode().Perm())
}
