package state

import (
	"bufio"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"

	"github.com/foretick/foretick/internal/schema"
	"github.com/foretick/foretick/internal/text"
)

// lineWidth is the column at which a component's fields wrap.
const lineWidth = 110

// Print writes the image for people to read: the resources, then each entity by id.
func (im *Image) Print(w io.Writer) error {
	p := printer{out: bufio.NewWriter(w)}
	for _, at := range im.places() {
		fmt.Fprintln(p.out, title(at.entity()))
		for _, col := range at.columns {
			p.col, p.row = col, at.row
			p.used, _ = fmt.Fprint(p.out, "  ", col.name)
			p.fields(col.fields, 0)
			fmt.Fprintln(p.out)
		}
	}
	return p.out.Flush()
}

// A printer writes one component's value at a time.
type printer struct {
	out  *bufio.Writer
	col  column
	row  int
	used int // columns of this line
}

func (p *printer) word(name, value string) {
	if name != "" {
		value = name + "=" + value
	}
	if p.used += 1 + len(value); p.used > lineWidth {
		const indent = "\n     "
		fmt.Fprint(p.out, indent)
		p.used = len(indent) + len(value)
	}
	fmt.Fprint(p.out, " ", value)
}

// sharing returns the leading fields whose names start with prefix.
func sharing(list []field, prefix string) []field {
	n := 0
	for n < len(list) && strings.HasPrefix(list[n].name, prefix) {
		n++
	}
	return list[:n]
}

// fields prints a list whose names agree in their first from bytes.
func (p *printer) fields(list []field, from int) {
	for len(list) > 0 {
		f, n := list[0], 1
		if open := strings.IndexByte(f.name[from:], '['); open >= 0 {
			items := sharing(list, f.name[:from+open+1])
			p.array(items, f.name[:from+open])
			n = len(items)
		} else {
			p.word(f.name, schema.FormatRaw(f.kind, f.entity, p.col.raw(p.row, f)))
		}
		list = list[n:]
	}
}

func (p *printer) array(list []field, name string) {
	if s, ok := p.text(list, name); ok {
		p.word(name, fmt.Sprintf("%q", s))
		return
	}
	// item returns the fields of the first item in list, and its index.
	item := func(list []field) ([]field, string) {
		index, _, closed := strings.Cut(list[0].name[len(name)+1:], "]")
		if !closed {
			return list[:1], index
		}
		return sharing(list, name+"["+index+"]"), index
	}
	nonzero := func(f field) bool { return p.col.raw(p.row, f) != 0 }
	for len(list) > 0 {
		fields, first := item(list)
		rest, last := list, first
		for len(rest) > 0 {
			next, index := item(rest)
			if slices.ContainsFunc(next, nonzero) {
				break
			}
			rest, last = rest[len(next):], index
		}
		if last != first {
			p.word(name+"["+first+".."+last+"]", "zero")
			list = rest
			continue
		}
		p.fields(fields, len(name)+1+len(first))
		list = list[len(fields):]
	}
}

// text reads a flat array of bytes as printable text followed by zeros.
func (p *printer) text(list []field, name string) (string, bool) {
	var b strings.Builder
	for _, f := range list {
		if f.kind != reflect.Uint8 || strings.ContainsAny(f.name[len(name)+1:], ".[") {
			return "", false
		}
		b.WriteByte(byte(p.col.raw(p.row, f)))
	}
	s := strings.TrimRight(b.String(), "\x00")
	return s, s != "" && text.Safe(s)
}
