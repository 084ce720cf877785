// Package launch is the command line that every game gets: play, host, serve,
// join, bots, replay, rooms, menu and queue, as docs/commands.md describes them. It is a
// convenience over package play, and takes the window as an interface so that a server
// links no graphics.
package launch

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/foretick/foretick"
	safetext "github.com/foretick/foretick/internal/text"
	"github.com/foretick/foretick/net/lobby"
	"github.com/foretick/foretick/net/play"
)

// A Window shows a session to the people who play it. Package view makes one.
type Window interface {
	// Prepare is called once, before the session opens. It returns the controls
	// of each of o.Players, or why there can be no window.
	Prepare(o WindowOptions) ([]foretick.Controls, error)
	// Show updates and draws s until it ends, the user leaves or ctx is done. Its
	// error is the window's own, not the session's. It does not close s, which is
	// nil under the menu command.
	Show(ctx context.Context, s *play.Session) error
}

// WindowOptions are what the command line asks of a window.
type WindowOptions struct {
	Title string
	// Players is how many people play here. It is zero when they only watch.
	Players int
	// Overlay starts with the network overlay shown.
	Overlay bool
	// Page, if set, is the title of the overlay's page to start on.
	Page string
	// Screenshot, if set, is where to save the last picture as a PNG.
	Screenshot string
	// Unattended is set for a timed run, which should never wait for a press.
	Unattended bool
	// Menu lets the window change matches. It is nil in a replay.
	Menu *Menu
	// MenuPage, if set, is the menu's page to start on: main, host, browse or join.
	MenuPage string
}

// menuPages lists the pages that the menu command can start on.
func menuPages() []string { return []string{"main", "host", "browse", "join"} }

// Main is Program.Main for a game that needs nothing else set. With a nil window
// every command is headless.
func Main(newGame func() *foretick.Game, window Window) {
	Program{NewGame: newGame, Window: window}.Main()
}

// signalEcho is how soon a second signal is taken for a copy of the first. timeout(1) sends one to
// the process, and one to its group.
const signalEcho = 100 * time.Millisecond

// Main runs the process's command line and exits. Call it from func main, since a
// window needs the main goroutine. Streams and an environment that are left nil are
// the process's.
//
// An interrupt or a hang-up ends the run cleanly, and so does SIGTERM, for which a
// host first drains. A second interrupt or SIGTERM, 100 ms or more after the first, exits at once
// with status 1. Under -log json Main sets the default logger too, so that whatever else the process logs has the same format.
func (p Program) Main() {
	p.Stdout, p.Stderr = cmp.Or[io.Writer](p.Stdout, os.Stdout), cmp.Or[io.Writer](p.Stderr, os.Stderr)
	if p.Getenv == nil {
		p.Getenv = os.Getenv
	}
	ctx, stop := context.WithCancelCause(context.Background())
	heedTerminal(func() { stop(nil) })
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		if <-signals == syscall.SIGTERM {
			stop(ErrDrain)
		}
		stop(nil)
		first, again := time.Now(), <-signals
		for time.Since(first) < signalEcho {
			again = <-signals
		}
		slog.Error("stopped at once by a second signal", "signal", again.String())
		os.Exit(exitFailure)
	}()
	os.Exit(p.run(ctx, os.Args[1:], slog.SetDefault))
}

// A Program is a game with its command line. Only NewGame must be set.
type Program struct {
	NewGame func() *foretick.Game
	Window  Window
	// Flags declares the game's own flags. Each gets a variable, as the others do, and takes the
	// place of any of this package's that has its name.
	Flags func(*flag.FlagSet)
	// Features add flags and commands, to those that every program has.
	Features []Feature
	// Adjust changes what the command line made of a session's config, before each is
	// opened. It is the place for Settings, Maps, From, Handlers, Admit and payloads.
	// Under -matches it is called once for the server, and then for several matches at once, as is OnOpen.
	Adjust func(Opening, *play.Config) error
	// OnOpen is given each session as it opens, for play.Submit and the other calls that
	// any goroutine may make. The program updates and closes it.
	OnOpen func(*play.Session)

	// Stdout takes only the report or the list of rooms. Stderr takes logs, errors and tables.
	Stdout, Stderr io.Writer
	// Getenv reads the environment. A window keeps its identity in the user's configuration
	// directory only if Getenv agrees with the process on where that is, as a test's will not.
	Getenv func(name string) string

	// Identity and Verifier plug in an online service, for players and for hosts.
	// The default is guests, and -token and -issuer replace them. The Verifier runs
	// before an Admit that Adjust sets.
	Identity lobby.Identity
	Verifier lobby.Verifier
	// Fleet plugs a scheduler into serve. The default is Agones if its variable is set, and else none.
	Fleet Fleet
}

// An Opening says what a session is for.
type Opening struct {
	// Command is host, serve, join, queue, bots or replay, or empty for a match among bots.
	// A menu's choices go by the same names.
	Command string
	// Hosting is set if the match starts on this machine. A guest may come to host later,
	// so give it Handlers too, which keep what they save apart from the guest's own.
	Hosting bool
	// Match is the name of one of the many that serve -matches runs. It is empty for that server's
	// own config, which settles where it listens and what it lists, and runs no match.
	Match string
}

// Exit statuses.
const (
	exitOK = iota
	exitFailure
	exitUsage
)

// Run carries out a command line, and ends it cleanly if ctx is done first. It
// returns the exit status: 0 for a clean end, 1 for a failure, 2 for wrong usage.
// A nil stream is discarded, and with a nil Getenv there is no environment.
func (p Program) Run(ctx context.Context, args []string) int {
	return p.run(ctx, args, func(*slog.Logger) {})
}

// run gives a log that is in JSON to inJSON.
func (p Program) run(ctx context.Context, args []string, inJSON func(*slog.Logger)) int {
	p.Stdout, p.Stderr = cmp.Or(p.Stdout, io.Discard), cmp.Or(p.Stderr, io.Discard)
	g := p.NewGame()
	o, err := p.parse(g, args)
	if errors.Is(err, flag.ErrHelp) {
		p.usage(g)
		return exitOK
	} else if err != nil {
		fmt.Fprintf(p.Stderr, "%s: %v\nRun it with -h for the commands and flags.\n", g.Name(), err)
		explain("this link is not right: " + safetext.Error(err))
		return exitUsage
	}
	r := &run{Program: p, options: o, title: g.Name(), log: o.logger(p.Stderr)}
	if o.logFormat == jsonLog {
		inJSON(r.log)
	}
	if err := r.execute(ctx); err != nil {
		if o.logFormat == jsonLog {
			r.log.Error(safetext.Error(err))
		} else {
			fmt.Fprintf(p.Stderr, "%s: %s\n", g.Name(), safetext.Error(err))
		}
		explain(safetext.Error(err))
		return exitFailure
	}
	return exitOK
}
