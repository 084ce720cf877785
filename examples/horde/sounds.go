package main

import (
	"github.com/foretick/foretick/assets"
	"github.com/foretick/foretick/view"
)

// The sounds in assets.HordeFS.
const (
	soundShot   = "sounds/horde_shot.wav"
	soundSquash = "sounds/horde_squash.wav"
	soundDig    = "sounds/horde_dig.wav"
	soundBite   = "sounds/horde_bite.wav"
	soundGem    = "sounds/horde_gem.wav"
	soundBlip   = "sounds/horde_blip.wav"
	soundBuy    = "sounds/horde_buy.wav"
	soundWave   = "sounds/horde_wave.wav"
	soundClear  = "sounds/horde_clear.wav"
	soundOver   = "sounds/horde_over.wav"
)

func loadSounds() (*view.SoundBank, error) {
	return view.LoadSoundBank(assets.HordeFS,
		soundShot, soundSquash, soundDig, soundBite, soundGem, soundBlip,
		soundBuy, soundWave, soundClear, soundOver,
	)
}
