package level

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"github.com/foretick/foretick/level/internal/tiled"
)

// A template is parsed once, so that an instance costs little however large the file.
type template struct {
	tiled.Object
	properties      declarations
	tileset         string // the path of the one that holds its tile
	tilesetIdentity string
	firstID         uint32 // of that tileset, in the template's own numbering
}

func (ld *loader) readTemplate(file string) (*template, error) {
	if t := ld.templates[file]; t != nil {
		return t, nil
	}
	raw, err := parseFile[tiled.Template](ld, file, "template")
	if err != nil {
		return nil, err
	}
	t := &template{Object: raw.Object, tileset: beside(file, raw.Tileset.Source), firstID: raw.Tileset.FirstGID}
	t.tilesetIdentity = ld.identify(t.tileset)
	ld.ignored.add(fmt.Sprintf("template %.200q", path.Base(file)), raw.Unread()...)
	t.Type = className(t.Type, t.Class)
	t.properties, err = ld.readProperties(t.Properties)
	ld.templates[file] = t
	return t, err
}

// applyTemplate fills in whatever o leaves to its template, and returns the properties that o inherits.
func (ld *loader) applyTemplate(from string, o *tiled.Object) (declarations, error) {
	if o.Template == "" {
		return nil, nil
	}
	t, err := ld.readTemplate(beside(from, o.Template))
	if err != nil {
		return nil, err
	}
	if o.GID == nil && t.GID != nil {
		i := slices.IndexFunc(ld.tilesetFiles, func(f tilesetFile) bool { return f.identity == t.tilesetIdentity })
		if i < 0 {
			return nil, fmt.Errorf("uses tileset %.200q, which the map lacks; add it to the map", t.tileset)
		}
		o.GID = new(*t.GID - t.firstID + ld.tilesets[i].FirstID)
	}
	o.Name, o.Visible, o.Type = cmp.Or(o.Name, t.Name), cmp.Or(o.Visible, t.Visible), cmp.Or(o.Type, o.Class, t.Type)
	o.Width, o.Height, o.Rotation = cmp.Or(o.Width, t.Width), cmp.Or(o.Height, t.Height), cmp.Or(o.Rotation, t.Rotation)
	o.Opacity = cmp.Or(o.Opacity, t.Opacity)
	if !o.Ellipse && !o.Capsule && !o.Point && o.Polygon == nil && o.Polyline == nil {
		o.Ellipse, o.Capsule, o.Point, o.Polygon, o.Polyline = t.Ellipse, t.Capsule, t.Point, t.Polygon, t.Polyline
	}
	return t.properties, nil
}
