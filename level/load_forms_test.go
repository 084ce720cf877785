package level

import (
	"bytes"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
)

func TestTheJSONOfTiledBefore12(t *testing.T) {
	const (
		old = `{"version":1,"orientation":"orthogonal","width":20,"height":20,"tilewidth":10,"tileheight":10,
		"properties":{"song":"rain"},"propertytypes":{"song":"string"},
		"tilesets":[{"firstgid":1,"name":"s","tilewidth":10,"tileheight":10,"columns":2,"image":"s.png",
			"tileproperties":{"1":{"height":2},"3":{"wet":true}},"tilepropertytypes":{"1":{"height":"float"},"3":{"wet":"bool"}},
			"tiles":{"1":{"type":"cover"},"0":{"objectgroup":{"objects":[{"width":5,"height":5,"properties":{}}]}}}}],
		"layers":[{"type":"tilelayer","width":2,"height":1,"data":[1,2],"properties":{"depth":1.5}}]}`
		tiles = `<tile id="0"><objectgroup><object width="5" height="5"/></objectgroup></tile>`
	)
	set := strings.Replace(sheet, "</tileset>", tiles+`<tile id="1" type="cover">`+property("height", "2")+`</tile><tile id="3">`+property("wet", "true")+`</tile></tileset>`, 1)
	want := mustLoad(t, tmx(property("song", "rain")+set+`<layer width="2" height="1">`+property("depth", "1.5")+`<data encoding="csv">1,2</data></layer>`))
	if got := mustLoad(t, old); len(got.solids) != 2 || !bytes.Equal(got.Bytes(), want.Bytes()) {
		t.Errorf("got %+v; want %+v", got.content, want.content)
	}
}

func TestAListIsReadItemByItem(t *testing.T) {
	want := Properties{{"loot.0", "3"}, {"loot.1.kind", "ammo"}, {"loot.2.0", "key"}}
	for _, text := range []string{
		tmx(`<properties><property name="loot" type="list">
			<item type="int" value="3"/><item type="class">` + property("kind", "ammo") + `</item><item type="list"><item value="key"/></item>
		</property></properties>`),
		strings.Replace(tmj(""), `"layers"`, `"properties":[{"name":"loot","type":"list","value":[
			{"type":"int","value":3},{"type":"class","value":{"kind":"ammo"}},{"type":"list","value":[{"type":"string","value":"key"}]}]}],"layers"`, 1),
	} {
		if diff := cmp.Diff(want, mustLoad(t, text).Properties()); diff != "" {
			t.Error(diff)
		}
	}
}

func TestAMapSavedAgainByATextEditor(t *testing.T) {
	wide := func(text string) string {
		text, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		return text
	}
	declare := func(encoding string) string { return `<?xml version="1.0" encoding="` + encoding + `"?>` + richXML }
	want := mustLoad(t, richXML).Bytes()
	for _, text := range []string{wide(declare("UTF-8")), wide(declare("utf-16")), wide(richJSON), declare("ISO-8859-1")} {
		if !bytes.Equal(mustLoad(t, text).Bytes(), want) {
			t.Errorf("differs from the plain form: %.60q", text)
		}
	}
}

