package launch

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/foretick/foretick/net/play"
)

// A command is a Command, or one of this package's own, which may open sessions.
type command struct {
	Command
	// later has the duties that it may come to have, through the menu.
	later Duty
	// optional reports whether the argument may be left out.
	optional func() bool
	// run carries it out, unless it has the duty Runs. Then open, if set, opens its sessions.
	run  func(*run, context.Context) error
	open func(*run, context.Context, play.Config) error
}

// features lists this package's own.
func (o *options) features() []Feature {
	return []Feature{
		o.hostCommands, o.guestCommands, o.replayCommand, o.roomsCommand, o.menuCommand, o.queueCommand,
		o.matchFlags, o.playerFlags, o.runFlags, o.windowFlags, o.manyMatches,
		o.listingFlags, o.doorFlags, o.directFlags, o.guestFlags, o.migrationFlags, o.webFlags, o.operatorFlags, o.logFlags, o.developerFlags, o.fileChecks,
	}
}

// inPerson is what a command does that people play with.
const inPerson = Runs | Plays | Attends | Shows

func (o *options) hostCommands(r *Registry) {
	r.add(&command{
		Command: Command{Summary: "host a match with bots, and play it", Duties: inPerson | Hosts | operates},
		open:    (*run).host,
	})
	r.add(&command{
		Command: Command{Name: "host", Summary: "play and host: a listen server, or the first peer", Duties: inPerson | Hosts | operates},
		open:    (*run).host,
	})
	r.add(&command{
		Command: Command{Name: "serve", Summary: "run a dedicated server, or a hub for peers", Duties: Runs | Hosts | Serves | operates},
		open:    (*run).host,
	})
}

func (o *options) guestCommands(r *Registry) {
	addressKnown := func() bool { return o.token != "" || o.directory.URL != "" }
	r.add(&command{
		Command:  Command{Name: "join", Argument: "ADDR", Summary: "play in the match at HOST:PORT, or the one that -token or -directory gives", Duties: inPerson | Joins},
		optional: addressKnown, open: (*run).openGuest,
	})
	bots := r.add(&command{
		Command:  Command{Name: "bots", Argument: "ADDR", Summary: "join it with -n bots, each on its own socket", Duties: Runs | Joins | Plays},
		optional: func() bool { return addressKnown() || o.botsQueue }, open: (*run).openBots,
	})
	o.count(r, bots, &o.n, "n", 1, 1, "how many `bots` the bots command runs")
	r.Check(o.checkBots)
}

func (o *options) checkBots() error {
	switch {
	case o.command.Name != "bots" || o.n == 1:
	case o.identityFile != "":
		return fmt.Errorf("bots -n %d cannot go with -identity or FORETICK_IDENTITY: bots with one identity would replace each other; leave it out, or use -n 1", o.n)
	case o.token != "":
		return fmt.Errorf("bots -n %d cannot go with -token or FORETICK_TOKEN: a connect token admits one machine, and each bot is one; use -n 1, or -directory, which has a token for each", o.n)
	}
	return nil
}

func (o *options) replayCommand(r *Registry) {
	flags := r.add(&command{
		Command: Command{Name: "replay", Argument: "FILE", Summary: "play a replay, checking every hash, or a recording of states", Duties: Runs | Shows},
		open:    (*run).openReplay,
	})
	flags.BoolVar(&o.whatIf, "what-if", false, "run the recording's inputs under this build's rules, or -tuning, and say where the two part ways")
}

func (o *options) menuCommand(r *Registry) {
	menu := &command{
		Command: Command{Name: "menu", Argument: "[PAGE]", Summary: "open the menu: play, host, browse, or join by address", Duties: inPerson},
		later:   Hosts | Joins | Searches, optional: func() bool { return true },
	}
	r.add(menu)
	r.Check(func() error {
		switch {
		case o.command != menu:
		case o.headless:
			return errors.New("the menu needs a window, and this run has none; rooms lists the matches without one")
		case o.argument != "" && !slices.Contains(menuPages(), o.argument):
			return fmt.Errorf("the menu has no page %q; it has %s", o.argument, spell(menuPages(), text))
		}
		return nil
	})
}
