package level

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/foretick/foretick/internal/seldom"
	"github.com/foretick/foretick/level/internal/tiled"
)

// Load reads an orthogonal map, in TMX or JSON, with the tilesets, templates and
// images that it names. All must lie within fsys, and only images may be missing.
func Load(fsys fs.FS, name string) (*Level, error) { return load(fsys.Open, path.Clean, name) }

// Read is Load for a map on disk, which may name files in any directory.
func Read(path string) (*Level, error) {
	return load(openOnDisk, identifyOnDisk, filepath.ToSlash(path))
}

// A loader turns a map's files into content.
type loader struct {
	content
	open     func(name string) (fs.File, error)
	identify func(name string) string // gives the same for every path to one file

	tilesetFiles []tilesetFile // beside content.tilesets
	templates    map[string]*template
	imageFiles   map[imageKey]imageFile
	ignored      omissions
	nameCount    map[string]int // how many images have each base name

	pixelCount                                                    float64
	bytesRead, cellCount, objectCount, cornerCount, propertyCount int
}

func load(open func(string) (fs.File, error), identify func(string) string, name string) (*Level, error) {
	ld := loader{open: open, identify: identify, templates: map[string]*template{}, imageFiles: map[imageKey]imageFile{}, nameCount: map[string]int{}}
	l, err := ld.level(name)
	if err != nil {
		return nil, fmt.Errorf("level: %s: %w", name, err)
	}
	return l, nil
}

func (ld *loader) level(name string) (*Level, error) {
	m, err := parseFile[tiled.Map](ld, name, "map")
	if err != nil {
		return nil, err
	}
	if m.Orientation != "orthogonal" {
		return nil, fmt.Errorf("orientation is %.40q; only orthogonal maps can be read", m.Orientation)
	}
	ld.columns, ld.rows, ld.tileWidth, ld.tileHeight = m.Width, m.Height, m.TileWidth, m.TileHeight
	ld.format = latestFormat
	ld.infinite = m.Infinite
	ld.readRenderOrder(m.RenderOrder)
	ld.ignored.add("map", m.Unread()...)
	declared, err := ld.readProperties(m.Properties)
	if err != nil {
		return nil, err
	}
	ld.properties = declared.flat()
	ld.pixelsPerMetre = float64(max(m.TileWidth, 1))
	if text, ok := ld.properties.Lookup("pixels_per_metre"); ok {
		if ld.pixelsPerMetre = ld.properties.Float("pixels_per_metre", 0); ld.pixelsPerMetre <= 0 {
			return nil, fmt.Errorf("pixels_per_metre is %.40q; it must be a positive number", text)
		}
	}
	seldom.Sort(m.Tilesets, func(a, b tiled.Tileset) int { return cmp.Compare(a.FirstGID, b.FirstGID) })
	for i := range m.Tilesets {
		if err := ld.addTileset(name, &m.Tilesets[i]); err != nil {
			return nil, fmt.Errorf("tileset %.200q: %w", cmp.Or(m.Tilesets[i].Source, m.Tilesets[i].Name), err)
		}
	}
	if err := ld.addLayers(name, m.Layers, &parent{Layer: Layer{Visible: true, Opacity: 1, Tint: noTint}}, 0); err != nil {
		return nil, err
	}
	encoded, err := ld.encode()
	if err != nil {
		return nil, err
	}
	l, err := build(name, latestFormat, encoded)
	if err != nil {
		return nil, err
	}
	l.ignored = ld.ignored.lines()
	return l, nil
}

func (ld *loader) readRenderOrder(order string) {
	switch order {
	case "", "right-down", "right-up", "left-down", "left-up":
		ld.leftward = strings.HasPrefix(order, "left")
		ld.upward = strings.HasSuffix(order, "up")
	default:
		ld.ignored.add("map", fmt.Sprintf("renderorder %.40q", order))
	}
}

func (ld *loader) read(name string) ([]byte, error) {
	f, err := ld.open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }() // nothing was written
	data, err := io.ReadAll(io.LimitReader(f, int64(maxFileBytes-ld.bytesRead)+1))
	if ld.bytesRead += len(data); ld.bytesRead > maxFileBytes {
		return nil, overLimit("bytes of files", maxFileBytes)
	}
	return data, err
}

func parseFile[T tiled.Map | tiled.Tileset | tiled.Template](ld *loader, name, kind string) (*T, error) {
	data, err := ld.read(name)
	if err != nil {
		return nil, err
	}
	return tiled.Parse[T](data, kind)
}

// beside returns the path of what the file from calls name.
func beside(from, name string) string {
	name = strings.ReplaceAll(name, `\`, "/")
	if path.IsAbs(name) || filepath.IsAbs(name) {
		return path.Clean(name)
	}
	return path.Join(path.Dir(from), name)
}

// orElse returns *p, or fallback for an attribute that the file left out.
func orElse[T any](p *T, fallback T) T {
	if p == nil {
		return fallback
	}
	return *p
}
