package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/examples/horde/game"
	"github.com/foretick/foretick/save"
)

// A vault keeps progress from one match to the next, and in a file if it has a path.
type vault struct {
	path string
	// beside leaves path alone, and saves in a new file next to it.
	beside bool

	mu      sync.Mutex // store runs on the session's handler goroutine
	file    *save.File
	written string // where the latest checkpoint to reach the disk is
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
	path := v.destination()
	err := write(file, path)
	v.mu.Lock()
	defer v.mu.Unlock()
	v.file, v.failure = file, err
	if err == nil {
		v.written = path
	}
}

func write(file *save.File, path string) error {
	if path == "" {
		return nil
	}
	err := os.MkdirAll(filepath.Dir(path), 0o755)
	if err != nil {
		return err
	}
	return file.Write(path)
}

// destination is where the next checkpoint goes. Beside progress.save, that is the first
// of progress-inherited-1.save, -2 and so on that no earlier match has left there.
func (v *vault) destination() string {
	if v.path == "" || !v.beside {
		return v.path
	}
	if path := v.writtenTo(); path != "" {
		return path
	}
	extension := filepath.Ext(v.path)
	for n := 1; ; n++ {
		path := fmt.Sprintf("%s-inherited-%d%s", strings.TrimSuffix(v.path, extension), n, extension)
		if _, err := os.Lstat(path); err != nil {
			return path
		}
	}
}

// writtenTo is empty until a checkpoint is on disk.
func (v *vault) writtenTo() string {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.written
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
