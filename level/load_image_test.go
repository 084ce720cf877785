package level

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"strings"
	"testing"
)

func TestAColourKeyBecomesTransparency(t *testing.T) {
	pink, red := color.NRGBA{255, 0, 255, 255}, color.NRGBA{255, 0, 0, 255}
	art := image.NewPaletted(image.Rect(0, 0, 2, 1), color.Palette{pink, red})
	art.Set(1, 0, red)
	var file strings.Builder
	if err := png.Encode(&file, art); err != nil {
		t.Fatal(err)
	}
	plain := strings.Replace(sheet, `"1"`, `"11"`, 1)
	inXML := tmx(strings.Replace(sheet, "<image", `<image trans="ff00ff"`, 1) + plain)
	inJSON := strings.Replace(tmj(""), `"image":`, `"transparentcolor":"#ff00ff","image":`, 1)
	for _, c := range []struct {
		text string
		cell Cell
		want color.NRGBA
	}{{inXML, 1, color.NRGBA{}}, {inJSON, 1, color.NRGBA{}}, {inXML, 11, pink}} {
		l := mustLoad(t, c.text, "maps/s.png", file.String())
		tile, _ := l.Tile(c.cell)
		data, _ := l.Image(tile.Image)
		got, _, err := image.Decode(bytes.NewReader(data))
		if err != nil {
			t.Fatal(err)
		}
		if left, right := color.NRGBAModel.Convert(got.At(0, 0)), color.NRGBAModel.Convert(got.At(1, 0)); left != c.want || right != red {
			t.Errorf("tile %d of %.10s: got %v and %v; want %v and red", c.cell, c.text, left, right, c.want)
		}
	}
	if _, err := loadText(inXML, "maps/s.png", "GIF89a\xff\xff\xff\xff\x00\x00\x00"); err == nil || !strings.Contains(err.Error(), "pixels of images") {
		t.Errorf("a vast image: %v", err)
	}
}

func TestEveryTileOfOneImageLearnsItsSize(t *testing.T) {
	l := mustLoad(t, tmx(`<tileset firstgid="1"><tile id="0"><image source="s.png"/></tile><tile id="1"><image source="s.png"/></tile></tileset>`), "maps/s.png", pngFile(t))
	if second, _ := l.Tile(2); second.Source != image.Rect(0, 0, 20, 20) {
		t.Errorf("got %v", second.Source)
	}
}
