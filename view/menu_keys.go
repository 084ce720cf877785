package view

import (
	"slices"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/foretick/foretick"
)

const controlsPage = "controls"

// A controlList is the menu's page of what works the game.
type controlList struct {
	device *Device // nil if nobody plays here
	touch  *Touchscreen
	// kind is the sort of controls that are listed.
	kind foretick.InputKind
}

// showControls begins with whatever the player holds.
func (m *menu) showControls() {
	c := &m.controls
	switch d := c.device; {
	case c.touch != nil && c.touch.inUse:
		c.kind = foretick.Touch
	case d != nil && d.deal[d.seat] != noPad && !d.pointing:
		c.kind = foretick.Gamepad
	default:
		c.kind = foretick.KeyboardMouse
	}
	m.show(controlsPage)
}

// rows has one for each name. A narrow screen cuts a long value, so it is the hint too.
func (c *controlList) rows(back row) []row {
	kinds := []foretick.InputKind{foretick.KeyboardMouse, foretick.Gamepad}
	if c.touch != nil && c.touch.present {
		kinds = append(kinds, foretick.Touch)
	}
	rows := []row{back, pick("With", "", &c.kind, kinds, named[foretick.InputKind](""))}
	first := len(rows)
	for _, b := range c.bindings() {
		means := b.describe(c.kind)
		if b.Name == "" || means == "" {
			continue
		}
		i := slices.IndexFunc(rows[first:], func(r row) bool { return r.label == b.Name })
		if i < 0 {
			rows = append(rows, row{label: b.Name, value: means, hint: means})
			continue
		}
		same := &rows[first+i]
		same.value += ", " + means
		same.hint = same.value
	}
	return rows
}

// bindings are the game's, and then the window's own.
func (c *controlList) bindings() (list []Binding) {
	key := func(name string, k ebiten.Key) Binding { return Binding{Name: name, Keys: []ebiten.Key{k}} }
	if c.device != nil {
		for _, b := range c.device.buttons {
			list = append(list, b.Binding)
		}
	}
	menu, follow := key("Menu", ebiten.KeyEscape), key("Watch the next player", ebiten.KeyF)
	menu.Pad, menu.Touch = []ebiten.StandardGamepadButton{ebiten.StandardGamepadButtonCenterRight}, menuButton()
	follow.Touch = followButton()
	list = append(list, menu, follow, key("Network overlay", ebiten.KeyF3), key("Simulate a link", ebiten.KeyF4), key("Mute", ebiten.KeyF9))
	if !inBrowser {
		list = append(list, key("Full screen", ebiten.KeyF11))
	}
	return list
}

// describe says what works a binding on one sort of controls. It is empty if nothing does.
func (b Binding) describe(kind foretick.InputKind) string {
	var names []string
	switch kind {
	case foretick.Touch:
		return b.describeTouch()
	case foretick.Gamepad:
		names = append(names, map[Stick]string{MoveStick: "Left stick", LeftStick: "Left stick", AimStick: "Right stick"}[b.Stick])
		for _, p := range b.Pad {
			names = append(names, padName(p))
		}
	default:
		names = append(names, map[Stick]string{MoveStick: "WASD, arrows", AimStick: "Mouse"}[b.Stick])
		for _, m := range b.Mouse {
			names = append(names, mouseName(m))
		}
		for _, k := range b.Keys {
			names = append(names, keyName(k))
		}
	}
	return strings.Join(slices.DeleteFunc(names, func(name string) bool { return name == "" }), ", ")
}

func (b Binding) describeTouch() string {
	where := map[Corner]string{BottomRight: "right", BottomLeft: "left", TopRight: "top right", TopLeft: "top left"}[b.Touch.Corner]
	switch {
	case !b.Touch.placed():
		return ""
	case b.Stick != NoStick:
		return "Stick, " + where
	case b.Touch.Aims:
		return "Hold, and drag to aim"
	}
	return "Button, " + where
}

func keyName(k ebiten.Key) string {
	name := strings.TrimPrefix(strings.TrimPrefix(k.String(), "Digit"), "Arrow")
	for _, side := range []string{"Left", "Right"} {
		if modifier, sided := strings.CutSuffix(name, side); sided && modifier != "" {
			return side + " " + modifier
		}
	}
	if k == ebiten.KeyEscape {
		return "Esc"
	}
	return name
}

func mouseName(m ebiten.MouseButton) string {
	return map[ebiten.MouseButton]string{
		ebiten.MouseButtonLeft: "Left click", ebiten.MouseButtonMiddle: "Middle click", ebiten.MouseButtonRight: "Right click",
		ebiten.MouseButton3: "Mouse 4", ebiten.MouseButton4: "Mouse 5",
	}[m]
}

// padName is what an Xbox gamepad calls a button.
func padName(p ebiten.StandardGamepadButton) string {
	// They are in the order of the web's standard layout, which Ebitengine keeps.
	names := [...]string{
		"A", "B", "X", "Y", "LB", "RB", "LT", "RT", "Back", "Start", "Left stick in", "Right stick in",
		"D-pad up", "D-pad down", "D-pad left", "D-pad right", "Guide",
	}
	if p < 0 || int(p) >= len(names) {
		return ""
	}
	return names[p]
}
