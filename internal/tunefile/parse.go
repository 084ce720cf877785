// Package tunefile is a game's tuning values as text: JSON that has the shape of the struct,
// with a time.Duration as a string such as "250ms".
package tunefile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/big"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
	"unsafe"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/layout"
	"github.com/foretick/foretick/internal/typed"
)

// A mention is a field that the text sets, and where.
type mention struct {
	field  int
	offset int64
}

type parser struct {
	tuning   *engine.Tuning
	leaves   []layout.Leaf
	decoder  *jsontext.Decoder
	text     []byte
	values   unsafe.Pointer
	mentions []mention
}

// Parse returns base with what the text sets, once the game's own checks have passed it, and which
// fields those are. An error names the line and the field. t must be of a game that runs no world.
func Parse(t *engine.Tuning, text []byte, base unsafe.Pointer) (values unsafe.Pointer, named []int, err error) {
	if err := typed.CheckText(text); err != nil {
		return nil, nil, err
	}
	p := &parser{tuning: t, leaves: layout.Leaves(t.Go), decoder: jsontext.NewDecoder(bytes.NewReader(text)), text: text, values: t.Clone(base)}
	if err := p.file(); err != nil {
		return nil, nil, typed.ExplainSyntax(text, err)
	}
	t.Round(p.values)
	if err := t.Adopt(p.values); err != nil {
		return nil, nil, p.blame(base, err)
	}
	for _, m := range p.mentions {
		named = append(named, m.field)
	}
	return p.values, named, nil
}

func (p *parser) file() error {
	if err := p.value(""); err != nil {
		return err
	}
	_, err := p.decoder.ReadToken()
	switch {
	case errors.Is(err, io.EOF):
		return nil
	case err == nil:
		return p.refuse("there is more after the last brace")
	}
	return err
}

func (p *parser) refuse(format string, args ...any) error {
	return typed.AtLine(p.text, p.decoder.InputOffset(), fmt.Errorf(format, args...))
}

// value reads what the text has for a path, such as "Rifle" or "Rifle.Damage".
func (p *parser) value(path string) error {
	token, err := p.decoder.ReadToken()
	if err != nil {
		return err
	}
	at := slices.IndexFunc(p.leaves, func(l layout.Leaf) bool { return layout.Within(l.Name, path) || path == "" })
	switch rest := strings.TrimPrefix(p.leaves[at].Name, path); {
	case rest == "":
		return p.scalar(at, token)
	case rest[0] == '[' && token.Kind() != '[':
		return p.refuse("%s must be a list in square brackets", path)
	case rest[0] == '[':
		return p.items(path)
	case token.Kind() == '{':
		return p.members(path)
	case path == "":
		return p.refuse("it must be an object in braces")
	}
	return p.refuse("%s must be an object in braces, with the keys %s", path, p.keysOf(path))
}

func (p *parser) members(path string) error {
	for p.decoder.PeekKind() != '}' {
		key, err := p.decoder.ReadToken()
		if err != nil {
			return err
		}
		given := strings.TrimPrefix(path+"."+key.String(), ".")
		known, ok := p.find(given)
		if !ok {
			return p.refuse("unknown field %q; the keys here are %s", given, p.keysOf(path))
		}
		if err := p.value(known); err != nil {
			return err
		}
	}
	_, err := p.decoder.ReadToken()
	return err
}

func (p *parser) items(path string) error {
	for i := 0; p.decoder.PeekKind() != ']'; i++ {
		item, ok := p.find(path + "[" + strconv.Itoa(i) + "]")
		if !ok {
			return p.refuse("%s has room for only %d items", path, i)
		}
		if err := p.value(item); err != nil {
			return err
		}
	}
	_, err := p.decoder.ReadToken()
	return err
}

// find spells a path as the struct does. The text's may be in any case.
func (p *parser) find(given string) (path string, ok bool) {
	for _, l := range p.leaves {
		own := l.Name[:min(len(given), len(l.Name))]
		switch {
		case given == "" || !layout.Within(l.Name, own):
		case own == given:
			return own, true
		case strings.EqualFold(own, given):
			path, ok = own, true
		}
	}
	return path, ok
}

