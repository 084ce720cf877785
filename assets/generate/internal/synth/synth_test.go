package synth

import "fmt"

func ExampleWAV() {
	file := WAV(0.5, Voice{Wave: Sine, Length: 1, From: 440, To: 440, Gain: 1})
	fmt.Println(string(file[8:12]), len(file))
	// Output: WAVE 44144
}
