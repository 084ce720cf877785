package engine

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/foretick/foretick/internal/layout"
)

// Setup is what every world of a match must agree on before the first tick.
type Setup struct {
	Seed     uint64
	Mode     string
	TickRate int
	MaxLag   Lag // the most view lag that a frame may carry
	Settings []byte
	Map      Map
}

// Boxed is a value whose type is checked when it is used.
type Boxed struct {
	typ   reflect.Type
	value unsafe.Pointer
}

// Box wraps a pointer to a value of type t.
func Box(t reflect.Type, value unsafe.Pointer) Boxed { return Boxed{t, value} }

// EncodeSettings checks and encodes a host's settings, or the defaults if b is zero.
func (d *Definition) EncodeSettings(b Boxed) ([]byte, error) {
	if b.typ == nil {
		b = Boxed{d.Settings.Go, d.Defaults}
	}
	if b.typ != d.Settings.Go {
		return nil, fmt.Errorf("the settings are a %s, but game %q takes a %s", layout.Name(b.typ), d.Name, d.Settings.Name)
	}
	if err := d.Settings.Check(b.value); err != nil {
		return nil, fmt.Errorf("bad match settings: %w", err)
	}
	return d.Settings.Encode(b.value), nil
}

// DecodeMap rebuilds the map that a host or a replay supplied.
func (d *Definition) DecodeMap(data []byte) (Map, error) {
	if d.Maps == nil {
		return Map{}, nil
	}
	return d.Maps.Decode(data)
}
