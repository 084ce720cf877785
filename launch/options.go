package launch

import (
	"cmp"
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/lobby"
	"github.com/foretick/foretick/net/transport"
)

// options are a parsed command line.
type options struct {
	command    *command
	argument   string
	mode       foretick.Mode
	model      foretick.Model
	behave     foretick.Behaviour
	link       transport.Link
	seed       uint64
	spectators bool
	duration   time.Duration

	seats, minPlayers, bots, local, n, inputDelay, matches int
	listen, name, mapFile, record, reportFile, screenshot  string
	page, tuningFile, inspect, recordState                 string
	headless, spectate, autoplay, overlay, profile         bool

	online
	browsers
	operations
	queueing

	whatIf  bool
	newGame func() *foretick.Game
	modes   []foretick.Mode
	// target is the room to join, and anyPort lets a host move from a port that is taken.
	target  lobby.Room
	anyPort bool
	// otherServer is set once a page's bookmark has led it away from the server of its token and pin.
	otherServer bool

	registry *Registry
	// given has those of this package's own flags that were set, and ignored those of any that were typed in vain.
	given   map[string]bool
	ignored []string
}

// does reports whether the command has any of some duties.
func (o *options) does(d Duty) bool { return o.command.Duties.Has(d) }

// duties are all that the command line does, or may come to do.
func (o *options) duties() Duty {
	all := o.command.Duties | o.command.later
	if o.seeks() {
		all |= seeks
	}
	if o.queues() {
		all |= queues
	}
	if o.whatIf && o.command.Name == "replay" {
		all |= reruns
	}
	return all
}

// A commandLine is the flags of all a program's features, in one set.
type commandLine struct {
	*flag.FlagSet
	// groups has the group of each flag but those of Program.Flags, and builtIn says which are this package's.
	groups  map[string]flagGroup
	builtIn map[string]bool
}

// register makes the options that a program has before any flag is read.
func (p Program) register(g *foretick.Game) (*options, commandLine) {
	o := &options{newGame: p.NewGame, mode: g.Modes()[0], modes: g.Modes(), behave: foretick.Fight, given: map[string]bool{}, registry: &Registry{}}
	r := o.registry
	for _, feature := range o.features() {
		feature(r)
	}
	builtIn := slices.Clone(r.groups)
	for _, feature := range p.Features {
		feature(r)
	}

	line := commandLine{flag.NewFlagSet(g.Name(), flag.ContinueOnError), map[string]flagGroup{}, map[string]bool{}}
	line.SetOutput(io.Discard)
	if p.Flags != nil {
		p.Flags(line.FlagSet)
	}
	for _, group := range r.groups[len(builtIn):] {
		group.VisitAll(func(f *flag.Flag) { line.add(f, group) })
	}
	// A game's own flag stands, so that a flag which this package gains breaks no game.
	for _, group := range builtIn {
		group.VisitAll(func(f *flag.Flag) {
			if line.Lookup(f.Name) == nil {
				line.add(f, group)
				line.builtIn[f.Name] = true
			}
		})
	}
	return o, line
}

func (l commandLine) add(f *flag.Flag, group flagGroup) {
	l.Var(f.Value, f.Name, f.Usage)
	l.groups[f.Name] = group
}

// read sets the flags among args, and returns the other words.
func (l commandLine) read(args []string) (words []string, err error) {
	for {
		if err := l.Parse(args); err != nil {
			return nil, err
		}
		if l.NArg() == 0 {
			return words, nil
		}
		words, args = append(words, l.Arg(0)), l.Args()[1:]
	}
}

func (p Program) usage(g *foretick.Game) {
	o, line := p.register(g)
	w := p.Stderr
	fmt.Fprintf(w, "usage: %s [command] [flags]\n\n", g.Name())
	for _, c := range o.registry.commands {
		fmt.Fprintf(w, "  %-12s %s\n", cmp.Or(c.Name, "(none)")+" "+c.Argument, c.Summary)
	}
	fmt.Fprintln(w, "\nFlags go before or after the argument. Each has a variable, such as FORETICK_LOG_LEVEL for -log-level.")
	line.SetOutput(w)
	line.PrintDefaults()
}

func (p Program) parse(g *foretick.Game, args []string) (*options, error) {
	o, line := p.register(g)
	words, err := line.read(args)
	if err != nil {
		return nil, err
	}
	var typed []string
	line.Visit(func(f *flag.Flag) {
		typed = append(typed, f.Name)
		o.given[f.Name] = line.builtIn[f.Name]
	})
	if err := o.environ(line, typed, p.Getenv); err != nil {
		return nil, err
	}
	if err := o.choose(words); err != nil {
		return nil, err
	}
	o.fillIn(p.Window != nil)
	for _, name := range typed {
		if !line.groups[name].serves(o.command, o.duties()) {
			o.ignored = append(o.ignored, "-"+name)
		}
	}
	for _, check := range o.registry.checks {
		if err := check(); err != nil {
			return nil, err
		}
	}
	return o, nil
}

// environ fills in the flags that were not typed. They are not the flags' defaults, since -h would print those.
func (o *options) environ(line commandLine, typed []string, getenv func(string) string) (err error) {
	line.VisitAll(func(f *flag.Flag) {
		name := "FORETICK_" + strings.ToUpper(strings.ReplaceAll(f.Name, "-", "_"))
		if getenv == nil || slices.Contains(typed, f.Name) || getenv(name) == "" {
			return
		}
		if bad := f.Value.Set(getenv(name)); bad != nil {
			err = cmp.Or(err, fmt.Errorf("invalid value %q for %s: %w", getenv(name), name, bad))
		}
		// A player's machine may always have a directory set, which then obliges a host to nothing.
		o.given[f.Name] = line.builtIn[f.Name] && !strings.HasPrefix(f.Name, "directory")
	})
	return err
}

// choose finds the command and its argument among the words that are not flags.
func (o *options) choose(words []string) error {
	var name string
	if len(words) > 0 {
		name, words = words[0], words[1:]
	}
	c := o.registry.find(name)
	switch {
	case c == nil && name == "help":
		return flag.ErrHelp
	case c == nil:
		return fmt.Errorf("unknown command %q; there are %s", name, spell(o.registry.commands[1:], func(c *command) string { return c.Name }))
	case c.Argument == "" && len(words) > 0:
		return fmt.Errorf("%s takes no argument, and got %q", c.Name, words[0])
	case c.Argument == "" || len(words) == 0 && c.optional != nil && c.optional():
	case len(words) != 1:
		return fmt.Errorf("%s takes one %s, and got %d", c.Name, c.Argument, len(words))
	default:
		o.argument = words[0]
	}
	o.command = c
	return nil
}

// fillIn sets what follows from the command and the other flags.
func (o *options) fillIn(hasWindow bool) {
	o.anyPort = o.solo() && o.listen == ""
	if o.does(Joins) {
		o.target.Address = o.argument
	}
	o.headless = o.headless || !hasWindow || o.does(Runs) && !o.does(Shows)
	if !o.given["autoplay"] {
		o.autoplay = o.screenshot != "" && o.duration > 0
	}
	if o.seed == 0 {
		o.seed = engine.NewSecret()
	}
}
