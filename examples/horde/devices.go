package main

import (
	"image"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/foretick/foretick/geom"
)

// deadZone is how far a stick may rest from its centre.
const deadZone = 0.25

// hardware turns keys and gamepads into an input.
type hardware struct {
	pads []ebiten.GamepadID
	last map[device]gesture
}

func (h *hardware) poll() input {
	pressed := inpututil.IsKeyJustPressed
	in := input{
		devices: []gesture{
			keys(leftKeys, [4]ebiten.Key{ebiten.KeyA, ebiten.KeyD, ebiten.KeyW, ebiten.KeyS}, ebiten.KeySpace, ebiten.KeyX),
			keys(rightKeys, [4]ebiten.Key{ebiten.KeyLeft, ebiten.KeyRight, ebiten.KeyUp, ebiten.KeyDown}, ebiten.KeyEnter, ebiten.KeyBackspace),
		},
		typed:  string(ebiten.AppendInputChars(nil)),
		escape: pressed(ebiten.KeyEscape), erase: pressed(ebiten.KeyBackspace), hurry: pressed(ebiten.KeyG),
		pause: pressed(ebiten.KeyP), step: pressed(ebiten.KeyPeriod), slower: pressed(ebiten.KeyMinus), faster: pressed(ebiten.KeyEqual),
		mark: pressed(ebiten.KeyF5), rewind: pressed(ebiten.KeyF8),
	}
	plugged := ebiten.AppendGamepadIDs(nil)
	for _, id := range h.pads {
		if !slices.Contains(plugged, id) {
			in.devices = append(in.devices, gesture{device: firstPad + device(id), leave: true})
		}
	}
	for _, id := range plugged {
		in.devices = append(in.devices, gamepad(id))
	}
	h.pads = plugged
	for i := range in.devices {
		g := &in.devices[i]
		if leaning := lean(g.move); leaning != lean(h.last[g.device].move) {
			g.step = leaning
		}
		h.last[g.device] = *g
	}
	return in
}

// lean is the way that a stick is pushed more than half way, if any.
func lean(move geom.Vec2) image.Point { return image.Pt(int(move.X*1.9), int(move.Y*1.9)) }

// cross reads four buttons as a stick: left, right, up and down.
func cross[B any](buttons [4]B, down func(B) bool) (move geom.Vec2) {
	for i, way := range [4]geom.Vec2{{X: -1}, {X: 1}, {Y: -1}, {Y: 1}} {
		if down(buttons[i]) {
			move = move.Add(way)
		}
	}
	return move
}

func keys(d device, directions [4]ebiten.Key, action, leave ebiten.Key) gesture {
	return gesture{
		device: d, move: cross(directions, ebiten.IsKeyPressed), held: ebiten.IsKeyPressed(action),
		confirm: inpututil.IsKeyJustPressed(action), leave: inpututil.IsKeyJustPressed(leave),
	}
}

func gamepad(id ebiten.GamepadID) gesture {
	const action, leave = ebiten.StandardGamepadButtonRightBottom, ebiten.StandardGamepadButtonCenterLeft
	down := func(b ebiten.StandardGamepadButton) bool { return ebiten.IsStandardGamepadButtonPressed(id, b) }
	move := geom.Vec2{
		X: ebiten.StandardGamepadAxisValue(id, ebiten.StandardGamepadAxisLeftStickHorizontal),
		Y: ebiten.StandardGamepadAxisValue(id, ebiten.StandardGamepadAxisLeftStickVertical),
	}
	if move.Len() < deadZone {
		move = cross([4]ebiten.StandardGamepadButton{
			ebiten.StandardGamepadButtonLeftLeft, ebiten.StandardGamepadButtonLeftRight,
			ebiten.StandardGamepadButtonLeftTop, ebiten.StandardGamepadButtonLeftBottom,
		}, down)
	}
	return gesture{
		device: firstPad + device(id), move: move, held: down(action),
		confirm: inpututil.IsStandardGamepadButtonJustPressed(id, action), leave: inpututil.IsStandardGamepadButtonJustPressed(id, leave),
	}
}
