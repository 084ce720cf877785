package schema

import (
	"math"
	"reflect"
	"strings"
	"testing"
	"unsafe"

	"github.com/google/go-cmp/cmp"

	"github.com/foretick/foretick/internal/revision"
	"github.com/foretick/foretick/internal/store"
)

type order struct {
	Stick  float64 `net:"min=-1,max=1,step=1/127"`
	Yaw    float64 `net:"angle=10"`
	Slot   uint8   `net:"enum=3"`
	Exact  float32
	Big    int64
	Target store.Entity
	Say    string   `net:"len=8"`
	Path   []uint16 `net:"len=3,max=500"`
}

var newest = Options{Scale: 1, Revision: revision.Newest}

func table[T any](t testing.TB) *Type {
	t.Helper()
	typ, err := Compile(reflect.TypeFor[T](), Request, newest)
	if err != nil {
		t.Fatal(err)
	}
	return typ
}

func TestMessageRoundTrip(t *testing.T) {
	typ := table[order](t)
	want := order{-1, -math.Pi / 2, 2, 0.1, math.MinInt64, store.MakeKey(3, 70000, 1), "héllo", []uint16{1, 500}}
	var got order
	if err := typ.Decode(typ.Encode(unsafe.Pointer(&want)), unsafe.Pointer(&got)); err != nil || !cmp.Equal(got, want) {
		t.Errorf("got %+v, %v; want %+v", got, err, want)
	}
}

func TestCheckNamesTheField(t *testing.T) {
	for want, bad := range map[string]order{
		"Stick is 2, outside -1 to 1":           {Stick: 2},
		"Slot is 3, outside 0 to 2":             {Slot: 3},
		"Exact is not a finite number":          {Exact: float32(math.NaN())},
		"Yaw is not a finite number":            {Yaw: math.Inf(1)},
		"Say has 12 bytes, over its limit of 8": {Say: "far too long"},
		"Say is not UTF-8":                      {Say: "\xff"},
		"Path has 4 items":                      {Path: make([]uint16, 4)},
		"in Path[0], the value is 501, ou":      {Path: []uint16{501}},
	} {
		if err := table[order](t).Check(unsafe.Pointer(&bad)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v; want %q", err, want)
		}
	}
}

func TestRoundingIsStable(t *testing.T) {
	type state struct {
		A float64 `net:"step=0.01"`
		B float32 `net:"step=0.3"`
		C float64 `net:"angle=12"`
	}
	typ := table[state](t)
	for x := -50.0; x < 50; x += 0.0137 {
		once := state{x, float32(x), x}
		typ.Round(unsafe.Pointer(&once))
		twice := once
		typ.Round(unsafe.Pointer(&twice))
		if once != twice || math.Abs(once.A-x) > 0.00501 || once.C < -math.Pi || once.C >= math.Pi {
			t.Fatalf("%v rounds to %+v, then %+v", x, once, twice)
		}
	}
}

func TestBadTagsAreNamed(t *testing.T) {
	for tag, want := range map[string]string{
		"ownr":               `unknown option "ownr"`,
		"step=0":             "above zero",
		"max=3":              "need a step",
		"step=2,view=3":      "whole multiple",
		"angle=8,view=9":     "no greater",
		"step=1,min=2,max=1": "min is above",
	} {
		field := reflect.StructField{Name: "X", Type: reflect.TypeFor[float64](), Tag: reflect.StructTag(`net:"` + tag + `"`)}
		if _, err := Compile(reflect.StructOf([]reflect.StructField{field}), Plain, newest); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("tag %q gave %v; want %q", tag, err, want)
		}
	}
}

func FuzzMessage(f *testing.F) {
	typ := table[order](f)
	f.Add(typ.Encode(unsafe.Pointer(&order{Say: "hi", Path: []uint16{7}})))
	f.Add([]byte{0xff, 0xff, 0xff})
	f.Fuzz(func(t *testing.T, data []byte) {
		var got order
		if typ.Decode(data, unsafe.Pointer(&got)) == nil {
			if err := typ.Check(unsafe.Pointer(&got)); err != nil {
				t.Errorf("decoded %+v, though %v", got, err)
			}
		}
	})
}
