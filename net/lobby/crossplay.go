package lobby

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/foretick/foretick"
)

// maxTyped bounds a file that someone types, in bytes.
const maxTyped = 1 << 20

// readTyped gives a file as UTF-8, whichever byte-order mark an editor has put on it.
func readTyped(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close() //nolint:errcheck // it was only read
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(f, unicode.BOMOverride(transform.Nop)), maxTyped+1))
	if len(text) > maxTyped {
		return nil, errors.New("it is over 1 MiB")
	}
	return text, err
}

// ReadCrossplay reads a policy for play.Config.Crossplay, by mode, from a JSON file:
//
//	{"modes": {"duel": {"fence": "input", "reason": "flight needs equal controls"}, "raid": {}}}
func ReadCrossplay(path string) (map[string]foretick.Crossplay, error) {
	var file struct {
		Modes map[string]foretick.Crossplay `json:"modes"`
	}
	text, err := readTyped(path)
	if err == nil {
		err = decodeTyped(text, &file)
	}
	if err == nil && file.Modes == nil {
		err = errors.New(`it lacks the key "modes"`)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use the crossplay policy %s: %w", path, err)
	}
	return file.Modes, nil
}

func decodeTyped[T any](text []byte, to *T) error {
	line := func(offset int64) int { return 1 + bytes.Count(text[:min(int(offset), len(text))], []byte("\n")) }
	if !utf8.Valid(text) {
		return errors.New("it is not UTF-8; save it as that")
	}
	d := json.NewDecoder(bytes.NewReader(text))
	d.DisallowUnknownFields()
	err := d.Decode(to)
	if bad, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d: %w", line(bad.Offset), err)
	} else if bad, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("line %d: %q cannot be a JSON %s", line(bad.Offset), bad.Field, bad.Value)
	} else if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("it is empty or cut short")
	} else if err == nil && len(bytes.TrimSpace(text[d.InputOffset():])) > 0 {
		return fmt.Errorf("line %d: there is more after the end", line(d.InputOffset()))
	}
	return err
}
