package lobby

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/typed"
)

// ReadCrossplay reads a policy for play.Config.Crossplay, by mode, from a JSON file:
//
//	{"modes": {"duel": {"fence": "input", "reason": "flight needs equal controls"}, "raid": {}}}
func ReadCrossplay(path string) (map[string]foretick.Crossplay, error) {
	var file struct {
		Modes map[string]foretick.Crossplay `json:"modes"`
	}
	text, err := typed.Read(path)
	if err == nil {
		err = decodeTyped(text, &file)
	}
	if err == nil && file.Modes == nil {
		err = errors.New(`it lacks the key "modes"`)
	}
	for _, mode := range slices.Sorted(maps.Keys(file.Modes)) {
		if wrong := file.Modes[mode].Check(); err == nil && wrong != nil {
			err = fmt.Errorf("mode %q: %w", mode, wrong)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use the crossplay policy %s: %w", path, err)
	}
	return file.Modes, nil
}
