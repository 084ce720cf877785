package docs_test

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
)

func Example_renumber() {
	g := foretick.NewGame("labels")
	var selected ecs.Entity
	labels := map[ecs.Entity]string{}
	foretick.OnRenumber(g, func(c *foretick.Context, r foretick.Renumbering) {
		selected = r.Of(selected)
		renumbered := map[ecs.Entity]string{}
		for old, label := range labels {
			if now := r.Of(old); now != 0 {
				renumbered[now] = label
			}
		}
		labels = renumbered
	})
}
