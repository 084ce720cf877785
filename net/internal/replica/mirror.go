package replica

import (
	"cmp"
	"errors"
	"fmt"
	"unsafe"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/bitio"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/store"
)

const (
	// mostHeld bounds the memory, in bytes, that a server can make a client take for its state.
	// It is enough for MaxEntities of the usual size.
	mostHeld = 768 << 20
	// tableBytes is about what each different set of components takes, in the world and as a shape.
	tableBytes = 16 << 10
	// mostGaps is more than a link that is still alive can leave unacked.
	mostGaps = 1 << 16
)

// The reasons for which a part is dropped.
var (
	ErrMalformed  = errors.New("malformed")
	ErrNoBaseline = errors.New("no_baseline")
	ErrStale      = errors.New("stale")
)

// ErrTooMuch is the reason for which a client cannot go on.
var ErrTooMuch = fmt.Errorf("the server's state takes over the %d MB that a client holds for it", mostHeld>>20)

// A Mirror is what a client knows of the server's world.
type Mirror struct {
	// View is the server's tick at which entities are drawn.
	View float64
	// Newest is the latest tick heard of, and OwnComplete the latest for which the
	// whole predicted set is known. By CaughtUp every spawn had arrived.
	Newest, OwnComplete, CaughtUp engine.Tick

	coder
	receipts
	decoder
	stays
	arrivals       map[uint32]*arrival // by slot
	held, mostHeld int
	spares         []unsafe.Pointer // by component
	childOf        *engine.ComponentDef
	// census is nil unless an inspector is counting the bytes.
	census *census
}

// NewMirror fills l's world. With profile set it counts where the bits go.
func NewMirror(l *engine.Loop, p foretick.Profile, profile bool) *Mirror {
	m := &Mirror{coder: newCoder(newCatalog(l), newRates(p), profile), arrivals: map[uint32]*arrival{}, mostHeld: mostHeld}
	m.childOf = componentOf[store.ChildOf](l)
	for _, def := range l.Def.Components {
		m.spares = append(m.spares, def.New())
	}
	return m
}

// Read takes the rest of r as one part of the snapshot for tick. If its records are not sound, none is taken.
func (m *Mirror) Read(tick engine.Tick, r bitio.Reader) (err error) {
	if m.census == nil {
		return m.read(tick, r)
	}
	m.countIn(m.census, func() { err = m.read(tick, r) })
	return err
}

func (m *Mirror) read(tick engine.Tick, r bitio.Reader) error {
	now := m.rates.sendAt(tick)
	if now == 0 || tick > engine.LastTick+m.rates.every {
		return ErrMalformed
	}
	h := readHead(&r, now)
	if !r.OK() {
		return ErrMalformed
	}
	if err := m.admit(now, &h); err != nil {
		return err
	}
	if m.held+len(m.loop.World.Tables())*tableBytes > m.mostHeld || len(m.gaps) > mostGaps {
		return ErrTooMuch
	}
	if err := m.readPart(&r, now, &h); err != nil {
		return err
	}
	var err error
	for _, p := range m.pieces {
		err = cmp.Or(err, m.takePiece(p, now))
	}
	m.note(now, &h, m.rolled, m.rates)
	m.Newest, m.OwnComplete, m.CaughtUp = m.rates.tickOf(m.newest), m.rates.tickOf(m.ownComplete), m.rates.tickOf(m.caughtUp)
	return err
}
