package level

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"image"
	"image/color"
	"io"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/foretick/foretick/geom"
)

const sheet = `<tileset firstgid="1" name="s" tilewidth="10" tileheight="10" columns="2"><image source="s.png" width="20" height="20"/></tileset>`

func tmj(layers string) string {
	return `{"type":"map","orientation":"orthogonal","width":20,"height":20,"tilewidth":10,"tileheight":10,
	"tilesets":[{"firstgid":1,"name":"s","tilewidth":10,"tileheight":10,"image":"s.png","imagewidth":20,"imageheight":20}],
	"layers":[` + layers + `]}`
}

func pack(compression string, cells []uint32) string {
	var out bytes.Buffer
	text := base64.NewEncoder(base64.StdEncoding, &out)
	var w io.WriteCloser
	switch compression {
	case "gzip":
		w = gzip.NewWriter(text)
	case "zlib":
		w = zlib.NewWriter(text)
	case "zstd":
		w, _ = zstd.NewWriter(text)
	default:
		w = text
	}
	if binary.Write(w, binary.LittleEndian, cells) != nil || w.Close() != nil || text.Close() != nil {
		panic("cannot write to memory")
	}
	return out.String()
}

// tileForms is one map in every way that Tiled can save it, the plainest first.
func tileForms() []string {
	cells := []uint32{1, 0, 2147483650, 4}
	inXML := func(data string) string {
		return tmx(sheet + `<layer name="L" width="2" height="2">` + data + `</layer>`)
	}
	inJSON := func(data string) string {
		return tmj(`{"type":"tilelayer","name":"L","width":2,"height":2,` + data + `}`)
	}
	plain := inXML("<data encoding=\"csv\">\n1,0,\n2147483650,4\n</data>")
	forms := []string{
		plain,
		"\ufeff" + strings.ReplaceAll("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"+plain, "\n", "\r\n"),
		strings.Replace(plain, sheet, `<editorsettings/><imagelayer/><tileset firstgid="1" source="../sets/s.tsx"/>`, 1),
		strings.NewReplacer("<layer", `<group offsetx="5"><group offsetx="-5"><layer`, "</layer>", "</layer></group></group>").Replace(plain),
		inXML(`<data><tile gid="1"/><tile/><tile gid="2147483650"/><tile gid="4"/></data>`),
		inXML(`<data encoding="csv"><chunk x="-1" width="2" height="2">0,1,0,2147483650</chunk><chunk x="1" y="1" width="1" height="1">4</chunk></data>`),
		inXML(`<data><chunk width="2" height="2"><tile gid="1"/><tile/><tile gid="2147483650"/><tile gid="4"/></chunk></data>`),
		"\ufeff" + inJSON("\"data\":[1, 0,\r\n2147483650, 4]"),
		inJSON(`"chunks":[{"x":0,"y":-1,"width":2,"height":3,"data":[0,0,1,0,2147483650,4]}]`),
	}
	for _, c := range []string{"", "gzip", "zlib", "zstd"} {
		data := pack(c, cells)
		forms = append(forms,
			inXML(`<data encoding="base64" compression="`+c+"\">\n  "+data+"\n </data>"),
			inXML(`<data encoding="base64" compression="`+c+`"><chunk width="2" height="2">`+data+"</chunk></data>"),
			inJSON(`"encoding":"base64","compression":"`+c+`","data":"`+strings.ReplaceAll(data, "/", `\/`)+`"`),
			inJSON(`"encoding":"base64","compression":"`+c+`","chunks":[{"width":2,"height":2,"data":"`+data+`"}]`))
	}
	return forms
}

func TestEveryFormGivesTheSameLevel(t *testing.T) {
	plain := mustLoad(t, tileForms()[0])
	layer := plain.Layers()[0]
	if tile, _ := plain.Tile(layer.At(1, 1)); layer.At(0, 1) != 2|FlipX || tile.Source != image.Rect(10, 10, 20, 20) || tile.Image != "s.png" {
		t.Fatalf("got %+v and %+v", layer, tile)
	}
	for _, form := range tileForms() {
		if !bytes.Equal(mustLoad(t, form, "sets/s.tsx", sheet).Bytes(), plain.Bytes()) {
			t.Errorf("differs from the plain form: %s", form)
		}
	}
}

func TestGroupsPassOnTheirSettings(t *testing.T) {
	l := mustLoad(t, tmx(sheet+`<group class="cover" offsetx="10" opacity="0.5" visible="0">`+property("a", "b")+
		`<layer offsety="20" opacity="0.5"><data encoding="csv"><chunk x="-4" y="30" width="1" height="1">1</chunk></data></layer>
		<objectgroup><object x="5"/></objectgroup></group>`))
	tiles, o := l.Layers()[0], l.Objects("cover")[0]
	if tiles.Offset != (geom.Vec2{X: 1, Y: 2}) || tiles.Opacity != 0.25 || tiles.Visible || o.Center.X != 1.5 || o.Properties.Text("a") != "b" {
		t.Errorf("got %+v and %+v", tiles, o)
	}
	if want := (geom.Box{Min: geom.Vec3{X: -4}, Max: geom.Vec3{X: 20, Y: 31, Z: 1}}); l.Bounds() != want {
		t.Errorf("bounds %v; want %v", l.Bounds(), want)
	}
}

func TestHowToDrawIsReadAndSent(t *testing.T) {
	inXML := strings.Replace(tmx(`<group tintcolor="#80ff0000"><objectgroup tintcolor="#808080"/></group><objectgroup draworder="index"/>`),
		"<map", `<map renderorder="left-down"`, 1)
	inJSON := strings.Replace(tmj(`{"type":"group","tintcolor":"#80ff0000","layers":[{"type":"objectgroup","tintcolor":"#808080"}]},
		{"type":"objectgroup","draworder":"index"}`), "{", `{"renderorder":"left-down",`, 1)
	for _, text := range []string{inXML, inJSON} {
		l, err := Decode(mustLoad(t, text).Bytes())
		if err != nil {
			t.Fatal(err)
		}
		if leftward, upward := l.RenderOrder(); !leftward || upward {
			t.Errorf("leftward %v and upward %v; want only leftward", leftward, upward)
		}
		tinted, plain := l.Layers()[0], l.Layers()[1]
		if !tinted.TopDown || plain.TopDown || tinted.Tint != (color.NRGBA{128, 0, 0, 128}) || plain.Tint != noTint {
			t.Errorf("got %+v and %+v", tinted, plain)
		}
	}
}
