package main

import (
	"errors"
	"flag"
	"log/slog"

	"github.com/foretick/foretick/net/transport"
)

// browserFlags are none in WebAssembly, which cannot listen.
type browserFlags struct{ address string }

func declareBrowsers(*flag.FlagSet) *browserFlags { return new(browserFlags) }

func (*browserFlags) check() error { return nil }

func (*browserFlags) listen(uint16, *slog.Logger) (transport.Transport, error) {
	return nil, errors.ErrUnsupported
}
