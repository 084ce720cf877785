package page

import "syscall/js"

// metronome is a worker that posts every few milliseconds, for as long as it was last told that the page is hidden.
const metronome = `let timer; onmessage = (e) => { clearInterval(timer); if (e.data) timer = setInterval(() => postMessage(0), 4); };`

// Hidden reports whether the page is out of sight, and so gets no frames.
func Hidden() bool { return Present() && js.Global().Get("document").Get("hidden").Bool() }

// KeepAwake keeps Go's timers on time in a hidden page, until stop is called. A browser slows such a
// page's own timers to one a second or less, but not a worker's, and any event has Go run the timers that are due.
func KeepAwake() (stop func(), err error) {
	if !Present() {
		return func() {}, nil
	}
	urls, document := js.Global().Get("URL"), js.Global().Get("document")
	script := urls.Call("createObjectURL", js.Global().Get("Blob").New([]any{metronome}, map[string]any{"type": "text/javascript"}))
	worker, err := Construct("Worker", script)
	if err != nil {
		return func() {}, err
	}
	follow := func(js.Value) { worker.Call("postMessage", Hidden()) }
	follow(js.Value{})
	stopWaking, stopFollowing := On(worker, "message", func(js.Value) {}), On(document, "visibilitychange", follow)
	return func() {
		stopFollowing()
		stopWaking()
		worker.Call("terminate")
		urls.Call("revokeObjectURL", script)
	}, nil
}
