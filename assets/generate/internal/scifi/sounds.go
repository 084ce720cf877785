package scifi

import (
	"github.com/foretick/foretick/assets/generate/internal/pack"
	"github.com/foretick/foretick/assets/generate/internal/synth"
)

func addSounds(files pack.Files) {
	voice := func(w synth.Wave) func(start, length, from, to, gain float64) synth.Voice {
		return func(start, length, from, to, gain float64) synth.Voice {
			return synth.Voice{Wave: w, Start: start, Length: length, From: from, To: to, Gain: gain}
		}
	}
	sine, reed, noise := voice(synth.Sine), voice(synth.Reed), voice(synth.Noise)
	add := func(name string, peak float64, voices ...synth.Voice) {
		files["sounds/space_"+name+".wav"] = synth.WAV(peak, voices...)
	}
	add("bolt", 0.45, reed(0, 0.18, 1500, 240, 1), sine(0, 0.1, 300, 110, 0.6), noise(0, 0.03, 7000, 3000, 0.3))
	add("launch", 0.7, sine(0, 0.2, 150, 50, 1.2), noise(0.03, 0.8, 400, 3500, 0.7), reed(0.05, 0.7, 110, 440, 0.3))
	add("shield", 0.45, sine(0, 0.25, 880, 1320, 1), sine(0, 0.25, 905, 1290, 0.8), noise(0, 0.05, 6000, 4000, 0.3))
	add("hull", 0.6, noise(0, 0.12, 4000, 600, 1), reed(0, 0.2, 173, 140, 0.7), sine(0, 0.22, 611, 590, 0.4))
	add("blast", 0.9, noise(0, 0.15, 6000, 800, 0.8), sine(0, 0.6, 120, 30, 1.3), noise(0.02, 0.9, 900, 80, 1))
	add("wreck", 0.95, noise(0, 0.3, 7000, 500, 0.8), sine(0, 1.4, 80, 24, 1.4), noise(0.18, 1.7, 1200, 50, 1), reed(0, 0.9, 700, 50, 0.3))
	add("engine", 0.3, noise(0, 0.4, 260, 200, 1), sine(0, 0.4, 58, 55, 0.5))
	add("bump", 0.5, sine(0, 0.22, 110, 45, 1), noise(0, 0.14, 900, 200, 0.7))
	add("start", 0.5, reed(0, 0.2, 440, 440, 1), reed(0.12, 0.2, 587, 587, 1), reed(0.24, 0.8, 880, 880, 1), sine(0.24, 0.8, 220, 220, 0.9))
	add("win", 0.5, reed(0, 0.3, 587, 587, 1), reed(0.16, 0.3, 740, 740, 1), reed(0.32, 1.1, 880, 880, 1), sine(0.32, 1.1, 1175, 1175, 0.6), sine(0.32, 1.1, 294, 294, 0.8))
	add("lose", 0.5, reed(0, 0.4, 349, 349, 1), reed(0.25, 0.4, 294, 294, 1), reed(0.5, 1, 220, 208, 1), sine(0.5, 1, 110, 104, 0.9))
}
