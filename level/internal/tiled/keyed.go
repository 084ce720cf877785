package tiled

// Before Tiled 1.2, and still with its "json1" plugin, JSON holds properties and
// tiles as objects keyed by name or id, where later files hold lists.

import (
	"errors"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Properties are custom properties, to be read with Declare.
type Properties []Property

// readProperties reads the keyed form, and leaves a list to the library.
func readProperties(d *jsontext.Decoder, p *Properties) error {
	if d.PeekKind() != jsontext.KindBeginObject {
		return errors.ErrUnsupported
	}
	all, err := d.ReadValue()
	*p = Properties{{JSON: all.Clone(), keyed: true}}
	return err
}

// Tiles are those that a tileset says something about.
type Tiles []Tile

// readTiles reads the keyed form, and leaves a list to the library.
func readTiles(d *jsontext.Decoder, t *Tiles) error {
	if d.PeekKind() != jsontext.KindBeginObject {
		return errors.ErrUnsupported
	}
	var byID map[uint32]Tile
	err := json.UnmarshalDecode(d, &byID)
	for id, tile := range byID {
		tile.ID = id
		*t = append(*t, tile)
	}
	return err
}

// AllTiles returns Tiles in order of ID, joined with TileProperties.
func (t *Tileset) AllTiles() []Tile {
	byID := map[uint32]Tile{}
	for _, tile := range t.Tiles {
		byID[tile.ID] = tile
	}
	for id, properties := range t.TileProperties {
		tile := byID[id]
		tile.ID, tile.Properties = id, append(tile.Properties, properties...)
		byID[id] = tile
	}
	tiles := make([]Tile, 0, len(byID))
	for _, id := range slices.Sorted(maps.Keys(byID)) {
		tiles = append(tiles, byID[id])
	}
	return tiles
}
