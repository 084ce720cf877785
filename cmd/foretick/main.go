// Foretick is the developer's tool. Run it with no arguments for its commands.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/foretick/foretick/internal/text"
)

// argumentSeparator joins the arguments of a command that takes several. No argument can hold it.
const argumentSeparator = "\x00"

// A command is one subcommand, which takes one argument or none, or several PACKAGES.
type command struct {
	name, argument, summary string
	// setup declares the flags, and returns what to run once they are parsed.
	setup func(*flag.FlagSet) action
}

type action func(ctx context.Context, argument string, out output) error

// An output takes a command's result, and apart from that its log.
type output struct {
	io.Writer
	log io.Writer
}

// A misuse is an error in the command line.
type misuse struct{ error }

func commands() []command {
	return []command{
		{"directory", "", "run a directory in which servers list their rooms", directoryCommand},
		{"inspect", "FILE", "print a replay's summary, or its world at a tick", inspectCommand},
		{"issuer", "FILE", "print a token issuer's public key, making the key if it is missing", issuerCommand},
		{"map", "FILE", "print a Tiled map's size and layers, and what in it is ignored", mapCommand},
		{"new", "DIR", "write a game that runs and has a passing test", newCommand},
		{"relay", "", "forward for players who cannot reach each other", relayCommand},
		{"token", "ADDR", "sign a connect token for the server at HOST:PORT", tokenCommand},
		{"vet", "PACKAGES", "find what breaks determinism, or distorts a rate, in a game's simulation", vetCommand},
		{"web", "PACKAGE", "build a game for the browser", webCommand},
	}
}

// Exit statuses.
const (
	exitOK = iota
	exitFailure
	exitUsage
)

func main() { os.Exit(run(context.Background(), os.Args[1:], os.Stdout, os.Stderr)) }

func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	if len(args) == 0 {
		usage(stderr)
		return exitUsage
	}
	if slices.Contains([]string{"help", "-h", "-help", "--help"}, args[0]) {
		usage(stderr)
		return exitOK
	}
	for _, c := range commands() {
		if c.name == args[0] {
			return c.run(ctx, args[1:], stdout, stderr)
		}
	}
	fmt.Fprintf(stderr, "foretick: unknown command %q\n", args[0])
	usage(stderr)
	return exitUsage
}

func usage(w io.Writer) {
	fmt.Fprint(w, "usage: foretick COMMAND [flags] [ARGUMENT]\n\n")
	for _, c := range commands() {
		fmt.Fprintf(w, "  %-14s %s\n", c.name+" "+c.argument, c.summary)
	}
	fmt.Fprintln(w, "\nforetick COMMAND -h lists a command's flags.")
}

func (c command) run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	flags := flag.NewFlagSet(c.name, flag.ContinueOnError)
	flags.SetOutput(stderr)
	flags.Usage = func() {
		fmt.Fprintf(stderr, "usage: foretick %s [flags] %s\n", c.name, c.argument)
		flags.PrintDefaults()
	}
	act := c.setup(flags)
	arguments, err := parse(flags, args)
	switch {
	case errors.Is(err, flag.ErrHelp):
		return exitOK
	case err != nil:
		return exitUsage
	case c.argument == "" && len(arguments) > 0:
		fmt.Fprintf(stderr, "foretick: %s takes no argument, and got %d\n", c.name, len(arguments))
		flags.Usage()
		return exitUsage
	case c.argument == "PACKAGES" && len(arguments) > 0:
	case c.argument != "" && len(arguments) != 1:
		fmt.Fprintf(stderr, "foretick: %s takes one %s, and got %d\n", c.name, c.argument, len(arguments))
		flags.Usage()
		return exitUsage
	}
	if err := act(ctx, strings.Join(arguments, argumentSeparator), output{stdout, stderr}); err != nil {
		fmt.Fprintln(stderr, "foretick:", text.Error(err))
		if _, wrong := errors.AsType[misuse](err); wrong {
			return exitUsage
		}
		return exitFailure
	}
	return exitOK
}

// parse accepts flags on either side of the arguments, which it returns.
func parse(flags *flag.FlagSet, args []string) (arguments []string, err error) {
	for {
		if err := flags.Parse(args); err != nil || flags.NArg() == 0 {
			return arguments, err
		}
		arguments, args = append(arguments, flags.Arg(0)), flags.Args()[1:]
	}
}
