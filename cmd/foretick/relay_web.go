//go:build !js

package main

import (
	"errors"
	"flag"
	"log/slog"
	"strings"

	"github.com/foretick/foretick/net/transport"
	"github.com/foretick/foretick/net/transport/web"
)

// browserFlags are a relay's flags for taking browsers.
type browserFlags struct {
	address string
	config  web.Config
}

func declareBrowsers(flags *flag.FlagSet) *browserFlags {
	b := new(browserFlags)
	flags.StringVar(&b.address, "web", "", "take browsers too at this `address`, by TCP and UDP")
	flags.StringVar(&b.config.Dir, "web-dir", "", "serve the game's page there, from the `directory` that \"foretick web\" wrote")
	flags.Func("origins", "take pages only from these other `sites`, such as https://a.example,https://b.example (default: none with -web-dir, else any)", func(s string) error {
		b.config.Origins = append(b.config.Origins, strings.Split(s, ",")...)
		return nil
	})
	flags.StringVar(&b.config.CertFile, "tls-cert", "", "serve -web by HTTPS, with the certificate in this PEM `file`")
	flags.StringVar(&b.config.KeyFile, "tls-key", "", "the PEM `file` with that certificate's private key")
	return b
}

func (b *browserFlags) check() error {
	switch c := b.config; {
	case (c.CertFile == "") != (c.KeyFile == ""):
		return errors.New("-tls-cert and -tls-key go together")
	case b.address == "" && (c.Dir != "" || c.CertFile != "" || c.Origins != nil):
		return errors.New("-web-dir, -origins and -tls-cert need -web")
	}
	return nil
}

func (b *browserFlags) listen(nativePort uint16, log *slog.Logger) (transport.Transport, error) {
	c := b.config
	c.Address, c.NativePort, c.Relay, c.Log = b.address, nativePort, true, log
	c.BuildCommand = "foretick web -o " + c.Dir + " PACKAGE"
	if c.Dir == "" {
		c.BuildCommand = "foretick web -o DIR PACKAGE, and start the relay with -web-dir DIR"
	}
	if c.Dir == "" && c.Origins == nil {
		c.Origins = []string{"*"} // it has no page of its own, and is as open to any program
	}
	s, err := web.Listen(c)
	if err != nil {
		return nil, err
	}
	if c.Dir == "" {
		log.Info("pages can host with ?host&relay=" + s.URL())
		return s, nil
	}
	log.Info("browsers can host at " + s.URL())
	if err := s.CheckBuild(); err != nil {
		log.Warn(err.Error())
	}
	return s, nil
}
