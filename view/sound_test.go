package view

import (
	"encoding/binary"
	"math"
	"testing"
	"testing/synctest"
	"time"

	"github.com/foretick/foretick/assets"
)

func TestTheMixerPansLimitsAndFallsSilent(t *testing.T) {
	file, _ := assets.FS.ReadFile("sounds/rifle.wav")
	shot, err := DecodeSound(file)
	if err != nil {
		t.Fatal(err)
	}
	var m mixer
	for range 2 * maxVoices {
		m.add(time.Now().Add(time.Hour), shot, 1, 1)
	}
	out := make([]byte, len(shot.frames)*frameBytes)
	if n, err := m.Read(out); n != len(out) || err != nil {
		t.Fatalf("read %d of %d bytes: %v", n, len(out), err)
	}
	var peak [2]float32
	for i := range len(out) / 4 {
		peak[i%2] = max(peak[i%2], math.Float32frombits(binary.LittleEndian.Uint32(out[4*i:])))
	}
	if peak[0] != 0 || peak[1] < 0.9 || peak[1] > 1 || len(m.voices) != 0 {
		t.Errorf("peaks %v with %d voices left; want it loud, on the right alone, and over", peak, len(m.voices))
	}
}

func TestResamplingKeepsAToneAsItWas(t *testing.T) {
	tone := func(i, rate int) float32 { return float32(math.Sin(2 * math.Pi * 1000 * float64(i) / float64(rate))) }
	for _, rate := range []int{22050, 44100, 48000} {
		in := make([][2]float32, rate/10)
		for i := range in {
			in[i][1] = tone(i, rate)
		}
		out := resample(in, float64(rate)/sampleRate)
		for i := 4; i < sampleRate/10-5; i++ {
			if out[i][0] != 0 || math.Abs(float64(out[i][1]-tone(i, sampleRate))) > 0.002 {
				t.Fatalf("from %d Hz, frame %d is %v; want %v on the right", rate, i, out[i], tone(i, sampleRate))
			}
		}
	}
}

func TestASoundThatTheDeviceWasNotReadyForIsDropped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var m mixer
		long, out := &Sound{make([][2]float32, sampleRate)}, make([]byte, frameBytes)
		m.add(time.Now(), long, 1, 0)
		time.Sleep(time.Second)
		m.add(time.Now(), long, 1, 0)
		for range 2 {
			if _, _ = m.Read(out); len(m.voices) != 1 {
				t.Errorf("%d sounds play; want the fresh one, to its end", len(m.voices))
			}
			time.Sleep(time.Second)
		}
	})
}

func TestAPagesBufferIsAPowerOfTwo(t *testing.T) {
	if frames := pageAhead * sampleRate / time.Second; frames != 2048 {
		t.Errorf("it has %d frames", frames)
	}
}
