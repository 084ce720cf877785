package main

import (
	"github.com/foretick/foretick/assets"
	"github.com/foretick/foretick/view"
)

// The sounds in assets.DuelFS.
const (
	soundBolt   = "sounds/space_bolt.wav"
	soundLaunch = "sounds/space_launch.wav"
	soundShield = "sounds/space_shield.wav"
	soundHull   = "sounds/space_hull.wav"
	soundBlast  = "sounds/space_blast.wav"
	soundWreck  = "sounds/space_wreck.wav"
	soundEngine = "sounds/space_engine.wav"
	soundBump   = "sounds/space_bump.wav"
	soundStart  = "sounds/space_start.wav"
	soundWin    = "sounds/space_win.wav"
	soundLose   = "sounds/space_lose.wav"
)

func loadSounds() (*view.SoundBank, error) {
	return view.LoadSoundBank(assets.DuelFS,
		soundBolt, soundLaunch, soundShield, soundHull, soundBlast, soundWreck,
		soundEngine, soundBump, soundStart, soundWin, soundLose,
	)
}
