package main

import (
	"github.com/foretick/foretick/assets"
	"github.com/foretick/foretick/view"
)

// The sounds in assets.UrbanFS.
const (
	soundRifle      = "sounds/rifle.wav"
	soundShotgun    = "sounds/shotgun.wav"
	soundExplosion  = "sounds/explosion.wav"
	soundReload     = "sounds/reload.wav"
	soundEmpty      = "sounds/empty.wav"
	soundHit        = "sounds/hit.wav"
	soundHurt       = "sounds/hurt.wav"
	soundDeath      = "sounds/death.wav"
	soundPickup     = "sounds/pickup.wav"
	soundDoor       = "sounds/door.wav"
	soundJump       = "sounds/jump.wav"
	soundRoundStart = "sounds/round_start.wav"
	soundRoundEnd   = "sounds/round_end.wav"
)

func loadSounds() (*view.SoundBank, error) {
	return view.LoadSoundBank(assets.UrbanFS,
		soundRifle, soundShotgun, soundExplosion, soundReload, soundEmpty, soundHit,
		soundHurt, soundDeath, soundPickup, soundDoor, soundJump, soundRoundStart, soundRoundEnd,
	)
}
