package main

import (
	"os"
	"syscall/js"
)

// inBrowser is set where there are no sockets and no files, so a match is offline and nothing is saved.
const inBrowser = true

// uncover tells the page of "foretick web" that the game takes over from its loading screen.
func uncover() { js.Global().Call("dispatchEvent", js.Global().Get("Event").New("foretick-show")) }

// nameFromPage is what the page asked the player for.
func nameFromPage() string { return os.Getenv("FORETICK_NAME") }

// serveInspector does nothing, since a page can listen on no port.
func (*app) serveInspector() (stop func(), err error) { return func() {}, nil }
