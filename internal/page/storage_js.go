package page

import "syscall/js"

// A Storage is one of a page's two. A browser may refuse a page either.
type Storage string

// LocalStorage is shared by a site's tabs, and lasts. SessionStorage is one tab's, and outlasts a reload.
const (
	LocalStorage   Storage = "localStorage"
	SessionStorage Storage = "sessionStorage"
)

// open goes by Reflect, since an exception in a plain Get would not reach Go.
func (s Storage) open() js.Value {
	return js.Global().Get("Reflect").Call("get", js.Global(), string(s))
}

// Get is empty for a key that has no value.
func (s Storage) Get(key string) (value string) {
	_ = Try(func() { // then there is none
		if v := s.open().Call("getItem", key); v.Truthy() {
			value = v.String()
		}
	})
	return value
}

// Set stores a value, or removes it if it is empty.
func (s Storage) Set(key, value string) error {
	return Try(func() {
		if value == "" {
			s.open().Call("removeItem", key)
		} else {
			s.open().Call("setItem", key, value)
		}
	})
}

// Reloaded reports whether the page took its own place in its tab.
func Reloaded() bool {
	entries := js.Global().Get("performance").Call("getEntriesByType", "navigation")
	return entries.Length() > 0 && entries.Index(0).Get("type").String() == "reload"
}
