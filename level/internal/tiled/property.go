package tiled

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A Property is a custom property, as a file holds it.
type Property struct {
	Name    string         `xml:"name,attr" json:"name"`
	Type    string         `xml:"type,attr" json:"type"`
	Attr    string         `xml:"value,attr" json:"-"`
	Text    string         `xml:",chardata" json:"-"` // a string of several lines
	Members []Property     `xml:"properties>property" json:"-"`
	Items   []Property     `xml:"item" json:"-"` // of a list
	JSON    jsontext.Value `xml:"-" json:"value"`

	keyed   bool // JSON holds all of its owner's properties
	inKeyed bool // it lies within such a value
}

// A Declaration is one property with all that it holds: one value, or any number for a class or a list.
type Declaration struct {
	Name   string
	Values []Value
}

// A Value is spelled the same from either format. The members of a class are
// named "property.member", and the items of a list "property.0" and so on.
type Value struct {
	Name, Text string
	Reference  bool // the file says that Text is an object's ID
}

// Plain returns the property's value, or false for a class or a list.
func (d Declaration) Plain() (string, bool) {
	if len(d.Values) != 1 || d.Values[0].Name != d.Name {
		return "", false
	}
	return d.Values[0].Text, true
}

// Declare reads properties.
func Declare(properties Properties) ([]Declaration, error) {
	var declared []Declaration
	for _, p := range properties {
		own := []Property{p}
		if p.keyed {
			var err error
			if own, _, err = p.parts(); err != nil {
				return nil, fmt.Errorf("its set of properties %w", err)
			}
		}
		for _, p := range own {
			values, err := p.flatten(nil, p.Name, 0)
			if err != nil {
				return nil, err
			}
			declared = append(declared, Declaration{p.Name, values})
		}
	}
	return declared, nil
}

// flatten appends to values what p holds, under p's full name.
func (p Property) flatten(values []Value, name string, depth int) ([]Value, error) {
	if depth > MaxNesting || len(name) > maxPropertyName {
		return nil, fmt.Errorf("property %.40q has a name over %d bytes or is nested over %d deep", name, maxPropertyName, MaxNesting)
	}
	parts, compound, err := p.parts()
	if err != nil {
		return nil, fmt.Errorf("property %.40q: %w", name, err)
	}
	if !compound {
		return append(values, Value{name, p.text(), p.Type == "object"}), nil
	}
	for _, part := range parts {
		if values, err = part.flatten(values, name+"."+part.Name, depth+1); err != nil {
			return nil, err
		}
	}
	return values, nil
}

// parts returns the members of a class or the items of a list.
func (p Property) parts() (parts []Property, compound bool, err error) {
	isObject, isList := p.JSON.Kind() == jsontext.KindBeginObject, p.JSON.Kind() == jsontext.KindBeginArray
	inKeyed := p.keyed || p.inKeyed
	switch {
	case (isObject || isList) && len(p.JSON) > maxCompoundBytes:
		return nil, true, errors.New("is over 1 MiB")
	case isObject:
		var members map[string]jsontext.Value
		err = json.Unmarshal(p.JSON, &members, lastNameWins)
		for _, name := range slices.Sorted(maps.Keys(members)) {
			parts = append(parts, Property{Name: name, JSON: members[name], inKeyed: inKeyed})
		}
		return parts, true, err
	case isList:
		var items []jsontext.Value
		err = json.Unmarshal(p.JSON, &items, lastNameWins)
		for _, item := range items {
			parts = append(parts, listItem(item, inKeyed))
		}
		return numbered(parts), true, err
	case p.Type == "list":
		return numbered(slices.Clone(p.Items)), true, nil
	}
	return p.Members, p.Type == "class", nil
}

func numbered(items []Property) []Property {
	for i := range items {
		items[i].Name = strconv.Itoa(i)
	}
	return items
}

var propertyTypes = []string{"bool", "class", "color", "file", "float", "int", "list", "object", "string"}

// listItem reads an item that is either wrapped, as {"type": "int", "value": 3}, or
// bare, as the keyed form has it. A bare class is an object too, so within the keyed
// form a wrapper must also name one of Tiled's types.
func listItem(item jsontext.Value, inKeyed bool) Property {
	var wrapper struct {
		Type   string         `json:"type"`
		Custom string         `json:"propertytype"`
		Value  jsontext.Value `json:"value"`
	}
	err := json.Unmarshal(item, &wrapper, lastNameWins, json.RejectUnknownMembers(inKeyed))
	wrapped := err == nil && wrapper.Value != nil
	if inKeyed && !slices.Contains(propertyTypes, wrapper.Type) {
		wrapped = false
	}
	if !wrapped {
		return Property{JSON: item, inKeyed: inKeyed}
	}
	return Property{Type: wrapper.Type, JSON: wrapper.Value, inKeyed: inKeyed}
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
