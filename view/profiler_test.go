package view

import (
	"slices"
	"testing"

	"github.com/foretick/foretick"
)

func TestTheProfilerPagesPutTheLargestFirst(t *testing.T) {
	r := foretick.Report{Model: foretick.Server, Ticks: 10}
	if byteRows(r)[0][0] != notProfiled || timeRows(r)[0][0] != notProfiled {
		t.Error("with nothing counted, the pages do not say how to count")
	}
	r.Traffic = &foretick.Traffic{Tiers: map[string]int{"critical": 1000, "important": 3000}}
	r.Systems = []foretick.SystemTime{{Name: "a", Micros: 10}, {Name: "b", Micros: 50}}
	if got, want := byteRows(r), [][2]string{{"TIER", "4.0 kB"}, {"   important", "75%"}, {"   critical", "25%"}}; !slices.Equal(got[:3], want) || len(got) != 8 {
		t.Errorf("got %v; want %v and five more headings", got, want)
	}
	if got := timeRows(r); got[0][1] != "6.0 µs a tick" || got[1] != [2]string{"   b", "5.0 µs a tick"} {
		t.Errorf("got %v; want the total, and then b", got)
	}
}
