package launch

import (
	"context"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"slices"

	"github.com/foretick/foretick/net/play"
)

// A Feature adds flags and commands to a program, and says what they do. All of this package's own
// are made that way. One in another package is linked only by a game that lists it in Program.Features.
// It is called once for each run, so the variables of its flags belong inside it.
type Feature func(*Registry)

// A Duty is a set of things that a command does. A flag serves some duties, and a command that
// has none of them warns that it has no use for the flag.
type Duty uint16

// The duties.
const (
	// Runs is for a command that opens any session.
	Runs Duty = 1 << iota
	// Hosts starts a match on this machine, and Serves does so with no player here.
	Hosts
	Serves
	// Joins enters another machine's match.
	Joins
	// Plays has players of its own, be they bots. With Attends they may be people, who may come to host.
	Plays
	Attends
	// Shows may have a window.
	Shows
	// Searches lists rooms.
	Searches

	// operates is for a host that lasts as long as its process, and seeks for a guest that lets a
	// directory choose its room.
	operates
	seeks
	// queues is for one that waits in the directory's queue.
	queues
	// reruns is for a replay with -what-if.
	reruns
)

// Always is for a flag that every command has a use for.
const Always Duty = 0

// Has reports whether d includes any of some duties.
func (d Duty) Has(some Duty) bool { return d&some != 0 }

// A Command is a word of the command line that opens no session.
type Command struct {
	Name string
	// Argument names the one that it must have, such as FILE. With none, it takes none.
	Argument string
	// Summary is its line in the help.
	Summary string
	// Duties are those whose flags it has a use for, besides its own.
	Duties Duty
	Run    func(context.Context, Call) error
}

// A Call is a command line that has been accepted.
type Call struct {
	Command, Argument string
	// Duties has what the command does, or may come to do through the menu.
	Duties Duty
	Log    *slog.Logger
	// Stdout is for what the command was asked to print.
	Stdout io.Writer
}

// A Registry is what the features of a program have added.
type Registry struct {
	commands []*command
	groups   []flagGroup
	checks   []func() error
	written  []writtenFiles
	starts   []func(context.Context, Call) (func() error, error)
	adjusts  []func(Opening, *play.Config) error
}

// A flagGroup is some flags, and whom they are for.
type flagGroup struct {
	*flag.FlagSet
	// They are for one command, or else for those with any of some duties.
	command *command
	duties  Duty
}

func (g flagGroup) serves(c *command, duties Duty) bool {
	if g.command != nil {
		return g.command == c
	}
	return g.duties == Always || duties.Has(g.duties)
}

func (r *Registry) group(g flagGroup) *flag.FlagSet {
	g.FlagSet = flag.NewFlagSet("", flag.ContinueOnError)
	r.groups = append(r.groups, g)
	return g.FlagSet
}

// Flags returns a set in which to declare flags for the commands that have any of some duties.
// Each gets a variable, such as FORETICK_LOG_LEVEL for -log-level.
func (r *Registry) Flags(duties Duty) *flag.FlagSet { return r.group(flagGroup{duties: duties}) }

// Command adds one, and returns a set in which to declare the flags that only it has a use for.
func (r *Registry) Command(c Command) *flag.FlagSet {
	if c.Name == "" || c.Run == nil {
		panic("launch: a Command needs a Name and a Run")
	}
	return r.add(&command{Command: c, run: func(r *run, ctx context.Context) error { return c.Run(ctx, r.call()) }})
}

func (r *Registry) add(c *command) *flag.FlagSet {
	if r.find(c.Name) != nil {
		panic(fmt.Sprintf("launch: there is already a command called %q", c.Name))
	}
	r.commands = append(r.commands, c)
	return r.group(flagGroup{command: c})
}

func (r *Registry) find(name string) *command {
	if i := slices.IndexFunc(r.commands, func(c *command) bool { return c.Name == name }); i >= 0 {
		return r.commands[i]
	}
	return nil
}

// Check has f called once the flags are read. Its error is wrong usage, which exits with status 2.
func (r *Registry) Check(f func() error) { r.checks = append(r.checks, f) }

// Writes declares the files that are written because of a flag, such as "store". paths is called once the flags are read.
// A command line that names one of them for anything else is wrong usage.
func (r *Registry) Writes(flag string, paths func() []string) {
	r.written = append(r.written, writtenFiles{"-" + flag, paths})
}

// OnStart has start called before any command runs. stop, unless it is nil, is called after the
// last session has closed, in the reverse order. An error from either fails the run.
func (r *Registry) OnStart(start func(context.Context, Call) (stop func() error, err error)) {
	r.starts = append(r.starts, start)
}

// Adjust has f change each session's config, before Program.Adjust does.
func (r *Registry) Adjust(f func(Opening, *play.Config) error) { r.adjusts = append(r.adjusts, f) }
