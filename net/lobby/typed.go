package lobby

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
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

// decodeTyped is json.Unmarshal for a T of structs, maps and plain values. It
// refuses a key that is unknown or given twice, and says on which line a mistake is.
func decodeTyped[T any](text []byte, to *T) error {
	at := func(offset int64, err error) error {
		return fmt.Errorf("line %d: %w", 1+bytes.Count(text[:min(int(offset), len(text))], []byte("\n")), err)
	}
	if !utf8.Valid(text) {
		return errors.New("it is not UTF-8; save it as that")
	}
	d := json.NewDecoder(bytes.NewReader(text))
	err := d.Decode(to)
	if bad, ok := errors.AsType[*json.SyntaxError](err); ok {
		// Package json would name only the first byte of a curly quote.
		if r, size := utf8.DecodeRune(text[max(bad.Offset-1, 0):]); size > 1 {
			err = fmt.Errorf("invalid character %q; JSON takes plain quotes and spaces", r)
		}
		return at(bad.Offset, err)
	} else if bad, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return at(bad.Offset, fmt.Errorf("%q cannot be a JSON %s", bad.Field, bad.Value))
	} else if err != nil {
		return errors.New("it is empty or cut short")
	} else if len(bytes.TrimSpace(text[d.InputOffset():])) > 0 {
		return at(d.InputOffset(), errors.New("there is more after the end"))
	}
	d = json.NewDecoder(bytes.NewReader(text))
	if err := checkKeys(d, reflect.TypeFor[T]()); err != nil {
		return at(d.InputOffset(), err)
	}
	return nil
}

// checkKeys reads one value, which is known to decode into a t.
func checkKeys(d *json.Decoder, t reflect.Type) error {
	if open, err := d.Token(); open != json.Delim('{') {
		return err
	}
	for seen := map[string]bool{}; d.More(); {
		token, err := d.Token()
		if err != nil {
			return err
		}
		key, _ := token.(string)
		name, value, err := member(t, key)
		if err != nil {
			return err
		}
		if seen[name] {
			return fmt.Errorf("the key %q is given twice", key)
		}
		seen[name] = true
		if err := checkKeys(d, value); err != nil {
			return err
		}
	}
	_, err := d.Token()
	return err
}

// member returns the name and type of what package json stores a key in.
func member(t reflect.Type, key string) (string, reflect.Type, error) {
	if t.Kind() == reflect.Map {
		return key, t.Elem(), nil
	}
	var names []string
	for f := range t.Fields() {
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		if names = append(names, name); strings.EqualFold(name, key) {
			return name, f.Type, nil
		}
	}
	return "", nil, fmt.Errorf("unknown key %q; the keys here are %q", key, names)
}
