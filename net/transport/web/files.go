//go:build !js

package web

import (
	"cmp"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
)

// CheckBuild is nil if there is a build to serve, and else says how to make one.
func (s *Server) CheckBuild() error {
	for _, name := range []string{"index.html", "game.wasm.gz"} {
		if _, err := os.Stat(filepath.Join(s.config.Dir, name)); err != nil || s.config.Dir == "" {
			return fmt.Errorf("there is no browser build to serve; make it with: %s", cmp.Or(s.config.BuildCommand, "foretick web PACKAGE"))
		}
	}
	return nil
}

// serveFile lists no directory, and serves nothing hidden or outside Dir.
func (s *Server) serveFile(w http.ResponseWriter, r *http.Request) {
	if err := s.CheckBuild(); err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
		return
	}
	name := cmp.Or(strings.TrimPrefix(r.URL.Path, "/"), "index.html")
	f, err := os.OpenInRoot(s.config.Dir, name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	defer f.Close() //nolint:errcheck // it is only read
	info, err := f.Stat()
	if err != nil || !info.Mode().IsRegular() || strings.Contains(r.URL.Path, "/.") {
		http.NotFound(w, r)
		return
	}
	// A cached build of another day would be refused for its schema.
	w.Header().Set("Cache-Control", "no-cache")
	w.Header().Set("ETag", fmt.Sprintf(`"%x-%x"`, info.ModTime().UnixNano(), info.Size()))
	http.ServeContent(w, r, name, info.ModTime(), f)
}
