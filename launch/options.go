package launch

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/lobby"
	"github.com/foretick/foretick/net/transport"
)

// A command is one way to run a game.
type command struct {
	name, argument, summary string
	// ignores lists the flags that mean nothing to it.
	ignores string
}

func commands() []command {
	const (
		hosts  = "listen model mode players min-players bots map spectators " + doorFlags + webFlags + operatorFlags
		window = "spectate autoplay overlay page "
	)
	return []command{
		{"", "", "host a match with bots, and play it", searchFlags + "n"},
		{"host", "", "play and host: a listen server, or the first peer", searchFlags + guestFlags + "n"},
		{"serve", "", "run a dedicated server, or a relay for peers", searchFlags + guestFlags + window + "n local name identity upload take-over-alone no-migration"},
		{"join", "ADDR", "play in the match at HOST:PORT, or the one that -token or -directory gives", searchFlags + hosts + "n advertise"},
		{"bots", "ADDR", "join it with -n bots, each on its own socket", searchFlags + hosts + window + "local record room region advertise directory-key lan"},
		{"replay", "FILE", "play a recording, checking every hash", searchFlags + listingFlags + guestFlags + hosts +
			"n local name spectate autoplay record link behave seed input-delay password directory directory-plain-http device identity"},
		{"rooms", "", "list the matches on the LAN or in a directory", guestFlags + doorFlags + webFlags + operatorFlags + window +
			"listen model players min-players bots map spectators n local name record report profile link behave seed input-delay for password room advertise directory-key upload take-over-alone no-migration identity"},
		{"menu", "[PAGE]", "open the menu: play, host, browse, or join by address", operatorFlags + "n json"},
	}
}

// options are a parsed command line.
type options struct {
	command, argument string
	mode              foretick.Mode
	model             foretick.Model
	behave            foretick.Behaviour
	link              transport.Link
	seed              uint64
	spectators        bool
	duration          time.Duration

	seats, minPlayers, bots, local, n, inputDelay         int
	listen, name, mapFile, record, reportFile, screenshot string
	page                                                  string
	headless, spectate, autoplay, overlay, profile        bool

	online
	browsers
	operations
	modes []foretick.Mode
	// target is the room to join, and anyPort lets a host move from a port that is taken.
	target  lobby.Room
	anyPort bool

	given   map[string]bool
	ignored []string
}

func spell[T any](list []T, name func(T) string) string {
	var names []string
	for _, item := range list {
		names = append(names, name(item))
	}
	return strings.Join(names, ", ")
}

// choice declares a flag that picks from a list by name.
func choice[T any](f *flag.FlagSet, to *T, flagName, help string, list []T, name func(T) string) {
	f.Func(flagName, help+": "+spell(list, name), func(s string) error {
		i := slices.IndexFunc(list, func(item T) bool { return name(item) == s })
		if i < 0 {
			return errors.New("it must be one of " + spell(list, name))
		}
		*to = list[i]
		return nil
	})
}

func text[T ~string](v T) string { return string(v) }

func (o *options) declare(g *foretick.Game, own func(*flag.FlagSet)) *flag.FlagSet {
	f := flag.NewFlagSet(g.Name(), flag.ContinueOnError)
	f.SetOutput(io.Discard)
	choice(f, &o.model, "model", "the network `model`", foretick.Models(), text)
	choice(f, &o.mode, "mode", "the game's `mode`", g.Modes(), func(m foretick.Mode) string { return m.Name })
	choice(f, &o.behave, "behave", "`what` bots do", []foretick.Behaviour{foretick.Fight, foretick.Walk}, text)
	presets := spell(transport.Presets(), func(p transport.Preset) string { return p.Name })
	f.Func("link", "worsen this process's connections by a `spec` such as rtt=150ms,jitter=20ms,loss=5%,dup=1%,reorder=2%,burst=3\nor a preset: "+presets,
		func(s string) (err error) {
			o.link, err = transport.ParseLink(s)
			return err
		})
	f.StringVar(&o.listen, "listen", "", "the `address` to listen on (default "+serveAddress+" to serve, "+hostAddress+" to host)")
	f.IntVar(&o.seats, "players", 0, "`seats` in the match; peers start when they are filled")
	f.IntVar(&o.minPlayers, "min-players", 0, "have peers start with so many `players`, and keep the other seats open for latecomers")
	f.IntVar(&o.bots, "bots", 0, "`seats` for the host to fill with bots")
	f.IntVar(&o.local, "local", 1, "`players` on this machine")
	f.IntVar(&o.n, "n", 1, "how many `bots` the bots command runs")
	f.IntVar(&o.inputDelay, "input-delay", 0, "`ticks` of input delay among peers (default: chosen from the links)")
	f.StringVar(&o.name, "name", "", "your `name` in the match")
	f.BoolVar(&o.headless, "headless", false, "no window or sound; a bot takes the controls")
	f.BoolVar(&o.spectate, "spectate", false, "watch, and take no seat")
	f.BoolVar(&o.spectators, "spectators", false, "let others watch a mode that hides things from its players")
	f.BoolVar(&o.autoplay, "autoplay", false, "a bot takes the controls in the window (the default with both -screenshot and -for)")
	f.BoolVar(&o.overlay, "overlay", false, "start with the F3 overlay shown")
	f.StringVar(&o.page, "page", "", "start on the overlay's page with this `title`, such as bytes or time")
	f.DurationVar(&o.duration, "for", 0, "end cleanly after this `long`, such as 20s")
	f.Uint64Var(&o.seed, "seed", 0, "the `seed` of the match, the bots and the simulated link; a player who knows it can foresee the draws (default: random)")
	f.StringVar(&o.mapFile, "map", "", "a Tiled map `file` in place of the built-in one")
	f.StringVar(&o.record, "record", "", "save a replay in this `file`")
	f.StringVar(&o.reportFile, "report", "", "write a JSON report to this `file` on exit; - is standard output")
	f.BoolVar(&o.profile, "profile", false, "print where the time and the bytes went, on exit")
	f.StringVar(&o.screenshot, "screenshot", "", "save the last drawn frame in this PNG `file`")
	o.online.declare(f)
	o.browsers.declare(f)
	if o.operations.declare(f); own != nil {
		own(f)
	}
	return f
}

