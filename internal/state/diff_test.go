package state

import (
	"math"
	"strings"
	"testing"

	"github.com/foretick/foretick/ecs"
)

func TestDiffNamesWhatDiffers(t *testing.T) {
	_, first, second := fleet()
	for want, alter := range map[string]func(w *ecs.World){
		"ship, field Hull: -80 vs 75":   func(w *ecs.World) { ecs.Get[ship](w, first).Hull = 75 },
		"field Cargo[3]: 0 vs 9":        func(w *ecs.World) { ecs.Get[ship](w, second).Cargo[3] = 9 },
		"field Speed: 0 vs -0":          func(w *ecs.World) { ecs.Get[ship](w, second).Speed = math.Copysign(0, -1) },
		"resources, ":                   func(w *ecs.World) { ecs.Resource[score](w).Points++ },
		"flagship: present vs absent":   func(w *ecs.World) { ecs.Remove[flagship](w, second) },
		first.String() + ": present vs": func(w *ecs.World) { w.Despawn(first) },
		"id allocator":                  func(w *ecs.World) { w.Despawn(w.Spawn()) },
	} {
		a, _, _ := fleet()
		b, _, _ := fleet()
		if d := Diff(capture(a), capture(b)); len(d) != 0 {
			t.Fatalf("equal worlds differ: %v", d)
		}
		alter(b)
		if d := Diff(capture(a), capture(b)); len(d) != 1 || !strings.Contains(d[0].String(), want) {
			t.Errorf("got %v; want one difference with %q", d, want)
		}
	}
}

func TestDiffTellsTwoNaNsApart(t *testing.T) {
	a, first, _ := fleet()
	b, _, _ := fleet()
	ecs.Get[ship](a, first).Speed = math.Float64frombits(0x7ff8000000000001)
	ecs.Get[ship](b, first).Speed = math.Float64frombits(0x7ff8000000000002)
	if d := Diff(capture(a), capture(b)); len(d) != 1 || d[0].A == d[0].B {
		t.Errorf("got %v; want one difference whose values read differently", d)
	}
}
