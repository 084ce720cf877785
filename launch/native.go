//go:build !js

package launch

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/lobby"
	"github.com/foretick/foretick/net/lobby/lan"
	"github.com/foretick/foretick/net/lobby/token"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/net/transport"
	"github.com/foretick/foretick/net/transport/web"
)

// This file has all that launch takes from packages that a browser must not link.

const inBrowser = false

// developerFlags are for seeing into a match and changing it, from beside it.
func (o *options) developerFlags(r *Registry) {
	o.tuningFlags(r)
	o.inspectFlags(r)
}

func uncover() {}

func explain(string) {}

func (*Menu) enterTab() (leave func()) { return func() {} }

// heedTerminal keeps a terminal or a pipe that closes from killing the process, and
// with it the report and the end of the replay. A hang-up calls end, unless the
// process was started to ignore one. It often comes twice, so it is no second signal.
func heedTerminal(end func()) {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // the write fails instead
	if signal.Ignored(syscall.SIGHUP) {
		return
	}
	hangUp := make(chan os.Signal, 1)
	signal.Notify(hangUp, syscall.SIGHUP)
	go func() {
		<-hangUp
		end()
	}()
}

// dial leaves it to the session, which dials UDP.
func (*run) dial(context.Context, *lobby.Ticket, *play.Config) error { return nil }

// reachRelay leaves it to package relay, which dials UDP.
func (r *run) reachRelay(context.Context, *play.Config) (native string, err error) {
	return r.relay, nil
}

func lanSources() []lobby.Source { return []lobby.Source{lan.Source{}} }

func lanBoards() []lobby.Board { return []lobby.Board{new(lan.Board)} }

// keptToItself reports a room that was not announced because it is on loopback.
func keptToItself(err error) bool { return errors.Is(err, lan.ErrLoopback) }

// readCrossplay stands apart so that a browser build links no reader of policy files.
func readCrossplay(path string) (map[string]foretick.Crossplay, error) {
	return lobby.ReadCrossplay(path)
}

func tokenVerifier(issuer, server play.PublicKey, address string) (lobby.Verifier, error) {
	return token.Verifier{Issuer: issuer, Key: server, Address: address}, nil
}

// admitBrowsers adds their transports to a host's, if -web asks for that.
func (r *run) admitBrowsers(c *play.Config) (err error) {
	if r.web == "" {
		return nil
	} else if c.Model == foretick.Offline {
		return errors.New("an offline match lets no browser in; leave out -web, or pick another -model")
	}
	if c.Transport == nil {
		if c.Transport, err = transport.ListenUDP(c.Listen); err != nil {
			return err
		}
	}
	dir, command := r.build()
	native, _ := c.Transport.LocalAddr().AddrPort()
	s, err := web.Listen(web.Config{
		Address: r.web, Dir: dir, BuildCommand: command, Origins: r.origins, CertFile: r.certFile, KeyFile: r.certKey, NativePort: native.Port(), Log: r.log,
	})
	if err != nil {
		return errors.Join(err, c.Transport.Close())
	}
	c.Transport, r.gateway = transport.Merge(c.Transport, s), lobby.Gateway{Port: s.Port(), Secure: s.Secure()}
	r.log.Info("browsers can play at " + s.URL())
	if err := s.CheckBuild(); err != nil && len(r.origins) == 0 {
		r.log.Warn(err.Error())
	}
	return nil
}
