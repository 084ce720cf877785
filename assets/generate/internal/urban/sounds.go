package urban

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
		files["sounds/"+name+".wav"] = synth.WAV(peak, voices...)
	}
	add("rifle", 0.7, noise(0, 0.07, 8000, 2000, 1), sine(0, 0.12, 220, 60, 1), noise(0.01, 0.26, 1500, 300, 0.35))
	add("shotgun", 0.9, noise(0, 0.16, 6000, 900, 1), sine(0, 0.25, 140, 40, 1.2), noise(0.01, 0.5, 1100, 150, 0.6),
		noise(0.38, 0.05, 3000, 2000, 0.25), noise(0.5, 0.05, 4500, 2500, 0.3))
	add("explosion", 0.95, noise(0, 0.2, 5000, 600, 0.8), sine(0, 0.8, 90, 28, 1.2), noise(0.02, 1.4, 700, 60, 1))
	add("reload", 0.45, noise(0, 0.05, 5000, 2500, 0.7), noise(0.08, 0.16, 900, 2200, 0.2), noise(0.45, 0.06, 2500, 1200, 1),
		sine(0.45, 0.06, 320, 180, 0.6), noise(0.68, 0.04, 6000, 3000, 0.7), noise(0.77, 0.06, 4000, 2000, 1))
	add("empty", 0.35, noise(0, 0.025, 7000, 4000, 1), sine(0, 0.04, 1500, 1100, 0.5))
	add("hit", 0.4, sine(0, 0.08, 1760, 1700, 1), sine(0, 0.05, 2640, 2600, 0.5))
	add("hurt", 0.6, reed(0, 0.22, 190, 110, 1), noise(0, 0.1, 1200, 300, 0.8))
	add("death", 0.65, reed(0, 0.7, 220, 55, 1), noise(0.25, 0.25, 500, 100, 0.8), sine(0.25, 0.25, 90, 45, 0.8))
	add("pickup", 0.4, sine(0, 0.14, 659, 659, 1), sine(0.06, 0.14, 880, 880, 1), sine(0.12, 0.28, 1319, 1319, 1))
	add("door", 0.45, noise(0, 0.04, 4000, 2000, 0.7), noise(0.03, 0.35, 400, 1100, 0.45), sine(0.27, 0.12, 130, 80, 0.9))
	add("jump", 0.3, noise(0, 0.14, 600, 1800, 0.7), sine(0, 0.14, 150, 280, 1))
	add("round_start", 0.5, reed(0, 0.25, 392, 392, 1), reed(0.15, 0.25, 523, 523, 1), reed(0.3, 0.8, 784, 784, 1), sine(0.3, 0.8, 392, 392, 0.7))
	add("round_end", 0.5, reed(0, 0.3, 784, 784, 1), reed(0.2, 0.3, 659, 659, 1), reed(0.4, 1.1, 523, 523, 1),
		sine(0.4, 1.1, 392, 392, 0.6), sine(0.4, 1.1, 262, 262, 0.8))
}
