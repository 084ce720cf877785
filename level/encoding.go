package level

// The encoded form of a level is
//
//	"FTLV", a format byte, then one zstd frame of content
//
// and content is its fields in the order of the walk functions below. Integers
// are varints, floats are 8 bytes little-endian, and a string or a list is its
// length and then its items.
//
// Replays hold this form, so every format stays readable, and must go on giving the
// same bounds and solids. A change to either needs a new format.

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"io"
	"slices"

	"github.com/klauspost/compress/zstd"
)

const (
	magic      = "FTLV"
	zstdWindow = 4 << 20
)

// A format is a version of the encoded form.
type format byte

const (
	firstFormat format = 1 + iota
	// drawingFormat adds the infinite flag, the orders of drawing, tints, and objects' origins, opacity and references.
	drawingFormat

	latestFormat = drawingFormat
)

func (f format) header() []byte { return append([]byte(magic), byte(f)) }

// Bytes returns the level in a compressed form that holds its images and needs
// no file. Equal levels give equal bytes, however they were saved, if their files
// mark the same properties as references (see Repeat). It compresses afresh on each
// call, so a host keeps the result.
func (l *Level) Bytes() []byte {
	encoded, err := l.encode()
	if err != nil {
		panic(fmt.Sprintf("level: %s was modified after loading: %v", l.name, err))
	}
	z, err := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(zstdWindow), zstd.WithSingleSegment(false))
	if err != nil {
		panic(err) // the options are constants
	}
	return z.EncodeAll(encoded, l.format.header())
}

// Decode rebuilds a level from Bytes. It trusts nothing, takes bounded time and
// memory, and opens no file.
func Decode(data []byte) (*Level, error) {
	const name = "received map"
	l, err := decompress(name, data)
	if err != nil {
		return nil, fmt.Errorf("level: %s: %w", name, err)
	}
	return l, nil
}

func decompress(name string, data []byte) (*Level, error) {
	f, frame, ok := cutHeader(data)
	if !ok {
		return nil, errors.New("is not a level in a format that this version reads; use the same build as the host")
	}
	z, err := zstd.NewReader(bytes.NewReader(frame), zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(zstdWindow))
	if err != nil {
		return nil, err
	}
	defer z.Close()
	encoded, err := io.ReadAll(io.LimitReader(z, maxContentBytes+1))
	if err != nil {
		return nil, fmt.Errorf("is damaged: %w", err)
	}
	if len(encoded) > maxContentBytes {
		return nil, overLimit("bytes of content", maxContentBytes)
	}
	return build(name, f, encoded)
}

func cutHeader(data []byte) (f format, frame []byte, ok bool) {
	for f := firstFormat; f <= latestFormat; f++ {
		if frame, ok := bytes.CutPrefix(data, f.header()); ok {
			return f, frame, true
		}
	}
	return 0, nil, false
}

func (c *content) encode() ([]byte, error) {
	w := codec{format: c.format}
	c.walk(&w)
	return w.data, w.err
}

func (c *content) decode(f format, encoded []byte) error {
	c.format = f
	r := codec{format: f, data: encoded, reading: true}
	c.walk(&r)
	r.require(len(r.data) == 0, "bytes follow its end")
	if r.err != nil {
		return r.err
	}
	return checkImages(c.images)
}

func (c *content) walk(w *codec) {
	w.ints(&c.columns, &c.rows, &c.tileWidth, &c.tileHeight)
	w.floats(&c.pixelsPerMetre)
	c.properties.walk(w)
	list(w, &c.tilesets, (*tileset).walk)
	list(w, &c.layers, (*Layer).walk)
	list(w, &c.images, func(p *picture, w *codec) {
		imageName(w, &p.name)
		w.blob(&p.data)
	})
	if w.format >= drawingFormat {
		w.flag(&c.infinite)
		w.flag(&c.leftward)
		w.flag(&c.upward)
		list(w, &c.references, func(r *reference, w *codec) {
			unsigned(w, &r.owner)
			text(w, &r.property)
		})
	}
	cells := 0
	for i := range c.layers {
		cells += len(c.layers[i].Cells)
	}
	w.require(cells <= maxCells, "it has too many cells")
}

func (p *Properties) walk(w *codec) {
	list(w, (*[]Property)(p), func(p *Property, w *codec) {
		text(w, &p.Name)
		text(w, &p.Value)
	})
	w.require(slices.IsSortedFunc(*p, byName), "properties are out of order")
}

func (t *tileset) walk(w *codec) {
	text(w, &t.Name)
	unsigned(w, &t.FirstID)
	imageName(w, &t.Image)
	w.ints(&t.TileWidth, &t.TileHeight, &t.Margin, &t.Spacing, &t.Columns)
	w.floats(&t.Offset.X, &t.Offset.Y)
	list(w, &t.special, (*Tile).walk)
}

func (t *Tile) walk(w *codec) {
	unsigned(w, &t.id)
	imageName(w, &t.Image)
	rectangle(w, &t.Source)
	text(w, &t.Class)
	t.Properties.walk(w)
	list(w, &t.shapes, (*Object).walk)
}

func (l *Layer) walk(w *codec) {
	text(w, &l.Kind)
	text(w, &l.Name)
	text(w, &l.Class)
	w.flag(&l.Visible)
	w.floats(&l.Opacity, &l.Offset.X, &l.Offset.Y)
	l.Properties.walk(w)
	rectangle(w, &l.Area)
	list(w, &l.Cells, func(c *Cell, w *codec) { unsigned(w, c) })
	list(w, &l.Objects, (*Object).walk)
	if w.format >= drawingFormat {
		w.flag(&l.TopDown)
		w.color(&l.Tint)
	} else {
		store(w, &l.Tint, noTint)
	}
	w.require(l.Kind == TileLayer || l.Kind == ObjectLayer, "a layer is of no known kind")
	w.require(int64(l.Area.Dx())*int64(l.Area.Dy()) == int64(len(l.Cells)), "a layer's cells do not fill it")
}

func (o *Object) walk(w *codec) {
	unsigned(w, &o.ID)
	text(w, &o.Name)
	text(w, &o.Class)
	text(w, &o.Shape)
	w.floats(&o.Center.X, &o.Center.Y, &o.Size.X, &o.Size.Y, &o.Yaw)
	list(w, &o.Points, point)
	unsigned(w, &o.Tile)
	w.flag(&o.Visible)
	o.Properties.walk(w)
	if w.format >= drawingFormat {
		w.floats(&o.Origin.X, &o.Origin.Y, &o.Opacity)
	} else {
		store(w, &o.Origin, o.Center)
		store(w, &o.Opacity, 1)
	}
	w.require(len(o.Points) <= maxCorners, "an object has too many corners")
}

func rectangle(w *codec, r *image.Rectangle) {
	w.ints(&r.Min.X, &r.Min.Y, &r.Max.X, &r.Max.Y)
	w.require(*r == r.Canon(), "a rectangle is inside out")
}

func imageName(w *codec, name *string) {
	text(w, name)
	w.require(*name == plainName(*name), "an image's name is a path")
}
