package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/examples/horde/game"
	"github.com/foretick/foretick/save"
)

// A vault keeps progress from one match to the next, and in a file if it has a path.
type vault struct {
	path string

	mu      sync.Mutex // store runs on the session's handler goroutine
	file    *save.File
	failure error
}

// load fails on a damaged file, which must not be played over and lost.
func (v *vault) load() (err error) {
	if v.path == "" {
		return nil
	}
	if v.file, err = save.Read(v.path); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	if _, err := save.ResourceOf[game.Progress](game.New(), v.file); err != nil {
		return fmt.Errorf("%s: %w", v.path, err)
	}
	return nil
}

func (v *vault) store(_ foretick.Tick, c game.Checkpoint) {
	file := save.Of(game.Name, c.Progress)
	var err error
	if v.path != "" {
		if err = os.MkdirAll(filepath.Dir(v.path), 0o755); err == nil {
			err = file.Write(v.path)
		}
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	v.file, v.failure = file, err
}

// latest is nil before the first checkpoint.
func (v *vault) latest() *save.File {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.file
}

func (v *vault) progress() (p game.Progress) {
	if file := v.latest(); file != nil {
		p, _ = save.Resource[game.Progress](file)
	}
	return p
}

// err is why the latest checkpoint is not on disk, or nil.
func (v *vault) err() error {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.failure != nil {
		return fmt.Errorf("progress is not saved: %w", v.failure)
	}
	return nil
}
