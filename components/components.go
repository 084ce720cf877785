// Package components holds the plain data that games and the built-in systems
// share. Systems meet here rather than import each other: one that wants a pawn
// respawned gives it a [Respawn].
//
// The package that uses a component registers it, so a game needs
// foretick.Replicate only for one that it uses by itself.
package components

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
)

// SetCollider makes solid the world's fixed geometry. Call it from Game.OnLoad;
// level.Install does.
func SetCollider(w *ecs.World, solid geom.Collider) { ecs.SetStatic(w, collider{solid}) }

// Collider returns the world's fixed geometry, which is a floor at Z 0 unless
// the game set another.
func Collider(w *ecs.World) geom.Collider {
	if c, _ := ecs.Static[collider](w); c.Collider != nil {
		return c.Collider
	}
	return geom.Floor{}
}

type collider struct{ geom.Collider }

// SpawnPoints is the static resource that says where players may start.
type SpawnPoints []SpawnPoint

// A SpawnPoint is a place to start.
type SpawnPoint struct {
	foretick.Transform
	// Team, unless zero, keeps the point for that team.
	Team Team
}
