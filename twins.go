package foretick

import (
	"errors"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/layout"
)

// The engine lies below this package, so it has a twin of each type here that it reads.
// An alias would be shorter, but go doc shows none of an alias's fields or methods.
func init() {
	layout.DeclareTwins[Transform, engine.Transform]()
	layout.DeclareTwins[Owner, engine.Owner]()
	layout.DeclareTwins[PredictedByViewers, engine.PredictedByViewers]()
	layout.DeclareTwins[Vision, engine.Vision]()
	layout.DeclareTwins[OnTeam, engine.OnTeam]()
	layout.DeclareTwins[SeenBy, engine.SeenBy]()
	layout.DeclareTwins[EffectOf, engine.EffectOf]()
	layout.DeclareTwins[Join, engine.Join]()
	layout.DeclareTwins[Correction, engine.Correction]()
}

// A handlerError is a handler's error, in which the engine finds its own twins of the refusals.
type handlerError struct{ error }

func (e handlerError) Unwrap() error { return e.error }

func (e handlerError) As(target any) bool {
	switch target := target.(type) {
	case *engine.Rejection:
		return errors.As(e.error, (*Rejection)(target))
	case *engine.Strike:
		return errors.As(e.error, (*Strike)(target))
	case *engine.Premature:
		return errors.As(e.error, (*Premature)(target))
	}
	return false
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
