package level

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/zeebo/xxh3"

	"github.com/foretick/foretick/geom"
)

func pngFile(t testing.TB) string {
	var b bytes.Buffer
	if err := png.Encode(&b, image.NewGray(image.Rect(0, 0, 20, 20))); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestDecodeRebuildsTheLevelWithItsImages(t *testing.T) {
	text := strings.Replace(richXML, "s.png", "../art/s.png", 1)
	l := mustLoad(t, text, "art/s.png", pngFile(t))
	got, err := Decode(l.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	got.name, got.ignored = l.name, l.ignored // these come of its files
	if !reflect.DeepEqual(got, l) {
		t.Errorf("got %+v; want %+v", got, l)
	}
	if data, _ := got.Image(got.tilesets[0].Image); string(data) != pngFile(t) || got.tilesets[0].Image != "s.png" {
		t.Errorf("image %q has %d bytes", got.tilesets[0].Image, len(data))
	}
	bare := mustLoad(t, text, "art/s.png", "a private file")
	if _, ok := bare.Image("s.png"); ok || bare.hash() != l.hash() {
		t.Error("a file that is not an image was embedded, or changed the hash")
	}
}

// The fixture is an infinite map with a capsule wall beyond its tiles. The first
// format knew of neither, and a replay that holds it must not learn of them.
func TestTheFirstFormatGivesTheLevelThatItAlwaysDid(t *testing.T) {
	data, err := os.ReadFile("testdata/version1.level")
	if err != nil {
		t.Fatal(err)
	}
	for _, when := range []string{"as stored", "sent on"} {
		l, err := Decode(data)
		if err != nil {
			t.Fatal(err)
		}
		if want := (geom.Box{Min: geom.Vec3{X: -2}, Max: geom.Vec3{X: 20, Y: 20, Z: 3}}); l.Bounds() != want {
			t.Errorf("%s: bounds %v; want %v", when, l.Bounds(), want)
		}
		if l.hash() != 0xf662dfc41de73319 || xxh3.HashString(fmt.Sprint(l.solids)) != 0x3fd886e240c81b64 {
			t.Errorf("%s: its content or its solids changed: %v", when, l.solids)
		}
		if layer := l.Layers()[0]; layer.TopDown || layer.Tint != noTint || layer.Objects[0].Opacity != 1 {
			t.Errorf("%s: it would be drawn otherwise: %+v", when, layer)
		}
		data = l.Bytes()
	}
}

func TestDecodeRefuses(t *testing.T) {
	z, err := zstd.NewWriter(nil, zstd.WithWindowSize(1<<20), zstd.WithSingleSegment(false), zstd.WithEncoderConcurrency(1))
	if err != nil {
		t.Fatal(err)
	}
	seal := func(encoded []byte) []byte { return z.EncodeAll(encoded, latestFormat.header()) }
	l := mustLoad(t, richXML, "maps/s.png", pngFile(t))
	encoded, _ := l.encode()
	hugeImage := l.content
	hugeImage.images = []picture{{"s.png", []byte("GIF89a\xff\xff\xff\xff\x00\x00\x00")}}
	bomb, _ := hugeImage.encode()
	var manyTilesets codec
	manyTilesets.data = append(manyTilesets.data, encoded[:4+8+1]...)
	manyTilesets.varint(4 << 20)
	for want, data := range map[string][]byte{
		"format":           []byte("<map/>"),
		"same build":       append((latestFormat + 1).header(), l.Bytes()[len(magic)+1:]...),
		"damaged":          l.Bytes()[:40],
		"follow its end":   seal(append(bytes.Clone(encoded), 0)),
		"is a path":        seal(bytes.ReplaceAll(encoded, []byte("s.png"), []byte("/s.pn"))),
		"pixels of images": seal(bomb),
		"bytes of content": seal(make([]byte, maxContentBytes+1)),
		"bytes in memory":  seal(append(manyTilesets.data, make([]byte, 4<<20)...)),
	} {
		if _, err := Decode(data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v; want %q", err, want)
		}
	}
	for n := range encoded {
		if _, err := build("cut", latestFormat, encoded[:n]); err == nil {
			t.Fatalf("accepted the first %d of %d bytes", n, len(encoded))
		}
	}
}

// FuzzDecode also tries its input as uncompressed content, since few mutations survive zstd's checksum.
func FuzzDecode(f *testing.F) {
	for _, text := range []string{tileForms()[0], richXML, courtyard} {
		l := mustLoad(f, text, "maps/s.png", pngFile(f))
		encoded, _ := l.encode()
		f.Add(encoded)
		f.Add(l.Bytes())
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		l, err := Decode(data)
		if err != nil {
			if l, err = build("fuzz", latestFormat, data); err != nil {
				return
			}
		}
		if again, err := Decode(l.Bytes()); err != nil || !bytes.Equal(again.Bytes(), l.Bytes()) {
			t.Fatalf("does not survive sending: %v", err)
		}
		exercise(l)
	})
}

// hash covers what the first format holds, less the bytes of images. Unlike Bytes, it
// depends neither on the compressor's version nor on what later formats add.
func (l *Level) hash() uint64 {
	w := codec{format: firstFormat}
	bare := l.content
	bare.images = nil
	bare.walk(&w)
	return xxh3.Hash(w.data)
}
