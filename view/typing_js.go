package view

import (
	"fmt"
	"slices"
	"syscall/js"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/foretick/foretick/internal/page"
)

// idleFrames is how many frames an input may go unread, as when its game has lost its world, before it is removed.
const idleFrames = 3

// A keyboard lays one of the page's own inputs over a textField. That brings the caret, paste, input
// methods, a phone's keys and password managers. The zero value is ready.
type keyboard struct {
	input     js.Value // undefined at rest
	label     string
	told      string // the text as it was last read
	composing bool
	idle      int
	stops     []func()
}

func (k *keyboard) read(f textField) edit {
	if !k.input.Truthy() || k.label != f.label {
		k.open(f)
	}
	k.idle = 0
	k.place(f)
	if k.composing {
		return edit{busy: true}
	}
	text := k.input.Get("value").String()
	// The field may have cut or cleaned what it was given, and keys may have come before the input did.
	if text == k.told {
		text = f.text
	}
	text += string(ebiten.AppendInputChars(nil))
	if k.told = text; text != k.input.Get("value").String() {
		k.input.Set("value", text)
	}
	return edit{whole: &text}
}

func (k *keyboard) open(f textField) {
	k.rest()
	document := js.Global().Get("document")
	input := document.Call("createElement", "input")
	attributes := map[string]string{"aria-label": f.label, "placeholder": f.empty, "autocomplete": "off", "autocapitalize": "off", "spellcheck": "false", "enterkeyhint": "go"}
	if f.secret {
		attributes["type"] = "password"
	}
	for name, value := range attributes {
		input.Call("setAttribute", name, value)
	}
	input.Set("value", f.text)
	document.Get("body").Call("append", input)
	k.input, k.label, k.told = input, f.label, f.text
	k.stops = []func(){
		page.On(input, "compositionstart", func(js.Value) { k.composing = true }),
		page.On(input, "compositionend", func(js.Value) { k.composing = false }),
		page.On(input, "keydown", k.passOn),
	}
	k.watch(input)
}

func (k *keyboard) place(f textField) {
	display := displaySize()
	scale := min(display.X/f.screen.X, display.Y/f.screen.Y)
	at, size := f.at.Sub(f.screen.Scale(0.5)).Scale(scale).Add(display.Scale(0.5)), f.size.Scale(scale)
	// An iPhone zooms in on an input whose text is under 16 pixels.
	k.input.Call("setAttribute", "style", fmt.Sprintf("position:fixed;box-sizing:border-box;left:%.0fpx;top:%.0fpx;width:%.0fpx;height:%.0fpx;"+
		"font:%.0fpx system-ui,sans-serif;padding:0 .6em;border:0;outline:0;color:#fff;background:#122538", at.X, at.Y, size.X, size.Y, max(16, 0.45*size.Y)))
	if !js.Global().Get("document").Get("activeElement").Equal(k.input) {
		k.input.Call("focus") // a press on the canvas takes it
	}
}

// passOn gives the game the keys that leave a field.
func (k *keyboard) passOn(e js.Value) {
	const inputMethodsKey = 229
	key := e.Get("key").String()
	if e.Get("isComposing").Truthy() || e.Get("keyCode").Equal(js.ValueOf(inputMethodsKey)) || !slices.Contains([]string{"Enter", "Escape", "Tab", "ArrowUp", "ArrowDown"}, key) {
		return
	}
	e.Call("preventDefault")
	switch {
	case key == "Enter" && e.Get("repeat").Truthy():
		return // it is the press that opened the field
	case key == "Tab" && e.Get("shiftKey").Truthy():
		key = "ArrowUp"
	case key == "Tab":
		key = "ArrowDown"
	}
	// The game is told of a press and its release at once. The canvas then takes the focus, and loses it again.
	for _, kind := range []string{"keydown", "keyup"} {
		canvas().Call("dispatchEvent", js.Global().Get("KeyboardEvent").New(kind, map[string]any{"key": key, "code": key}))
	}
}

// watch removes an input that is no longer read.
func (k *keyboard) watch(input js.Value) {
	var frame js.Func
	frame = js.FuncOf(func(js.Value, []js.Value) any {
		k.idle++
		if k.input.Equal(input) && k.idle > idleFrames {
			k.rest()
		}
		if k.input.Equal(input) {
			js.Global().Call("requestAnimationFrame", frame)
		} else {
			frame.Release()
		}
		return nil
	})
	js.Global().Call("requestAnimationFrame", frame)
}

// rest is called while no field has the focus.
func (k *keyboard) rest() {
	if !k.input.Truthy() {
		return
	}
	for _, stop := range k.stops {
		stop()
	}
	k.input.Call("remove")
	*k = keyboard{}
	canvas().Call("focus")
}
