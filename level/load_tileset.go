package level

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"io/fs"

	"github.com/foretick/foretick/level/internal/tiled"
)

// A tilesetFile is what only loading needs to know of a tileset.
type tilesetFile struct {
	identity  string // of its file; empty if embedded
	alignment string // the corner by which its tile objects are placed
	fitsGrid  bool   // Tiled draws its tiles at the size of a cell

	declared map[uint32]declarations // the properties of its tiles, by id
}

func (ld *loader) addTileset(from string, raw *tiled.Tileset) (err error) {
	firstID, identity := raw.FirstGID, ""
	place := fmt.Sprintf("tileset %.200q", cmp.Or(raw.Source, raw.Name))
	if raw.Source != "" {
		from = beside(from, raw.Source)
		identity = ld.identify(from)
		if raw, err = parseFile[tiled.Tileset](ld, from, "tileset"); errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%w; put the file there, or embed the tileset in the map", err)
		} else if err != nil {
			return err
		}
	}
	ld.ignored.add(place, raw.Unread()...)
	set := tileset{
		Name: raw.Name, FirstID: firstID, TileWidth: raw.TileWidth, TileHeight: raw.TileHeight,
		Margin: raw.Margin, Spacing: raw.Spacing, Columns: raw.Columns, Offset: ld.metres(raw.Offset.X, raw.Offset.Y),
	}
	var size image.Point
	if set.Image, size, err = ld.addImage(from, place, raw.Picture); err != nil {
		return err
	}
	if stride := set.TileWidth + set.Spacing; set.Columns == 0 && stride > 0 {
		set.Columns = max(size.X-set.Margin+set.Spacing, 0) / stride // older files leave it out
	}
	declared := map[uint32]declarations{}
	for _, said := range raw.AllTiles() {
		tile, own, err := ld.readTile(from, fmt.Sprintf("%s: tile %d", place, said.ID), &said)
		if err != nil {
			return fmt.Errorf("tile %d: %w", said.ID, err)
		}
		declared[said.ID] = own
		if tile.Image != "" || tile.Class != "" || len(tile.Properties)+len(tile.shapes) > 0 {
			set.special = append(set.special, tile)
		}
	}
	ld.tilesets = append(ld.tilesets, set)
	ld.tilesetFiles = append(ld.tilesetFiles, tilesetFile{identity, raw.Alignment, raw.RenderSize == "grid", declared})
	return nil
}

func (ld *loader) readTile(from, place string, raw *tiled.Tile) (t Tile, declared declarations, err error) {
	ld.ignored.add(place, raw.Unread()...)
	t = Tile{id: raw.ID, Class: className(raw.Type, raw.Class)}
	var size image.Point
	if t.Image, size, err = ld.addImage(from, place, raw.Picture); err != nil {
		return t, nil, err
	}
	t.Source = image.Rect(raw.X, raw.Y, raw.X+cmp.Or(raw.Width, size.X), raw.Y+cmp.Or(raw.Height, size.Y))
	if declared, err = ld.readProperties(raw.Properties); err != nil {
		return t, nil, err
	}
	t.Properties = declared.flat()
	t.shapes, err = ld.readObjects(from, place, raw.Collision.Objects, &parent{})
	return t, declared, err
}

// declaredByTile returns the properties that an object inherits from the tile that it shows.
func (ld *loader) declaredByTile(cell Cell) declarations {
	i := ld.tilesetOf(cell)
	if i < 0 {
		return nil
	}
	return ld.tilesetFiles[i].declared[cell.ID()-ld.tilesets[i].FirstID]
}
