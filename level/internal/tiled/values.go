package tiled

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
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
	Items   []Property      `xml:"item" json:"-"` // of a list
	JSON    json.RawMessage `xml:"-" json:"value"`

	keyed bool // JSON holds all of its owner's properties
}

// Flatten calls set with each property as text, spelled the same from either
// format. The members of a class are named "property.member", and the items of
// a list "property.0" and so on.
func Flatten(properties Properties, set func(name, value string)) error {
	return flatten(properties, "", 0, set)
}

func flatten(properties []Property, prefix string, depth int, set func(name, value string)) error {
	for _, p := range properties {
		name := prefix + p.Name
		if depth > MaxNesting || len(name) > maxPropertyName {
			return fmt.Errorf("property %.40q has a name over %d bytes or is nested over %d deep", name, maxPropertyName, MaxNesting)
		}
		parts, compound, err := p.parts()
		switch {
		case err != nil:
			return fmt.Errorf("property %.40q: %w", name, err)
		case !compound:
			set(name, p.text())
		case p.keyed:
			err = flatten(parts, prefix, depth, set)
		default:
			err = flatten(parts, name+".", depth+1, set)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// parts returns the members of a class or the items of a list.
func (p Property) parts() (parts []Property, compound bool, err error) {
	isObject, isList := bytes.HasPrefix(p.JSON, []byte("{")), bytes.HasPrefix(p.JSON, []byte("["))
	switch {
	case (isObject || isList) && len(p.JSON) > maxCompoundBytes:
		return nil, true, errors.New("is over 1 MiB")
	case isObject:
		var object map[string]json.RawMessage
		err = json.Unmarshal(p.JSON, &object)
		for _, name := range slices.Sorted(maps.Keys(object)) {
			parts = append(parts, Property{Name: name, JSON: object[name]})
		}
		return parts, true, err
	case isList || p.Type == "list":
		if parts = slices.Clone(p.Items); isList && json.Unmarshal(p.JSON, &parts) != nil {
			return nil, true, errors.New("is a list, so each item must have a type and a value")
		}
		for i := range parts {
			parts[i].Name = strconv.Itoa(i)
		}
		return parts, true, nil
	}
	return p.Members, p.Type == "class", nil
}

func (p Property) text() (value string) {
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
	return value
}
