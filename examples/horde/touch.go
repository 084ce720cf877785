package main

import (
	"slices"

	"github.com/foretick/foretick/examples/horde/game"
	"github.com/foretick/foretick/view"
)

// thumbs are the touch screen, and the device whose stick and button it works.
type thumbs struct {
	view.Touchscreen
	dig *view.Button
}

func newThumbs() *thumbs {
	d := view.NewDevice(0, 1)
	d.Bind(view.Binding{Name: "Move", Stick: view.LeftStick, Touch: view.Touch{Corner: view.BottomLeft, At: xy(84, 84), Radius: 56}})
	dig := d.Bind(view.Binding{Name: "Dig", Touch: view.Touch{At: xy(76, 76), Radius: 42}})
	return &thumbs{Touchscreen: view.Touchscreen{Device: d}, dig: dig}
}

// pollTouch adds what fingers did to a frame's input.
func (w *window) pollTouch(in *input) {
	t, scene := w.thumbs, w.scene()
	t.Hidden = scene != playScene
	t.Update(w.size)
	t.Device.Poll()
	g := gesture{device: touchScreen, held: t.dig.Down()}
	if t.InUse() {
		g.move = t.Device.LeftStick() // which is otherwise a gamepad's
	}
	corner := func(label string, y float64) bool {
		return t.Tapped(view.Touch{Label: label, Corner: view.TopRight, At: xy(31, barHeight+y), Radius: 23})
	}
	if scene != titleScene && corner("Leave", 31) {
		in.escape = true
	}
	switch scene {
	case titleScene:
		g.card, g.onCard = w.tappedCard(len(titleRows()), w.titleCard)
	case lobbyScene:
		if t.Tapped(view.Touch{Label: "Class", Corner: view.BottomLeft, At: xy(44, 36)}) {
			g.step.X = 1
		}
		g.confirm = t.Tapped(view.Touch{Label: "Ready", At: xy(44, 36)})
	case playScene:
		// A seat keeps a press until a tick has seen it.
		g.confirm = g.held && !w.hardware.last[touchScreen].held
		in.pause = w.session.Time() != nil && corner("Pause", 81) || in.pause
	case shopScene:
		g.card, g.onCard = w.tappedCard(int(game.Upgrades)+1, w.shopCard)
	case overScene:
		g.confirm = t.Tapped(view.Touch{Label: "Again", At: xy(44, 36)})
	case connectingScene:
	}
	g.confirm = g.confirm || g.onCard
	w.hardware.last[touchScreen] = g
	in.devices = append(in.devices, g)
}

func (w *window) tappedCard(count int, place func(int) plate) (int, bool) {
	for i := range count {
		if slices.ContainsFunc(w.thumbs.Taps(), place(i).holds) {
			return i, true
		}
	}
	return 0, false
}
