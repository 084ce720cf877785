package docs_test

import (
	"errors"
	"log"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
)

func Example_visibility() {
	type Hero struct {
		Health int32
		Mana   int32 `net:"team"`
		Gold   int32 `net:"owner"`
	}
	foretick.Replicate[Hero](g)
	g.AddMode(foretick.Mode{Name: "roam", Profile: foretick.Profile{InterestRadius: 60}})

	var at geom.Vec3
	ward := c.Spawn(player)
	ecs.Set(c.World(), ward, foretick.Transform{Pos: at})
	ecs.Set(c.World(), ward, foretick.Unpredicted{})
	ecs.Set(c.World(), ward, foretick.Vision{Radius: 12, Shared: true})

	spy, finder := ward, player+1
	// Invisible, but to its own team and to whoever has found it out.
	err := errors.Join(
		c.Hide(spy, foretick.ToAll()),
		c.Reveal(spy, foretick.ToOwnersTeam()),
		c.Reveal(spy, foretick.ToPlayers(finder)),
	)

	// Seen by the usual rules again.
	ecs.Remove[foretick.Visibility](c.World(), spy)
	log.Print(err)
}
