package main

import (
	"github.com/foretick/foretick/assets"
	"github.com/foretick/foretick/view"
)

// The sounds in assets.CarBallFS.
const (
	soundKick   = "sounds/car_kick.wav"
	soundBoost  = "sounds/car_boost.wav"
	soundBeep   = "sounds/car_beep.wav"
	soundGo     = "sounds/car_go.wav"
	soundGoal   = "sounds/car_goal.wav"
	soundThud   = "sounds/space_bump.wav"
	soundCrash  = "sounds/space_hull.wav"
	soundPad    = "sounds/pickup.wav"
	soundFinish = "sounds/round_end.wav"
)

func loadSounds() (*view.SoundBank, error) {
	return view.LoadSoundBank(assets.CarBallFS, soundKick, soundBoost, soundBeep, soundGo, soundGoal, soundThud, soundCrash, soundPad, soundFinish)
}
