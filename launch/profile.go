package launch

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"text/tabwriter"

	"github.com/foretick/foretick"
)

// A cut is one way of dividing up the bytes.
type cut struct {
	heading string
	bytes   *map[string]int
}

func cuts(t *foretick.Traffic) []cut {
	return []cut{
		{"component", &t.Components}, {"field", &t.Fields}, {"entity kind", &t.Kinds},
		{"tier", &t.Tiers}, {"command", &t.Commands}, {"event", &t.Events},
	}
}

func addTraffic(sum, more *foretick.Traffic) *foretick.Traffic {
	if more == nil {
		return sum
	}
	sum = cmp.Or(sum, &foretick.Traffic{})
	for i, to := range cuts(sum) {
		if *to.bytes == nil {
			*to.bytes = map[string]int{}
		}
		for name, n := range *cuts(more)[i].bytes {
			(*to.bytes)[name] += n
		}
	}
	return sum
}

func printProfile(out io.Writer, r foretick.Report) {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	printTimes(w, r)
	if r.Traffic != nil {
		for _, c := range cuts(r.Traffic) {
			printBytes(w, c.heading, *c.bytes)
		}
	}
	_ = w.Flush() // there is nowhere left to report a broken standard error
}

func percent(part, whole int) float64 { return 100 * float64(part) / float64(max(whole, 1)) }

// printTimes lists the systems that ran, dearest first.
func printTimes(w io.Writer, r foretick.Report) {
	systems, total := slices.Clone(r.Systems), 0
	slices.SortStableFunc(systems, func(a, b foretick.SystemTime) int { return cmp.Compare(b.Micros, a.Micros) })
	systems = slices.DeleteFunc(systems, func(s foretick.SystemTime) bool { return s.Micros == 0 })
	for _, s := range systems {
		total += s.Micros
	}
	fmt.Fprintf(w, "system\tphase\t%9s\t%9s\t%6s\n", "total ms", "µs/tick", "share")
	for _, s := range append(systems, foretick.SystemTime{Name: "all systems", Micros: total}) {
		us := float64(s.Micros)
		fmt.Fprintf(w, "%s\t%s\t%9.1f\t%9.1f\t%5.1f%%\n", s.Name, s.Phase, us/1000, us/float64(max(r.Ticks, 1)), percent(s.Micros, total))
	}
}

// printBytes lists the largest items of a cut. The report has them all.
func printBytes(w io.Writer, heading string, bytes map[string]int) {
	const shown = 12
	names, total := slices.Sorted(maps.Keys(bytes)), 0
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(bytes[b], bytes[a]) })
	for _, n := range bytes {
		total += n
	}
	if total == 0 {
		return
	}
	fmt.Fprintf(w, "\n%10s  %6s  %s\n", "bytes", "share", heading)
	rest := total
	for _, name := range names[:min(len(names), shown)] {
		fmt.Fprintf(w, "%10d  %5.1f%%  %s\n", bytes[name], percent(bytes[name], total), name)
		rest -= bytes[name]
	}
	if len(names) > shown {
		fmt.Fprintf(w, "%10d  %5.1f%%  %d others\n", rest, percent(rest, total), len(names)-shown)
	}
}
