// Package synth makes short sound effects from tones and filtered noise, with
// the same samples on every platform.
package synth

import (
	"encoding/binary"
	"math"

	"github.com/foretick/foretick/assets/generate/internal/paint"
	"github.com/foretick/foretick/geom"
)

const rate = 22050 // samples a second

// A Wave is the timbre of a voice.
type Wave int

// The waves.
const (
	Sine  Wave = iota
	Reed       // a sine with odd harmonics
	Noise      // whose pitch is the cut-off of a low-pass filter
)

// A Voice is one note, which strikes and then dies away.
type Voice struct {
	Wave          Wave
	Start, Length float64 // seconds
	From, To      float64 // Hz, gliding over Length
	Gain          float64 // relative to the other voices
}

// WAV mixes voices into a 16-bit mono file whose loudest sample is peak, out of 1.
func WAV(peak float64, voices ...Voice) []byte {
	var mix []float64
	for i, v := range voices {
		start, n := int(v.Start*rate), int(v.Length*rate)
		mix = append(mix, make([]float64, max(start+n-len(mix), 0))...)
		v.add(mix[start:start+n], i)
	}
	loudest := 1e-9
	for _, s := range mix {
		loudest = max(loudest, math.Abs(s))
	}
	le, size := binary.LittleEndian, uint32(2*len(mix))
	out := append(le.AppendUint32([]byte("RIFF"), 36+size), "WAVEfmt "...)
	for _, word := range []uint32{16, 1<<16 | 1, rate, 2 * rate, 16<<16 | 2} { // PCM, one channel, two bytes a sample
		out = le.AppendUint32(out, word)
	}
	out = le.AppendUint32(append(out, "data"...), size)
	for _, s := range mix {
		out = le.AppendUint16(out, uint16(int16(s/loudest*peak*math.MaxInt16)))
	}
	return out
}

func (v Voice) add(mix []float64, seed int) {
	const attack = rate / 1000 // samples; any shorter would click
	var phase, rough, smooth float64
	for i := range mix {
		t := float64(i) / float64(len(mix))
		step := float64(v.From * geom.Pow(v.To/v.From, t) * (2 * math.Pi / rate))
		phase += step
		sample := geom.Sin(phase)
		switch v.Wave {
		case Reed:
			sample += geom.Sin(float64(3*phase))/3 + geom.Sin(float64(5*phase))/7
		case Noise:
			follow := 1 - geom.Exp(-step)
			rough = geom.Lerp(rough, float64(paint.Noise(i, seed, 2001)-1000)/1000, follow)
			smooth = geom.Lerp(smooth, rough, follow)
			sample = 2 * smooth / math.Sqrt(follow) // as loud at any cut-off
		}
		mix[i] += float64(sample * v.Gain * min(float64(i)/attack, 1) * geom.Exp(float64(-3.5*t)) * (1 - t))
	}
}
