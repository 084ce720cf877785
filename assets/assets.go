// Package assets embeds the maps, sprites and sounds of the example games. All
// are made by "go run ./assets/generate".
package assets

import "embed"

// FS holds maps, sprites and sounds, each in a directory of that name. Sounds are
// 16-bit mono WAV at 22,050 Hz.
//
//go:embed maps sprites sounds
var FS embed.FS

// These hold the parts of FS that one game uses. A game that names
// only its own links no other's, which matters to a browser's download.
var (
	//go:embed maps sprites/urban.png
	//go:embed sounds/rifle.wav sounds/shotgun.wav sounds/explosion.wav sounds/reload.wav sounds/empty.wav sounds/hit.wav sounds/hurt.wav
	//go:embed sounds/death.wav sounds/pickup.wav sounds/door.wav sounds/jump.wav sounds/round_*.wav
	UrbanFS embed.FS

	//go:embed sprites/space.png sounds/space_*.wav
	DuelFS embed.FS

	//go:embed sprites/horde.png sounds/horde_*.wav
	HordeFS embed.FS

	//go:embed sprites/carball.png sounds/car_*.wav sounds/space_bump.wav sounds/space_hull.wav sounds/pickup.wav sounds/round_end.wav
	CarBallFS embed.FS
)

// CityMap is Urban DM's map, for level.Load. Its "door" objects are unrotated
// rectangles, and its "pickup" objects have a kind: health, ammo, shotgun or grenade.
const CityMap = "maps/city.tmx"

// QuarterMap is nine blocks whose copies join up into a larger city. Its
// "crossing" points are where the middles of two roads meet.
const QuarterMap = "maps/quarter.tmx"

// ArenaFS holds the arena's map, sprites and sounds. It is apart from FS so that
// the linker leaves it out of the other games.
//
//go:embed arena
var ArenaFS embed.FS

// ArenaMap is the arena's map in ArenaFS, the same for both teams when turned
// about its middle. Its "spawn", "shop", "core" and "tower" points have a team,
// its two "lane" polylines run from team 1 to team 2, and "brush" is a rectangle.
const ArenaMap = "arena/maps/arena.tmx"

// ArenaSprites is the arena's atlas in ArenaFS, at 64 pixels to the metre.
const ArenaSprites = "arena/sprites.png"
