package lobby

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	utf "golang.org/x/text/encoding/unicode"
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
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(f, utf.BOMOverride(transform.Nop)), maxTyped+1))
	if len(text) > maxTyped {
		return nil, errors.New("it is over 1 MiB")
	}
	return text, err
}

// decodeTyped refuses a key that is unknown or given twice, and says on which line a mistake is.
// Stored files may spell a key in any case, escape half a surrogate pair, and end in any
// kind of space.
func decodeTyped[T any](text []byte, to *T) error {
	if !utf8.Valid(text) {
		return errors.New("it is not UTF-8; save it as that")
	}
	text = bytes.TrimRightFunc(text, unicode.IsSpace)
	err := json.Unmarshal(text, to, json.RejectUnknownMembers(true), json.MatchCaseInsensitiveNames(true), jsontext.AllowInvalidUTF8(true))
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("it is empty or cut short")
	}
	if bad, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return atLine(text, bad.ByteOffset, explainSyntax(bad))
	}
	if bad, ok := errors.AsType[*json.SemanticError](err); ok {
		return atLine(text, bad.ByteOffset, explainMeaning(bad))
	}
	return err
}

func atLine(text []byte, offset int64, err error) error {
	return fmt.Errorf("line %d: %w", 1+bytes.Count(text[:min(int(offset), len(text))], []byte("\n")), err)
}

func explainSyntax(bad *jsontext.SyntacticError) error {
	if errors.Is(bad, jsontext.ErrDuplicateName) {
		return fmt.Errorf("the key %q is given twice", bad.JSONPointer.LastToken())
	}
	return bad.Err
}

// explainMeaning speaks of the file's keys, where package json would of Go's types.
func explainMeaning(bad *json.SemanticError) error {
	key := bad.JSONPointer.LastToken()
	switch {
	case errors.Is(bad, json.ErrUnknownName):
		return fmt.Errorf("unknown key %q; the keys here are %q", key, keysOf(bad.GoType))
	case bad.GoType != nil && bad.GoType.Kind() == reflect.String:
		return fmt.Errorf("%q must be text in quotes", key)
	case bad.JSONPointer == "":
		return errors.New("it must be an object in braces")
	}
	return fmt.Errorf("%q must be an object in braces", key)
}

func keysOf(t reflect.Type) (keys []string) {
	for f := range t.Fields() {
		key, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		keys = append(keys, key)
	}
	return keys
}
