package layout

import (
	"reflect"
	"unsafe"
)

// twins has each pair under both of its types. It is written only while packages are initialized.
var twins = map[reflect.Type]reflect.Type{}

// DeclareTwins makes one type, for every game and world, of a public type and the copy of it that
// the packages below use. The public package calls it from init. A test here fails if the two differ.
func DeclareTwins(public, internal reflect.Type) {
	twins[public] = internal
	twins[internal] = public
}

// Twin is the other type of t's pair, or nil if it is in none.
func Twin(t reflect.Type) reflect.Type { return twins[t] }

// AsTwins is the same slice, with no copy, as one of To. That must be the twin of From.
func AsTwins[To, From any](list []From) []To { return *(*[]To)(unsafe.Pointer(&list)) }
