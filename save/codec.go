package save

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"reflect"
	"slices"

	"github.com/klauspost/compress/zstd"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/internal/byteio"
	"github.com/foretick/foretick/internal/refit"
	"github.com/foretick/foretick/internal/text"
)

const (
	magic    = "FORESAVE"
	version  = 2
	headSize = 16
	// maxSize bounds a save when plain. What does not compress is stored a little larger.
	maxSize   = 64 << 20
	maxStored = maxSize + 1<<20
	// maxNames bounds the types and fields that a save describes, which weigh far more in
	// memory than in the file.
	maxNames = 1 << 21
)

var errTooLarge = fmt.Errorf("the save is over the limit of %d MiB when plain", maxSize>>20)

func checksum(head, body []byte) uint32 {
	table := crc32.MakeTable(crc32.Castagnoli)
	return crc32.Update(crc32.Checksum(head, table), table, body)
}

// Bytes is the file as Write stores it, for a database or a browser's storage.
func (f *File) Bytes() []byte { return new(Encoder).Bytes(f) }

// An Encoder is for storing many files, since it keeps the compressor that File.Bytes makes
// anew each time. The zero value is ready, and is for one goroutine at a time.
type Encoder struct{ zip *zstd.Encoder }

// Bytes is f.Bytes.
func (e *Encoder) Bytes(f *File) []byte {
	var b byteio.Writer
	number, name := b.Count, b.Text
	name(f.game)
	b.Number(uint64(f.tick))
	number(f.tickRate)
	number(len(f.types))
	for _, t := range f.types {
		name(t.Name)
		number(len(t.Fields))
		for _, field := range t.Fields {
			name(field.Name)
			number(int(field.Kind))
		}
	}
	number(f.count)
	b = append(b, f.records...)
	if e.zip == nil {
		e.zip, _ = zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1)) // the options are valid
	}
	head, body := binary.LittleEndian.AppendUint32([]byte(magic), version), e.zip.EncodeAll(b, nil)
	return append(binary.LittleEndian.AppendUint32(head, checksum(head, body)), body...)
}

// Decode is the reverse of Bytes. It returns the whole file or an error.
func Decode(data []byte) (*File, error) {
	switch {
	case !bytes.HasPrefix(data, []byte(magic)):
		return nil, fmt.Errorf("%w, or is no save at all", ErrDamaged)
	case len(data) > maxStored:
		return nil, errTooLarge
	case len(data) < headSize || binary.LittleEndian.Uint32(data[12:]) != checksum(data[:12], data[headSize:]):
		return nil, fmt.Errorf("%w: it is cut short, or its checksum is wrong", ErrDamaged)
	case binary.LittleEndian.Uint32(data[8:]) > version:
		return nil, ErrNewer
	}
	zip, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(maxSize)) // the options are valid
	defer zip.Close()
	plain, err := zip.DecodeAll(data[headSize:], nil)
	if errors.Is(err, zstd.ErrDecoderSizeExceeded) {
		return nil, errTooLarge
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	r := reader{byteio.Reader{Rest: plain}, maxNames}
	f := r.file(binary.LittleEndian.Uint32(data[8:]))
	if r.Bad || !f.sound() {
		return nil, fmt.Errorf("%w: its content makes no sense", ErrDamaged)
	}
	return f, nil
}

type reader struct {
	byteio.Reader
	names int // how many more may follow
}

func (r *reader) count() int {
	n := r.Count(min(len(r.Rest), r.names))
	r.names -= n
	return n
}

func (r *reader) text() string {
	s := string(r.Bytes(len(r.Rest)))
	r.Need(text.Safe(s))
	return s
}

func (r *reader) file(version uint32) *File {
	f, lastKind := &File{game: r.text()}, refit.KindEntity
	if version > 1 {
		f.tick, f.tickRate = foretick.Tick(r.Number(math.MaxUint32)), r.Count(math.MaxUint16)
	}
	if f.tickRate > 0 {
		lastKind = refit.KindInstant
	}
	for n := r.count(); n > 0 && !r.Bad; n-- {
		t := refit.Type{Name: r.text()}
		for n := r.count(); n > 0 && !r.Bad; n-- {
			t.Fields = append(t.Fields, refit.Field{Name: r.text(), Kind: reflect.Kind(r.Count(int(lastKind)))})
		}
		f.types = append(f.types, t)
	}
	f.count = r.Count(len(r.Rest))
	f.records = r.Rest
	return f
}

// sound reports whether the records can be read, and no two have one id.
func (f *File) sound() bool {
	var ids []ecs.Entity
	if !f.walk(func(id ecs.Entity) { ids = append(ids, id) }, func(ecs.Entity, value) {}) {
		return false
	}
	slices.Sort(ids)
	return len(slices.Compact(ids)) == f.count
}

// A value is one component or resource.
type value struct {
	of    int     // its type
	words []int64 // by field, as schema.Raw reads them
}

// walk visits each record, which is an entity or with id zero the resources, and then each
// of its values. Those are valid only during the call. It reports whether all could be read.
func (f *File) walk(record func(id ecs.Entity), visit func(id ecs.Entity, v value)) bool {
	r := byteio.Reader{Rest: f.records}
	var v value
	for n := f.count; n > 0 && !r.Bad; n-- {
		id := ecs.Entity(r.Signed())
		record(id)
		for range r.Count(len(r.Rest)) {
			v.of = r.Count(len(f.types) - 1)
			if r.Bad {
				return false
			}
			v.words = v.words[:0]
			for range f.types[v.of].Fields {
				v.words = append(v.words, r.Signed())
			}
			visit(id, v)
		}
	}
	return r.Done()
}

func (f *File) values(visit func(id ecs.Entity, v value)) { f.walk(func(ecs.Entity) {}, visit) }
