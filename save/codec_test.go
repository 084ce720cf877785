package save

import (
	"encoding/binary"
	"errors"
	"os"
	"reflect"
	"slices"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/foretick/foretick/internal/refit"
)

// The fuzzer's bytes stand for the content, since it would never get past the checksum.
func FuzzDecode(f *testing.F) {
	stored, err := os.ReadFile("testdata/format1.save")
	if err != nil {
		f.Fatal(err)
	}
	unzip, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1))
	plain, _ := unzip.DecodeAll(stored[headSize:], nil)
	f.Add(plain)
	zip, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithEncoderLevel(zstd.SpeedFastest))
	f.Fuzz(func(t *testing.T, plain []byte) {
		head, body := stored[:12:12], zip.EncodeAll(plain, nil)
		file, err := Decode(append(binary.LittleEndian.AppendUint32(head, checksum(head, body)), body...))
		if err != nil {
			return
		}
		if again, err := Decode(file.Bytes()); err != nil || !reflect.DeepEqual(file, again) {
			t.Errorf("it reads back as %+v, with %v", again, err)
		}
	})
}

func TestTheLimitIsTheStatedOne(t *testing.T) {
	const cells = 1000
	chunks := func(n int) *File {
		f := &File{game: "cave", types: []refit.Type{{Name: "chunk", Fields: slices.Repeat([]refit.Field{{Name: "cell", Kind: reflect.Uint8}}, cells)}}, count: n}
		for id := range n {
			f.records.Signed(int64(id + 1))
			f.records = append(append(f.records, 1, 0), make([]byte, cells)...)
		}
		return f
	}
	const fitting = (maxSize - 10*cells) / (cells + 5)
	if _, err := Decode(chunks(fitting).Bytes()); err != nil {
		t.Errorf("just inside the limit: %v", err)
	}
	if _, err := Decode(chunks(fitting + 100).Bytes()); !errors.Is(err, errTooLarge) {
		t.Errorf("just over it: %v", err)
	}
}
