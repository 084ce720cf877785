package foretick

import (
	"errors"
	"reflect"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/layout"
)

// The engine lies below this package, so it has a twin of each type here that it reads.
// An alias would be shorter, but go doc shows none of an alias's fields or methods.
func init() {
	layout.DeclareTwins(reflect.TypeFor[Transform](), reflect.TypeFor[engine.Transform]())
	layout.DeclareTwins(reflect.TypeFor[Owner](), reflect.TypeFor[engine.Owner]())
	layout.DeclareTwins(reflect.TypeFor[PredictedByViewers](), reflect.TypeFor[engine.PredictedByViewers]())
	layout.DeclareTwins(reflect.TypeFor[Vision](), reflect.TypeFor[engine.Vision]())
	layout.DeclareTwins(reflect.TypeFor[OnTeam](), reflect.TypeFor[engine.OnTeam]())
	layout.DeclareTwins(reflect.TypeFor[SeenBy](), reflect.TypeFor[engine.SeenBy]())
	layout.DeclareTwins(reflect.TypeFor[EffectOf](), reflect.TypeFor[engine.EffectOf]())
	layout.DeclareTwins(reflect.TypeFor[Join](), reflect.TypeFor[engine.Join]())
	layout.DeclareTwins(reflect.TypeFor[Correction](), reflect.TypeFor[engine.Correction]())
}

// A handlerError is a handler's error, in which the engine finds its own twins of the refusals.
type handlerError struct{ error }

func (e handlerError) Unwrap() error { return e.error }

func (e handlerError) As(target any) bool {
	switch target := target.(type) {
	case *engine.Rejection:
		return findRefusal(e.error, (*Rejection)(target))
	case *engine.Strike:
		return findRefusal(e.error, (*Strike)(target))
	case *engine.Premature:
		return findRefusal(e.error, (*Premature)(target))
	}
	return false
}

// findRefusal is errors.As without the reflection, which a page would have to download.
func findRefusal[E error](err error, target *E) (found bool) {
	*target, found = errors.AsType[E](err)
	return found
}

// publicError is an error of the engine's, with a Rejection in the place of its twin.
func publicError(err error) error {
	rejection, found := errors.AsType[engine.Rejection](err)
	switch {
	case !found:
		return err
	case err.Error() == rejection.Error():
		return Rejection(rejection)
	}
	return wrappedRejection{err.Error(), Rejection(rejection)}
}

type wrappedRejection struct {
	text      string
	rejection Rejection
}

func (e wrappedRejection) Error() string { return e.text }
func (e wrappedRejection) Unwrap() error { return e.rejection }