func usage(w io.Writer, g *foretick.Game, own func(*flag.FlagSet)) {
	fmt.Fprintf(w, "usage: %s [command] [flags]\n\n", g.Name())
	for _, c := range commands() {
		if c.name == "" {
			c.name = "(none)"
		}
		fmt.Fprintf(w, "  %-12s %s\n", c.name+" "+c.argument, c.summary)
	}
	fmt.Fprintln(w, "\nFlags go before or after the argument. Each has a variable, such as FORETICK_LOG_LEVEL for -log-level.")
	f := new(options).declare(g, own)
	f.SetOutput(w)
	f.PrintDefaults()
}

func parse(g *foretick.Game, own func(*flag.FlagSet), args []string, hasWindow bool, getenv func(string) string) (*options, error) {
	o := &options{mode: g.Modes()[0], modes: g.Modes(), behave: foretick.Fight, given: map[string]bool{}}
	f := o.declare(g, own)
	var words []string
	for {
		if err := f.Parse(args); err != nil {
			return nil, err
		}
		if f.NArg() == 0 {
			break
		}
		words, args = append(words, f.Arg(0)), f.Args()[1:]
	}
	f.Visit(func(f *flag.Flag) { o.given[f.Name] = true })
	typed := maps.Clone(o.given)
	if err := o.environ(f, getenv); err != nil {
		return nil, err
	}
	c, err := o.choose(words)
	if err != nil {
		return nil, err
	}
	o.anyPort = c.name == "" && o.listen == ""
	if c.argument == "ADDR" {
		o.target.Address = o.argument
	}
	f.Visit(func(f *flag.Flag) {
		// With no address, the mode says which room to ask the directory for.
		asks := o.seeks() && (f.Name == "mode" || f.Name == "region")
		if typed[f.Name] && !asks && slices.Contains(strings.Fields(c.ignores), f.Name) {
			o.ignored = append(o.ignored, "-"+f.Name)
		}
	})
	o.headless = o.headless || !hasWindow || c.name == "serve" || c.name == "bots"
	if !o.given["autoplay"] {
		o.autoplay = o.screenshot != "" && o.duration > 0
	}
	if o.seed == 0 {
		o.seed = engine.NewSecret()
	}
	return o, cmp.Or(o.check(), o.checkOnline(), o.checkWeb(), o.checkOperations(), o.checkFiles())
}

// choose finds the command and its argument among the words that are not flags.
func (o *options) choose(words []string) (command, error) {
	if len(words) > 0 {
		o.command, words = words[0], words[1:]
	}
	if o.command == "help" {
		return command{}, flag.ErrHelp
	}
	all := commands()
	i := slices.IndexFunc(all, func(c command) bool { return c.name == o.command })
	if i < 0 {
		return command{}, fmt.Errorf("unknown command %q; there are %s", o.command, spell(all[1:], func(c command) string { return c.name }))
	}
	switch c := all[i]; {
	case c.argument == "" && len(words) > 0:
		return c, fmt.Errorf("%s takes no argument, and got %q", c.name, words[0])
	case len(words) == 0 && c.name == "menu":
		o.argument = menuPages()[0]
	case len(words) == 0 && c.argument == "ADDR" && (o.token != "" || o.directory.URL != ""):
	case c.argument != "" && len(words) != 1:
		return c, fmt.Errorf("%s takes one %s, and got %d", c.name, c.argument, len(words))
	case c.argument != "":
		o.argument = words[0]
	}
	return all[i], nil
}

// maxCount bounds the flags that count things, far above any match's seats.
const maxCount = 4096

func (o *options) check() error {
	for _, f := range []struct {
		name         string
		value, least int
	}{{"players", o.seats, 1}, {"min-players", o.minPlayers, 1}, {"bots", o.bots, 0}, {"local", o.local, 1}, {"n", o.n, 1}, {"input-delay", o.inputDelay, 0}} {
		if o.given[f.name] && (f.value < f.least || f.value > maxCount) {
			return fmt.Errorf("-%s is %d; it must be from %d to %d", f.name, f.value, f.least, maxCount)
		}
	}
	switch {
	case o.given["for"] && o.duration <= 0:
		return fmt.Errorf("-for is %v; it must be a length of time, such as 20s", o.duration)
	case o.screenshot != "" && o.headless:
		return errors.New("-screenshot needs a window, and this run has none")
	case o.command == "menu" && o.headless:
		return errors.New("the menu needs a window, and this run has none; rooms lists the matches without one")
	case o.command == "menu" && !slices.Contains(menuPages(), o.argument):
		return fmt.Errorf("the menu has no page %q; it has %s", o.argument, spell(menuPages(), text))
	case o.spectate && o.given["local"]:
		return errors.New("-spectate takes no seat, so it cannot go with -local")
	case o.command == "serve" && o.model == foretick.Offline:
		return errors.New("an offline match has no server; leave out serve, or pick another -model")
	}
	return nil
}
