package launch

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/transport"
)

// maxCount bounds the flags that count things, far above any match's seats.
const maxCount = 4096

func spell[T any](list []T, name func(T) string) string {
	var names []string
	for _, item := range list {
		names = append(names, name(item))
	}
	return strings.Join(names, ", ")
}

func text[T ~string](v T) string { return string(v) }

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

// count declares a flag that counts things. If it is given, that must be at least so many.
func (o *options) count(r *Registry, f *flag.FlagSet, to *int, name string, usual, least int, help string) {
	f.IntVar(to, name, usual, help)
	r.Check(func() error {
		if o.given[name] && (*to < least || *to > maxCount) {
			return fmt.Errorf("-%s is %d; it must be from %d to %d", name, *to, least, maxCount)
		}
		return nil
	})
}

// matchFlags say what is played.
func (o *options) matchFlags(r *Registry) {
	f := r.Flags(Hosts)
	choice(f, &o.model, "model", "the network `model`", foretick.Models(), text)
	f.StringVar(&o.listen, "listen", "", "the `address` to listen on (default "+serveAddress+" to serve, "+hostAddress+" to host)")
	o.count(r, f, &o.seats, "players", 0, 1, "`seats` in the match; peers start when they are filled")
	o.count(r, f, &o.minPlayers, "min-players", 0, 1, "have peers start with so many `players`, and keep the other seats open for latecomers")
	o.count(r, f, &o.bots, "bots", 0, 0, "`seats` for the host to fill with bots")
	f.BoolVar(&o.spectators, "spectators", false, "let others watch a mode that hides things from its players")
	f.StringVar(&o.mapFile, "map", "", "a Tiled map `file` in place of the built-in one")

	choice(r.Flags(Hosts|Searches|seeks), &o.mode, "mode", "the game's `mode`", o.modes, func(m foretick.Mode) string { return m.Name })
	r.Flags(Hosts|Attends).StringVar(&o.record, "record", "", "save a replay in this `file`")
	r.Flags(Hosts|Attends).StringVar(&o.recordState, "record-state", "", "save states and events in this `file`, which later builds can play too")

	f = r.Flags(Hosts | Joins)
	o.count(r, f, &o.inputDelay, "input-delay", 0, 0, "`ticks` of input delay among peers (default: chosen from the links)")
	choice(f, &o.behave, "behave", "`what` bots do", []foretick.Behaviour{foretick.Fight, foretick.Walk}, text)
	f.Uint64Var(&o.seed, "seed", 0, "the `seed` of the match, the bots and the simulated link; a player who knows it can foresee the draws (default: random)")
	presets := spell(transport.Presets(), func(p transport.Preset) string { return p.Name })
	f.Func("link", "worsen this process's connections by a `spec` such as rtt=150ms,jitter=20ms,loss=5%,dup=1%,reorder=2%,burst=3\nor a preset: "+presets,
		func(s string) (err error) {
			o.link, err = transport.ParseLink(s)
			return err
		})
	r.Check(func() error {
		if o.does(Serves) && o.model == foretick.Offline {
			return errors.New("an offline match has no server; leave out serve, or pick another -model")
		}
		return nil
	})
}

// playerFlags say who plays here.
func (o *options) playerFlags(r *Registry) {
	f := r.Flags(Plays)
	f.StringVar(&o.name, "name", "", "your `name` in the match")
	f.StringVar(&o.identityFile, "identity", "", "be the guest account whose key pair is in this `file`, made if missing (default: one in your settings with a window, else none)")

	f = r.Flags(Attends)
	o.count(r, f, &o.local, "local", 1, 1, "`players` on this machine")
	f.BoolVar(&o.spectate, "spectate", false, "watch, and take no seat")
	f.BoolVar(&o.autoplay, "autoplay", false, "a bot takes the controls in the window (the default with both -screenshot and -for)")
	r.Check(func() error {
		if o.spectate && o.given["local"] {
			return errors.New("-spectate takes no seat, so it cannot go with -local")
		}
		return nil
	})
}

// runFlags say how long a run lasts, and what it tells at its end.
func (o *options) runFlags(r *Registry) {
	f := r.Flags(Runs)
	f.DurationVar(&o.duration, "for", 0, "end cleanly after this `long`, such as 20s")
	f.StringVar(&o.reportFile, "report", "", "write a JSON report to this `file` on exit; - is standard output")
	f.BoolVar(&o.profile, "profile", false, "print where the time and the bytes went, on exit")
	r.Check(func() error {
		if o.given["for"] && o.duration <= 0 {
			return fmt.Errorf("-for is %v; it must be a length of time, such as 20s", o.duration)
		}
		return nil
	})
}

func (o *options) windowFlags(r *Registry) {
	r.Flags(Always).BoolVar(&o.headless, "headless", false, "no window or sound; a bot takes the controls")
	f := r.Flags(Shows)
	f.BoolVar(&o.overlay, "overlay", false, "start with the F3 overlay shown")
	f.StringVar(&o.page, "page", "", "start on the overlay's page with this `title`, such as bytes or time")
	f.StringVar(&o.screenshot, "screenshot", "", "save the last picture in this PNG `file`")
	r.Check(func() error {
		if o.screenshot != "" && o.headless {
			return errors.New("-screenshot needs a window, and this run has none")
		}
		return nil
	})
}
