package match

import (
	"bytes"
	"compress/flate"
	"errors"
	"io"
)

// Compress shrinks something that is sent once, such as a whole world.
func Compress(data []byte) []byte {
	var b bytes.Buffer
	// Neither the level nor a write to memory can fail.
	w, _ := flate.NewWriter(&b, flate.DefaultCompression)
	_, _ = w.Write(data)
	_ = w.Close()
	return b.Bytes()
}

// MaxExpanded is the most bytes that Expand gives.
const MaxExpanded = 64 << 20

// Expand undoes Compress, and trusts nothing.
func Expand(data []byte) ([]byte, error) {
	out, err := io.ReadAll(io.LimitReader(flate.NewReader(bytes.NewReader(data)), MaxExpanded+1))
	if len(out) > MaxExpanded {
		return nil, errors.New("it expands to over 64 MiB")
	}
	return out, err
}
