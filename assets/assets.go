// Package assets embeds the maps, sprites and sounds of the example games. All
// are made by "go run ./assets/generate".
package assets

import (
	"embed"
	"image"
)

// FS holds the files that this package's constants name.
//
//go:embed maps sprites sounds
var FS embed.FS

// CityMap is Urban DM's map, for level.Load. Its "door" objects are unrotated
// rectangles, and its "pickup" objects have a kind: health, ammo, shotgun or grenade.
const CityMap = "maps/city.tmx"

// QuarterMap is nine blocks whose copies join up into a larger city. Its
// "crossing" points are where the middles of two roads meet.
const QuarterMap = "maps/quarter.tmx"

// A Sprite is part of an atlas, in pixels.
type Sprite struct {
	Rect  image.Rectangle
	Pivot image.Point // the point to place and turn it by, from Rect.Min
}

// Sounds in FS, as 16-bit mono WAV at 22,050 Hz.
const (
	SoundRifle      = "sounds/rifle.wav"
	SoundShotgun    = "sounds/shotgun.wav"
	SoundExplosion  = "sounds/explosion.wav"
	SoundReload     = "sounds/reload.wav"
	SoundEmpty      = "sounds/empty.wav"
	SoundHit        = "sounds/hit.wav"
	SoundHurt       = "sounds/hurt.wav"
	SoundDeath      = "sounds/death.wav"
	SoundPickup     = "sounds/pickup.wav"
	SoundDoor       = "sounds/door.wav"
	SoundJump       = "sounds/jump.wav"
	SoundRoundStart = "sounds/round_start.wav"
	SoundRoundEnd   = "sounds/round_end.wav"
)
