package level

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	_ "image/gif" // the formats that a tileset's image may have
	_ "image/jpeg"
	_ "image/png"
	"slices"
	"sort"

	_ "golang.org/x/image/bmp" // as above

	"github.com/foretick/foretick/geom"
)

// A tileset is a sheet of equal tiles, or a collection with an image for each.
type tileset struct {
	Name                  string
	FirstID               uint32 // the Cell.ID of its first tile
	Image                 string // the sheet's name for Level.Image; empty in a collection
	TileWidth, TileHeight int    // pixels
	Margin, Spacing       int    // pixels
	Columns               int
	Offset                geom.Vec2 // to add when drawing

	special []Tile // those that the file says something about, by id
}

// A Tile is how to draw a cell: Source of Image, with its bottom left corner at
// the cell's, moved by Offset.
type Tile struct {
	Image      string          // a name for Level.Image
	Source     image.Rectangle // pixels
	Offset     geom.Vec2
	Class      string
	Properties Properties

	id     uint32   // within its tileset
	shapes []Object // collision, from the top left of Source
}

// A picture is an image file's bytes, under a name that is not a path.
type picture struct {
	name string
	data []byte
}

// Tile returns a cell's tile, or false for an empty cell.
func (l *Level) Tile(c Cell) (Tile, bool) { return l.tile(c) }

// Image returns the bytes of a PNG, JPEG, GIF or BMP, or false if the file was
// not beside the map. The name is only a key into the level, never a path.
func (l *Level) Image(name string) ([]byte, bool) {
	for _, p := range l.images {
		if p.name == name {
			return p.data, true
		}
	}
	return nil, false
}

// tilesetOf returns the index of the tileset that holds c, or -1.
func (c *content) tilesetOf(cell Cell) int {
	if cell.ID() == 0 {
		return -1
	}
	return sort.Search(len(c.tilesets), func(i int) bool { return c.tilesets[i].FirstID > cell.ID() }) - 1
}

func (c *content) tile(cell Cell) (Tile, bool) {
	i := c.tilesetOf(cell)
	if i < 0 {
		return Tile{}, false
	}
	set := &c.tilesets[i]
	id := cell.ID() - set.FirstID
	var t Tile
	if i, ok := slices.BinarySearchFunc(set.special, id, func(t Tile, id uint32) int { return cmp.Compare(t.id, id) }); ok {
		t = set.special[i]
	}
	t.Offset = set.Offset
	if t.Image == "" {
		columns := max(set.Columns, 1)
		x := set.Margin + int(id)%columns*(set.TileWidth+set.Spacing)
		y := set.Margin + int(id)/columns*(set.TileHeight+set.Spacing)
		t.Image, t.Source = set.Image, image.Rect(x, y, x+set.TileWidth, y+set.TileHeight)
	}
	return t, true
}

// checkImages refuses images that would take too much memory to draw.
func checkImages(images []picture) error {
	pixels := 0.0
	for _, p := range images {
		config, _, err := image.DecodeConfig(bytes.NewReader(p.data))
		if err != nil {
			return fmt.Errorf("image %.80q: %w", p.name, err)
		}
		if pixels += float64(float64(config.Width) * float64(config.Height)); pixels > maxImagePixels {
			return overLimit("pixels of images", maxImagePixels)
		}
	}
	return nil
}
