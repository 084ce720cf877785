package save

import (
	"encoding/binary"
	"os"
	"reflect"
	"testing"

	"github.com/klauspost/compress/zstd"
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
