package view

import (
	"strings"
	"testing"

	"github.com/foretick/foretick/assets"
)

func TestABankPlaysWhereAnEntityIs(t *testing.T) {
	const hit = "sounds/hit.wav"
	bank, err := LoadSoundBank(assets.FS, hit)
	if err != nil {
		t.Fatal(err)
	}
	s, seeds := sown(t, 30)
	f := &Frame{Context: s.Context(), Camera: Camera{Height: 10}}
	f.Speaker.open.Do(func() {}) // so that no device is opened
	bank.PlayOn(f, hit, 1, seeds[5])
	bank.PlayOn(f, hit, 1, seeds[29]) // too far to hear
	bank.PlayOn(f, hit, 1, 0)
	if voices := f.Speaker.mixer.voices; len(voices) != 1 || voices[0].gain[0] >= voices[0].gain[1] {
		t.Errorf("%d voices play; want one, on the right", len(voices))
	}
	defer func() {
		if message, _ := recover().(string); !strings.Contains(message, hit) {
			t.Errorf("an unknown name panicked with %q", message)
		}
	}()
	bank.Play(f, "hit", 1)
}
