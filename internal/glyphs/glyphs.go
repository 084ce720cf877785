// Package glyphs is the fallback face's glyphs, and the file in which a page fetches them.
//
// The file is "FTG1", and then zlib. In that, each glyph in order of code point is:
//
//	code:2 width:1 rows:16×2
//
// Numbers are big-endian, and a row's leftmost pixel is its top bit.
package glyphs

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"io"
	"sort"
)

// FileName is the file's, beside a page.
const FileName = "glyphs.bin"

// These are in pixels. Em is the width of a Chinese character, and Baseline is measured from the top.
const (
	Height   = 16
	Em       = 12
	Baseline = 12
)

const (
	magic = "FTG1"
	// MaxCode is the last code point that can have a glyph.
	MaxCode    = 0xffff
	recordSize = 2 + 1 + 2*Height
	// MaxFile bounds the file, packed or not.
	MaxFile = (MaxCode + 1) * recordSize
)

// A Glyph is one character's pixels.
type Glyph struct {
	Width uint8
	Rows  [Height]uint16
}

// At reports whether a pixel is inked.
func (g *Glyph) At(x, y int) bool { return g.Rows[y]<<x&0x8000 != 0 }

// A Source gives a character's glyph, if it has one.
type Source func(rune) (Glyph, bool)

// Pack makes the file.
func Pack(source Source) []byte {
	file := bytes.NewBufferString(magic)
	packer := zlib.NewWriter(file)
	for code := range rune(MaxCode + 1) {
		if g, ok := source(code); ok {
			record, _ := binary.Append(binary.BigEndian.AppendUint16(nil, uint16(code)), binary.BigEndian, &g) // its size is fixed
			_, _ = packer.Write(record)                                                                        // a buffer takes all
		}
	}
	_ = packer.Close()
	return file.Bytes()
}

// Unpack reads the file.
func Unpack(file []byte) (Source, error) {
	packed, ours := bytes.CutPrefix(file, []byte(magic))
	if !ours {
		return nil, errors.New("it is not a file of glyphs")
	}
	unpacker, err := zlib.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	records, err := io.ReadAll(io.LimitReader(unpacker, MaxFile))
	if err != nil {
		return nil, err
	}
	return func(code rune) (g Glyph, found bool) {
		i, found := sort.Find(len(records)/recordSize, func(i int) int { return int(code) - int(binary.BigEndian.Uint16(records[i*recordSize:])) })
		if found {
			_, _ = binary.Decode(records[i*recordSize+2:], binary.BigEndian, &g) // the record is whole
		}
		return g, found && g.Width <= Em
	}, nil
}
