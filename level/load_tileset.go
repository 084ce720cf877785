package level

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"path"
	"strings"

	"github.com/foretick/foretick/level/internal/tiled"
)

// A tilesetFile is what only loading needs to know of a tileset.
type tilesetFile struct {
	path      string // empty if embedded
	alignment string // the corner by which its tile objects are placed
	fitsGrid  bool   // Tiled draws its tiles at the size of a cell

	declared map[uint32]declarations // the properties of its tiles, by id
}

func (ld *loader) addTileset(from string, raw *tiled.Tileset) (err error) {
	firstID, file := raw.FirstGID, ""
	if raw.Source != "" {
		file = beside(from, raw.Source)
		from = file
		if raw, err = parseFile[tiled.Tileset](ld, file, "tileset"); errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%w; put the file there, or embed the tileset in the map", err)
		} else if err != nil {
			return err
		}
	}
	set := tileset{
		Name: raw.Name, FirstID: firstID, TileWidth: raw.TileWidth, TileHeight: raw.TileHeight,
		Margin: raw.Margin, Spacing: raw.Spacing, Columns: raw.Columns, Offset: ld.metres(raw.Offset.X, raw.Offset.Y),
	}
	var size image.Point
	if set.Image, size, err = ld.addImage(from, raw.Picture); err != nil {
		return err
	}
	if stride := set.TileWidth + set.Spacing; set.Columns == 0 && stride > 0 {
		set.Columns = max(size.X-set.Margin+set.Spacing, 0) / stride // older files leave it out
	}
	declared := map[uint32]declarations{}
	for _, said := range raw.AllTiles() {
		tile, own, err := ld.readTile(from, &said)
		if err != nil {
			return fmt.Errorf("tile %d: %w", said.ID, err)
		}
		declared[said.ID] = own
		if tile.Image != "" || tile.Class != "" || len(tile.Properties)+len(tile.shapes) > 0 {
			set.special = append(set.special, tile)
		}
	}
	ld.tilesets = append(ld.tilesets, set)
	ld.tilesetFiles = append(ld.tilesetFiles, tilesetFile{file, raw.Alignment, raw.RenderSize == "grid", declared})
	return nil
}

func (ld *loader) readTile(from string, raw *tiled.Tile) (t Tile, declared declarations, err error) {
	t = Tile{id: raw.ID, Class: className(raw.Type, raw.Class)}
	var size image.Point
	if t.Image, size, err = ld.addImage(from, raw.Picture); err != nil {
		return t, nil, err
	}
	t.Source = image.Rect(raw.X, raw.Y, raw.X+cmp.Or(raw.Width, size.X), raw.Y+cmp.Or(raw.Height, size.Y))
	if declared, err = ld.readProperties(raw.Properties); err != nil {
		return t, nil, err
	}
	t.Properties = declared.flat()
	t.shapes, err = ld.readObjects(from, raw.Collision.Objects, &parent{})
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

// addImage embeds an image if it is there, and returns its name and size. A file
// that is not an image is left out, so a map cannot make a host send other files.
func (ld *loader) addImage(from string, raw tiled.Picture) (name string, size image.Point, err error) {
	source, width, height := raw.File()
	if source == "" {
		return "", size, nil
	}
	size = image.Pt(width, height)
	file := beside(from, source)
	if name, ok := ld.imageNames[file]; ok {
		return name, size, nil
	}
	name = plainName(path.Base(file))
	if ld.nameCount[name]++; ld.nameCount[name] > 1 {
		name = fmt.Sprintf("%s~%d", name, ld.nameCount[name])
	}
	ld.imageNames[file] = name
	data, err := ld.read(file)
	if ld.bytesRead > maxFileBytes {
		return "", size, err
	}
	if config, _, err := image.DecodeConfig(bytes.NewReader(data)); err == nil {
		ld.images = append(ld.images, picture{name, data})
		size = cmp.Or(size, image.Pt(config.Width, config.Height))
	}
	return name, size, nil
}

// plainName replaces whatever could make a name into a path.
func plainName(name string) string {
	return strings.Map(func(r rune) rune {
		if r < ' ' || strings.ContainsRune(`/\:`, r) {
			return '_'
		}
		return r
	}, strings.ReplaceAll(name, "..", "__"))
}
