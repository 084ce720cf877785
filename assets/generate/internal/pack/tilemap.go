package pack

import (
	"fmt"
	"image"
	"image/draw"
	"math"
	"strconv"
	"strings"

	"github.com/foretick/foretick/assets/generate/internal/paint"
	"github.com/foretick/foretick/geom"
)

// TilePixels is the side of a tile, which is a metre.
const TilePixels = 32

// A Map is painted as whole layers, which are then cut into tiles. Whatever is
// drawn alike at the same place within a cell becomes the same tile.
type Map struct {
	// Stamina is the property, if not zero.
	Stamina float64

	width   int // metres
	height  int
	names   []string
	layers  []paint.Canvas
	objects [2]strings.Builder // solids, then the rest
	lastID  int
}

// NewMap returns an empty map of a size in metres.
func NewMap(width, height int) *Map { return &Map{width: width, height: height} }

// Layer adds a tile layer above the others.
func (m *Map) Layer(name string) paint.Canvas {
	c := paint.New(m.width*TilePixels, m.height*TilePixels, TilePixels)
	m.names, m.layers = append(m.names, name), append(m.layers, c)
	return c
}

// An Object is a rectangle, an ellipse within it, a polygon, a polyline or else a point.
type Object struct {
	Class      string
	X, Y, W, H float64 // metres
	Degrees    int     // about X and Y
	Round      bool
	Corners    []geom.Vec2 // of a polygon, from X and Y
	Open       bool        // makes the polygon a polyline
	Team       int         // the property, if not zero
	Height     float64     // the property, if not zero
	Kind       string      // the property, if not empty
}

// Add places an object.
func (m *Map) Add(o Object) {
	b := &m.objects[1]
	if o.Class == "wall" || o.Class == "cover" || o.Class == "step" {
		b = &m.objects[0]
	}
	m.lastID++
	fmt.Fprintf(b, `  <object id="%d" type=%q`, m.lastID, o.Class)
	for i, metres := range []float64{o.X, o.Y, o.W, o.H} {
		if i < 2 || metres != 0 {
			fmt.Fprintf(b, ` %s="%d"`, [...]string{"x", "y", "width", "height"}[i], pixels(metres))
		}
	}
	if o.Degrees != 0 {
		fmt.Fprintf(b, ` rotation="%d"`, o.Degrees)
	}
	b.WriteString(">\n")
	if o.Height != 0 || o.Kind != "" || o.Team != 0 {
		b.WriteString("   <properties>\n")
		if o.Height != 0 {
			fmt.Fprintf(b, "    <property name=\"height\" type=\"float\" value=\"%v\"/>\n", o.Height)
		}
		if o.Kind != "" {
			fmt.Fprintf(b, "    <property name=\"kind\" value=%q/>\n", o.Kind)
		}
		if o.Team != 0 {
			fmt.Fprintf(b, "    <property name=\"team\" type=\"int\" value=\"%d\"/>\n", o.Team)
		}
		b.WriteString("   </properties>\n")
	}
	switch {
	case o.Round:
		b.WriteString("   <ellipse/>\n")
	case o.Open:
		fmt.Fprintf(b, "   <polyline points=%q/>\n", points(o.Corners))
	case len(o.Corners) > 0:
		fmt.Fprintf(b, "   <polygon points=%q/>\n", points(o.Corners))
	case o.W == 0:
		b.WriteString("   <point/>\n")
	}
	b.WriteString("  </object>\n")
}

func pixels(metres float64) int { return int(math.Round(metres * TilePixels)) }

func points(corners []geom.Vec2) string {
	pairs := make([]string, len(corners))
	for i, c := range corners {
		pairs[i] = fmt.Sprintf("%d,%d", pixels(c.X), pixels(c.Y))
	}
	return strings.Join(pairs, " ")
}

// Map adds maps/NAME.tmx with its tileset and image.
func (f Files) Map(name string, m *Map) error { return f.Maps([]string{name}, m) }

