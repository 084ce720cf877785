package engine

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/foretick/foretick/internal/layout"
)

// Setup is what every world of a match must agree on before the first tick.
type Setup struct {
	// Seed is known to every machine. Secret, from which it comes, is zero on a server's client.
	Seed, Secret uint64
	Mode         string
	TickRate     int
	MaxLag       Lag // the most view lag that a frame may carry
	Settings     []byte
	// Tuning is the values that it starts with. It is empty in a game that has none.
	Tuning []byte
	Map    Map
	// Resume, if set, fills a world with authority before the Start phase.
	Resume func(*Context) error
}

// Boxed is a value whose type is checked when it is used.
type Boxed struct {
	typ   reflect.Type
	value unsafe.Pointer
}

// Box wraps a pointer to a value of type t.
func Box(t reflect.Type, value unsafe.Pointer) Boxed { return Boxed{t, value} }

// Open returns the value if it is a t, or else nil.
func (b Boxed) Open(t reflect.Type) unsafe.Pointer {
	if b.typ != t {
		return nil
	}
	return b.value
}

// EncodePayload checks and encodes what a player joins with. It is safe on any goroutine.
func (d *Definition) EncodePayload(b Boxed) (Encoded, error) {
	if b.typ == nil {
		return "", nil
	}
	if b.typ != d.Payload.Go {
		return "", fmt.Errorf("the payload is a %s, but game %q takes a %s; see foretick.UsePayload", layout.Name(b.typ), d.Name, d.Payload.Name)
	}
	data, err := d.Payload.Outside(b.value)
	return Encoded(data), err
}

// DecodePayload is the reverse.
func (d *Definition) DecodePayload(e Encoded) (b Boxed, err error) {
	if e != "" {
		b = Boxed{d.Payload.Go, d.Payload.New()}
		if err = d.Payload.Decode([]byte(e), b.value); err == nil && len(e) > MaxOutside {
			err = fmt.Errorf("it is over %d bytes", MaxOutside)
		}
	}
	return b, err
}

// Outside checks and encodes a value that enters a tick from outside the game.
func (m Message) Outside(value unsafe.Pointer) ([]byte, error) {
	if err := m.Check(value); err != nil {
		return nil, fmt.Errorf("bad %s: %w", m.Name, err)
	}
	data := m.Encode(value)
	if len(data) > MaxOutside {
		return nil, fmt.Errorf("this %s takes %d bytes, over the limit of %d", m.Name, len(data), MaxOutside)
	}
	return data, nil
}

// EncodeSettings checks and encodes a host's settings, or the defaults if b is zero.
func (d *Definition) EncodeSettings(b Boxed) ([]byte, error) {
	if b.typ == nil {
		b = Boxed{d.Settings.Go, d.Defaults}
	}
	if b.typ != d.Settings.Go {
		return nil, fmt.Errorf("the settings are a %s, but game %q takes a %s", layout.Name(b.typ), d.Name, d.Settings.Name)
	}
	if err := d.Settings.Check(b.value); err != nil {
		return nil, fmt.Errorf("bad match settings %s: %w", d.Settings.Name, err)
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
