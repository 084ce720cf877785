package state

// An encoded image is one zstd frame of the following. Numbers are uvarints,
// text is a length and UTF-8, and an id is 8 bytes, little-endian.
//
//	version
//	components: count, then each name, field count, and per field a name and a kind
//	slots, free id count, free ids
//	tables: count, then each row count, ids, column count, and per column
//	        a component number, a changed bit per row, and the packed values
//
// Replays hold images, so this layout must stay readable for ever.

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/klauspost/compress/zstd"

	"github.com/foretick/foretick/internal/byteio"
	"github.com/foretick/foretick/internal/store"
	"github.com/foretick/foretick/internal/text"
)

const (
	version = 1

	// entityKind follows the kinds of reflect, whose numbers the format shares.
	entityKind = 15

	// These limits bound the memory that decoding and loading can take.
	maxBytes   = 64 << 20 // before compression
	maxFields  = 1 << 18  // over all components
	maxTables  = 1 << 14
	maxColumns = 1 << 18 // over all tables
	maxName    = 1024    // bytes

	window = 1 << 18 // bytes that the compressor looks back
)

var errGarbled = errors.New("the state is cut short or garbled")

// Bytes encodes the image. Equal images give equal bytes on every platform.
func (im *Image) Bytes() []byte { return compress(im.encode()) }

func compress(b []byte) []byte {
	// NewWriter fails only on a bad option, and these are fixed.
	z, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithLowerEncoderMem(true),
		zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithWindowSize(window))
	return z.EncodeAll(b, nil)
}

func (im *Image) encode() []byte {
	var b byteio.Writer
	number, text := b.Count, b.Text
	ids := func(list []store.Entity) {
		number(len(list))
		for _, e := range list {
			b.Word(uint64(e))
		}
	}
	number(version)
	number(len(im.components))
	for _, c := range im.components {
		text(c.name)
		number(len(c.fields))
		for _, f := range c.fields {
			if text(f.name); f.entity {
				number(entityKind)
			} else {
				number(int(f.kind))
			}
		}
	}
	number(im.slots)
	ids(im.free)
	number(len(im.tables))
	for _, t := range im.tables {
		ids(t.entities)
		number(len(t.columns))
		for _, col := range t.columns {
			number(slices.Index(im.components, col.component))
			b = append(append(b, col.changed...), col.data...)
		}
	}
	return b
}

// Decode reads what Bytes wrote. It trusts nothing, and refuses a state of over
// 64 MiB.
func Decode(b []byte) (*Image, error) {
	z, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(maxBytes))
	if err != nil {
		return nil, err
	}
	defer z.Close()
	plain, err := z.DecodeAll(b, nil)
	if errors.Is(err, zstd.ErrDecoderSizeExceeded) {
		return nil, fmt.Errorf("the state is over the limit of %d MiB", maxBytes>>20)
	} else if err != nil {
		return nil, fmt.Errorf("%w: %w", errGarbled, err)
	}
	return decode(plain)
}

// decode takes b over.
func decode(b []byte) (*Image, error) {
	r := &reader{byteio.Reader{Rest: b}}
	if v := r.Count(math.MaxInt32); v > version {
		return nil, fmt.Errorf("the state has format %d, and this build reads up to %d; upgrade Foretick", v, version)
	} else if v == 0 {
		return nil, errGarbled
	}
	im := &Image{components: r.components(), slots: r.Count(math.MaxInt32), free: r.ids()}
	columns := maxColumns
	for range r.Count(maxTables) {
		t := r.table(im.components, columns)
		im.tables, columns = append(im.tables, t), columns-len(t.columns)
	}
	if !r.Done() {
		return nil, errGarbled
	}
	return im, nil
}

type reader struct{ byteio.Reader }

func (r *reader) name() string {
	s := string(r.Bytes(maxName))
	r.Need(text.Safe(s))
	return s
}

func (r *reader) ids() []store.Entity {
	b := r.Take(r.Count(maxBytes), 8)
	list := make([]store.Entity, len(b)/8)
	for i := range list {
		list[i] = store.Entity(binary.LittleEndian.Uint64(b[8*i:]))
	}
	return list
}

func (r *reader) components() []*component {
	var list []*component
	fields := maxFields
	for i := range r.Count(store.MaxComponents) {
		c := &component{name: r.name()}
		r.Need(i == 0 || list[i-1].name < c.name)
		for n := r.Count(fields); n > 0 && !r.Bad; n, fields = n-1, fields-1 {
			name, kind := r.name(), reflect.Kind(r.Count(entityKind))
			if kind == entityKind {
				c.add(name, reflect.Uint64, true)
			} else if r.Need(width(kind) > 0) {
				c.add(name, kind, false)
			}
		}
		list = append(list, c)
	}
	return list
}

func (r *reader) table(components []*component, maxColumns int) table {
	t := table{entities: r.ids()}
	rows, previous := len(t.entities), -1
	r.Need(rows > 0)
	for range r.Count(min(len(components), maxColumns)) {
		i := r.Count(len(components) - 1)
		col := column{components[i], r.Take((rows+7)/8, 1), r.Take(rows, components[i].size)}
		if !r.Need(i > previous) {
			break
		}
		col.normalise(rows)
		t.columns, previous = append(t.columns, col), i
	}
	return t
}

// normalise makes every bool 0 or 1, as compiled code assumes, and clears the
// spare changed bits.
func (col column) normalise(rows int) {
	col.changed[(rows-1)/8] &= 0xff >> (-rows & 7)
	for _, f := range col.fields {
		for at := f.offset; f.kind == reflect.Bool && at < len(col.data); at += col.size {
			col.data[at] = min(col.data[at], 1)
		}
	}
}
