package view

import (
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/foretick/foretick"
)

func TestTheControlsPageListsWhatIsBound(t *testing.T) {
	d := NewDevice(0, 1)
	WalkerControls(d, nil)
	d.Bind(Binding{Name: "Jump", Keys: []ebiten.Key{ebiten.KeyShiftRight, ebiten.KeyUp}, Pad: []ebiten.StandardGamepadButton{ebiten.StandardGamepadButtonLeftTop}})
	d.Bind(Binding{Keys: []ebiten.Key{ebiten.KeyZ}})
	for kind, want := range map[foretick.InputKind]map[string]string{
		foretick.KeyboardMouse: {
			"Move": "WASD, arrows", "Look": "Mouse", "Fire": "Left click", "Jump": "Space, Right Shift, Up", "Slot 1": "1", "Menu": "Esc", "Mute": "F9", "": "",
		},
		foretick.Gamepad: {
			"Move": "Left stick", "Fire": "RT", "Aim": "LT", "Jump": "A, D-pad up", "Crouch": "Right stick in", "Menu": "Start", "Slot 1": "", "Mute": "",
		},
		foretick.Touch: {"Move": "Stick, left", "Fire": "Hold, and drag to aim", "Jump": "Button, right", "Menu": "Button, top right", "Look": "", "Mute": ""},
	} {
		list, got := controlList{device: d, kind: kind}, map[string]string{}
		for _, r := range list.rows(button("Back", "", nil)) {
			got[r.label] = r.value
		}
		for name, means := range want {
			if got[name] != means {
				t.Errorf("with %s, %q is %q; want %q", kind, name, got[name], means)
			}
		}
	}
}

func TestTheControlsPageOpensOnWhatThePlayerHolds(t *testing.T) {
	onPad := NewDevice(0, 1)
	onPad.deal[0], onPad.pointing = 3, false
	for want, list := range map[foretick.InputKind]controlList{
		foretick.KeyboardMouse: {},
		foretick.Gamepad:       {device: onPad, touch: &Touchscreen{}},
		foretick.Touch:         {device: onPad, touch: &Touchscreen{inUse: true}},
	} {
		m := menu{controls: list}
		m.showControls()
		if rows := m.pageRows(); m.heading() != "Controls" || rows[1].value != string(want) {
			t.Errorf("the page %q lists %q; want %s", m.heading(), rows[1].value, want)
		}
	}
}
