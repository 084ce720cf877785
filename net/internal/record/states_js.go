package record

import (
	"errors"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
)

// newStateWriter keeps the format out of a page's download.
func newStateWriter(*part, foretick.Model, *engine.Loop) (stateWriter, error) {
	return nil, errors.New("a browser has no files")
}
