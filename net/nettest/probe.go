package nettest

import (
	"fmt"
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/sim"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/weather"
	"github.com/foretick/foretick/net/transport"
)

// A probe is what a machine learns and changes through its session's seam. The methods in this file are seam.Test's.
type probe struct {
	// judging is set for the first machine whose worlds have authority.
	judging  bool
	hashes   *hashes // of its latest world
	received func([]byte)
	claim    *engine.Lag
}

// hashes has that of each confirmed tick of one world, or zero.
type hashes []uint64

func (h *hashes) Record(t sim.Step) {
	*h = append(*h, make([]uint64, max(0, int(t.Frame.Tick)+1-len(*h)))...)
	(*h)[t.Frame.Tick] = t.Hash
}

func (p *probe) confirmed() []uint64 {
	if p.hashes == nil {
		return nil
	}
	return *p.hashes
}

func (mc *machine) Conditioned(link *weather.Conditioner) {
	mc.link = link
	if mc.dialled == "" {
		return
	}
	if mc.trace != nil {
		link.Play(*mc.trace)
	}
	link.Record()
}

func (mc *machine) Key() link.Key {
	return link.Key(keyOf(mc.match.config.Seed, fmt.Sprint("endpoint ", len(mc.match.machines))))
}

func (m *Match) machineAt(address transport.Addr) *machine {
	if i := slices.IndexFunc(m.machines, func(mc *machine) bool { return mc.socket.LocalAddr() == address }); i >= 0 {
		return m.machines[i]
	}
	return nil
}

func (mc *machine) FirstID(from transport.Addr, added bool) engine.PlayerID {
	m := mc.match
	if added {
		m.lastID++
		return m.lastID
	}
	if guest := m.machineAt(from); guest != nil {
		return guest.firstID
	}
	return 0
}

func (mc *machine) Invited(from transport.Addr) bool {
	guest := mc.match.machineAt(from)
	return guest != nil && guest.invited
}

func (mc *machine) Quorum(int) int { return mc.match.quorum }

func (mc *machine) TempDir() string { return mc.match.scratch }

func (mc *machine) Built(l *engine.Loop) sim.Recorder {
	m := mc.match
	if mc.witness != nil {
		mc.witness.loops[l] = true
	}
	if l.Predicting {
		return nil
	}
	if mc.judging {
		m.watch(l)
	}
	if m.config.Model == foretick.Server {
		return nil
	}
	mc.hashes = &hashes{}
	return mc.hashes
}

func (mc *machine) Sent() {
	if m := mc.match; m.sent != nil && mc == m.judge {
		m.sent()
	}
}

func (mc *machine) Received(msg []byte) {
	if mc.received != nil {
		mc.received(msg)
	}
}

func (mc *machine) Lag(lag engine.Lag) engine.Lag {
	if mc.claim != nil {
		return *mc.claim
	}
	return lag
}