// Maps adds a map under each name. They share one tileset, named for the first.
func (f Files) Maps(names []string, maps ...*Map) error {
	set := tileset{ids: map[string]int{string(make([]byte, TilePixels*TilePixels*4)): 0}}
	for i, m := range maps {
		f["maps/"+names[i]+".tmx"] = m.encode(names[0], &set)
	}
	return f.addTileset(names[0], set.tiles)
}

func (m *Map) encode(name string, set *tileset) []byte {
	var b strings.Builder
	fmt.Fprintf(&b, `<?xml version="1.0" encoding="UTF-8"?>
<map version="1.10" orientation="orthogonal" renderorder="right-down" width="%[1]d" height="%[5]d" tilewidth="%[2]d" tileheight="%[2]d" infinite="0" nextlayerid="%[3]d" nextobjectid="%[4]d">
 <properties>
  <property name="pixels_per_metre" type="float" value="%[2]d"/>
`, m.width, TilePixels, len(m.layers)+len(m.objects)+1, m.lastID+1, m.height)
	if m.Stamina != 0 {
		fmt.Fprintf(&b, "  <property name=\"stamina\" type=\"float\" value=\"%v\"/>\n", m.Stamina)
	}
	fmt.Fprintf(&b, " </properties>\n <tileset firstgid=\"1\" source=\"%s.tsx\"/>\n", name)
	for i, layer := range m.layers {
		rows := make([]string, m.height)
		for y := range rows {
			cells := make([]string, m.width)
			for x := range cells {
				cells[x] = strconv.Itoa(set.cut(layer.Image, x, y))
			}
			rows[y] = strings.Join(cells, ",")
		}
		fmt.Fprintf(&b, " <layer id=\"%d\" name=%q width=\"%d\" height=\"%d\">\n  <data encoding=\"csv\">\n%s\n</data>\n </layer>\n",
			i+1, m.names[i], m.width, m.height, strings.Join(rows, ",\n"))
	}
	for i, group := range []string{"solids", "entities"} {
		fmt.Fprintf(&b, " <objectgroup id=\"%d\" name=%q>\n%s </objectgroup>\n", len(m.layers)+i+1, group, &m.objects[i])
	}
	return []byte(b.String() + "</map>\n")
}

type tileset struct {
	ids   map[string]int // by pixels
	tiles []*image.RGBA
}

// cut returns the id of the tile at a cell of img, adding it if it is new.
func (s *tileset) cut(img *image.RGBA, x, y int) int {
	tile := image.NewRGBA(image.Rect(0, 0, TilePixels, TilePixels))
	draw.Draw(tile, tile.Rect, img, image.Pt(x, y).Mul(TilePixels), draw.Src)
	id, ok := s.ids[string(tile.Pix)]
	if !ok {
		s.tiles = append(s.tiles, tile)
		id = len(s.tiles)
		s.ids[string(tile.Pix)] = id
	}
	return id
}

func (f Files) addTileset(name string, tiles []*image.RGBA) error {
	const columns = 48
	rows := (len(tiles) + columns - 1) / columns
	sheet := image.NewRGBA(image.Rect(0, 0, columns*TilePixels, rows*TilePixels))
	for i, tile := range tiles {
		draw.Draw(sheet, tile.Rect.Add(image.Pt(i%columns, i/columns).Mul(TilePixels)), tile, image.Point{}, draw.Src)
	}
	f["maps/"+name+".tsx"] = fmt.Appendf(nil, `<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="%[1]s" tilewidth="%[2]d" tileheight="%[2]d" tilecount="%[3]d" columns="%[4]d">
 <image source="%[1]s.png" width="%[5]d" height="%[6]d"/>
</tileset>
`, name, TilePixels, rows*columns, columns, sheet.Rect.Dx(), sheet.Rect.Dy())
	return f.addPNG("maps/"+name+".png", sheet)
}
