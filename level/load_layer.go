package level

import (
	"errors"
	"fmt"
	"image"

	"github.com/foretick/foretick/level/internal/tiled"
)

// A parent is a layer or a group, as what lies in it inherits from it.
type parent struct {
	Layer
	declared declarations
}

// addLayers flattens the layers of a group.
func (ld *loader) addLayers(from string, raws []tiled.Layer, group *parent, depth int) error {
	if depth > tiled.MaxNesting {
		return overLimit("nested groups", tiled.MaxNesting)
	}
	for i := range raws {
		raw := &raws[i]
		place := fmt.Sprintf("layer %.80q", raw.Name)
		ld.ignored.add(place, raw.Unread()...)
		tint, err := parseColor(raw.Tint, noTint)
		if err != nil {
			return fmt.Errorf("%s: tintcolor %w", place, err)
		}
		declared, err := ld.readProperties(raw.Properties, group.declared)
		if err != nil {
			return fmt.Errorf("%s: %w", place, err)
		}
		layer := Layer{
			Name: raw.Name, Class: className(raw.Class, group.Class), Properties: declared.flat(),
			Visible: group.Visible && orElse(raw.Visible, true),
			Opacity: group.Opacity * orElse(raw.Opacity, 1),
			Tint:    multiply(group.Tint, tint),
			Offset:  group.Offset.Add(ld.metres(raw.OffsetX, raw.OffsetY)),
		}
		switch raw.Kind() {
		case "group":
			if err := ld.addLayers(from, raw.Layers, &parent{layer, declared}, depth+1); err != nil {
				return err
			}
		case "tilelayer":
			layer.Kind = TileLayer
			err = ld.readCells(raw.Pieces(), &layer)
		case "objectgroup":
			layer.Kind = ObjectLayer
			layer.TopDown = raw.DrawOrder != "index"
			layer.Objects, err = ld.readObjects(from, place, raw.Objects, &parent{layer, declared})
			layer.Offset = ld.metres(0, 0) // the objects have taken it in
		}
		if err != nil {
			return fmt.Errorf("%s: %w", place, err)
		}
		if layer.Kind != "" {
			ld.layers = append(ld.layers, layer)
		}
	}
	return nil
}

// readCells joins chunks into the least rectangle that holds their tiles, so
// that a layer is the same however it was cut up.
func (ld *loader) readCells(chunks []tiled.Chunk, layer *Layer) error {
	decoded := make([][]uint32, len(chunks))
	stored := 0
	for i := range chunks {
		c := &chunks[i]
		if min(c.Width, c.Height) < 1 || min(c.X, c.Y) < -maxNumber || max(c.X, c.Y) > maxNumber {
			return fmt.Errorf("has %d x %d cells at (%d, %d), which is out of range", c.Width, c.Height, c.X, c.Y)
		}
		if c.Width > (maxCells-ld.cellCount-stored)/c.Height {
			return overLimit("cells", maxCells)
		}
		stored += c.Width * c.Height
		var err error
		if decoded[i], err = c.Cells(); err != nil {
			return err
		}
	}
	eachTile := func(visit func(x, y int, cell Cell)) {
		for i, c := range chunks {
			for j, gid := range decoded[i] {
				if Cell(gid).ID() != 0 {
					visit(c.X+j%c.Width, c.Y+j/c.Width, Cell(gid))
				}
			}
		}
	}
	var area image.Rectangle
	eachTile(func(x, y int, _ Cell) { area = area.Union(image.Rect(x, y, x+1, y+1)) })
	if area.Dx() > (maxCells-ld.cellCount)/max(area.Dy(), 1) {
		return overLimit("cells", maxCells)
	}
	ld.cellCount += max(stored, area.Dx()*area.Dy())
	layer.Area, layer.Cells = area, make([]Cell, area.Dx()*area.Dy())
	var err error
	eachTile(func(x, y int, cell Cell) {
		layer.Cells[(y-area.Min.Y)*area.Dx()+x-area.Min.X] = cell
		if err == nil {
			if err = ld.checkCell(cell); err != nil {
				err = fmt.Errorf("cell (%d, %d) holds tile %d, %w", x, y, cell.ID(), err)
			}
		}
	})
	return err
}

func (ld *loader) checkCell(cell Cell) error {
	set := ld.tilesetOf(cell)
	if set < 0 {
		return errors.New("which is in no tileset")
	}
	if ld.tilesetFiles[set].fitsGrid {
		if tile, _ := ld.tile(cell); tile.Source.Size() != image.Pt(ld.tileWidth, ld.tileHeight) {
			return fmt.Errorf("which Tiled scales to the grid; scale its image instead, or set the Tile Render Size of tileset %.80q to Tile Size", ld.tilesets[set].Name)
		}
	}
	return nil
}
