package tiled

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// MaxNesting bounds groups within groups, and classes within classes.
	MaxNesting = 32
	// maxElements bounds the XML elements or JSON objects in a file. Each becomes
	// a struct a hundred times its least size, so the file's length is no bound.
	maxElements = 1 << 19
	// maxPropertyName is in bytes, and counts the names of enclosing classes.
	maxPropertyName = 256
	// maxCompoundBytes bounds a class or a list in JSON, whose parts maxElements does not count.
	maxCompoundBytes = 1 << 20
)

// Parse reads a file in either format, which it tells by content and not by
// name. Kind is what the file should be: "map", "tileset" or "template".
func Parse[T Map | Tileset | Template](data []byte, kind string) (*T, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, err
	}
	start := bytes.TrimLeft(data, " \t\r\n")
	if len(start) == 0 || start[0] != '<' && start[0] != '{' {
		return nil, fmt.Errorf("is neither XML nor JSON; save it from Tiled as a %s", kind)
	}
	line := 0
	for text := range bytes.Lines(data) {
		if line++; !utf8.Valid(text) {
			return nil, fmt.Errorf("line %d: is not UTF-8; save the file as that", line)
		}
	}
	if n := bytes.Count(start, start[:1]); n > maxElements {
		return nil, fmt.Errorf("has %d elements, over the limit of %d; save tile layers as CSV or base64", n, maxElements)
	}
	parse := parseXML
	if start[0] == '{' {
		parse = parseJSON
	}
	file := new(T)
	return file, parse(data, kind, file)
}

func parseXML(data []byte, kind string, file any) error {
	d := xml.NewDecoder(bytes.NewReader(data))
	// The text is UTF-8 by now, whatever its declaration says.
	d.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	for {
		token, err := d.Token()
		if err != nil {
			return fmt.Errorf("has no <%s>: %w", kind, err)
		}
		if root, ok := token.(xml.StartElement); ok {
			if root.Name.Local != kind {
				return fmt.Errorf("holds a %.40q, not a %s", root.Name.Local, kind)
			}
			if err := d.DecodeElement(file, &root); err != nil {
				line, _ := d.InputPos()
				return fmt.Errorf("line %d: %w", line, err)
			}
			return nil
		}
	}
}

func parseJSON(data []byte, kind string, file any) error {
	var head struct{ Type string }
	if err := json.Unmarshal(data, &head); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			return fmt.Errorf("line %d: %w", 1+bytes.Count(data[:syntax.Offset], []byte("\n")), err)
		}
		return err
	}
	if head.Type != "" && head.Type != kind {
		return fmt.Errorf("holds a %.40q, not a %s", head.Type, kind)
	}
	// A list of bare numbers where objects belong would otherwise be decoded,
	// with an error, into a struct for each.
	if n := listedValues(data); n > maxElements {
		return fmt.Errorf("has %d values besides tile data, over the limit of %d", n, maxElements)
	}
	err := json.Unmarshal(data, file)
	if bad, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if number, ok := strings.CutPrefix(bad.Value, "number "); ok {
			return fmt.Errorf("%q is %.40s, which is out of range or not written as a whole number", bad.Field, number)
		}
		return fmt.Errorf("%q cannot be a JSON %s", bad.Field, bad.Value)
	}
	return err
}

// listedValues counts the items of all lists in valid JSON but those named "data",
// and the keys that may be tile ids: all that sort before Tiled's lower-case names.
func listedValues(data []byte) (n int) {
	var counted []bool // for each open list or object
	var lastString []byte
	for i := 0; i < len(data); i++ {
		switch c := data[i]; c {
		case '"':
			start := i + 1
			for i++; data[i] != '"'; i++ {
				if data[i] == '\\' {
					i++
				}
			}
			lastString = data[start:i]
		case '[', '{':
			counted = append(counted, c == '[' && string(lastString) != "data")
		case ']', '}':
			counted = counted[:len(counted)-1]
		case ':':
			if string(lastString) < "a" {
				n++
			}
		case ',':
			if counted[len(counted)-1] {
				n++
			}
		}
	}
	return n
}
