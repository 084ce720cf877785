package tiled

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// A Mark is a flag that JSON writes as true and XML as an empty element.
type Mark bool

// UnmarshalXML implements xml.Unmarshaler.
func (m *Mark) UnmarshalXML(d *xml.Decoder, _ xml.StartElement) error {
	*m = true
	return d.Skip()
}

// A Point is a position in pixels.
type Point struct {
	X float64 `xml:"x,attr" json:"x"`
	Y float64 `xml:"y,attr" json:"y"`
}

// Points are the corners of a polygon or a polyline.
type Points []Point

// UnmarshalXML implements xml.Unmarshaler.
func (p *Points) UnmarshalXML(d *xml.Decoder, start xml.StartElement) error {
	var element struct {
		Points string `xml:"points,attr"`
	}
	if err := d.DecodeElement(&element, &start); err != nil {
		return err
	}
	for pair := range strings.FieldsSeq(element.Points) {
		xs, ys, _ := strings.Cut(pair, ",")
		x, errX := strconv.ParseFloat(xs, 64)
		y, errY := strconv.ParseFloat(ys, 64)
		if errX != nil || errY != nil {
			return fmt.Errorf("point %.40q is not of the form x,y", pair)
		}
		*p = append(*p, Point{x, y})
	}
	return nil
}

// A Property is a custom property.
type Property struct {
	Name    string          `xml:"name,attr" json:"name"`
	Type    string          `xml:"type,attr" json:"type"`
	Attr    string          `xml:"value,attr" json:"-"`
	Text    string          `xml:",chardata" json:"-"` // a string of several lines
	Members []Property      `xml:"properties>property" json:"-"`
	JSON    json.RawMessage `xml:"-" json:"value"`
}

// Flatten calls set with each property as text, spelled the same from either
// format. The members of a class are named "property.member".
func Flatten(properties []Property, set func(name, value string)) error {
	return flatten(properties, "", 0, set)
}

func flatten(properties []Property, prefix string, depth int, set func(name, value string)) error {
	for _, p := range properties {
		if depth > MaxNesting || len(prefix)+len(p.Name) > maxPropertyName {
			return fmt.Errorf("property %.40q has a name over %d bytes or is nested over %d deep", prefix+p.Name, maxPropertyName, MaxNesting)
		}
		value, members, isClass := p.content()
		if !isClass {
			set(prefix+p.Name, value)
		} else if err := flatten(members, prefix+p.Name+".", depth+1, set); err != nil {
			return err
		}
	}
	return nil
}

func (p Property) content() (value string, members []Property, isClass bool) {
	var object map[string]json.RawMessage
	if bytes.HasPrefix(p.JSON, []byte("{")) && json.Unmarshal(p.JSON, &object) == nil {
		for _, name := range slices.Sorted(maps.Keys(object)) {
			members = append(members, Property{Name: name, JSON: object[name]})
		}
		return "", members, true
	}
	if p.Type == "class" {
		return "", p.Members, true
	}
	numeric := p.Type == "float" || p.Type == "int"
	switch {
	case p.JSON != nil:
		if json.Unmarshal(p.JSON, &value) != nil {
			value, numeric = string(p.JSON), true
		}
	case p.Attr != "":
		value = p.Attr
	default:
		value = p.Text
	}
	if f, err := strconv.ParseFloat(value, 64); numeric && err == nil {
		value = strconv.FormatFloat(f, 'f', -1, 64)
	}
	return value, nil, false
}
