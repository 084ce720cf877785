// Package shrink makes a Go program in WebAssembly pack smaller. It changes its data and the order of its
// functions, and nothing that they do.
package shrink

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
)

// A module is a header and then sections, each an id, a length and a body. Go's data section is a count and then
// segments, each of which is copied to an address:
//
//	00 41 address 0b length bytes
//
// Numbers are LEB128. An address is signed, and never negative.
const (
	headerSize  = 8
	dataSection = 11
	i32Const    = 0x41
	end         = 0x0b
)

var errUnknown = errors.New("it is not laid out as this tool expects")

// Module returns the program with its data in one segment, in place of the 100,000 that Go cuts it into. Only
// the functions whose names are kept still have their files and lines, for the trace of a panic.
func Module(wasm []byte, kept func(function string) bool) (shrunk []byte, err error) {
	defer func() {
		if recover() != nil { // a number or an offset was out of range
			shrunk, err = nil, errUnknown
		}
	}()
	wasm = group(wasm)
	start, body, rest := findData(wasm)
	memory := load(body)
	if err := dropLines(memory, kept); err != nil {
		return nil, err
	}
	data := binary.AppendUvarint([]byte{1, 0, i32Const, 0, end}, uint64(len(memory)))
	head := binary.AppendUvarint([]byte{dataSection}, uint64(len(data)+len(memory)))
	return slices.Concat(wasm[:start], head, data, memory, rest), nil
}

// number takes one from the front of b.
func number(b *[]byte) int {
	n, size := binary.Uvarint(*b)
	if size <= 0 {
		panic(errUnknown)
	}
	*b = (*b)[size:]
	return int(n)
}

func findData(wasm []byte) (start int, body, rest []byte) {
	for rest = wasm[headerSize:]; ; {
		start = len(wasm) - len(rest)
		id := number(&rest)
		body = sized(&rest)
		if id == dataSection {
			return start, body, rest
		}
	}
}

// load returns memory as it is when the program starts.
func load(section []byte) (memory []byte) {
	for range number(&section) {
		if !bytes.HasPrefix(section, []byte{0, i32Const}) {
			panic(errUnknown)
		}
		section = section[2:]
		address := number(&section)
		section = section[1:]
		size := number(&section)
		memory = append(memory, make([]byte, max(0, address+size-len(memory)))...)
		copy(memory[address:], section[:size])
		section = section[size:]
	}
	return memory
}
