package tiled

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"io"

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
	file := new(T)
	switch start := bytes.TrimLeft(data, " \t\r\n"); {
	case bytes.HasPrefix(start, []byte("<")):
		return file, parseXML(data, kind, file)
	case bytes.HasPrefix(start, []byte("{")):
		return file, parseJSON(data, kind, file)
	}
	return nil, fmt.Errorf("is neither XML nor JSON; save it from Tiled as a %s", kind)
}

func parseXML(data []byte, kind string, file any) error {
	if n := bytes.Count(data, []byte("<")); n > maxElements {
		return fmt.Errorf("has %d elements, over the limit of %d; save tile layers as CSV or base64", n, maxElements)
	}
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
