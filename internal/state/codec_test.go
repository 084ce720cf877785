package state

import (
	"bytes"
	"io"
	"strings"
	"testing"

	"github.com/foretick/foretick/internal/store"
)

func TestAnImageCutAnywhereIsRefused(t *testing.T) {
	w, _, _ := fleet()
	plain, packed := capture(w).encode(), capture(w).Bytes()
	for n := range plain {
		if _, err := decode(bytes.Clone(plain[:n])); err == nil {
			t.Errorf("%d of %d plain bytes decoded", n, len(plain))
		}
	}
	for n := range packed {
		if _, err := Decode(packed[:n]); err == nil {
			t.Errorf("%d of %d compressed bytes decoded", n, len(packed))
		}
	}
}

func TestDecodeNamesANewerFormatAndAnOversizedState(t *testing.T) {
	for want, plain := range map[string][]byte{"upgrade Foretick": {version + 1}, "over the limit": make([]byte, maxBytes+1)} {
		if _, err := Decode(compress(plain)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v; want %q", err, want)
		}
	}
}

// FuzzDecode works beneath the compression, whose checksum would stop nearly every mutation.
func FuzzDecode(f *testing.F) {
	w, _, _ := fleet()
	good := capture(w)
	f.Add(good.encode())
	f.Fuzz(func(t *testing.T, data []byte) {
		im, err := decode(bytes.Clone(data))
		if err != nil {
			return
		}
		again, err := decode(im.encode())
		if err != nil || !bytes.Equal(again.encode(), im.encode()) {
			t.Fatalf("an accepted image does not survive a round trip: %v", err)
		}
		if err := im.Print(io.Discard); err != nil {
			t.Fatal(err)
		}
		Diff(good, im)
		w, _, _ := fleet()
		if before := w.Hash(); im.Load((*store.World)(w)) != nil && w.Hash() != before {
			t.Fatal("a failed load changed the world")
		}
		w.Despawn(w.Spawn())
	})
}
