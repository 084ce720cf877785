package launch

import (
	"cmp"
	"errors"
	"path"
	"path/filepath"
	"runtime/debug"
	"strings"
)

// browsers holds the flags for letting browsers in.
type browsers struct {
	web, webDir       string
	origins           []string
	certFile, certKey string
}

func (b *browsers) webFlags(r *Registry) {
	r.Check(b.checkWeb)
	f := r.Flags(Hosts)
	f.StringVar(&b.web, "web", "", "serve the game to browsers at this `address`, by TCP and UDP")
	f.StringVar(&b.webDir, "web-dir", "", "the `directory` that \"foretick web\" wrote (default web/NAME)")
	f.Func("origins", "let pages from these other `sites` connect, such as https://a.example,https://b.example, or *", func(s string) error {
		b.origins = append(b.origins, strings.Split(s, ",")...)
		return nil
	})
	f.StringVar(&b.certFile, "tls-cert", "", "serve -web by HTTPS, with the certificate in this PEM `file`")
	f.StringVar(&b.certKey, "tls-key", "", "the PEM `file` with that certificate's private key")
}

func (b *browsers) checkWeb() error {
	switch {
	case (b.certFile == "") != (b.certKey == ""):
		return errors.New("-tls-cert and -tls-key go together")
	case b.web == "" && (b.webDir != "" || b.certFile != "" || b.origins != nil):
		return errors.New("-web-dir, -origins and -tls-cert need -web")
	}
	return nil
}

// build is where the browser's files are, and the command that puts them there. A
// game's server is taken to be the package "server" below the one with its window.
func (b *browsers) build() (dir, command string) {
	program := "."
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Path != "" {
		program = strings.TrimSuffix(info.Path, "/server")
	}
	dir = cmp.Or(b.webDir, filepath.Join("web", path.Base(program)))
	return dir, "go run github.com/foretick/foretick/cmd/foretick web -o " + dir + " " + program
}
