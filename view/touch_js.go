package view

import (
	"syscall/js"

	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/page"
)

// maxTouchEvents bounds what waits for a frame. Past it only moves are dropped, since a later one
// makes up for them, until twice as many wait.
const maxTouchEvents = 512

// A touchSource listens to the page itself. Ebitengine reports only the fingers that are down as a
// frame begins, so it loses a quick tap, and it never hears that a touch was cancelled.
type touchSource struct {
	started bool
	queue   []touchEvent // in CSS pixels
}

// start begins to listen. That once, it reports whether the display's main pointer is a finger.
func (s *touchSource) start() (handheld bool) {
	if s.started || !page.Present() {
		return false
	}
	s.started = true
	listen := func(name string, hear func(js.Value)) {
		js.Global().Call("addEventListener", name, js.FuncOf(func(_ js.Value, args []js.Value) any {
			hear(args[0])
			return nil
		}), true)
	}
	for kind, name := range [...]string{fingerLanded: "touchstart", fingerMoved: "touchmove", fingerLifted: "touchend", fingerCancelled: "touchcancel"} {
		listen(name, func(e js.Value) { s.hearTouch(touchKind(kind), e) })
	}
	listen("pointerdown", s.hearPointer)
	listen("pointermove", s.hearPointer)
	return page.Handheld()
}

func (s *touchSource) hearTouch(kind touchKind, e js.Value) {
	if e.Get("target").Get("tagName").String() != "CANVAS" {
		return
	}
	changed := e.Get("changedTouches")
	for i := range changed.Length() {
		touch := changed.Index(i)
		s.add(touchEvent{kind, touch.Get("identifier").Int(), pixels(touch.Get("clientX").Float(), touch.Get("clientY").Float())})
	}
}

func (s *touchSource) hearPointer(e js.Value) {
	if e.Get("pointerType").String() != "mouse" {
		return
	}
	// A browser also sends a move when the page changes under a mouse that lies still.
	moved := e.Get("movementX").Truthy() || e.Get("movementY").Truthy()
	if moved || e.Get("buttons").Truthy() {
		s.add(touchEvent{kind: otherDeviceUsed})
	}
}

func (s *touchSource) add(e touchEvent) {
	most := 2 * maxTouchEvents
	if e.kind == fingerMoved || e.kind == otherDeviceUsed {
		most = maxTouchEvents
	}
	if len(s.queue) < most {
		s.queue = append(s.queue, e)
	}
}

// drain appends what has happened since the last call, in the screen's pixels.
func (s *touchSource) drain(events []touchEvent, screen geom.Vec2) []touchEvent {
	if len(s.queue) == 0 {
		return events
	}
	display := displaySize()
	for _, e := range s.queue {
		e.at = displayToScreen(e.at, display, screen)
		events = append(events, e)
	}
	s.queue = s.queue[:0]
	return events
}
