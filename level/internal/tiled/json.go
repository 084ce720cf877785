package tiled

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// lastNameWins lets an object repeat a name, as Tiled's own reader does.
var lastNameWins = jsontext.AllowDuplicateNames(true)

var errTooManyValues = fmt.Errorf("is over the limit of %d values besides tile data", maxElements)

func parseJSON(data []byte, kind string, file any) error {
	var head struct {
		Type string `json:"type"`
	}
	if err := json.Unmarshal(data, &head, lastNameWins); err != nil {
		return explainJSON(data, err)
	}
	if head.Type != "" && head.Type != kind {
		return fmt.Errorf("holds a %.40q, not a %s", head.Type, kind)
	}
	left := maxElements
	readers := json.JoinUnmarshalers(
		counted[Layer](&left), counted[Chunk](&left), counted[Object](&left), counted[Point](&left),
		counted[Tileset](&left), counted[Tile](&left), counted[Properties](&left), counted[Property](&left),
		json.UnmarshalFromFunc(readData), json.UnmarshalFromFunc(readProperties), json.UnmarshalFromFunc(readTiles),
	)
	return explainJSON(data, json.Unmarshal(data, file, lastNameWins, json.WithUnmarshalers(readers)))
}

// counted charges each T to a budget, and leaves reading it to the next in line.
// Every type of which a file may hold a list is counted.
func counted[T any](left *int) *json.Unmarshalers {
	return json.UnmarshalFromFunc(func(*jsontext.Decoder, *T) error {
		*left--
		if *left < 0 {
			return errTooManyValues
		}
		return errors.ErrUnsupported
	})
}

// explainJSON rewords the library's errors, which speak of Go's types, for a map's author.
func explainJSON(data []byte, err error) error {
	line := func(offset int64) int { return 1 + bytes.Count(data[:offset], []byte("\n")) }
	if bad, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return fmt.Errorf("line %d: %w", line(bad.ByteOffset), bad.Err)
	}
	if errors.Is(err, errTooManyValues) {
		return errTooManyValues
	}
	bad, ok := errors.AsType[*json.SemanticError](err)
	if !ok {
		return err
	}
	place := fmt.Sprintf("line %d: %.200q", line(bad.ByteOffset), strings.TrimPrefix(string(bad.JSONPointer), "/"))
	if bad.JSONKind == jsontext.KindNumber && isNumber(bad.GoType) {
		return fmt.Errorf("%s is %.40s, which is out of range or not written as a whole number", place, bad.JSONValue)
	}
	return fmt.Errorf("%s cannot be a JSON %s", place, kindName(bad.JSONKind))
}

func isNumber(t reflect.Type) bool { return t != nil && t.ConvertibleTo(reflect.TypeFor[float64]()) }

func kindName(k jsontext.Kind) string {
	switch k {
	case jsontext.KindBeginObject:
		return "object"
	case jsontext.KindBeginArray:
		return "array"
	}
	return k.String()
}