func TestMarksAreReadAsTheyAreTyped(t *testing.T) {
	box := func(class, name, value string) string {
		return objects(`<object type="` + class + `" width="10" height="10">` + property(name, value) + `</object>`)
	}
	tile := func(value string) string {
		return tmx(sheet + `<layer width="1" height="1">` + property("solid", value) + `<data encoding="csv">1</data></layer>`)
	}
	for text, top := range map[string]float64{
		box("Wall", "a", "b"):         3,
		box(" cover ", "a", "b"):      1,
		box("wall", "Height", "2"):    2,
		box("wall", "height ", " 2 "): 2,
		box("wall", "solid", "False"): 0,
		box("wall", "solid", "0"):     0,
		box("", "solid", "true"):      3,
		box("cover", "solid", "true"): 1,
		box("door", "solid", "true"):  0,
		strings.Replace(tile("false"), "</tileset>", `<tile id="0" type="rock">`+property("height", "2")+`</tile></tileset>`, 1): 2,

		tile("true"):  3,
		tile("false"): 0,
	} {
		if got := mustLoad(t, text).Bounds().Max.Z; got != top {
			t.Errorf("%s is solid up to %v m; want %v", text, got, top)
		}
	}
	if l := mustLoad(t, box("Spawn", "Team", "2")); len(l.Spawns()) != 1 || l.Spawns()[0].Properties.Float("team", 0) != 2 || l.Objects("Spawn")[0].Properties.Text("Team") != "2" {
		t.Errorf("got spawn points %+v", l.Spawns())
	}
	if got := mustLoad(t, tmx(property("pixels_per_meter", "5"))).PixelsPerMetre(); got != 5 {
		t.Errorf("pixels_per_meter gave a scale of %v", got)
	}
}

func TestWhatWouldBeMisreadIsRefused(t *testing.T) {
	fitted := func(width string) string {
		return tmx(strings.Replace(sheet, `tilewidth="10"`, `tilerendersize="grid" tilewidth="`+width+`"`, 1) +
			`<layer width="1" height="1"><data encoding="csv">1</data></layer>`)
	}
	mustLoad(t, fitted("10"))
	for _, c := range [][2]string{
		{fitted("20"), "Tile Render Size"},
		{objects(`<object id="4" type="wall">` + property("solid", "no") + `</object>`), `object 4: solid is "no"`},
		{objects(`<object id="4" type="spawn">` + property("team", "red") + `</object>`), `spawn point 4: team is "red"`},
		{objects(`<object id="4" type="spawn">` + property("team", "9") + `</object>`), `spawn point 4: team is "9"`},
		{objects(`<object id="4" type="spawn">` + property("team", "1.5") + `</object>`), `spawn point 4: team is "1.5"`},
		{objects(`<object id="4" type="spawn" x="-30"/>`), "spawn point 4 is outside"},
		{tmj("{\"name\":\"caf\xe9\"}"), "line 3: invalid UTF-8"},
		{tmx("\n<layer name=\"caf\xe9\"/>"), "line 2: invalid UTF-8"},
		{tmj(`{"data":[1,-2]}`), `line 3: "layers/0/data/1" is -2`},
		{`{"layers":[7]}`, `"layers/0" cannot be a JSON number`},
		{`{"layers":{}}`, `"layers" cannot be a JSON object`},
		{`{"width":4.5}`, `"width" is 4.5`},
		{`{"width":"4"}`, `"width" cannot be a JSON string`},
		{strings.Replace(tmj(""), `"layers"`, `"properties":{"data":[`+strings.Repeat("0,", 1<<19)+`0]},"layers"`, 1), "over 1 MiB"},
		{`{"tilesets":[{"tiles":{` + strings.Repeat(`"1":null,`, 1<<19) + `"1":null}}]}`, "values"},
	} {
		l, err := loadText(c[0])
		if err == nil {
			err = l.Playable()
		}
		if err == nil || !strings.Contains(err.Error(), c[1]) || !strings.Contains(err.Error(), "maps/m.tmx") {
			t.Errorf("%.200s: got %v; want the file's name and %s", c[0], err, c[1])
		}
	}
}

func TestATemplatesPropertiesAreParsedOnce(t *testing.T) {
	padded := `{"object":{"properties":[{"name":"a","value":{"b":1` + strings.Repeat(`,"b":1`, 200) + `}}]}}`
	text := objects(strings.Repeat(`<object template="t.tj"/>`, 200))
	if n := testing.AllocsPerRun(1, func() { mustLoad(t, text, "maps/t.tj", padded) }); n > 20_000 {
		t.Errorf("200 instances took %v allocations", n)
	}
}
