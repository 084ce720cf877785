package view

import (
	"image"
	"math"
	"testing"
)

func TestASpriteTurnsAboutItsPivotAndIsCulled(t *testing.T) {
	b := newBatch(image.NewRGBA(image.Rect(0, 0, 64, 64)), 32)
	b.Camera = &Camera{Height: 10, Screen: pixels(100, 100)}
	gun := Sprite{image.Rect(0, 0, 64, 16), image.Pt(0, 0)}
	b.Sprite(gun, Pose{Pos: pixels(1, 0), Yaw: math.Pi / 2})
	b.Sprite(gun, Pose{Pos: pixels(50, 0)})
	if len(b.indices) != 6 {
		t.Fatalf("got %d indices; want one sprite's 6", len(b.indices))
	}
	if tip := b.vertices[1]; tip.DstX != 60 || tip.DstY != 70 || tip.ColorA != 1 {
		t.Errorf("the tip is %+v; want it opaque and 2 m below the pivot, at 60, 70", tip)
	}
}
