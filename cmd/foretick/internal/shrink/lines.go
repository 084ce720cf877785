package shrink

import (
	"bytes"
	"encoding/binary"
)

// The runtime's table of functions is as in its symtab.go. The magic number changes whenever the layout does.
var tableMagic = []byte{0xf1, 0xff, 0xff, 0xff, 0, 0, 1, 8}

// Where the table's header has its counts and offsets, of 8 bytes each.
const functionCount, namesOffset, unitsOffset, valuesOffset, functionsOffset = 8, 32, 40, 56, 64

// Where a function's record has its fields, of 4 bytes each. Those for the stack, files, lines and other data are
// offsets of tables of values, which functions share. Zero means none.
const (
	nameField, stackField, fileField, lineField = 4, 16, 20, 24
	dataCountField, unitField, startLineField   = 28, 32, 36
	dataFields                                  = 44
)

// Two of a function's other tables are of no use in a page. One says where a signal may stop it, and
// WebAssembly has none. The other says which of its arguments a trace should mark with "?".
const preemptionData, liveArgumentData = 0, 3

type record []byte

func (r record) field(at int) int { return int(binary.LittleEndian.Uint32(r[at:])) }

// findTable tells the table from a constant that looks like its start by the offset of its first part.
func findTable(memory []byte) []byte {
	const headerSize = 72
	for {
		i := bytes.Index(memory, tableMagic)
		if i < 0 {
			return nil
		}
		if record(memory[i:]).field(namesOffset) == headerSize {
			return memory[i:]
		}
		memory = memory[i+1:]
	}
}

// dropLines zeroes, in place, the files and lines of the functions that are not kept, and what no function needs.
func dropLines(memory []byte, kept func(string) bool) error {
	table := record(findTable(memory))
	if table == nil {
		return errUnknown
	}
	names, values, functions := table[table.field(namesOffset):], table[table.field(valuesOffset):], table[table.field(functionsOffset):]
	needed := map[int]bool{0: true}
	var dropped []int
	for i := range table.field(functionCount) {
		f := functions[functions.field(8*i+4):]
		name, _, _ := bytes.Cut(names[f.field(nameField):], []byte{0})
		if !kept(string(name)) {
			dropped = append(dropped, f.field(fileField), f.field(lineField))
			for _, at := range []int{fileField, lineField, unitField, startLineField} {
				clear(f[at : at+4])
			}
		}
		for _, n := range []int{preemptionData, liveArgumentData} {
			if at := dataFields + 4*n; n < f.field(dataCountField) {
				dropped = append(dropped, f.field(at))
				clear(f[at : at+4])
			}
		}
		for _, at := range []int{stackField, fileField, lineField} {
			needed[f.field(at)] = true
		}
		for n := range f.field(dataCountField) {
			needed[f.field(dataFields+4*n)] = true
		}
	}
	for _, offset := range dropped {
		if !needed[offset] {
			needed[offset] = true // it is zeroed once
			clear(values[offset : offset+valuesSize(values[offset:])])
		}
	}
	dropShapes(names[:table.field(unitsOffset)-table.field(namesOffset)])
	return nil
}

// dropShapes cuts the type arguments from the names of generic functions, which the runtime prints as "[...]" in any case.
func dropShapes(names []byte) {
	for name := range bytes.SplitSeq(names, []byte{0}) {
		if open, shut := bytes.IndexByte(name, '['), bytes.LastIndexByte(name, ']'); open >= 0 && shut > open {
			end := open + 1 + copy(name[open+1:], name[shut:])
			clear(name[end:])
		}
	}
}

// valuesSize measures a table of values: pairs of a change in value and a count of instructions, until a change of zero that is not the first.
func valuesSize(table []byte) int {
	rest := table
	for first := true; number(&rest) != 0 || first; first = false {
		number(&rest)
	}
	return len(table) - len(rest)
}
