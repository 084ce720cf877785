package tiled

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/klauspost/compress/zstd"
)

// Data is the cells of a layer or a chunk, still encoded.
type Data struct {
	Encoding    string `xml:"encoding,attr"`
	Compression string `xml:"compression,attr"`
	Text        string `xml:",chardata"`
	Tiles       []struct {
		GID uint32 `xml:"gid,attr"`
	} `xml:"tile"`
	Chunks []Chunk `xml:"chunk"`

	numbers []uint32 // JSON's plain form
}

// readData reads JSON's cells: a list of numbers, or a string of base64.
func readData(d *jsontext.Decoder, data *Data) error {
	if d.PeekKind() == jsontext.KindBeginArray {
		return json.UnmarshalDecode(d, &data.numbers)
	}
	return json.UnmarshalDecode(d, &data.Text)
}

func (d *Data) empty() bool {
	return strings.TrimSpace(d.Text) == "" && len(d.Tiles)+len(d.numbers) == 0
}

// A Chunk is a rectangle of cells. A finite layer is one chunk.
type Chunk struct {
	X      int `xml:"x,attr" json:"x"`
	Y      int `xml:"y,attr" json:"y"`
	Width  int `xml:"width,attr" json:"width"`
	Height int `xml:"height,attr" json:"height"`
	Data   `json:"data"`
}

// Pieces returns a tile layer's chunks, each knowing its encoding.
func (l *Layer) Pieces() []Chunk {
	chunks := append(l.Chunks, l.Data.Chunks...)
	if len(chunks) == 0 && !l.Data.empty() {
		chunks = []Chunk{{Width: l.Width, Height: l.Height, Data: l.Data}}
	}
	for i := range chunks {
		chunks[i].Encoding, chunks[i].Compression = l.Encoding+l.Data.Encoding, l.Compression+l.Data.Compression
	}
	return chunks
}

// Cells decodes the chunk, row by row. The caller bounds Width and Height first.
func (c *Chunk) Cells() ([]uint32, error) {
	want := c.Width * c.Height
	var cells []uint32
	switch {
	case c.numbers != nil:
		cells = c.numbers
	case c.Encoding == "base64":
		raw, err := c.unpack(want * 4)
		if err != nil {
			return nil, fmt.Errorf("cannot unpack its tile data: %w", err)
		}
		for ; len(raw) >= 4; raw = raw[4:] {
			cells = append(cells, binary.LittleEndian.Uint32(raw))
		}
	case c.Encoding != "" && c.Encoding != "csv":
		return nil, fmt.Errorf("unknown encoding %.40q; use CSV or base64", c.Encoding)
	case len(c.Tiles) > 0:
		for _, tile := range c.Tiles {
			cells = append(cells, tile.GID)
		}
	default:
		for field := range strings.SplitSeq(c.Text, ",") {
			gid, err := strconv.ParseUint(strings.TrimSpace(field), 10, 32)
			if err != nil {
				return nil, fmt.Errorf("cell %d is %.40q, not a tile number", len(cells), field)
			}
			if cells = append(cells, uint32(gid)); len(cells) > want {
				break
			}
		}
	}
	if len(cells) > want {
		return nil, fmt.Errorf("has more cells than its %d x %d", c.Width, c.Height)
	}
	if len(cells) < want {
		return nil, fmt.Errorf("has %d cells, too few for its %d x %d", len(cells), c.Width, c.Height)
	}
	return cells, nil
}

// unpack returns the chunk's bytes, stopping one cell past size.
func (c *Chunk) unpack(size int) ([]byte, error) {
	packed, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(c.Text), ""))
	if err != nil {
		return nil, err
	}
	var r io.Reader = bytes.NewReader(packed)
	switch c.Compression {
	case "":
	case "gzip":
		r, err = gzip.NewReader(r)
	case "zlib":
		r, err = zlib.NewReader(r)
	case "zstd":
		var z *zstd.Decoder
		z, err = zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(uint64(max(size, 8<<20))))
		if r = z; err == nil {
			defer z.Close()
		}
	default:
		err = fmt.Errorf("unknown compression %.40q; use gzip, zlib or zstd", c.Compression)
	}
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(r, int64(size)+4))
}
