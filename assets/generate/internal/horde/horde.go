// Package horde is the art of Horde: its sprites and its sounds. A metre is one
// cell of the cave.
//
// A product that feeds a sum is written float64(x*y), as in simulation code, so
// that every platform paints the same pixels.
package horde

import (
	"slices"

	"github.com/foretick/foretick/assets/generate/internal/pack"
	"github.com/foretick/foretick/assets/generate/internal/paint"
	"github.com/foretick/foretick/assets/generate/internal/synth"
)

// pixelsPerMetre is twice what the game draws at, so that a turned sprite stays sharp.
const pixelsPerMetre = 40

// Generate adds the game's files.
func Generate(files pack.Files) error {
	addSounds(files)
	return files.Atlas("sprites/horde.png", "horde", pixelsPerMetre, slices.Concat(portraits(), icons(), cave(), creatures()))
}

func square(name, doc string, side int, draw func(paint.Canvas)) pack.Sprite {
	return pack.Centred(name, doc, side, side, draw)
}

func addSounds(files pack.Files) {
	slide := func(w synth.Wave, length, from, to, gain float64) synth.Voice {
		return synth.Voice{Wave: w, Length: length, From: from, To: to, Gain: gain}
	}
	// tune plays notes a gap apart, and lets the last ring.
	tune := func(w synth.Wave, gap, ring float64, notes ...float64) (voices []synth.Voice) {
		for i, hz := range notes {
			voices = append(voices, synth.Voice{Wave: w, Start: float64(i) * gap, Length: gap * 2, From: hz, To: hz, Gain: 1})
		}
		voices[len(notes)-1].Length = ring
		return voices
	}
	for name, wav := range map[string][]byte{
		"shot":   synth.WAV(0.4, slide(synth.Noise, 0.05, 5000, 1200, 0.7), slide(synth.Reed, 0.09, 620, 150, 1)),
		"squash": synth.WAV(0.4, slide(synth.Noise, 0.09, 1400, 300, 1), slide(synth.Sine, 0.07, 180, 420, 0.8)),
		"dig":    synth.WAV(0.6, slide(synth.Sine, 0.08, 2100, 2000, 0.5), slide(synth.Noise, 0.2, 1500, 200, 1), slide(synth.Sine, 0.12, 130, 60, 1)),
		"bite":   synth.WAV(0.8, slide(synth.Reed, 0.25, 330, 90, 1), slide(synth.Noise, 0.5, 2500, 150, 1), slide(synth.Sine, 0.4, 90, 35, 1.2)),
		"gem":    synth.WAV(0.35, tune(synth.Sine, 0.04, 0.2, 1319, 1976)...),
		"blip":   synth.WAV(0.3, tune(synth.Reed, 0.03, 0.07, 523, 659)...),
		"buy":    synth.WAV(0.5, tune(synth.Sine, 0.06, 0.5, 784, 988, 1175, 1568)...),
		"wave":   synth.WAV(0.6, append(tune(synth.Reed, 0.22, 1, 147, 147, 196), slide(synth.Noise, 1.4, 120, 60, 0.8))...),
		"clear":  synth.WAV(0.5, tune(synth.Reed, 0.13, 0.9, 392, 494, 587, 784)...),
		"over":   synth.WAV(0.5, tune(synth.Reed, 0.3, 1.3, 294, 262, 233, 147)...),
	} {
		files["sounds/horde_"+name+".wav"] = wav
	}
}
