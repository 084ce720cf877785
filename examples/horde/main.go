// Command horde is a co-op game with a loop, scenes and a command line of its own.
// It uses play.Session directly, and neither launch nor view's window.
package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/examples/horde/game"
	"github.com/foretick/foretick/net/lobby"
	"github.com/foretick/foretick/net/transport"
)

// options are the command line.
type options struct {
	command, address                 string
	model                            foretick.Model
	listen, save, screenshot, report string
	inspect                          string
	link                             transport.Link
	local                            int
	seed                             uint64
	duration                         time.Duration
	headless, profile, bots          bool
	settings                         game.Settings
}

const usualAddress = "127.0.0.1:7778"

func main() { os.Exit(run(os.Args[1:], os.Stdout, os.Stderr)) }

func run(args []string, stdout, stderr io.Writer) (status int) {
	o, err := parse(args, stderr)
	if errors.Is(err, flag.ErrHelp) {
		return 0
	} else if err != nil {
		fmt.Fprintln(stderr, "horde:", err)
		return 2
	}
	a := newApp(o, stderr)
	err = a.run()
	if err = errors.Join(err, writeReport(o.report, stdout, a.report, err)); err != nil {
		fmt.Fprintln(stderr, "horde:", err)
		return 1
	}
	return 0
}

func (a *app) run() (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if a.duration > 0 {
		ctx, stop = context.WithTimeout(ctx, a.duration)
		defer stop()
	}
	stopInspector, err := a.serveInspector()
	if err != nil {
		return err
	}
	defer stopInspector()
	if !a.headless && !inBrowser {
		release := a.keepIdentity()
		defer release()
	}
	if err = a.vault.load(); err == nil && a.command != "" {
		err = a.open(a.command, leftKeys)
	}
	switch {
	case err != nil:
		return err
	case a.headless:
		_ = a.session.Run(ctx) // leave returns the same error
	default:
		err = show(ctx, a)
	}
	return errors.Join(err, a.leave(), a.vault.err())
}

// keepIdentity lets a window that is opened after a crash take its miners back.
func (a *app) keepIdentity() (release func()) {
	identity, release, err := lobby.DefaultIdentity(game.Name)
	if err != nil {
		a.log.Warn("playing with no stored identity, so a crash would lose your seats", "cause", err)
		return func() {}
	}
	a.identity = identity
	return release
}

func parse(args []string, stderr io.Writer) (o options, err error) {
	o.settings = game.DefaultSettings()
	f := flag.NewFlagSet("horde", flag.ContinueOnError)
	f.SetOutput(io.Discard)
	f.StringVar((*string)(&o.model), "model", "", "offline, server, rollback, delay or lockstep")
	f.StringVar(&o.listen, "listen", usualAddress, "where a host listens")
	f.StringVar(&o.save, "save", "", "the file of progress (default: in the user's settings, or none with -for or -headless)")
	f.StringVar(&o.screenshot, "screenshot", "", "save the last frame as this PNG")
	f.StringVar(&o.report, "report", "", "write a JSON report here on exit; - is standard output")
	f.StringVar(&o.inspect, "inspect", "", "serve the inspector on this address, such as 127.0.0.1:7790")
	f.IntVar(&o.local, "local", 0, "players on this machine (default 1, or 4 bots with no command)")
	f.IntVar(&o.settings.Bugs, "bugs", o.settings.Bugs, "how many bugs a wave keeps alive")
	f.IntVar(&o.settings.WaveSeconds, "wave", o.settings.WaveSeconds, "how many seconds a wave lasts")
	f.Uint64Var(&o.seed, "seed", rand.Uint64(), "the seed of the cave, the bots and the simulated link")
	f.DurationVar(&o.duration, "for", 0, "end after this long; with no command, bots play")
	f.BoolVar(&o.headless, "headless", false, "no window or sound; bots play")
	f.BoolVar(&o.profile, "profile", false, "count where bytes and time go, for the overlay and the report")
	f.Func("link", "worsen the connection, as in rtt=150ms,loss=5%", func(spec string) (err error) {
		o.link, err = transport.ParseLink(spec)
		return err
	})
	var words []string
	for err = f.Parse(args); err == nil && f.NArg() > 0; err = f.Parse(f.Args()[1:]) {
		words = append(words, f.Arg(0))
	}
	switch {
	case errors.Is(err, flag.ErrHelp):
		fmt.Fprintln(stderr, "usage: horde [host | join ADDR] [flags]")
		f.SetOutput(stderr)
		f.PrintDefaults()
		return o, err
	case err != nil:
		return o, err
	case o.model != "" && !slices.Contains(foretick.Models(), o.model):
		return o, fmt.Errorf("there is no model %q; there are %v", o.model, foretick.Models())
	case o.local < 0 || o.local > game.Seats:
		return o, fmt.Errorf("-local is %d; it must be from 1 to %d", o.local, game.Seats)
	case o.duration < 0:
		return o, errors.New("-for cannot be negative")
	case o.headless && o.screenshot != "":
		return o, errors.New("-screenshot needs a window; leave out -headless")
	case len(words) == 1 && words[0] == hostMatch:
		o.command = hostMatch
	case len(words) == 2 && words[0] == joinMatch:
		o.command, o.address = joinMatch, words[1]
	case len(words) > 0:
		return o, fmt.Errorf("%q is not a command; use host, join ADDR, or none", words)
	}
	o.bots = o.headless
	switch unattended := o.headless || o.duration > 0; {
	case unattended && o.command == "":
		o.command, o.model = hostMatch, cmp.Or(o.model, foretick.Offline)
		o.bots, o.local = true, cmp.Or(o.local, game.Seats)
	case !unattended && !inBrowser && o.save == "":
		dir, err := os.UserConfigDir()
		if err != nil {
			return o, fmt.Errorf("there is nowhere to save progress: %w; name a file with -save", err)
		}
		o.save = filepath.Join(dir, "foretick-horde", "progress.save")
	}
	o.address, o.model = cmp.Or(o.address, usualAddress), cmp.Or(o.model, foretick.Server)
	return o, nil
}

func writeReport(path string, stdout io.Writer, report foretick.Report, failure error) error {
	if path == "" {
		return nil
	}
	whole := struct {
		foretick.Report
		Error string `json:"error,omitempty"`
	}{Report: report}
	if failure != nil {
		whole.Error = failure.Error()
	}
	text, err := json.MarshalIndent(whole, "", "  ")
	if text = append(text, '\n'); err == nil && path == "-" {
		_, err = stdout.Write(text)
	} else if err == nil {
		err = os.WriteFile(path, text, 0o666)
	}
	if err != nil {
		return fmt.Errorf("cannot write the report: %w", err)
	}
	return nil
}
