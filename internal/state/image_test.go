package state

import (
	"bytes"
	"math"
	"strings"
	"testing"

	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/internal/store"
)

type ship struct {
	Hull   int16
	Docked bool
	Speed  float64
	Target ecs.Entity
	Name   [8]uint8
	Cargo  [6]uint32
}

type flagship struct{}

type score struct{ Points int }

func emptyWorld() *ecs.World {
	w := ecs.NewWorld()
	store.ComponentOf[ship]((*store.World)(w))
	store.ComponentOf[flagship]((*store.World)(w))
	store.ComponentOf[score]((*store.World)(w))
	return w
}

// fleet has two tables, a reference, a freed id and a resource.
func fleet() (w *ecs.World, first, second ecs.Entity) {
	w = emptyWorld()
	first, second = w.Spawn(), w.Spawn()
	w.Despawn(w.Spawn())
	ecs.Set(w, first, ship{Hull: -80, Docked: true, Speed: 1.5, Target: second, Name: [8]uint8{'A', 'r', 'g', 'o'}})
	ecs.Set(w, second, ship{Hull: 5, Cargo: [6]uint32{7}})
	ecs.Set(w, second, flagship{})
	ecs.Resource[score](w).Points = math.MinInt32
	w.Advance()
	return w, first, second
}

func snapshot(w *ecs.World) *store.Snapshot {
	var s store.Snapshot
	(*store.World)(w).Save(&s)
	return &s
}

func capture(w *ecs.World) *Image { return Capture(snapshot(w)) }

func TestALoadedImageIsTheSameWorld(t *testing.T) {
	from, first, _ := fleet()
	data := capture(from).Bytes()
	im, err := Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	to := emptyWorld()
	if err := im.Load((*store.World)(to)); err != nil {
		t.Fatal(err)
	}
	if to.Hash() != from.Hash() || *ecs.Get[ship](to, first) != *ecs.Get[ship](from, first) {
		t.Errorf("the loaded world differs: %v", Diff(capture(from), capture(to)))
	}
	if !bytes.Equal(capture(to).Bytes(), data) {
		t.Error("the loaded world encodes to other bytes")
	}
	if n := ecs.NewFilter1[ship](to).Changed(ecs.Type[ship]()).Count(); n != 2 {
		t.Errorf("a change filter matches %d ships after the load; want 2", n)
	}
	if a, b := from.Spawn(), to.Spawn(); a != b {
		t.Errorf("the next id is %v in the original and %v in the copy", a, b)
	}
}

func TestAnotherBuildsImageIsRefusedByField(t *testing.T) {
	for want, alter := range map[string]func(*component){
		"and this build does not; use":                   func(c *component) { c.name += "2" },
		"field Keel: the state has it":                   func(c *component) { c.fields[0].name = "Keel" },
		"Speed: the state has entity and this build has": func(c *component) { c.fields[2].entity = true },
		"field Cargo[5]: this build has it":              func(c *component) { c.fields = c.fields[:len(c.fields)-1] },
	} {
		w, _, _ := fleet()
		im, before := capture(w), w.Hash()
		for _, c := range im.components {
			if strings.HasSuffix(c.name, ".ship") {
				alter(c)
			}
		}
		if err := im.Load((*store.World)(w)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v; want %q", err, want)
		}
		if w.Hash() != before {
			t.Errorf("%s: the failed load changed the world", want)
		}
	}
}

func TestPrintShowsTextAndFoldsZeros(t *testing.T) {
	w, _, second := fleet()
	var b strings.Builder
	if err := capture(w).Print(&b); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"resources\n", "Points=-2147483648", "Hull=-80 Docked=true Speed=1.5 Target=" + second.String(), `Name="Argo"`, "Cargo[0]=7 Cargo[1..5]=zero"} {
		if !strings.Contains(b.String(), want) {
			t.Errorf("no %q in\n%s", want, &b)
		}
	}
}

func TestSizesListTheLargestFirst(t *testing.T) {
	w, _, _ := fleet()
	got := Sizes(snapshot(w))
	if len(got) != 3 || !strings.HasSuffix(got[0].Component, ".ship") || got[0].Count != 2 || got[0].Bytes <= got[1].Bytes {
		t.Errorf("got %+v; want two ships first, of three components", got)
	}
}
