package schema

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick/internal/revision"
)

func TestABoundWithAUnitIsForADuration(t *testing.T) {
	type withUnits struct {
		Wait time.Duration `net:"min=100ms,max=2s"`
	}
	type inNanoseconds struct {
		Wait time.Duration `net:"min=100000000,max=2000000000"`
	}
	type misused struct {
		Count int32 `net:"max=2s"`
	}
	describe := func(of reflect.Type) string {
		table, err := Compile(of, Plain, Options{Scale: 1, Revision: revision.Newest})
		if err != nil {
			return err.Error()
		}
		var b strings.Builder
		table.Describe(&b, "")
		return b.String()
	}
	if got, want := describe(reflect.TypeFor[withUnits]()), describe(reflect.TypeFor[inNanoseconds]()); got != want || !strings.Contains(got, "min") {
		t.Errorf("got %q; want %q", got, want)
	}
	if got := describe(reflect.TypeFor[misused]()); !strings.Contains(got, "is for a time.Duration") {
		t.Errorf("a count with a unit gave %q", got)
	}
}
