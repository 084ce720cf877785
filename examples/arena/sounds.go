package main

import (
	"github.com/foretick/foretick/assets"
	"github.com/foretick/foretick/view"
)

// The sounds in assets.ArenaFS.
const (
	soundSwing   = "arena/sounds/swing.wav"
	soundBow     = "arena/sounds/bow.wav"
	soundSpell   = "arena/sounds/spell.wav"
	soundHit     = "arena/sounds/hit.wav"
	soundBlast   = "arena/sounds/blast.wav"
	soundHeal    = "arena/sounds/heal.wav"
	soundCoin    = "arena/sounds/coin.wav"
	soundFall    = "arena/sounds/fall.wav"
	soundRefusal = "arena/sounds/refusal.wav"
	soundHorn    = "arena/sounds/horn.wav"

	soundCleave  = "arena/sounds/cleave.wav"
	soundCharge  = "arena/sounds/charge.wav"
	soundBulwark = "arena/sounds/bulwark.wav"
	soundQuake   = "arena/sounds/quake.wav"
	soundPierce  = "arena/sounds/pierce.wav"
	soundTumble  = "arena/sounds/tumble.wav"
	soundVenom   = "arena/sounds/venom.wav"
	soundBarrage = "arena/sounds/barrage.wav"
	soundFrost   = "arena/sounds/frost.wav"
	soundBlink   = "arena/sounds/blink.wav"
	soundMeteor  = "arena/sounds/meteor.wav"
)

func loadSounds() (*view.SoundBank, error) {
	return view.LoadSoundBank(assets.ArenaFS,
		soundSwing, soundBow, soundSpell, soundHit, soundBlast, soundHeal, soundCoin, soundFall, soundRefusal, soundHorn,
		soundCleave, soundCharge, soundBulwark, soundQuake, soundPierce, soundTumble, soundVenom, soundBarrage, soundFrost, soundBlink, soundMeteor,
	)
}
