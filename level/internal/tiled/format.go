// Package tiled reads the files that the Tiled editor saves, in XML or JSON,
// into one set of structures. It resolves nothing and keeps Tiled's pixels.
package tiled

import "encoding/xml"

// A Map is a .tmx or .tmj file.
type Map struct {
	Rest
	Infinite    bool       `xml:"infinite,attr" json:"infinite"`
	RenderOrder string     `xml:"renderorder,attr" json:"renderorder"`
	Orientation string     `xml:"orientation,attr" json:"orientation"`
	Width       int        `xml:"width,attr" json:"width"`
	Height      int        `xml:"height,attr" json:"height"`
	TileWidth   int        `xml:"tilewidth,attr" json:"tilewidth"`
	TileHeight  int        `xml:"tileheight,attr" json:"tileheight"`
	Properties  Properties `xml:"properties>property" json:"properties"`
	Tilesets    []Tileset  `xml:"tileset" json:"tilesets"`
	Layers      []Layer    `xml:",any" json:"layers"`
}

// A Layer is a tile layer, an object layer, a group or, in XML, any other element among them.
type Layer struct {
	Rest
	XMLName     xml.Name   `json:"-"`
	Type        string     `xml:"-" json:"type"`
	Name        string     `xml:"name,attr" json:"name"`
	Class       string     `xml:"class,attr" json:"class"`
	Width       int        `xml:"width,attr" json:"width"`
	Height      int        `xml:"height,attr" json:"height"`
	OffsetX     float64    `xml:"offsetx,attr" json:"offsetx"`
	OffsetY     float64    `xml:"offsety,attr" json:"offsety"`
	Opacity     *float64   `xml:"opacity,attr" json:"opacity"`
	Visible     *bool      `xml:"visible,attr" json:"visible"`
	Tint        string     `xml:"tintcolor,attr" json:"tintcolor"`
	DrawOrder   string     `xml:"draworder,attr" json:"draworder"`
	Properties  Properties `xml:"properties>property" json:"properties"`
	Data        Data       `xml:"data" json:"data"`
	Encoding    string     `xml:"-" json:"encoding"`
	Compression string     `xml:"-" json:"compression"`
	Chunks      []Chunk    `xml:"-" json:"chunks"`
	Objects     []Object   `xml:"object" json:"objects"`
	Layers      []Layer    `xml:",any" json:"layers"`
}

// Kind returns "tilelayer", "objectgroup", "group" or the name of something else.
func (l *Layer) Kind() string {
	if l.XMLName.Local == "layer" {
		return "tilelayer"
	}
	return l.XMLName.Local + l.Type
}

// An Object is a shape or a tile placed freely. A nil field is left to its template.
type Object struct {
	Rest
	Others     Elements   `xml:",any" json:"-"`
	ID         uint32     `xml:"id,attr" json:"id"`
	Template   string     `xml:"template,attr" json:"template"`
	Name       *string    `xml:"name,attr" json:"name"`
	Type       string     `xml:"type,attr" json:"type"`
	Class      string     `xml:"class,attr" json:"class"` // Tiled 1.9's name for Type
	X          float64    `xml:"x,attr" json:"x"`
	Y          float64    `xml:"y,attr" json:"y"`
	Width      *float64   `xml:"width,attr" json:"width"`
	Height     *float64   `xml:"height,attr" json:"height"`
	Rotation   *float64   `xml:"rotation,attr" json:"rotation"`
	GID        *uint32    `xml:"gid,attr" json:"gid"`
	Visible    *bool      `xml:"visible,attr" json:"visible"`
	Opacity    *float64   `xml:"opacity,attr" json:"opacity"`
	Capsule    Mark       `xml:"capsule" json:"capsule"`
	Ellipse    Mark       `xml:"ellipse" json:"ellipse"`
	Point      Mark       `xml:"point" json:"point"`
	Polygon    Points     `xml:"polygon" json:"polygon"`
	Polyline   Points     `xml:"polyline" json:"polyline"`
	Properties Properties `xml:"properties>property" json:"properties"`
}

// A Template is a .tx or .tj file.
type Template struct {
	Rest
	Others  Elements `xml:",any" json:"-"`
	Tileset Tileset  `xml:"tileset" json:"tileset"`
	Object  Object   `xml:"object" json:"object"`
}

// A Tileset is a .tsx or .tsj file, the same embedded in a map, or a reference to such a file.
type Tileset struct {
	Rest
	Others Elements `xml:",any" json:"-"`
	Picture
	FirstGID   uint32 `xml:"firstgid,attr" json:"firstgid"`
	Source     string `xml:"source,attr" json:"source"`
	Name       string `xml:"name,attr" json:"name"`
	TileWidth  int    `xml:"tilewidth,attr" json:"tilewidth"`
	TileHeight int    `xml:"tileheight,attr" json:"tileheight"`
	Spacing    int    `xml:"spacing,attr" json:"spacing"`
	Margin     int    `xml:"margin,attr" json:"margin"`
	Columns    int    `xml:"columns,attr" json:"columns"`
	Alignment  string `xml:"objectalignment,attr" json:"objectalignment"`
	RenderSize string `xml:"tilerendersize,attr" json:"tilerendersize"`
	Offset     Point  `xml:"tileoffset" json:"tileoffset"`
	Tiles      Tiles  `xml:"tile" json:"tiles"`

	TileProperties map[uint32]Properties `xml:"-" json:"tileproperties"` // before Tiled 1.2
}

// A Tile is what a tileset says about one of its tiles.
type Tile struct {
	Rest
	Others Elements `xml:",any" json:"-"`
	Picture
	ID         uint32     `xml:"id,attr" json:"id"`
	Type       string     `xml:"type,attr" json:"type"`
	Class      string     `xml:"class,attr" json:"class"`
	X          int        `xml:"x,attr" json:"x"`
	Y          int        `xml:"y,attr" json:"y"`
	Width      int        `xml:"width,attr" json:"width"`
	Height     int        `xml:"height,attr" json:"height"`
	Properties Properties `xml:"properties>property" json:"properties"`
	Collision  struct {
		Rest
		Others  Elements `xml:",any" json:"-"`
		Objects []Object `xml:"object" json:"objects"`
	} `xml:"objectgroup" json:"objectgroup"`
}

// A Picture is a reference to an image: an element in XML, four keys in JSON.
type Picture struct {
	Element struct {
		Rest
		Others Elements `xml:",any"`
		Key    string   `xml:"trans,attr"`
		Source string   `xml:"source,attr"`
		Width  int      `xml:"width,attr"`
		Height int      `xml:"height,attr"`
	} `xml:"image" json:"-"`
	Image       string `xml:"-" json:"image"`
	ImageWidth  int    `xml:"-" json:"imagewidth"`
	ImageHeight int    `xml:"-" json:"imageheight"`
	Key         string `xml:"-" json:"transparentcolor"`
}

// File returns the image's path and its size in pixels, from either format.
func (p Picture) File() (source string, width, height int) {
	return p.Element.Source + p.Image, p.Element.Width + p.ImageWidth, p.Element.Height + p.ImageHeight
}

// ColorKey returns the colour that stands for transparency in the image, or "".
func (p Picture) ColorKey() string { return p.Element.Key + p.Key }
