package view

import (
	"fmt"
	"image"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/foretick/foretick/level"
)

// tiledMap has 200 x 200 cells of 10 pixels. Tiles 1 to 4 fill a cell, and tile 5 is 1,500 by 900 pixels.
func tiledMap(t *testing.T, attributes, layers string) *level.Level {
	t.Helper()
	text := `<map orientation="orthogonal" width="200" height="200" tilewidth="10" tileheight="10" ` + attributes + `>
		<tileset firstgid="1" tilewidth="10" tileheight="10" columns="4"><image source="small.png"/></tileset>
		<tileset firstgid="5" tilewidth="1500" tileheight="900" columns="1"><tileoffset x="-200" y="300"/><image source="large.png"/></tileset>` + layers + `</map>`
	l, err := level.Load(fstest.MapFS{"m.tmx": {Data: []byte(text)}}, "m.tmx")
	if err != nil {
		t.Fatal(err)
	}
	return l
}

// smallTilesDrawn returns the numbers of the tiles near the origin, bottom first.
func smallTilesDrawn(l *level.Level) (tiles []int) {
	for s := range newLayout(l).within(image.Rect(0, 0, 500, 500)) {
		tiles = append(tiles, 1+s.source.Min.X/10)
	}
	return tiles
}

func TestCellsAreDrawnInTheMapsRenderOrder(t *testing.T) {
	for order, want := range map[string][]int{
		"": {1, 2, 3, 4}, "right-down": {1, 2, 3, 4}, "right-up": {3, 4, 1, 2}, "left-down": {2, 1, 4, 3}, "left-up": {4, 3, 2, 1},
	} {
		l := tiledMap(t, `renderorder="`+order+`"`, `<layer width="2" height="2"><data encoding="csv">1,2,3,4</data></layer>`)
		if got := smallTilesDrawn(l); !slices.Equal(got, want) {
			t.Errorf("%q: got %v; want %v", order, got, want)
		}
	}
}

func TestObjectsAreDrawnInTheirLayersDrawOrder(t *testing.T) {
	// The first is so tall that its centre is the highest, but Tiled goes by where it stands.
	const objects = `<object gid="1" y="90" width="10" height="90"/><object gid="2" y="70"/><object gid="3" y="60"/>
		<object gid="4" y="70"/><object gid="4" y="80" visible="0"/>`
	for attribute, want := range map[string][]int{``: {3, 2, 4, 1}, `draworder="topdown"`: {3, 2, 4, 1}, `draworder="index"`: {1, 2, 3, 4}} {
		if got := smallTilesDrawn(tiledMap(t, "", `<objectgroup `+attribute+`>`+objects+`</objectgroup>`)); !slices.Equal(got, want) {
			t.Errorf("%q: got %v; want %v", attribute, got, want)
		}
	}
}

func TestOpacityAndTintMultiply(t *testing.T) {
	l := tiledMap(t, "", `<group opacity="0.5" tintcolor="#ff00ff"><layer width="1" height="1"><data encoding="csv">1</data></layer>
		<objectgroup opacity="0.5"><object gid="1" y="10" opacity="0.5"/></objectgroup></group>`)
	var got [][4]float32
	for s := range newLayout(l).within(image.Rect(0, 0, 10, 10)) {
		got = append(got, [4]float32{s.color.R(), s.color.G(), s.color.B(), s.color.A()})
	}
	if want := [][4]float32{{0.5, 0, 0.5, 0.5}, {0.125, 0, 0.125, 0.125}}; !slices.Equal(got, want) {
		t.Errorf("got %v; want %v", got, want)
	}
}

func TestALargeTileIsDrawnWhereverItReaches(t *testing.T) {
	// Its cell's bottom left corner is at 1990, 10 before the layer's offset, so it overhangs the map.
	for cell, want := range map[level.Cell]image.Rectangle{
		5:                      image.Rect(1797, -590, 3297, 310),
		5 | level.FlipDiagonal: image.Rect(1797, -1190, 2697, 310),
	} {
		tiles := NewTiles(tiledMap(t, "", fmt.Sprintf(
			`<layer offsetx="7"><data encoding="csv"><chunk x="100" width="1" height="1">1</chunk><chunk x="199" width="1" height="1">%d</chunk></data></layer>`, cell)))
		for _, p := range []image.Point{want.Min, want.Max.Sub(image.Pt(1, 1)), want.Min.Sub(image.Pt(1, 0)), {want.Min.X, want.Max.Y}} {
			drawn := len(slices.Collect(tiles.layout.within(image.Rectangle{p, p.Add(image.Pt(1, 1))}))) == 1
			if drawn != p.In(want) {
				t.Errorf("tile %#x: drawn at %v is %v; want it to cover %v", cell, p, drawn, want)
			}
			camera := Camera{Center: point(p).Scale(0.1), Height: 1, Screen: pixels(100, 100)}
			if chunk := covering(point(p), point(p).Add(pixels(1, 1)), chunkSize, chunkSize); drawn && !chunk.In(tiles.inView(&camera)) {
				t.Errorf("tile %#x: the chunk at %v is never baked", cell, p)
			}
		}
	}
}

func TestTheDiagonalFlipComesFirst(t *testing.T) {
	// Together these two turn a tile a quarter clockwise.
	m, size := orient(level.FlipDiagonal|level.FlipX, pixels(4, 2))
	if x, y := m.Apply(0, 0); x != 1 || y != -2 || size != pixels(2, 4) {
		t.Errorf("the top left corner went to %v, %v in a tile of %v; want the top right of 2 by 4", x, y, size)
	}
}
