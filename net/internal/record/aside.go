package record

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// partPath is where the nth world of a session is recorded: path, and then NAME.2.EXT and so on.
func partPath(path string, n int) string {
	if path == "" || n <= 1 {
		return path
	}
	return beforeExtension(path, fmt.Sprint(".", n))
}

// MatchPath is where the nth of a server's matches is recorded. It is empty if path is.
func MatchPath(path string, n int) string {
	if path == "" {
		return ""
	}
	return beforeExtension(path, fmt.Sprint("-", n))
}

// CheckPath says why no recording could be made beside a path, and leaves nothing there.
func CheckPath(path string) error {
	if path == "" {
		return nil
	}
	f, err := os.CreateTemp(filepath.Dir(path), ".foretick-")
	if err == nil {
		err = cmp.Or(f.Close(), os.Remove(f.Name()))
	}
	if err != nil {
		return fmt.Errorf("cannot record to %s: %w", path, cmp.Or(errors.Unwrap(err), err))
	}
	return nil
}

func beforeExtension(path, mark string) string {
	ext := filepath.Ext(path)
	return strings.TrimSuffix(path, ext) + mark + ext
}

// moveAside renames the recording at path, with its later parts, to the first of
// NAME.old1.EXT, NAME.old2.EXT and so on that is free. It returns that name, or "" if
// there was nothing to move. A finished recording moves too, since a panic leaves one.
func moveAside(path string) (string, error) {
	parts := storedParts(path)
	if len(parts) == 0 {
		return "", nil
	}
	aside, err := freeName(path, parts)
	if err != nil {
		return "", err
	}
	for _, n := range parts {
		// A link stays, and goes on saying where to record.
		file, err := filepath.EvalSymlinks(partPath(path, n))
		if err != nil {
			return "", err
		}
		if err := os.Rename(file, partPath(aside, n)); err != nil {
			return "", err
		}
	}
	return aside, nil
}

// storedParts numbers the parts that hold something. It stops at the first later part
// that is missing, so that a neighbour such as NAME.2026.EXT is not taken for one.
func storedParts(path string) (parts []int) {
	for n := 1; ; n++ {
		info, err := os.Stat(partPath(path, n))
		switch {
		case err != nil && n > 1:
			return parts
		case err == nil && info.Mode().IsRegular() && info.Size() > 0:
			parts = append(parts, n)
		}
	}
}

func freeName(path string, parts []int) (string, error) {
	for n := 1; ; n++ {
		name := beforeExtension(path, fmt.Sprint(".old", n))
		taken, err := anyPartExists(name, parts[len(parts)-1])
		if !taken {
			return name, err
		}
	}
}

func anyPartExists(path string, last int) (bool, error) {
	for n := 1; n <= last; n++ {
		_, err := os.Lstat(partPath(path, n))
		if !errors.Is(err, fs.ErrNotExist) {
			return err == nil, err
		}
	}
	return false, nil
}

func sameName(a, b string) bool { return a != "" && b != "" && filepath.Clean(a) == filepath.Clean(b) }
