// Package revision numbers the built-in data and behaviour. A new match always has the
// newest revision. A replay stores its own and is played under it, so that a fix which
// changes a hash refuses no stored replay. Nothing else can ask for an old one.
package revision

import (
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/internal/store"
)

// A Revision is one state of all that is built in and can change a hash.
type Revision int

// The revisions that a replay may have.
const (
	First  Revision = 1
	Newest Revision = 2
)

// The fixes, each with the revision that brought it. Code that must do as it once did
// compares the match's revision with one of these, in one place.
const (
	// FineSteps rounds positions, angles, speeds and attributes finely enough for slow
	// change. A field's `rev1` tag has the options that it had before.
	FineSteps Revision = 2
	// ExactRanges keeps a field inside its tag's range whatever the range is, and leaves
	// the empty slots of a list at zero.
	ExactRanges Revision = 2
	// SecretSeed keeps the seed of the sequential streams from clients.
	SecretSeed Revision = 2
	// FreshNear has Near follow what a system does between its calls.
	FreshNear Revision = 2
	// CountedSpread takes a shot's spread from the count of shots that were accepted.
	CountedSpread Revision = 2
	// ClearOfSolids keeps lifts and spawn points from putting a walker inside a solid.
	ClearOfSolids Revision = 2
	// MovingObstacles has an obstacle carry a walker that stands on it, and push one that it runs into.
	MovingObstacles Revision = 2
	// ScaledLevels gives a level's solids and spawn points in the game's units.
	ScaledLevels Revision = 2
	// CompactSpawnRow places players by how many there are, and not by their ids.
	CompactSpawnRow Revision = 2
	// ShortReports gives a small number few bits in an event, a result or the stored settings.
	ShortReports Revision = 2
	// SteadyStatics is the first revision whose levels have the bytes that they have now.
	SteadyStatics Revision = 2
	// WholeExport has a save that a tick makes keep what players own, and the distance of its ticks.
	WholeExport Revision = 2
	// ImportedChunks has a save's chunks of a grid take the place of those that were there.
	ImportedChunks Revision = 2
	// StrictImport refuses a save of which something would be lost.
	StrictImport Revision = 2
	// NoOrphans despawns, when the tick ends, a child that was given to a parent who was gone.
	NoOrphans Revision = 2
	// ParkedBodies keeps a player's own body on their team while they possess another.
	ParkedBodies Revision = 2
	// FairCover has an obstacle stop a gun's shot where its shooter drew it, and never shield its own hitbox.
	FairCover Revision = 2
)

// Set gives a world its match's revision.
func Set(w *store.World, r Revision) { ecs.SetStatic((*ecs.World)(w), r) }

// Of returns the revision of a world's match.
func Of(w *ecs.World) Revision {
	r, _ := ecs.Static[Revision](w)
	return r
}
