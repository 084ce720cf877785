package presets_test

import (
	"fmt"
	"reflect"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/presets"
	"github.com/foretick/foretick/systems/attributes"
)

func Example() {
	g := foretick.NewGame("duel")
	attributes.Install[presets.Ship](g)
	ship := presets.NewShip() // to give a pawn with ecs.Set
	fmt.Println(ship.Hull, "of", ship.MaxHull)
	// Output: 100 of 100
}

// checkSet has the server push a set's first attribute out of range.
func checkSet[T comparable](t *testing.T, fresh T, size int, clamped float64) {
	var changes []attributes.Change
	game := func() *foretick.Game {
		g := foretick.NewGame("sets")
		attributes.Install[T](g)
		attributes.OnChange[T](g, func(_ *foretick.Context, c attributes.Change) { changes = append(changes, c) })
		return g
	}
	nettest.Run(t, game, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		a := m.Join(nettest.Link{RTT: 100 * time.Millisecond})
		m.Ready()
		var e ecs.Entity
		m.InRules(func(c *foretick.Context) {
			e = c.Spawn(a.Player())
			ecs.Set(c.World(), e, fresh)
		})
		m.Run(time.Second)
		if got, n := *ecs.Get[T](a.World(), e), reflect.TypeFor[T]().NumField(); got != fresh || n != size {
			t.Errorf("%+v, of %d values, arrived as %+v", fresh, n, got)
		}
		m.InRules(func(c *foretick.Context) { reflect.ValueOf(ecs.Get[T](c.World(), e)).Elem().Field(0).SetFloat(-500) })
		m.Run(time.Second)
		want := attributes.Change{Entity: e, Name: reflect.TypeFor[T]().Field(0).Name, Old: reflect.ValueOf(fresh).Field(0).Float(), New: clamped}
		if len(changes) != 1 || changes[0] != want {
			t.Errorf("the client heard %+v, want %+v", changes, want)
		}
	})
}

func TestEachSetIsClampedByTheServerAndHeardByAClient(t *testing.T) {
	checkSet(t, presets.NewCombat(), 14, 0)
	checkSet(t, presets.NewHonor(), 9, -100)
	checkSet(t, presets.NewShip(), 11, 0)
	checkSet(t, presets.NewVehicle(), 10, 0)
}
