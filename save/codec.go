package save

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"reflect"
	"unicode"

	"github.com/klauspost/compress/zstd"

	"github.com/foretick/foretick/ecs"
)

const (
	magic    = "FORESAVE"
	version  = 1
	headSize = 16
	// maxSize bounds a save, both as stored and when plain, and maxWords its values.
	maxSize  = 64 << 20
	maxWords = 16 << 20
	maxName  = 512
)

func checksum(head, body []byte) uint32 {
	table := crc32.MakeTable(crc32.Castagnoli)
	return crc32.Update(crc32.Checksum(head, table), table, body)
}

// Bytes is the file as Write stores it, for a database or a browser's storage.
func (f *File) Bytes() []byte {
	var b []byte
	number := func(n int) { b = binary.AppendUvarint(b, uint64(n)) }
	text := func(s string) { number(len(s)); b = append(b, s...) }
	text(f.game)
	number(len(f.types))
	for _, t := range f.types {
		text(t.name)
		number(len(t.fields))
		for _, field := range t.fields {
			text(field.name)
			number(int(field.kind))
		}
	}
	number(len(f.records))
	for _, r := range f.records {
		b = binary.AppendVarint(b, int64(r.id))
		number(len(r.values))
		for _, v := range r.values {
			number(v.of)
			for _, word := range v.words {
				b = binary.AppendVarint(b, word)
			}
		}
	}
	zip, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1)) // the options are valid
	head, body := binary.LittleEndian.AppendUint32([]byte(magic), version), zip.EncodeAll(b, nil)
	return append(binary.LittleEndian.AppendUint32(head, checksum(head, body)), body...)
}

// Decode is the reverse of Bytes. It returns the whole file or an error.
func Decode(data []byte) (*File, error) {
	switch {
	case !bytes.HasPrefix(data, []byte(magic)):
		return nil, fmt.Errorf("%w, or is no save at all", ErrDamaged)
	case len(data) < headSize || binary.LittleEndian.Uint32(data[12:]) != checksum(data[:12], data[headSize:]):
		return nil, fmt.Errorf("%w: it is cut short, or its checksum is wrong", ErrDamaged)
	case binary.LittleEndian.Uint32(data[8:]) > version:
		return nil, ErrNewer
	}
	zip, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(maxSize)) // the options are valid
	defer zip.Close()
	plain, err := zip.DecodeAll(data[headSize:], nil)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	r := reader{rest: plain, room: maxWords}
	f := r.file()
	if r.bad || len(r.rest) > 0 {
		return nil, fmt.Errorf("%w: its content makes no sense", ErrDamaged)
	}
	return f, nil
}

// A reader gives zeros once it has gone bad.
type reader struct {
	rest []byte
	room int // in words, for what may still be allocated
	bad  bool
}

func (r *reader) number(limit int) int {
	v, n := binary.Uvarint(r.rest)
	if r.bad = r.bad || n <= 0 || limit < 0 || v > uint64(limit); r.bad {
		return 0
	}
	r.rest = r.rest[n:]
	return int(v)
}

// count reads how many things follow, of which each weighs so many words.
func (r *reader) count(weight int) int {
	n := r.number(min(len(r.rest), r.room/weight))
	r.room -= n * weight
	return n
}

func (r *reader) word() int64 {
	v, n := binary.Varint(r.rest)
	if r.room--; n <= 0 || r.room < 0 {
		r.bad = true
		return 0
	}
	r.rest = r.rest[n:]
	return v
}

func (r *reader) text() string {
	n := r.number(maxName)
	if r.bad = r.bad || n > len(r.rest) || bytes.ContainsFunc(r.rest[:n], unicode.IsControl); r.bad {
		return ""
	}
	s := string(r.rest[:n])
	r.rest = r.rest[n:]
	return s
}

func (r *reader) file() *File {
	f := &File{game: r.text()}
	for n := r.count(8); n > 0 && !r.bad; n-- {
		t := fileType{name: r.text()}
		for n := r.count(4); n > 0 && !r.bad; n-- {
			t.fields = append(t.fields, fileField{r.text(), reflect.Kind(r.number(int(kindEntity)))})
		}
		f.types = append(f.types, t)
	}
	seen := map[ecs.Entity]bool{}
	for n := r.count(4); n > 0 && !r.bad; n-- {
		rec := record{id: ecs.Entity(r.word())}
		r.bad, seen[rec.id] = r.bad || seen[rec.id], true
		for n := r.count(4); n > 0; n-- {
			v := value{of: r.number(len(f.types) - 1)}
			if r.bad {
				return nil
			}
			v.words = make([]int64, len(f.types[v.of].fields))
			for i := range v.words {
				v.words[i] = r.word()
			}
			rec.values = append(rec.values, v)
		}
		f.records = append(f.records, rec)
	}
	return f
}
