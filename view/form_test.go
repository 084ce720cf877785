package view

import "testing"

func TestAFieldTakesJoinersAndErasesWholeCharacters(t *testing.T) {
	var name string
	r := field("Name", "", "", &name, 64)
	r.edit(gesture{typed: []rune("山\u3000\u202ee\u0301👩\u200d🚀")})
	for _, want := range []string{"山\u3000e\u0301👩\u200d🚀", "山\u3000e\u0301", "山\u3000", "山", "", ""} {
		if name != want {
			t.Fatalf("got %+q; want %+q", name, want)
		}
		r.edit(gesture{erase: true})
	}
}
