package main

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/foretick/foretick/examples/arena/game"
	"github.com/foretick/foretick/view"
)

// A key is a button with its edges. Call poll once a tick.
type key struct {
	button                  *view.Button
	down, pressed, released bool
}

func (k *key) poll() {
	was := k.down
	k.down = k.button.Down()
	k.pressed = k.down && !was
	k.released = was && !k.down
}

// abilitySlots is how many abilities follow a hero's plain attack.
const abilitySlots = 4

// keys are a player's buttons.
type keys struct {
	all []*key

	order, click, attack, stop *key
	casts                      [abilitySlots]*key
	// cards choose a hero or an item directly. A gamepad moves a cursor, and confirms.
	cards                   [game.Items]*key
	previous, next, confirm *key
	heroes, scores          *key
}

var (
	castKeyNames = [abilitySlots]string{"Q", "W", "E", "R"}
	castPadNames = [abilitySlots]string{"LB", "RB", "LT", "RT"}
)

func bindKeys(d *view.Device) *keys {
	type (
		board = []ebiten.Key
		mouse = []ebiten.MouseButton
		pad   = []ebiten.StandardGamepadButton
	)
	k := &keys{}
	bind := func(b view.Binding) *key {
		bound := &key{button: d.Bind(b)}
		k.all = append(k.all, bound)
		return bound
	}
	k.order = bind(view.Binding{Mouse: mouse{ebiten.MouseButtonRight}})
	k.click = bind(view.Binding{Mouse: mouse{ebiten.MouseButtonLeft}})
	k.attack = bind(view.Binding{Keys: board{ebiten.KeyA}, Pad: pad{ebiten.StandardGamepadButtonRightBottom}})
	k.stop = bind(view.Binding{Keys: board{ebiten.KeyS}, Pad: pad{ebiten.StandardGamepadButtonRightRight}})
	k.casts = [...]*key{
		bind(view.Binding{Keys: board{ebiten.KeyQ}, Pad: pad{ebiten.StandardGamepadButtonFrontTopLeft}}),
		bind(view.Binding{Keys: board{ebiten.KeyW}, Pad: pad{ebiten.StandardGamepadButtonFrontTopRight}}),
		bind(view.Binding{Keys: board{ebiten.KeyE}, Pad: pad{ebiten.StandardGamepadButtonFrontBottomLeft}}),
		bind(view.Binding{Keys: board{ebiten.KeyR}, Pad: pad{ebiten.StandardGamepadButtonFrontBottomRight}}),
	}
	for i := range k.cards {
		k.cards[i] = bind(view.Binding{Keys: board{ebiten.KeyDigit1 + ebiten.Key(i)}})
	}
	k.previous = bind(view.Binding{Pad: pad{ebiten.StandardGamepadButtonLeftLeft}})
	k.next = bind(view.Binding{Pad: pad{ebiten.StandardGamepadButtonLeftRight}})
	k.confirm = bind(view.Binding{Pad: pad{ebiten.StandardGamepadButtonRightLeft}})
	k.heroes = bind(view.Binding{Keys: board{ebiten.KeyH}, Pad: pad{ebiten.StandardGamepadButtonRightTop}})
	k.scores = bind(view.Binding{Pad: pad{ebiten.StandardGamepadButtonCenterLeft}})
	return k
}

func (k *keys) poll() {
	for _, one := range k.all {
		one.poll()
	}
}
