package page

import (
	"context"
	"errors"
	"fmt"
	"syscall/js"
)

// Array copies bytes into a Uint8Array.
func Array(data []byte) js.Value {
	array := js.Global().Get("Uint8Array").New(len(data))
	js.CopyBytesToJS(array, data)
	return array
}

// Bytes copies a Uint8Array.
func Bytes(array js.Value) []byte {
	data := make([]byte, array.Length())
	js.CopyBytesToGo(data, array)
	return data
}

// Try calls f, and returns what JavaScript throws in it.
func Try(f func()) (err error) {
	defer func() {
		if thrown := recover(); thrown != nil {
			err = fmt.Errorf("%v", thrown)
		}
	}()
	f()
	return nil
}

// Construct is "new", with an exception as an error.
func Construct(class string, args ...any) (v js.Value, err error) {
	if js.Global().Get(class).Type() != js.TypeFunction {
		return v, fmt.Errorf("this page has no %s", class)
	}
	err = Try(func() { v = js.Global().Get(class).New(args...) })
	return v, err
}

// Settled calls f once, with a promise's value or its error.
func Settled(promise js.Value, f func(js.Value, error)) {
	var kept, broken js.Func
	handler := func(failed bool) js.Func {
		return js.FuncOf(func(_ js.Value, args []js.Value) any {
			kept.Release()
			broken.Release()
			if failed {
				f(js.Value{}, errors.New(js.Global().Call("String", args[0]).String()))
			} else {
				f(args[0], nil)
			}
			return nil
		})
	}
	kept, broken = handler(false), handler(true)
	promise.Call("then", kept, broken)
}

// Await waits for a promise, so no callback from JavaScript may be waiting for its caller.
func Await(ctx context.Context, promise js.Value) (js.Value, error) {
	var value js.Value
	outcome := make(chan error, 1)
	Settled(promise, func(v js.Value, err error) {
		value = v
		outcome <- err
	})
	select {
	case err := <-outcome:
		return value, err
	case <-ctx.Done():
		return js.Value{}, ctx.Err()
	}
}

// On calls f for each event of a kind, until stop is called. The page waits for f.
func On(target js.Value, event string, f func(js.Value)) (stop func()) {
	listener := js.FuncOf(func(_ js.Value, args []js.Value) any {
		f(args[0])
		return nil
	})
	target.Call("addEventListener", event, listener)
	return func() {
		target.Call("removeEventListener", event, listener)
		listener.Release()
	}
}

// Present is false where there is JavaScript and no page, as under Node.js.
func Present() bool { return js.Global().Get("document").Truthy() }

// Tell dispatches an event on the window, for the page around the game.
func Tell(event string, detail any) {
	if Present() {
		js.Global().Call("dispatchEvent", js.Global().Get("CustomEvent").New(event, map[string]any{"detail": detail}))
	}
}
