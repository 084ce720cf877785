package vet

import (
	"math"
	"reflect"
	"testing"

	"github.com/foretick/foretick/internal/revision"
	"github.com/foretick/foretick/internal/schema"
)

func TestRoundingAgreesWithTheSchema(t *testing.T) {
	const scale, change = 32, 0.7311
	for _, tags := range []string{
		"", "step=0.01", "step=1/64,view=1/8", "step=1, step=0.1", "step=1,exact", "length,step=1,exact,step=0.1",
		"length,step=1/64", "angle=6", "angle=6,step=0.5", "length,step=1,angle=9",
	} {
		field := reflect.StructField{Name: "F", Type: reflect.TypeFor[float64](), Tag: reflect.StructTag(`net:"` + tags + `"`)}
		compiled, err := schema.Compile(reflect.StructOf([]reflect.StructField{field}), schema.Plain, schema.Options{Scale: scale, Revision: revision.Newest})
		if err != nil {
			t.Fatal(err)
		}
		value := compiled.New()
		*(*float64)(value) = change
		compiled.Round(value)
		want := math.Abs(*(*float64)(value)/change - 1)
		if got := distortion(change, parseStep(tags).width(scale)); math.Abs(got-want) > 1e-9 {
			t.Errorf("%q distorts by %v; the schema does by %v", tags, got, want)
		}
	}
}

func TestTheRemedyIsTheCoarsestStepThatWillDo(t *testing.T) {
	for _, c := range []struct {
		tags    string
		changes []float64
		want    string
	}{
		{"step=0.01", []float64{0.004}, "tag it step=0.001,view=0.01"},
		{"step=0.01", []float64{0.004, 0.0004}, "tag it step=0.0001,view=0.01"},
		{"step=1/64,view=1/8", []float64{1.0 / 256}, "tag it step=1/256,view=1/8"},
		{"angle=8", []float64{2 * math.Pi / 1024}, "tag it angle=10,view=8"},
		{"angle=30", []float64{1e-12}, "tag it exact"},
	} {
		if got := parseStep(c.tags).remedy(c.changes, 1); got != c.want {
			t.Errorf("%q with changes of %v: got %q; want %q", c.tags, c.changes, got, c.want)
		}
	}
}
