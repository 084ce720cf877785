package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/replay"
	"github.com/foretick/foretick/internal/state"
	"github.com/foretick/foretick/internal/text"
)

// shownDifferences is how many differences the summary lists for each witness.
const shownDifferences = 10

func inspectCommand(flags *flag.FlagSet) action {
	var tick *engine.Tick
	flags.Func("tick", "print the saved world at or nearest before tick `N`, and the frames from there to N", func(s string) error {
		n, err := strconv.ParseUint(s, 10, 32)
		if err != nil {
			return errors.New("it must be a tick number, such as 600")
		}
		tick = new(engine.Tick(n))
		return nil
	})
	return func(_ context.Context, path string, out output) error {
		if replay.HoldsStates(path) {
			return inspectStates(out, path, tick)
		}
		r, err := replay.Open(path)
		if err != nil {
			return err
		}
		if tick == nil {
			err = printSummary(out, r)
		} else {
			err = printTick(out, r, *tick)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		return nil
	}
}

func printSummary(out io.Writer, r *replay.Replay) error {
	var b strings.Builder
	row := func(name, format string, args ...any) {
		fmt.Fprintf(&b, "%-11s %s\n", name, fmt.Sprintf(format, args...))
	}
	row("game", "%s", text.Line(r.Game))
	row("model", "%s", text.Line(r.Model))
	row("mode", "%s", text.Line(r.Mode))
	row("revision", "%d", r.Revision)
	row("seed", "%d", r.Seed)
	row("settings", "%s", r.FormatSettings())
	row("map", "%d bytes", len(r.Map))
	if ticks := r.Last + 1 - r.First; ticks > 0 {
		length := (time.Duration(ticks) * time.Second / time.Duration(r.TickRate)).Round(time.Millisecond)
		row("duration", "%v: ticks %d to %d at %d Hz", length, r.First, r.Last, r.TickRate)
		row("final hash", "%016x", r.FinalHash)
	} else {
		row("duration", "no ticks")
	}
	if r.Cut {
		row("end", "cut short; it plays up to tick %d", r.Last)
	} else {
		row("end", "complete: %s", text.Line(r.Reason))
	}
	row("commands", "%d", r.Commands)
	if n := len(r.Keyframes); n > 0 {
		row("keyframes", "%d, from tick %d to %d", n, r.Keyframes[0].Tick, r.Keyframes[n-1].Tick)
	} else {
		row("keyframes", "0")
	}
	row("players", "%d", len(r.Players))
	for _, p := range r.Players {
		fmt.Fprintf(&b, "  %s\n", describePlayer(p))
	}
	row("witnesses", "%d", len(r.Witnesses))
	if _, err := io.WriteString(out, b.String()); err != nil {
		return err
	}
	return printWitnesses(out, r.Witnesses)
}

func describePlayer(p replay.Player) string {
	s := fmt.Sprintf("%d: there from the start", p.Player)
	if p.Joined != 0 {
		s = fmt.Sprintf("%d: %q, joined on tick %d", p.Player, p.Name, p.Joined)
	}
	if p.Left != 0 {
		s += fmt.Sprintf(", left on tick %d", p.Left)
	}
	if p.Bot {
		s += ", a bot"
	}
	return s + fmt.Sprintf(", commands: %d", p.Commands)
}

func decodeWitness(x replay.Witness) (*state.Image, error) {
	im, err := state.Decode(x.State)
	if err != nil {
		return nil, fmt.Errorf("tick %d, %s: %w", x.Tick, text.Line(x.Who), err)
	}
	return im, nil
}

// printWitnesses compares each witness with the first of its tick.
func printWitnesses(out io.Writer, list []replay.Witness) error {
	var first replay.Witness
	var base *state.Image
	for _, x := range list {
		im, err := decodeWitness(x)
		if err != nil {
			return err
		}
		if base == nil || x.Tick != first.Tick {
			first, base = x, im
			fmt.Fprintf(out, "  tick %d, %s\n", x.Tick, text.Line(x.Who))
			continue
		}
		diffs := state.Diff(base, im)
		fmt.Fprintf(out, "  tick %d, %s vs %s, differences: %d\n", x.Tick, text.Line(first.Who), text.Line(x.Who), len(diffs))
		for _, d := range diffs[:min(len(diffs), shownDifferences)] {
			fmt.Fprintf(out, "    %v\n", d)
		}
	}
	return nil
}

// nearest returns the states saved on the latest tick up to limit: its
// witnesses if it has any, else its keyframe.
func nearest(r *replay.Replay, limit engine.Tick) (found []replay.Witness) {
	for _, x := range r.Witnesses {
		if x.Tick > limit {
			break
		}
		if len(found) > 0 && x.Tick > found[0].Tick {
			found = nil
		}
		x.Who = "witness " + x.Who
		found = append(found, x)
	}
	for _, k := range r.Keyframes {
		if k.Tick <= limit && (len(found) == 0 || k.Tick > found[0].Tick) {
			found = []replay.Witness{{Tick: k.Tick, Who: "a keyframe", State: k.State}}
		}
	}
	return found
}

func printTick(out io.Writer, r *replay.Replay, tick engine.Tick) error {
	saved := nearest(r, tick)
	if exact := len(saved) > 0 && saved[0].Tick == tick; !exact && (tick < r.First-1 || tick > r.Last) {
		return fmt.Errorf("there is no tick %d; the replay runs from %d to %d", tick, r.First, r.Last)
	}
	from := r.First
	if len(saved) == 0 {
		fmt.Fprintf(out, "No world is saved at or before tick %d, and only the game can compute one.\n", tick)
	} else if saved[0].Tick != tick {
		fmt.Fprintf(out, "No world is saved at tick %d, and only the game can compute it. This is the nearest before.\n", tick)
	}
	for _, x := range saved {
		im, err := decodeWitness(x)
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "The world after tick %d, from %s:\n", x.Tick, text.Line(x.Who))
		if err := im.Print(out); err != nil {
			return err
		}
		from = max(from, x.Tick+1)
	}
	if from > tick {
		return nil
	}
	fmt.Fprintf(out, "\nThe frames of ticks %d to %d, without zero fields or unchanged inputs:\n", from, tick)
	return r.PrintFrames(out, from, tick)
}
