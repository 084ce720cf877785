package page

import "syscall/js"

// Handheld reports whether the page is on a phone or a tablet, which soon stops one that is hidden.
func Handheld() bool {
	return Present() && js.Global().Call("matchMedia", "(pointer: coarse)").Get("matches").Bool()
}

// Pressed reports whether the player has yet pressed anything on the page, which lets it make sound.
func Pressed() bool {
	if !Present() {
		return false
	}
	activation := js.Global().Get("navigator").Get("userActivation")
	return activation.Truthy() && activation.Get("hasBeenActive").Bool()
}
