package foretick

import (
	"errors"
	"fmt"
	"reflect"
	"testing"

	"github.com/foretick/foretick/internal/engine"
)

func TestAGameTakesTwinsForOneType(t *testing.T) {
	g := NewGame("twins")
	before := len(g.def().Components)
	Replicate[Transform](g)
	StoreAs[Transform](g, "game.Place")
	g.def().Freeze()
	def := g.def().Component(reflect.TypeFor[engine.Transform]())
	if len(g.def().Components) != before || def.Name != "game.Place" {
		t.Errorf("the game has %d components where it had %d, and calls Transform %s", len(g.def().Components), before, def.Name)
	}
}

func TestARefusalKeepsItsKindAndTextBothWays(t *testing.T) {
	wrapped := func(err error) error { return handlerError{fmt.Errorf("shop: %w", err)} }
	rejection, _ := errors.AsType[engine.Rejection](wrapped(Rejection("sold out")))
	strike, _ := errors.AsType[engine.Strike](wrapped(Strike("no such item")))
	premature, _ := errors.AsType[engine.Premature](wrapped(Premature("not yours yet")))
	if rejection != "sold out" || strike != "no such item" || premature != "not yours yet" {
		t.Errorf("the engine found %q, %q and %q", rejection, strike, premature)
	}
	if _, found := errors.AsType[engine.Strike](wrapped(Rejection("sold out"))); found {
		t.Error("the engine took a Rejection for a Strike")
	}

	if got := publicError(engine.ErrNotOwner); got != ErrNotOwner { //nolint:errorlint // games may compare a Result's Err
		t.Errorf("got %#v, want ErrNotOwner itself", got)
	}
	tooFast := fmt.Errorf("cannot send Buy: %w", engine.ErrTooFast)
	if got := publicError(tooFast); !errors.Is(got, ErrTooFast) || got.Error() != tooFast.Error() {
		t.Errorf("got %#v, want %q around ErrTooFast", got, tooFast)
	}
}
