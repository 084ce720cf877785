package main

import (
	"testing"

	"github.com/foretick/foretick/examples/urban-dm/game"
)

func TestTheSceneLoadsAndListensOnlyToDeclaredEvents(t *testing.T) {
	s, err := newScene()
	if err != nil || s.batch == nil || len(s.sounds) == 0 {
		t.Fatalf("the atlas and sounds did not load: %v", err)
	}
	s.listen(game.New())
}

func TestAFlashOutlivesOneSlowFrameAndThenGoes(t *testing.T) {
	e := effects{sparks: []particle{{life: 0.07}}, tracers: []tracer{{}}}
	if e.update(0.25); e.sparks[0].age >= e.sparks[0].life || e.tracers[0].age >= tracerLife {
		t.Errorf("got %+v; want both still visible", e)
	}
	for range 20 {
		e.update(1.0 / 60)
	}
	if len(e.sparks)+len(e.tracers) != 0 {
		t.Errorf("got %+v; want nothing left", e)
	}
}
