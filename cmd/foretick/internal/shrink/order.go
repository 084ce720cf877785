package shrink

import (
	"encoding/binary"
	"slices"
)

// gzip looks back only 32 KB, and a Go program has many functions that differ only in their numbers,
// such as those of one generic. So each function is moved up to the first that has the same opcodes. Go finds a
// function by its place in the table, which stays the same, so only calls, exports and the table's entries change.

const (
	importSection   = 2
	functionSection = 3
	exportSection   = 7
	startSection    = 8
	elementSection  = 9
	codeSection     = 10

	functionKind = 0
)

// A section is one of a module's, without its length.
type section struct {
	id   int
	body []byte
}

func split(wasm []byte) (sections []section) {
	for rest := wasm[headerSize:]; len(rest) > 0; {
		id := number(&rest)
		sections = append(sections, section{id, sized(&rest)})
	}
	return sections
}

// sized takes bytes that follow their length from the front of b.
func sized(b *[]byte) []byte {
	size := number(b)
	taken := (*b)[:size]
	*b = (*b)[size:]
	return taken
}

func appendNumber(b []byte, n int) []byte { return binary.AppendUvarint(b, uint64(n)) }

func appendSized(b, body []byte) []byte { return append(appendNumber(b, len(body)), body...) }

// An order lists the module's own functions as they are to be. Imported ones come before them, and stay.
type order struct {
	imports int
	old     []int // by new place
	new     []int // by old place
}

func (o *order) index(old int) int {
	if old < o.imports {
		return old
	}
	return o.imports + o.new[old-o.imports]
}

// group returns the module with alike functions together. It is unchanged if it has a section that names functions.
func group(wasm []byte) []byte {
	sections := split(wasm)
	body := func(id int) []byte {
		return sections[slices.IndexFunc(sections, func(s section) bool { return s.id == id })].body
	}
	if slices.ContainsFunc(sections, namesFunctions) {
		return wasm
	}
	code := bodies(body(codeSection))
	o := likeWithLike(code)
	o.imports = countImports(body(importSection))
	grouped := slices.Clone(wasm[:headerSize])
	for _, s := range sections {
		switch s.id {
		case functionSection:
			s.body = o.types(s.body)
		case exportSection:
			s.body = o.exports(s.body)
		case elementSection:
			s.body = o.elements(s.body)
		case codeSection:
			s.body = o.code(code)
		}
		grouped = appendSized(appendNumber(grouped, s.id), s.body)
	}
	return grouped
}

func namesFunctions(s section) bool {
	return s.id == startSection || s.id == 0 && string(sized(&s.body)) == "name"
}

func bodies(section []byte) (all [][]byte) {
	for range number(&section) {
		all = append(all, sized(&section))
	}
	return all
}

func countImports(section []byte) int {
	n := number(&section)
	for range n {
		sized(&section)
		sized(&section)
		if number(&section) != functionKind {
			panic(errUnknown)
		}
		number(&section)
	}
	return n
}

func likeWithLike(code [][]byte) *order {
	o := &order{new: make([]int, len(code))}
	firsts, first := map[string]int{}, make([]int, len(code))
	for i, body := range code {
		var opcodes []byte
		for op := range instructions(body) {
			opcodes = append(opcodes, op[0])
		}
		if _, known := firsts[string(opcodes)]; !known {
			firsts[string(opcodes)] = i
		}
		first[i], o.old = firsts[string(opcodes)], append(o.old, i)
	}
	slices.SortStableFunc(o.old, func(a, b int) int { return first[a] - first[b] })
	for place, old := range o.old {
		o.new[old] = place
	}
	return o
}

func (o *order) types(section []byte) []byte {
	types := make([]int, number(&section))
	for i := range types {
		types[i] = number(&section)
	}
	b := appendNumber(nil, len(types))
	for _, old := range o.old {
		b = appendNumber(b, types[old])
	}
	return b
}

func (o *order) exports(section []byte) []byte {
	n := number(&section)
	b := appendNumber(nil, n)
	for range n {
		b = appendSized(b, sized(&section))
		kind := number(&section)
		index := number(&section)
		if kind == functionKind {
			index = o.index(index)
		}
		b = appendNumber(appendNumber(b, kind), index)
	}
	return b
}

// elements takes Go's one segment: 01 00 41 offset 0b, and then a list of functions.
func (o *order) elements(section []byte) []byte {
	rest := section
	if number(&rest) != 1 || number(&rest) != 0 || number(&rest) != i32Const {
		panic(errUnknown)
	}
	number(&rest)
	rest = rest[1:]
	n := number(&rest)
	b := slices.Clone(section[:len(section)-len(rest)])
	for range n {
		b = appendNumber(b, o.index(number(&rest)))
	}
	return b
}

func (o *order) code(code [][]byte) []byte {
	b := appendNumber(nil, len(code))
	var body []byte
	for _, old := range o.old {
		body = append(body[:0], locals(code[old])...)
		for op := range instructions(code[old]) {
			if target := op[1:]; op[0] == call {
				body = appendNumber(append(body, call), o.index(number(&target)))
			} else {
				body = append(body, op...)
			}
		}
		b = appendSized(b, body)
	}
	return b
}