func (p *parser) keysOf(path string) string {
	var keys []string
	for _, l := range p.leaves {
		if path == "" || layout.Within(l.Name, path) {
			rest := strings.TrimPrefix(l.Name[len(path):], ".")
			keys = append(keys, rest[:strings.IndexAny(rest+".", ".[")])
		}
	}
	return strings.Join(slices.Compact(keys), ", ")
}

func (p *parser) scalar(field int, token jsontext.Token) error {
	leaf, f := p.leaves[field], &p.tuning.Fields[field]
	if slices.ContainsFunc(p.mentions, func(m mention) bool { return m.field == field }) {
		return p.refuse("%s is given twice", leaf.Name)
	}
	p.mentions = append(p.mentions, mention{field, p.decoder.InputOffset()})
	if err := set(valueOf(leaf, p.values), token); err != nil {
		return p.refuse("%s %w", leaf.Name, err)
	}
	if !f.InRange(p.values) {
		return p.refuse("%s is %s; it must be from %s to %s", leaf.Name, token, p.tuning.Format(field, f.Min), p.tuning.Format(field, f.Max))
	}
	return nil
}

func valueOf(leaf layout.Leaf, values unsafe.Pointer) reflect.Value {
	return reflect.NewAt(leaf.Type, unsafe.Add(values, leaf.Offset)).Elem()
}

func isDuration(t reflect.Type) bool { return t == reflect.TypeFor[time.Duration]() }

// set returns an error that follows the field's name.
func set(v reflect.Value, token jsontext.Token) error {
	switch kind := token.Kind(); {
	case isDuration(v.Type()):
		d, err := time.ParseDuration(token.String())
		if err != nil {
			return errors.New(`must be a time with its unit, in quotes, such as "250ms" or "1.5s"`)
		}
		v.SetInt(int64(d))
	case v.Kind() == reflect.Bool && kind != 't' && kind != 'f':
		return errors.New("must be true or false")
	case v.Kind() == reflect.Bool:
		v.SetBool(token.Bool())
	case kind != '0':
		return errors.New("must be a number, with no quotes")
	default:
		return setNumber(v, token.String())
	}
	return nil
}

func setNumber(v reflect.Value, text string) error {
	tooLarge := fmt.Errorf("is %s, which does not fit in its type, %s", text, v.Kind())
	if v.CanFloat() {
		x, err := strconv.ParseFloat(text, v.Type().Bits())
		if err != nil {
			return tooLarge
		}
		v.SetFloat(x)
		return nil
	}
	const precision = 128 // bits, enough to tell a fraction from any 64-bit integer
	x, _, err := big.ParseFloat(text, 10, precision, big.ToNearestEven)
	if err != nil {
		return tooLarge
	}
	signed, signedExact := x.Int64()
	unsigned, unsignedExact := x.Uint64()
	switch {
	case !x.IsInt() && !x.IsInf():
		return fmt.Errorf("is %s; it must be a whole number", text)
	case v.CanInt() && signedExact == big.Exact && !v.OverflowInt(signed):
		v.SetInt(signed)
	case v.CanUint() && unsignedExact == big.Exact && !v.OverflowUint(unsigned):
		v.SetUint(unsigned)
	default:
		return tooLarge
	}
	return nil
}

// blame finds the line that the game's check objects to: the first without which it would not say the same.
func (p *parser) blame(base unsafe.Pointer, refusal error) error {
	for _, m := range p.mentions {
		f, without := &p.tuning.Fields[m.field], p.tuning.Clone(p.values)
		if f.Lane(base) == f.Lane(p.values) {
			continue
		}
		f.SetLane(without, f.Lane(base))
		if err := p.tuning.Adopt(without); err == nil || err.Error() != refusal.Error() {
			return typed.AtLine(p.text, m.offset, fmt.Errorf("%s: %w", f.Name, refusal))
		}
	}
	return p.blameAlone(base, refusal)
}

// blameAlone is for two mistakes that hide each other. It finds the first that is one by itself.
func (p *parser) blameAlone(base unsafe.Pointer, refusal error) error {
	for _, m := range p.mentions {
		f, alone := &p.tuning.Fields[m.field], p.tuning.Clone(base)
		f.SetLane(alone, f.Lane(p.values))
		if err := p.tuning.Adopt(alone); err != nil {
			return typed.AtLine(p.text, m.offset, fmt.Errorf("%s: %w", f.Name, err))
		}
	}
	return refusal
}
