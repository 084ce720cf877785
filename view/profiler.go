package view

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/play"
)

const notProfiled = "start with -profile or -overlay"

func profilerPages() []Page {
	return []Page{
		{"Bytes", func(s *play.Session) [][2]string { return byteRows(s.Report()) }},
		{"Time", func(s *play.Session) [][2]string { return timeRows(s.Report()) }},
	}
}

// byteRows lists the largest few of each cut of the traffic, under headings.
func byteRows(r foretick.Report) (rows [][2]string) {
	t := r.Traffic
	if t == nil && r.Model != foretick.Server {
		return [][2]string{{"only the server model counts these", ""}}
	} else if t == nil {
		return [][2]string{{notProfiled, ""}}
	}
	for _, cut := range []struct {
		heading string
		bytes   map[string]int
		shown   int
	}{
		{"TIER", t.Tiers, 4}, {"COMPONENT", t.Components, 4}, {"FIELD", t.Fields, 4},
		{"KIND", t.Kinds, 4}, {"EVENT", t.Events, 3}, {"COMMAND", t.Commands, 2},
	} {
		names, total := ranked(cut.bytes)
		rows = append(rows, [2]string{cut.heading, fmt.Sprintf("%.1f kB", float64(total)/1000)})
		for _, name := range names[:min(len(names), cut.shown)] {
			rows = append(rows, [2]string{"   " + name, fmt.Sprintf("%.0f%%", 100*float64(cut.bytes[name])/float64(max(total, 1)))})
		}
	}
	return rows
}

func timeRows(r foretick.Report) [][2]string {
	const shown = 20
	if len(r.Systems) == 0 {
		return [][2]string{{notProfiled, ""}}
	}
	micros := map[string]int{}
	for _, s := range r.Systems {
		micros[s.Name] += s.Micros
	}
	perTick := func(us int) string { return fmt.Sprintf("%.1f µs a tick", float64(us)/float64(max(r.Ticks, 1))) }
	names, total := ranked(micros)
	rows := [][2]string{{"SYSTEM", perTick(total)}}
	for _, name := range names[:min(len(names), shown)] {
		rows = append(rows, [2]string{"   " + name, perTick(micros[name])})
	}
	return rows
}

// ranked returns the names, largest first, and their sum.
func ranked(amounts map[string]int) (names []string, total int) {
	names = slices.Sorted(maps.Keys(amounts))
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(amounts[b], amounts[a]) })
	for _, n := range amounts {
		total += n
	}
	return names, total
}
