package layout_test

import (
	"reflect"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/accounts"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/internal/layout"
	"github.com/foretick/foretick/internal/layout/testdata/store"
)

func TestOnlyTheFrameworksOwnPackagesGoByAnotherName(t *testing.T) {
	for want, typ := range map[string]reflect.Type{
		"foretick.Transform": reflect.TypeFor[foretick.Transform](),
		"foretick.Status":    reflect.TypeFor[foretick.EventStatus](),
		"components.List[foretick.WriteID,[2]foretick.WriteID]": reflect.TypeFor[components.List[accounts.WriteID, [2]accounts.WriteID]](),
		"components.List[foretick.Status,[2]foretick.Status]":   reflect.TypeFor[components.List[foretick.EventStatus, [2]foretick.EventStatus]](),
		"[]foretick.Row": reflect.TypeFor[[]accounts.Row](),
		"[2]ecs.Entity":  reflect.TypeFor[[2]ecs.Entity](),
		"store.Item":     reflect.TypeFor[store.Item](),
		"components.List[ecs.Entity,[2]ecs.Entity]": reflect.TypeFor[components.List[ecs.Entity, [2]ecs.Entity]](),
		"components.List[store.Item,[2]store.Item]": reflect.TypeFor[components.List[store.Item, [2]store.Item]](),
	} {
		if got := layout.Name(typ); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
