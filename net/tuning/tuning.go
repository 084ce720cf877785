// Package tuning reads a game's tuning values from a file, and follows that file as it is saved.
// A game on package launch has all of this through -tuning.
//
// The file is JSON in the shape of the struct that the game gave to foretick.UseTuning. What it
// leaves out has its default.
//
//	{"Rifle": {"Damage": 14, "Interval": "100ms"}}
package tuning

import (
	"fmt"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/tunefile"
	"github.com/foretick/foretick/internal/typed"
)

// Read returns a file's values, once the game's own checks have passed them. An error names the line and the field.
func Read(newGame func() *foretick.Game, path string) (foretick.Tuning, error) {
	t, err := (*engine.Game)(newGame()).Def().Tunable()
	if err != nil {
		return foretick.Tuning{}, err
	}
	return load(path).parse(t)
}

// Defaults returns the text of a file that has every value at its default.
func Defaults(newGame func() *foretick.Game) ([]byte, error) {
	t, err := (*engine.Game)(newGame()).Def().Tunable()
	if err != nil {
		return nil, err
	}
	return tunefile.Format(t, t.Defaults), nil
}

// A content is what a file had when it was read, or why it could not be.
type content struct{ path, text, failure string }

func load(path string) content {
	text, err := typed.Read(path)
	if err != nil {
		return content{path: path, failure: err.Error()}
	}
	return content{path: path, text: string(text)}
}

func (c content) parse(t *engine.Tuning) (foretick.Tuning, error) {
	if c.failure != "" {
		return foretick.Tuning{}, fmt.Errorf("cannot read the tuning file %s: %s", c.path, c.failure)
	}
	values, _, err := tunefile.Parse(t, []byte(c.text), t.Defaults)
	if err != nil {
		return foretick.Tuning{}, fmt.Errorf("the tuning file %s: %w", c.path, err)
	}
	return foretick.Tuning(engine.Box(t.Go, values)), nil
}
