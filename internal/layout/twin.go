package layout

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"
)

// twins has each pair under both of its types. It is written only while packages are initialized.
var twins = map[reflect.Type]reflect.Type{}

// DeclareTwins makes one type, for every game and world, of a public type and the copy of it that
// the packages below use. The public package calls it from init. It panics if the two differ.
func DeclareTwins[Public, Internal any]() {
	public, internal := reflect.TypeFor[Public](), reflect.TypeFor[Internal]()
	if !alike(public, internal) {
		panic(fmt.Sprintf("foretick: %v and %v differ; give them the same stored name, fields and tags", public, internal))
	}
	twins[public] = internal
	twins[internal] = public
}

// Twin is the other type of t's pair, or nil if it is in none.
func Twin(t reflect.Type) reflect.Type { return twins[t] }

// AsTwins is the same slice, with no copy, as one of To. That must be the twin of From.
func AsTwins[To, From any](list []From) []To { return *(*[]To)(unsafe.Pointer(&list)) }

func alike(a, b reflect.Type) bool {
	return Name(a) == Name(b) && a.Size() == b.Size() && slices.EqualFunc(Leaves(a), Leaves(b), func(x, y Leaf) bool {
		if x.Type.Kind() != y.Type.Kind() || Name(x.Type) != Name(y.Type) {
			return false
		}
		x.Type = y.Type
		return x == y
	})
}
