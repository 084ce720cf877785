package players

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
)

// maxQueuedPresses bounds the presses of one button that wait for ticks, so that
// mashing it during a stall is not played out long afterwards.
const maxQueuedPresses = 3

// A Latch carries a device's state from updates to ticks. An update may run
// no tick or several, yet each press reaches the simulation as exactly one.
// The zero value is ready.
type Latch struct {
	intent  MoveIntent
	presses [16]uint8 // by button, those that no tick has taken
	given   components.Buttons
}

// Set takes the state of the device. Call it once in each update, before Session.Update.
func (l *Latch) Set(in MoveIntent) {
	l.Tap(in.Buttons &^ l.intent.Buttons)
	l.intent = in
}

// Tap adds a press of buttons that are never held, such as a notch of a mouse wheel.
func (l *Latch) Tap(buttons components.Buttons) {
	for i := range l.presses {
		if buttons.Has(1 << i) {
			l.presses[i] = min(l.presses[i]+1, maxQueuedPresses)
		}
	}
}

// Next returns the intent for one tick.
func (l *Latch) Next() MoveIntent {
	in := l.intent
	for i := range l.presses {
		switch button := components.Buttons(1) << i; {
		case l.presses[i] == 0:
		case l.given.Has(button):
			in.Buttons &^= button // the simulation must see it up before it can see another press
		default:
			in.Buttons |= button
			l.presses[i]--
		}
	}
	l.given = in.Buttons
	return in
}

// Controls returns controls that call Next.
func (l *Latch) Controls() foretick.Controls {
	return Control(func(*foretick.Context, foretick.PlayerID) MoveIntent { return l.Next() })
}
