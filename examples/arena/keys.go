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
	left := func(x, y float64) view.Touch { return view.Touch{Corner: view.BottomLeft, At: xy(x, y)} }
	// The HUD draws an ability's icon where its button is.
	icon := func(x, y float64) view.Touch {
		return view.Touch{At: xy(x, y), Radius: abilitySide / 2, Aims: true, Bare: true}
	}
	d.Bind(view.Binding{Name: "Move", Stick: view.LeftStick, Touch: view.Touch{Corner: view.BottomLeft, At: xy(84, 84), Radius: 56}})
	d.Bind(view.Binding{Name: "Aim", Stick: view.AimStick})
	k.order = bind(view.Binding{Name: "Move or attack", Mouse: mouse{ebiten.MouseButtonRight}})
	k.click = bind(view.Binding{Name: "Choose, buy", Mouse: mouse{ebiten.MouseButtonLeft}})
	k.attack = bind(view.Binding{
		Name: "Attack nearest", Keys: board{ebiten.KeyA}, Pad: pad{ebiten.StandardGamepadButtonRightBottom},
		Touch: view.Touch{Label: "Attack", At: xy(76, 76), Radius: 44},
	})
	k.stop = bind(view.Binding{Name: "Stop", Keys: board{ebiten.KeyS}, Pad: pad{ebiten.StandardGamepadButtonRightRight}, Touch: view.Touch{At: xy(174, 174)}})
	k.casts = [...]*key{
		bind(view.Binding{Name: "Ability 1", Keys: board{ebiten.KeyQ}, Pad: pad{ebiten.StandardGamepadButtonFrontTopLeft}, Touch: icon(174, 48)}),
		bind(view.Binding{Name: "Ability 2", Keys: board{ebiten.KeyW}, Pad: pad{ebiten.StandardGamepadButtonFrontTopRight}, Touch: icon(174, 110)}),
		bind(view.Binding{Name: "Ability 3", Keys: board{ebiten.KeyE}, Pad: pad{ebiten.StandardGamepadButtonFrontBottomLeft}, Touch: icon(110, 174)}),
		bind(view.Binding{Name: "Ability 4", Keys: board{ebiten.KeyR}, Pad: pad{ebiten.StandardGamepadButtonFrontBottomRight}, Touch: icon(48, 174)}),
	}
	for i := range k.cards {
		k.cards[i] = bind(view.Binding{Name: "Take a card", Keys: board{ebiten.KeyDigit1 + ebiten.Key(i)}})
	}
	k.previous = bind(view.Binding{Name: "Choose a card", Pad: pad{ebiten.StandardGamepadButtonLeftLeft}})
	k.next = bind(view.Binding{Name: "Choose a card", Pad: pad{ebiten.StandardGamepadButtonLeftRight}})
	k.confirm = bind(view.Binding{Name: "Take a card", Pad: pad{ebiten.StandardGamepadButtonRightLeft}})
	k.heroes = bind(view.Binding{Name: "Change hero", Keys: board{ebiten.KeyH}, Pad: pad{ebiten.StandardGamepadButtonRightTop}, Touch: left(106, 180)})
	k.scores = bind(view.Binding{Name: "Scores", Keys: board{ebiten.KeyTab}, Pad: pad{ebiten.StandardGamepadButtonCenterLeft}})
	d.Bind(view.Binding{Name: "Chat (with Shift, to all)", Keys: board{ebiten.KeyEnter}}) // the chat box reads it
	return k
}

func (k *keys) poll() {
	for _, one := range k.all {
		one.poll()
	}
}
