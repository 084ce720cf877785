package save

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/refit"
)

// Renamed tells imports and recordings of states that a type, such as "game.Bag", or one of its
// fields, such as "game.Bag.Coins", has a new name. A field goes by its type's new name on both
// sides, which is the one from foretick.StoreAs if it has one.
// Renames add up over patches. An old name may be used again for a new field, since a rename
// does not apply to a file that has the name it leads to.
func Renamed(g *foretick.Game, was, is string) {
	known, _ := foretick.Attached[refit.Renames](g)
	if *known == nil {
		*known = refit.Renames{}
	}
	(*known)[was] = is
}

// Discard tells imports that what a save or a recording of states has of these types, such as
// "game.Bag", or fields, such as "game.Bag.Coins", may be lost: dropped if this build has no place
// for it, or changed to the nearest value that fits. A field covers all that lies within it.
func Discard(g *foretick.Game, names ...string) {
	known, _ := foretick.Attached[refit.Discards](g)
	*known = append(*known, names...)
}
