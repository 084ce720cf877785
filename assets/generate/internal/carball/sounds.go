package carball

import (
	"github.com/foretick/foretick/assets/generate/internal/pack"
	"github.com/foretick/foretick/assets/generate/internal/synth"
)

// sounds are those that the game does not borrow from the others.
var sounds = map[string][]synth.Voice{
	"kick": {
		{Wave: synth.Sine, Length: 0.18, From: 210, To: 60, Gain: 1.2},
		{Wave: synth.Noise, Length: 0.05, From: 3500, To: 700, Gain: 0.6},
	},
	"boost": {
		{Wave: synth.Noise, Length: 0.35, From: 900, To: 1500, Gain: 1},
		{Wave: synth.Sine, Length: 0.35, From: 75, To: 90, Gain: 0.4},
	},
	"beep": {{Wave: synth.Reed, Length: 0.2, From: 523, To: 523, Gain: 1}},
	"go":   {{Wave: synth.Reed, Length: 0.55, From: 1047, To: 1047, Gain: 1}},
	"goal": {
		{Wave: synth.Sine, Length: 0.5, From: 110, To: 35, Gain: 1.4},
		{Wave: synth.Reed, Start: 0.05, Length: 1.4, From: 233, To: 233, Gain: 0.6},
		{Wave: synth.Reed, Start: 0.05, Length: 1.4, From: 294, To: 294, Gain: 0.5},
		{Wave: synth.Reed, Start: 0.05, Length: 1.4, From: 349, To: 349, Gain: 0.5},
		{Wave: synth.Noise, Start: 0.1, Length: 1.7, From: 1800, To: 900, Gain: 0.8},
	},
}

func addSounds(files pack.Files) {
	for name, voices := range sounds {
		files["sounds/car_"+name+".wav"] = synth.WAV(0.7, voices...)
	}
}
