package view

import (
	"fmt"
	"testing"
)

func TestAFieldTakesJoinersAndErasesWholeCharacters(t *testing.T) {
	name := edit{typed: "山\u3000\u202ee\u0301👩\u200d🚀"}.applyTo("", 64)
	for _, want := range []string{"山\u3000e\u0301👩\u200d🚀", "山\u3000e\u0301", "山\u3000", "山", "", ""} {
		if name != want {
			t.Fatalf("got %+q; want %+q", name, want)
		}
		name = edit{erase: true}.applyTo(name, 64)
	}
	if got := (edit{whole: new("two\nlines 你好")}).applyTo("old", 14); got != "two lines 你" {
		t.Errorf("a paste gave %q", got)
	}
}

// A longForm has a choice, a field, and then buttons.
type longForm struct {
	form
	all        []row
	pressed, n int
	text       string
}

func newLongForm() *longForm {
	f := &longForm{form: form{corner: pixels(100, 200), width: 500, visible: 10}, pressed: -1, n: 1, text: "é"}
	f.all = []row{pick("n", "", &f.n, upTo(2), func(int) string { return "" }), field("text", "", "", &f.text, 5)}
	for i := 2; i < 30; i++ {
		f.all = append(f.all, button(fmt.Sprint(i), "", func() { f.pressed = i }))
	}
	return f
}

func (f *longForm) do(g gesture) {
	f.set(f.all)
	f.apply(g)
	f.set(f.all)
}

func TestAFormScrollsAndFollowsTheMouse(t *testing.T) {
	f := newLongForm()
	f.do(gesture{click: true, pointer: pixels(350, 205)})
	f.do(gesture{moved: true, pointer: pixels(350, 205+rowPitch)})
	f.do(gesture{edit: edit{erase: true, typed: "a\nbéc"}})
	f.do(gesture{click: true, pointer: pixels(50, 200+3*rowPitch)})
	if f.n != 0 || f.text != "a bé" || f.pressed != -1 {
		t.Errorf("got %d, %q and %d", f.n, f.text, f.pressed)
	}
	f.do(gesture{down: -1})
	f.do(gesture{down: -1})
	if f.do(gesture{click: true, pointer: pixels(350, 205)}); f.pressed != 30-f.visible {
		t.Errorf("from the end of the list, a click at the top pressed %d", f.pressed)
	}
}

func TestAFingerSwipesAListAndTapsARow(t *testing.T) {
	f, finger := newLongForm(), stroke{}
	touch := func(events ...touchEvent) {
		var g gesture
		finger.hear(events, &g)
		f.do(g)
	}
	at := func(kind touchKind, line int) touchEvent {
		return touchEvent{kind, 7, pixels(150, float64(205+line*rowPitch))}
	}
	touch(at(fingerLanded, 6), at(fingerMoved, 5))
	if _, typing := f.typing(pixels(700, 700)); f.focus != 1 || typing {
		t.Errorf("a swipe left the focus on row %d, typing: %v", f.focus, typing)
	}
	touch(at(fingerMoved, 2), at(fingerLifted, 2))
	touch(at(fingerLanded, 0), at(fingerCancelled, 0), at(fingerLifted, 0))
	if f.first != 4 || f.pressed != -1 {
		t.Errorf("a swipe of 4 rows shows row %d first, and pressed %d", f.first, f.pressed)
	}
	if touch(at(fingerLanded, 3), at(fingerLifted, 3)); f.pressed != 7 {
		t.Errorf("a tap pressed %d", f.pressed)
	}
}
