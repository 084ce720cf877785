package view

import (
	"image"
	"testing"
	"testing/fstest"

	"github.com/foretick/foretick/level"
)

func TestAKilometreOfMapCostsOnlyTheChunksInView(t *testing.T) {
	l, err := level.Load(fstest.MapFS{"big.tmx": {Data: []byte(`<map orientation="orthogonal" width="1000" height="1000" tilewidth="32" tileheight="32"/>`)}}, "big.tmx")
	if err != nil {
		t.Fatal(err)
	}
	for center, want := range map[float64]image.Rectangle{0: image.Rect(0, 0, 2, 1), 500: image.Rect(30, 30, 33, 33), 5000: {}} {
		c := Camera{Center: pixels(center, center), Height: 18, Screen: pixels(1280, 720)}
		if got := NewTiles(l).inView(&c); got != want {
			t.Errorf("at %v m: got chunks %v; want %v", center, got, want)
		}
	}
}
