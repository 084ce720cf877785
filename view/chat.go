package view

import (
	"cmp"
	"image/color"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/foretick/foretick/geom"
)

const (
	// chatLines is how many messages are kept, and chatSeconds how long each is shown.
	chatLines, chatSeconds = 6, 10
	usualChatBytes         = 100
	// chatFieldHeight is that of a browser's own field, in pixels.
	chatFieldHeight = 34
)

// A ChatBox shows the latest messages, and lets the player at the keyboard write one. It sends
// nothing itself. The zero value is ready.
type ChatBox struct {
	// MaxBytes bounds a message that is being written: 100 by default.
	MaxBytes int
	// Prompt stands before it: "Say" by default.
	Prompt string

	lines   []chatLine
	typing  bool
	draft   string
	clock   float64 // seconds
	eraseAt float64 // when a held Backspace next repeats
	panel   *panel

	keyboard  keyboard
	composing string
	// corner and width are where the box was last drawn.
	corner geom.Vec2
	width  float64
}

type chatLine struct {
	name, text string
	tint       color.NRGBA
	at         float64
}

// chatKeys are what was typed in one frame.
type chatKeys struct {
	enter, escape bool
	edit
	eraseHeld bool
}

// Add shows a message, after its sender's name in a colour.
func (b *ChatBox) Add(name string, tint color.NRGBA, text string) {
	b.lines = slices.Delete(b.lines, 0, max(0, len(b.lines)+1-chatLines))
	b.lines = append(b.lines, chatLine{name, text, tint, b.clock})
}

// Typing reports whether a message is being written.
func (b *ChatBox) Typing() bool { return b.typing }

// Open begins a message, as Enter does. It is for a button on a touch screen.
func (b *ChatBox) Open() { b.typing = true }

// Update reads the keyboard, and returns a message when one is finished. Enter begins and finishes
// it, and Esc or a tap elsewhere drops it. Meanwhile the first Device gives the game no keys. Call it once in each update.
func (b *ChatBox) Update(f *Frame) (message string, done bool) {
	b.clock += f.Elapsed
	if len(f.Devices) == 0 {
		b.keyboard.rest()
		return "", false
	}
	keys := b.readKeys(f.Camera.Screen)
	if keys.trouble != "" {
		b.Add("Not typed", color.NRGBA{255, 120, 100, 255}, keys.trouble)
	}
	keys.escape = keys.escape || b.typing && len(f.Touch.Taps()) > 0
	message = b.press(keys)
	if !b.typing {
		b.keyboard.rest()
	}
	f.Devices[0].SetTyping(b.typing)
	return message, message != ""
}

func (b *ChatBox) readKeys(screen geom.Vec2) (keys chatKeys) {
	if b.typing {
		keys.edit = b.keyboard.read(textField{
			label: b.prompt(), empty: b.prompt(), text: b.draft,
			at: b.corner.Sub(pixels(0, chatFieldHeight)), size: pixels(b.width, chatFieldHeight), screen: screen,
		})
	}
	b.composing = keys.composing
	if keys.busy {
		return keys
	}
	keys.enter = inpututil.IsKeyJustPressed(ebiten.KeyEnter) || inpututil.IsKeyJustPressed(ebiten.KeyNumpadEnter)
	keys.escape = inpututil.IsKeyJustPressed(ebiten.KeyEscape)
	keys.erase = drawsTyping && inpututil.IsKeyJustPressed(ebiten.KeyBackspace)
	keys.eraseHeld = drawsTyping && ebiten.IsKeyPressed(ebiten.KeyBackspace)
	return keys
}

func (b *ChatBox) prompt() string { return cmp.Or(b.Prompt, "Say") }

// press returns the message that the keys finish, if any.
func (b *ChatBox) press(keys chatKeys) string {
	if !b.typing || keys.escape {
		b.typing = !b.typing && keys.enter
		b.draft = ""
		return ""
	}
	b.edit(keys)
	if !keys.enter {
		return ""
	}
	b.typing = false
	return b.draft
}

func (b *ChatBox) edit(keys chatKeys) {
	const repeatAfter, repeatEvery = 0.4, 0.04 // seconds
	switch {
	case keys.erase:
		b.eraseAt = b.clock + repeatAfter
	case keys.eraseHeld && b.clock > b.eraseAt:
		keys.erase = true
		b.eraseAt = b.clock + repeatEvery
	}
	b.draft = keys.applyTo(b.draft, cmp.Or(b.MaxBytes, usualChatBytes))
}

// Draw draws upwards from the box's bottom left corner, newest first, in lines of at most width pixels.
func (b *ChatBox) Draw(dst *ebiten.Image, font *Font, corner geom.Vec2, width float64) {
	if b.panel == nil {
		b.panel = newPanel(font)
	}
	b.corner, b.width = corner, width
	if b.typing && drawsTyping {
		corner.Y = b.drawLine(dst, chatLine{name: b.prompt(), text: b.draft + b.composing + "_", tint: b.panel.accent}, corner, width)
	} else if b.typing {
		corner.Y -= chatFieldHeight
	}
	for _, l := range slices.Backward(b.lines) {
		if b.typing || b.clock < l.at+chatSeconds {
			corner.Y = b.drawLine(dst, l, corner, width)
		}
	}
}

// drawLine returns the top of what it drew.
func (b *ChatBox) drawLine(dst *ebiten.Image, l chatLine, at geom.Vec2, width float64) float64 {
	const height, pad = 22, 8
	p, plain, bold := b.panel, Style{Size: 15}, Style{Size: 15, Bold: true, Color: l.tint}
	name := p.Fit(l.name, width/2, bold)
	indent := p.Width(name, bold) + 2*pad
	for _, part := range slices.Backward(p.Wrap(l.text, width-indent-pad, plain)) {
		at.Y -= height
		p.fill(dst, at, pixels(indent+p.Width(part, plain)+pad, height), p.back)
		p.Draw(dst, part, at.Add(pixels(indent, 2)), plain)
	}
	p.Draw(dst, name, at.Add(pixels(pad, 2)), bold)
	return at.Y
}
