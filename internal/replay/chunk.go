package replay

// A file is a preamble and then chunks. Integers here are little-endian.
//
//	preamble: "FTREPLAY", version u32, CRC-32C of those 12 bytes
//	chunk:    kind u8, stored size u32, plain size u32, CRC-32C of the body,
//	          CRC-32C of those 13 bytes, then the body in zstd
//
// Each chunk header's own CRC continues from the one before. It tells a damaged
// length from a cut, and exposes a chunk that is missing or out of order.

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/klauspost/compress/zstd"
)

const (
	magic   = "FTREPLAY"
	version = 2

	preambleSize    = 16
	chunkHeaderSize = 17

	maxChunk = 128 << 20 // plain bytes
	// maxRatio bounds a chunk's plain size by its stored size, and with it a
	// reader's time and memory by the size of the file.
	maxRatio = 64

	window         = 1 << 16 // bytes that the compressor looks back
	skippableMagic = 0x184d2a50
)

// The kinds of chunk.
const (
	headerChunk   = 'H'
	ticksChunk    = 'T'
	keyframeChunk = 'K'
	witnessChunk  = 'W'
	endChunk      = 'E'
)

// The reasons for which a file does not open, for errors.Is.
var (
	ErrNotReplay = errors.New("not a Foretick replay")
	ErrNewer     = errors.New("the replay is in a newer format")
	ErrDamaged   = errors.New("the replay is damaged")
	ErrEmpty     = errors.New("the replay ends before its header does, so there is nothing to play")
)

func checksum(previous uint32, b []byte) uint32 {
	return crc32.Update(previous, crc32.MakeTable(crc32.Castagnoli), b)
}

// A format is one that has this framing. Its magic has 8 bytes.
type format struct {
	magic   string
	version uint32
}

func preamble(f format) []byte {
	b := binary.LittleEndian.AppendUint32([]byte(f.magic), f.version)
	return binary.LittleEndian.AppendUint32(b, checksum(0, b))
}

type chunkWriter struct {
	out  io.Writer
	zip  *zstd.Encoder
	buf  []byte
	link uint32 // the last header's CRC
	err  error  // sticks, since what follows a torn chunk could not be read
}

func newChunkWriter(out io.Writer, f format) *chunkWriter {
	w := &chunkWriter{out: out}
	w.zip, w.err = zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithLowerEncoderMem(true),
		zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithWindowSize(window), zstd.WithEncoderCRC(false))
	w.emit(preamble(f))
	return w
}

func (w *chunkWriter) emit(b []byte) {
	if w.err != nil {
		return
	}
	if _, err := w.out.Write(b); err != nil {
		w.err = fmt.Errorf("cannot write the replay: %w", err)
	}
}

func (w *chunkWriter) write(kind byte, plain []byte) error {
	if w.err != nil {
		return w.err
	}
	if len(plain) > maxChunk {
		return fmt.Errorf("cannot write the replay: a chunk of %d bytes is over the limit of %d MiB", len(plain), maxChunk>>20)
	}
	le := binary.LittleEndian
	b := w.zip.EncodeAll(plain, append(w.buf[:0], make([]byte, chunkHeaderSize)...))
	if short := (len(plain)+maxRatio-1)/maxRatio - (len(b) - chunkHeaderSize); short > 0 {
		b = le.AppendUint32(le.AppendUint32(b, skippableMagic), uint32(short))
		b = append(b, make([]byte, short)...)
	}
	body := b[chunkHeaderSize:]
	b[0] = kind
	le.PutUint32(b[1:], uint32(len(body)))
	le.PutUint32(b[5:], uint32(len(plain)))
	le.PutUint32(b[9:], checksum(0, body))
	w.link = checksum(w.link, b[:13])
	le.PutUint32(b[13:], w.link)
	w.buf = b
	w.emit(b)
	return w.err
}

// A chunk is as it lies in the file, its checksums verified.
type chunk struct {
	kind   byte
	offset int64
	size   int // once inflated
	body   []byte
}

