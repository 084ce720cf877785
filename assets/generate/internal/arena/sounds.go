package arena

import (
	"github.com/foretick/foretick/assets/generate/internal/pack"
	"github.com/foretick/foretick/assets/generate/internal/synth"
)

func addSounds(files pack.Files) {
	slide := func(w synth.Wave, length, from, to, gain float64) synth.Voice {
		return synth.Voice{Wave: w, Length: length, From: from, To: to, Gain: gain}
	}
	note := func(w synth.Wave, start, length, hz float64) synth.Voice {
		return synth.Voice{Wave: w, Start: start, Length: length, From: hz, To: hz, Gain: 1}
	}
	const sine, reedy, noise = synth.Sine, synth.Reed, synth.Noise
	for name, wav := range map[string][]byte{
		"swing":   synth.WAV(0.4, slide(noise, 0.18, 700, 4500, 1)),
		"bow":     synth.WAV(0.4, slide(reedy, 0.12, 260, 170, 1), slide(noise, 0.16, 5000, 1800, 0.5)),
		"spell":   synth.WAV(0.4, slide(sine, 0.35, 440, 1320, 1), slide(sine, 0.35, 663, 1990, 0.6), slide(noise, 0.3, 2000, 6000, 0.2)),
		"hit":     synth.WAV(0.5, slide(noise, 0.08, 2600, 500, 1), slide(sine, 0.11, 190, 70, 1.2)),
		"blast":   synth.WAV(0.8, slide(noise, 0.7, 1800, 90, 1), slide(sine, 0.5, 110, 35, 1.3)),
		"heal":    synth.WAV(0.4, note(sine, 0, 0.3, 523), note(sine, 0.08, 0.3, 659), note(sine, 0.16, 0.45, 784)),
		"coin":    synth.WAV(0.35, note(sine, 0, 0.08, 1568), note(sine, 0.06, 0.25, 2093)),
		"fall":    synth.WAV(0.9, slide(noise, 1.5, 900, 60, 1), slide(sine, 1, 70, 28, 1.2), note(noise, 0.25, 0.3, 700), note(noise, 0.55, 0.4, 400)),
		"refusal": synth.WAV(0.3, note(reedy, 0, 0.08, 185), note(reedy, 0.09, 0.13, 147)),
		"horn":    synth.WAV(0.5, note(reedy, 0, 0.3, 196), note(reedy, 0.22, 0.7, 294), note(sine, 0.22, 0.7, 147)),

		"cleave":  synth.WAV(0.6, slide(noise, 0.32, 5000, 500, 1), slide(sine, 0.25, 1900, 1750, 0.2)),
		"charge":  synth.WAV(0.7, slide(noise, 0.12, 400, 3000, 0.7), note(sine, 0.08, 0.25, 75), note(noise, 0.08, 0.2, 900)),
		"bulwark": synth.WAV(0.5, note(sine, 0, 0.5, 392), note(sine, 0, 0.4, 1082), note(sine, 0, 0.2, 2117)),
		"quake":   synth.WAV(0.7, slide(noise, 0.38, 420, 70, 1), slide(sine, 0.35, 62, 38, 1)),
		"pierce":  synth.WAV(0.5, slide(reedy, 0.16, 180, 110, 1), slide(sine, 0.34, 2600, 1100, 0.4), slide(noise, 0.3, 7000, 1500, 0.5)),
		"tumble":  synth.WAV(0.4, slide(noise, 0.16, 300, 1600, 1), note(noise, 0.15, 0.1, 500)),
		"venom":   synth.WAV(0.4, slide(sine, 0.1, 300, 900, 1), note(sine, 0.08, 0.07, 520), note(noise, 0.04, 0.2, 6000)),
		"barrage": synth.WAV(0.4, slide(reedy, 0.08, 420, 240, 1), slide(noise, 0.1, 6000, 2500, 0.7)),
		"frost":   synth.WAV(0.4, note(sine, 0, 0.2, 2637), note(sine, 0.04, 0.2, 1976), note(sine, 0.08, 0.25, 3136), slide(noise, 0.3, 8000, 3000, 1)),
		"blink":   synth.WAV(0.4, slide(sine, 0.16, 300, 2400, 1), note(sine, 0.12, 0.18, 1760)),
		"meteor":  synth.WAV(0.5, slide(sine, 0.9, 1500, 250, 0.6), slide(noise, 0.9, 600, 2400, 1)),
	} {
		files["sounds/"+name+".wav"] = wav
	}
}
