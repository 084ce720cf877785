package main

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/replay"
	"github.com/foretick/foretick/internal/store"
	"github.com/foretick/foretick/internal/tape"
	"github.com/foretick/foretick/internal/text"
)

// inspectStates prints the summary of a recording of states or, given a tick, its world.
func inspectStates(out io.Writer, path string, tick *engine.Tick) error {
	s, err := replay.OpenStates(path)
	if err != nil {
		return err
	}
	if tick == nil {
		return printStatesSummary(out, s)
	}
	if err := printSample(out, s, *tick); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func printStatesSummary(out io.Writer, s *replay.States) error {
	var b strings.Builder
	row := func(name, format string, args ...any) {
		fmt.Fprintf(&b, "%-11s %s\n", name, fmt.Sprintf(format, args...))
	}
	row("game", "%s", text.Line(s.Game))
	if s.Drawn {
		row("holds", "states and events, as a server's client drew them")
		row("player", "%d", s.Player)
	} else {
		row("holds", "states, events and frames, of the whole world")
	}
	row("model", "%s", text.Line(s.Model))
	row("mode", "%s", text.Line(s.Mode))
	row("revision", "%d", s.Revision)
	row("map", "%d bytes", len(s.Map))
	if s.Len > 0 {
		length := (time.Duration(s.Last+1-s.First) * time.Second / time.Duration(s.TickRate)).Round(time.Millisecond)
		row("duration", "%v: ticks %d to %d at %d Hz", length, s.First, s.Last, s.TickRate)
	} else {
		row("duration", "no ticks")
	}
	if s.Cut {
		row("end", "cut short; it plays up to tick %d", s.Last)
	} else {
		row("end", "complete: %s", text.Line(s.Reason))
	}
	row("samples", "%d", s.Len)
	row("keyframes", "%d", s.Keys)
	row("events", "%d", s.EventCount)
	row("types", "%d components and resources, %d events, %d commands", len(s.Components), len(s.Events), len(s.Commands))
	_, err := io.WriteString(out, b.String())
	return err
}

func printSample(to io.Writer, s *replay.States, tick engine.Tick) error {
	if tick < s.First || tick > s.Last {
		return fmt.Errorf("there is no tick %d; the recording runs from %d to %d", tick, s.First, s.Last)
	}
	key, index, err := s.Find(tick)
	if err != nil {
		return err
	}
	scene := tape.Scene{Layouts: s.Layouts()}
	sample, err := s.Read(&scene, key, index)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(to)
	fmt.Fprintf(out, "The world after tick %d, without zero fields:\n", sample.Tick)
	for i := range scene.Items {
		printItem(out, s, &scene.Items[i])
	}
	return out.Flush()
}

func printItem(out io.Writer, s *replay.States, it *tape.Item) {
	switch it.Entity {
	case 0:
	case store.Globals:
		fmt.Fprintln(out, "resources")
	default:
		fmt.Fprintln(out, "entity", it.Entity)
	}
	for k := range it.Parts {
		t := s.Components[it.Parts[k].Type]
		var fields []string
		for i, lane := range it.Parts[k].Lanes(nil) {
			if lane != 0 {
				fields = append(fields, t.Fields[i].Name+"="+t.Format(i, lane))
			}
		}
		fmt.Fprintf(out, "  %s {%s}\n", t.Name, strings.Join(fields, " "))
	}
}
