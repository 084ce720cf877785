package level

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
)

// tmx wraps body in a map of 20 x 20 m at 10 pixels to the metre.
func tmx(body string) string {
	return `<map orientation="orthogonal" width="20" height="20" tilewidth="10" tileheight="10">` + body + `</map>`
}

func objects(body string) string { return tmx(`<objectgroup name="things">` + body + `</objectgroup>`) }

func property(name, value string) string {
	return fmt.Sprintf(`<properties><property name=%q value=%q/></properties>`, name, value)
}

// loadText loads a map beside other files, given as name and content in turn.
func loadText(text string, others ...string) (*Level, error) {
	fsys := fstest.MapFS{"maps/m.tmx": {Data: []byte(text)}}
	for i := 0; i < len(others); i += 2 {
		fsys[others[i]] = &fstest.MapFile{Data: []byte(others[i+1])}
	}
	return Load(fsys, "maps/m.tmx")
}

func mustLoad(t testing.TB, text string, others ...string) *Level {
	t.Helper()
	l, err := loadText(text, others...)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func TestMapsFromTheTiledRepository(t *testing.T) {
	const dir = "../../shared/tiled"
	table, err := os.ReadFile(filepath.Join(dir, "expected.tsv"))
	if errors.Is(err, fs.ErrNotExist) {
		t.Skipf("Tiled's example maps are not in %s", dir)
	} else if err != nil {
		t.Fatal(err)
	}
	levels, rows := map[string]*Level{}, map[string]int{}
	for _, line := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		row := strings.Split(line, "\t")
		l := levels[row[0]]
		if l == nil {
			if l, err = Read(filepath.Join(dir, row[0])); err != nil {
				t.Fatal(err)
			}
			levels[row[0]] = l
		}
		rows[row[0]]++
		index, _ := strconv.Atoi(row[6])
		layer, flipped := l.Layers()[index], 0
		cells := append([]Cell(nil), layer.Cells...)
		for _, o := range layer.Objects {
			cells = append(cells, o.Tile)
		}
		for _, c := range cells {
			if c&(FlipX|FlipY|FlipDiagonal) != 0 {
				flipped++
			}
		}
		columns, gridRows := l.GridSize()
		width, height := l.TileSize()
		infinite := 0
		if l.infinite {
			infinite = 1
		}
		got := fmt.Sprintf("%s\t%d\t%d\t%d\t%d\t%d\t%d\t%s\t%s\t%d\t%d",
			row[0], columns, gridRows, width, height, infinite, index, layer.Kind, layer.Name, layer.Count(), flipped)
		if got != line {
			t.Errorf("got  %s\nwant %s", got, line)
		}
	}
	for name, l := range levels {
		if len(l.Layers()) != rows[name] {
			t.Errorf("%s has %d layers; want %d", name, len(l.Layers()), rows[name])
		}
		if again, err := Decode(l.Bytes()); err != nil || !bytes.Equal(again.Bytes(), l.Bytes()) {
			t.Errorf("%s does not survive sending: %v", name, err)
		}
	}
	if len(levels) != 26 {
		t.Errorf("read %d maps; want 26", len(levels))
	}
}

func TestErrorsNameTheFileAndTheCause(t *testing.T) {
	layer := func(attributes, data string) string {
		return tmx(sheet + `<layer name="L" width="2" height="1"><data ` + attributes + `>` + data + `</data></layer>`)
	}
	for _, c := range [][2]string{
		{"", "neither XML nor JSON"},
		{"<map>\n<layer>", "line 2"},
		{"{\n\n]", "line 3"},
		{`<tileset/>`, "not a map"},
		{`{"type":"tileset"}`, "not a map"},
		{`<map orientation="isometric"/>`, `"isometric"`},
		{`<map orientation="orthogonal"/>`, "at least 1"},
		{tmx(`<tileset firstgid="1" source="gone.tsx"/>`), "maps/gone.tsx"},
		{tmx(`<tileset firstgid="1" source="../../out.tsx"/>`), "out.tsx"},
		{tmx(property("pixels_per_metre", "-2")), "pixels_per_metre"},
		{tmx(property("pixels_per_metre", "0.001")), "metres on a side"},
		{tmx(strings.Repeat("<group>", 40) + strings.Repeat("</group>", 40)), "nested groups"},
		{tmx(strings.Repeat("<a/>", 1<<19)), "elements"},
		{`{"layers":[` + strings.Repeat("null,", 1<<19) + `null]}`, "values"},
		{tmx(`<layer width="99999" height="99999"><data encoding="csv">1</data></layer>`), "cells"},
		{tmx(`<layer width="1" height="1"><data encoding="csv">1</data></layer>`), "in no tileset"},
		{layer(`encoding="csv"`, "1"), "too few"},
		{layer(`encoding="csv"`, "1,x"), `layer "L": cell 1 is "x"`},
		{layer(`encoding="hex"`, "1"), `"hex"`},
		{layer(`encoding="base64" compression="lz4"`, "AAAA"), `"lz4"`},
		{layer(`encoding="base64" compression="zlib"`, pack("zlib", make([]uint32, 1<<18))), "more cells"},
		{layer(`encoding="csv"`, `<chunk width="1" height="1">1</chunk><chunk x="90000" y="90000" width="1" height="1">1</chunk>`), "cells"},
		{objects(`<object id="7" template="gone.tx"/>`), `object 7: template "gone.tx"`},
		{tmx(`<layer name="L" tintcolor="#12"/>`), `layer "L": tintcolor is "#12"`},
		{objects(`<object x="NaN"/>`), "NaN"},
		{objects(`<object><polygon points="1;2"/></object>`), `"1;2"`},
		{objects(`<object id="7" type="wall" width="9" height="9">` + property("height", "tall") + `</object>`), `object 7: height is "tall"`},
	} {
		if _, err := loadText(c[0]); err == nil || !strings.Contains(err.Error(), c[1]) || !strings.Contains(err.Error(), "maps/m.tmx") {
			t.Errorf("%.90s: got %v; want the file's name and %s", c[0], err, c[1])
		}
	}
	if err := mustLoad(t, tmx("")).Playable(); err == nil || !strings.Contains(err.Error(), "m.tmx: has no spawn") {
		t.Errorf("Playable: %v", err)
	}
	if _, err := Read(t.TempDir()); err == nil || !strings.Contains(err.Error(), "not a regular file") {
		t.Errorf("opening a directory: %v", err)
	}
}

func FuzzLoad(f *testing.F) {
	for _, text := range append(tileForms(), richXML, richJSON, courtyard) {
		f.Add(text, templateXML)
	}
	f.Add(objects(`<object template="t.tx"/>`), templateXML)
	f.Fuzz(func(t *testing.T, text, other string) {
		l, err := loadText(text, "maps/t.tx", other, "sets/s.tsx", sheet)
		if err != nil {
			return
		}
		if again, err := Decode(l.Bytes()); err != nil || !bytes.Equal(again.Bytes(), l.Bytes()) {
			t.Fatalf("does not survive sending: %v", err)
		}
		exercise(l)
	})
}
