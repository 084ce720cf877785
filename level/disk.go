package level

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

func openOnDisk(name string) (fs.File, error) {
	name = filepath.FromSlash(name)
	// Opening a named pipe would wait for ever.
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", name)
	}
	return os.Open(name)
}

// identifyOnDisk returns a file's absolute path, free of links. Relative paths cannot
// be compared: from within maps, "a.tsx" and "../maps/a.tsx" are one file.
func identifyOnDisk(name string) string {
	name = filepath.FromSlash(name)
	if dir, err := os.Getwd(); err == nil && !filepath.IsAbs(name) {
		// The system takes ".." from the real directory, not from a link that led there.
		name = filepath.Join(withoutLinks(dir), name)
	}
	return withoutLinks(name)
}

// withoutLinks leaves the path of a missing file as it is.
func withoutLinks(name string) string {
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		return resolved
	}
	return name
}
