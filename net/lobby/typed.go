package lobby

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/foretick/foretick/internal/typed"
)

// decodeTyped refuses a key that is unknown or given twice, and says on which line a mistake is.
// Stored files may spell a key in any case, escape half a surrogate pair, and end in any
// kind of space.
func decodeTyped[T any](text []byte, to *T) error {
	if err := typed.CheckText(text); err != nil {
		return err
	}
	text = bytes.TrimRightFunc(text, unicode.IsSpace)
	err := json.Unmarshal(text, to, json.RejectUnknownMembers(true), json.MatchCaseInsensitiveNames(true), jsontext.AllowInvalidUTF8(true))
	if bad, ok := errors.AsType[*json.SemanticError](err); ok {
		return typed.AtLine(text, bad.ByteOffset, explainMeaning(bad))
	}
	return typed.ExplainSyntax(text, err)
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
