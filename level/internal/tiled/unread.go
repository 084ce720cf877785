package tiled

// Each structure keeps what its fields do not take, so that a feature that we lack,
// or that a later Tiled adds, is named without anyone having listed it.

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// maxUnread bounds the attributes that are looked at on one element, beyond those that are read.
const maxUnread = 64

// idle holds, by attribute, the values at which it changes nothing.
var idle = map[string][]string{
	"x": {"0"}, "y": {"0"}, "offsetx": {"0"}, "offsety": {"0"}, "opacity": {"1"},
	"parallaxx": {"1"}, "parallaxy": {"1"}, "parallaxoriginx": {"0"}, "parallaxoriginy": {"0"},
	"mode": {"normal"}, "fillmode": {"stretch"}, "probability": {"1"},
}

// bookkeeping says nothing of what an orthogonal map holds or how it looks.
var bookkeeping = []string{
	"version", "tiledversion", "type", "id", "nextlayerid", "nextobjectid", "compressionlevel", "tilecount",
	"startx", "starty", "propertytypes", "tilepropertytypes", "format", "xmlns",
	"editorsettings", "locked", "color", "grid", // the editor's own state
	"hexsidelength", "staggeraxis", "staggerindex", "skewx", "skewy", // of other orientations
	"name", "draworder", "visible", // unread only on a tile's group of collision shapes
}

// features holds the editor's words for what we know that we leave out.
var features = map[string]string{
	"animation":       "tile animation",
	"backgroundcolor": "background colour",
	"class":           "the class of a map, a tileset or a collision group",
	"data":            "an image stored inside the file",
	"fillmode":        "fill mode",
	"imagelayer":      "image layer",
	"mode":            "blend mode",
	"parallaxoriginx": "parallax origin",
	"parallaxoriginy": "parallax origin",
	"parallaxx":       "parallax",
	"parallaxy":       "parallax",
	"probability":     "tile probability",
	"properties":      "the properties of a tileset or a collision group",
	"terrain":         "terrain",
	"terrains":        "terrain",
	"terraintypes":    "terrain",
	"text":            "the text of a text object",
	"transformations": "allowed transformations",
	"wangsets":        "terrain",
	"x":               "a layer's x or y",
	"y":               "a layer's x or y",
}

const classDefaults = "the defaults of a class property, which only the project file holds"

// Rest is the XML attributes, or the JSON members, that no field takes.
type Rest struct {
	Attributes attributes     `xml:",any,attr" json:"-"`
	Members    jsontext.Value `xml:"-" json:",embed"` //nolint:staticcheck // it knows only the options of encoding/json
}

type attributes []xml.Attr

// UnmarshalXMLAttr implements xml.UnmarshalerAttr. An attribute with a namespace is not Tiled's.
func (a *attributes) UnmarshalXMLAttr(attr xml.Attr) error {
	if attr.Name.Space == "" && len(*a) < maxUnread {
		*a = append(*a, attr)
	}
	return nil
}

// Elements are the XML children that no field takes.
type Elements []struct{ XMLName xml.Name }

// all returns the attributes or the members. A list or an object that is empty has the value "".
func (r Rest) all() attributes {
	if r.Members == nil {
		return r.Attributes
	}
	var all attributes
	d := jsontext.NewDecoder(bytes.NewBuffer(r.Members), lastNameWins)
	// The text has been parsed once already, so an error is only its end.
	for _, err := d.ReadToken(); err == nil && len(all) < maxUnread; {
		var member xml.Attr
		if member, err = nextMember(d); err == nil {
			all = append(all, member)
		}
	}
	return all
}

func nextMember(d *jsontext.Decoder) (xml.Attr, error) {
	token, err := d.ReadToken()
	if err != nil {
		return xml.Attr{}, err
	}
	name := token.String()
	value, err := d.ReadValue()
	if err != nil {
		return xml.Attr{}, err
	}
	text := Property{JSON: value}.text()
	if value.Kind() != jsontext.KindString && len(bytes.Trim(value, "[]{} \t\r\n")) == 0 {
		text = ""
	}
	return xml.Attr{Name: xml.Name{Local: name}, Value: text}, nil
}

// unread returns the features that r and the elements beside it stand for.
func (r Rest) unread(others Elements) (found []string) {
	for _, attr := range r.all() {
		if attr.Value != "" && !slices.Contains(idle[attr.Name.Local], attr.Value) {
			found = append(found, feature(attr.Name.Local)...)
		}
	}
	for _, e := range others {
		found = append(found, feature(e.XMLName.Local)...)
	}
	return found
}

// feature returns the words for an attribute or an element, or nothing for bookkeeping.
func feature(name string) []string {
	if slices.Contains(bookkeeping, name) {
		return nil
	}
	if words, ok := features[name]; ok {
		return []string{words}
	}
	return []string{fmt.Sprintf("%.40q", name)}
}

// unread reports a custom class, since a file holds only those members that were set.
func (p Properties) unread() []string {
	for _, property := range p {
		switch {
		case property.keyed:
			// A member that is an object is a class. Declare reports any error.
			members, _, _ := property.parts()
			if slices.ContainsFunc(members, isClass) {
				return []string{classDefaults}
			}
		case isClass(property):
			return []string{classDefaults}
		}
	}
	return nil
}

func isClass(p Property) bool { return p.Type == "class" || p.JSON.Kind() == jsontext.KindBeginObject }

func distinct(lists ...[]string) []string {
	all := slices.Concat(lists...)
	slices.Sort(all)
	return slices.Compact(all)
}

// Unread names the features that m uses and that are not read, apart from those of its tilesets and layers.
func (m *Map) Unread() []string {
	return distinct(m.unread(nil), m.Properties.unread(), strangers(m.Layers))
}

// Unread is as for Map, and leaves out l's objects and layers.
func (l *Layer) Unread() []string {
	switch {
	case l.Kind() == "imagelayer":
		return feature(l.Kind())
	case !l.isKnown():
		return nil // its parent names it
	}
	return distinct(l.unread(nil), l.Properties.unread(), strangers(l.Layers))
}

func (l *Layer) isKnown() bool {
	return slices.Contains([]string{"tilelayer", "objectgroup", "group", "imagelayer"}, l.Kind())
}

// strangers names what lies among layers and is none.
func strangers(layers []Layer) (found []string) {
	for i := range layers {
		if !layers[i].isKnown() {
			found = append(found, feature(layers[i].Kind())...)
		}
	}
	return found
}

// Unread is as for Map.
func (o *Object) Unread() []string { return distinct(o.unread(o.Others), o.Properties.unread()) }

// Unread is as for Map.
func (t *Template) Unread() []string { return distinct(t.unread(t.Others), t.Object.Unread()) }

// Unread is as for Map, and leaves out t's tiles.
func (t *Tileset) Unread() []string {
	return distinct(t.unread(t.Others), t.Element.unread(t.Element.Others))
}

// Unread is as for Map, and leaves out t's collision shapes.
func (t *Tile) Unread() []string {
	return distinct(t.unread(t.Others), t.Element.unread(t.Element.Others), t.Collision.unread(t.Collision.Others), t.Properties.unread())
}
