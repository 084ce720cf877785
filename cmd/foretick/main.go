// Foretick is the developer's tool. Run it with no arguments for its commands.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
)

// A command is one subcommand, which takes one argument.
type command struct {
	name, argument, summary string
	// setup declares the flags, and returns what to run once they are parsed.
	setup func(*flag.FlagSet) action
}

type action func(argument string, out io.Writer) error

func commands() []command {
	return []command{
		{"inspect", "FILE", "print a replay's summary, or its world at a tick", inspectCommand},
		{"map", "FILE", "print a Tiled map's size and layers", mapCommand},
	}
}

// Exit statuses.
const (
	exitOK = iota
	exitFailure
	exitUsage
)

func main() { os.Exit(run(os.Args[1:], os.Stdout, os.Stderr)) }

func run(args []string, stdout, stderr io.Writer) int {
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
			return c.run(args[1:], stdout, stderr)
		}
	}
	fmt.Fprintf(stderr, "foretick: unknown command %q\n", args[0])
	usage(stderr)
	return exitUsage
}

func usage(w io.Writer) {
	fmt.Fprint(w, "usage: foretick COMMAND [flags] ARGUMENT\n\n")
	for _, c := range commands() {
		fmt.Fprintf(w, "  %-14s %s\n", c.name+" "+c.argument, c.summary)
	}
	fmt.Fprintln(w, "\nforetick COMMAND -h lists a command's flags.")
}

func (c command) run(args []string, stdout, stderr io.Writer) int {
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
	case len(arguments) != 1:
		fmt.Fprintf(stderr, "foretick: %s takes one %s, and got %d\n", c.name, c.argument, len(arguments))
		flags.Usage()
		return exitUsage
	}
	if err := act(arguments[0], stdout); err != nil {
		fmt.Fprintln(stderr, "foretick:", strings.ReplaceAll(err.Error(), "\n", "; "))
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
