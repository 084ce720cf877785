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
	"github.com/foretick/foretick/internal/byteio"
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
	var b byteio.Writer
	number, text := b.Count, b.Text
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
		b.Signed(int64(r.id))
		number(len(r.values))
		for _, v := range r.values {
			number(v.of)
			for _, word := range v.words {
				b.Signed(word)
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
	r := reader{byteio.Reader{Rest: plain}, maxWords}
	f := r.file()
	if !r.Done() {
		return nil, fmt.Errorf("%w: its content makes no sense", ErrDamaged)
	}
	return f, nil
}

type reader struct {
	byteio.Reader
	room int // in words, for what may still be allocated
}

// count reads how many things follow, of which each weighs so many words.
func (r *reader) count(weight int) int {
	n := r.Count(min(len(r.Rest), r.room/weight))
	r.room -= n * weight
	return n
}

func (r *reader) word() int64 {
	r.room--
	r.Need(r.room >= 0)
	return r.Signed()
}

func (r *reader) text() string {
	b := r.Bytes(maxName)
	r.Need(!bytes.ContainsFunc(b, unicode.IsControl))
	return string(b)
}

func (r *reader) file() *File {
	f := &File{game: r.text()}
	for n := r.count(8); n > 0 && !r.Bad; n-- {
		t := fileType{name: r.text()}
		for n := r.count(4); n > 0 && !r.Bad; n-- {
			t.fields = append(t.fields, fileField{r.text(), reflect.Kind(r.Count(int(kindEntity)))})
		}
		f.types = append(f.types, t)
	}
	seen := map[ecs.Entity]bool{}
	for n := r.count(4); n > 0 && !r.Bad; n-- {
		rec := record{id: ecs.Entity(r.word())}
		r.Bad, seen[rec.id] = r.Bad || seen[rec.id], true
		for n := r.count(4); n > 0; n-- {
			v := value{of: r.Count(len(f.types) - 1)}
			if r.Bad {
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
