package main

import (
	"bytes"
	"image/png"
	"os"
	"path/filepath"
	"reflect"
	"testing"
)

func TestCommittedFilesAreCurrent(t *testing.T) {
	if testing.Short() {
		t.Skip("paints the whole city")
	}
	files, err := generate()
	if err != nil || len(files) == 0 {
		t.Fatalf("%d files: %v", len(files), err)
	}
	for name, want := range files {
		got, err := os.ReadFile(filepath.Join("..", name))
		if err != nil {
			t.Fatal(err)
		}
		if !bytes.Equal(got, want) && !samePixels(got, want) {
			t.Errorf("%s is stale; run go run ./assets/generate", name)
		}
	}
}

// samePixels allows for PNG compression differing between releases of Go.
func samePixels(a, b []byte) bool {
	first, errA := png.Decode(bytes.NewReader(a))
	second, errB := png.Decode(bytes.NewReader(b))
	return errA == nil && errB == nil && reflect.DeepEqual(first, second)
}
