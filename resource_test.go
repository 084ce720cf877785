package foretick_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
)

// Reading a component as a resource would add it to that world alone, which is a desync.
func TestOnlyARegisteredResourceCanBeRead(t *testing.T) {
	type Best struct{ N int8 }
	for name, register := range map[string]func(*foretick.Game){
		"unregistered": func(*foretick.Game) {},
		"a component":  foretick.Replicate[Best],
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, "Best is not a resource") || !strings.Contains(got, "ReplicateResource") {
					t.Errorf("got %q; want the type and the remedy", got)
				}
			}()
			g := foretick.NewGame("best")
			register(g)
			g.AddSystem(foretick.Present, "hud", func(c *foretick.Context) { ecs.Resource[Best](c.World()) })
			ticks(g, foretick.Controls{}, 1)
		})
	}
}
