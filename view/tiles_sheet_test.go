package view

import (
	"image"
	"maps"
	"testing"
)

func TestATileAcrossPagesIsCutWithNothingLost(t *testing.T) {
	const seam = 2 * pageSide
	want := map[image.Point]image.Rectangle{
		{1, 0}: image.Rect(seam-6, pageSide-1, seam, pageSide), {2, 0}: image.Rect(seam, pageSide-1, seam+4, pageSide),
		{1, 1}: image.Rect(seam-6, pageSide, seam, pageSide+9), {2, 1}: image.Rect(seam, pageSide, seam+4, pageSide+9),
	}
	if got := maps.Collect(pagesOf(image.Rect(seam-6, pageSide-1, seam+4, pageSide+9))); !maps.Equal(got, want) {
		t.Errorf("got %v; want %v", got, want)
	}
	if got := maps.Collect(pagesOf(image.Rect(0, 0, pageSide, pageSide))); len(got) != 1 {
		t.Errorf("a sheet of exactly one page took %v", got)
	}
}
