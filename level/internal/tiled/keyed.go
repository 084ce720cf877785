package tiled

// Before Tiled 1.2, and still with its "json1" plugin, JSON holds properties and
// tiles as objects keyed by name or id, where later files hold lists.

import (
	"encoding/json"
	"maps"
	"slices"
)

// Properties are custom properties, to be read with Flatten.
type Properties []Property

// UnmarshalJSON implements json.Unmarshaler.
func (p *Properties) UnmarshalJSON(data []byte) error {
	if data[0] == '{' {
		*p = Properties{{JSON: slices.Clone(data), keyed: true}}
		return nil
	}
	return json.Unmarshal(data, (*[]Property)(p))
}

// Tiles are those that a tileset says something about.
type Tiles []Tile

// UnmarshalJSON implements json.Unmarshaler.
func (t *Tiles) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		return json.Unmarshal(data, (*[]Tile)(t))
	}
	var byID map[uint32]Tile
	err := json.Unmarshal(data, &byID)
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
