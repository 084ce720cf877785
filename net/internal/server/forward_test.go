package server

import (
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/admit"
	"github.com/foretick/foretick/net/internal/fixture"
	"github.com/foretick/foretick/net/internal/wire"
)

func TestForwardingAllocatesNothing(t *testing.T) {
	s, viewer := seated(t)
	driver := &admit.Party{Players: []engine.Join{{Player: 2}}}
	driver.Conn = viewer.conn
	s.Enter(s.start, driver, wire.Ready{})
	s.stepTwice()
	w := (*ecs.World)(s.loop.World)
	ecs.Set(w, fixture.BodyOf(w, 2), foretick.PredictedByViewers{Radius: 5})
	s.stepTwice()
	s.send(s.start)

	j := job{client: viewer}
	j.room.First = 1000
	allocs := testing.AllocsPerRun(20, func() {
		s.source.Update(s.sending)
		s.codeInputs()
		viewer.feed.Look(s.workers[0])
		s.forwarder.choose(&j)
	})
	if allocs != 0 || j.inputs.Len() == 0 {
		t.Errorf("%v allocations for %d bits of inputs", allocs, j.inputs.Len())
	}
}
