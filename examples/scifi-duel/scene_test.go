package main

import (
	"slices"
	"testing"

	"github.com/foretick/foretick/examples/scifi-duel/game"
	"github.com/foretick/foretick/geom"
)

func TestTheSceneLoadsAndListensOnlyToDeclaredEvents(t *testing.T) {
	s, err := newScene()
	if err != nil || s.batch == nil || len(s.sounds) == 0 {
		t.Fatalf("the atlas and sounds did not load: %v", err)
	}
	s.listen(game.New())
}

func TestAnExplosionOutlivesOneSlowFrameAndThenGoes(t *testing.T) {
	var s scene
	s.explode(geom.Vec2{}, 8)
	if s.ageParticles(1); len(s.particles) == 0 || slices.ContainsFunc(s.particles, func(p particle) bool { return p.age >= p.life }) {
		t.Error("some of it was never drawn")
	}
	for range 120 {
		s.ageParticles(1.0 / 60)
	}
	if len(s.particles) != 0 {
		t.Errorf("%d particles are left", len(s.particles))
	}
}