func damaged(offset int64, cause string) error {
	return fmt.Errorf("%w at byte %d: %s; use another copy", ErrDamaged, offset, cause)
}

func newInflater() (*zstd.Decoder, error) {
	return zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(maxChunk), zstd.WithDecodeAllCapLimit(true))
}

func (c chunk) inflate(z *zstd.Decoder) ([]byte, error) {
	plain, err := z.DecodeAll(c.body, make([]byte, 0, c.size))
	if err != nil || len(plain) != c.size {
		return nil, damaged(c.offset, "a chunk does not decompress")
	}
	return plain, nil
}

type chunkReader struct {
	in      io.Reader
	offset  int64
	link    uint32
	version uint32
}

// take reads n bytes, or fewer and io.EOF. Memory grows with what arrives, not
// with what a header claims.
func (r *chunkReader) take(n int) ([]byte, error) {
	b := bytes.NewBuffer(make([]byte, 0, min(n, window)+bytes.MinRead))
	got, err := io.CopyN(b, r.in, int64(n))
	r.offset += got
	return b.Bytes(), err
}

func (r *chunkReader) open(f format) error {
	b, err := r.take(preambleSize)
	if errors.Is(err, io.EOF) {
		if n := min(len(b), len(f.magic)); string(b[:n]) == f.magic[:n] {
			return ErrEmpty
		}
		return ErrNotReplay
	} else if err != nil {
		return err
	}
	v := binary.LittleEndian.Uint32(b[len(f.magic):])
	named, sound := string(b[:len(f.magic)]) == f.magic, bytes.Equal(b[len(f.magic):], preamble(format{f.magic, v})[len(f.magic):])
	switch {
	case !named && !sound:
		return ErrNotReplay
	case !named || !sound || v == 0:
		return damaged(0, "its preamble fails its checksum")
	case v > f.version:
		return fmt.Errorf("%w: it has version %d and this build reads up to %d; upgrade Foretick", ErrNewer, v, f.version)
	}
	r.version = v
	return nil
}

// each calls add for every chunk up to the end marker, and reports whether the file is cut short of that.
func (r *chunkReader) each(add func(chunk) error) (cut bool, err error) {
	for c := (chunk{}); c.kind != endChunk; {
		c, err = r.next()
		if errors.Is(err, io.EOF) {
			return true, nil
		}
		if err == nil {
			err = add(c)
		}
		if err != nil {
			return false, err
		}
	}
	if extra, _ := r.take(1); len(extra) > 0 {
		return false, damaged(r.offset-1, "there is more after its end marker")
	}
	return false, nil
}

// next returns io.EOF if the file stops before the end of another chunk.
func (r *chunkReader) next() (chunk, error) {
	le := binary.LittleEndian
	c := chunk{offset: r.offset}
	h, err := r.take(chunkHeaderSize)
	if err != nil {
		return c, err
	}
	if r.link = checksum(r.link, h[:13]); r.link != le.Uint32(h[13:]) {
		if r.zerosToEnd(h) {
			return c, io.EOF
		}
		return c, damaged(c.offset, "a chunk's header fails its checksum")
	}
	stored, size := uint64(le.Uint32(h[1:])), uint64(le.Uint32(h[5:]))
	if stored > 2*maxChunk || size > min(maxChunk, stored*maxRatio) {
		return c, damaged(c.offset, "a chunk is over the format's size limits")
	}
	c.kind, c.size = h[0], int(size)
	if c.body, err = r.take(int(stored)); err == nil && checksum(0, c.body) != le.Uint32(h[9:]) {
		err = damaged(c.offset, "a chunk fails its checksum")
	}
	return c, err
}

// zerosToEnd reports whether b and the rest of the file are zeros, which is what
// a file system leaves when power fails after it has grown a file.
func (r *chunkReader) zerosToEnd(b []byte) bool {
	var err error
	for len(bytes.TrimLeft(b, "\x00")) == 0 {
		if err != nil {
			return errors.Is(err, io.EOF)
		}
		b, err = r.take(window)
	}
	return false
}
