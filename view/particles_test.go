package view

import (
	"math"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
)

func TestAFlashOutlivesOneSlowFrameAndThenGoes(t *testing.T) {
	s, _ := sown(t, 0)
	var ps Particles
	ps.Add(Particle{Life: 0.07})
	ps.Update(s.Context(), 1)
	if ps.Len() != 1 {
		t.Error("it was never drawn")
	}
	for range 5 {
		ps.Update(s.Context(), 1.0/60)
	}
	if ps.Len() != 0 {
		t.Error("it is still there")
	}
}

func TestABurstKeepsToItsSpray(t *testing.T) {
	s, _ := sown(t, 0)
	ps := Particles{Drag: 5}
	ps.Burst(Particle{Life: 9}, Spray{Count: 50, Speed: 10, Yaw: 1, Spread: 0.25})
	for range 120 {
		ps.Update(s.Context(), 1.0/60)
	}
	for _, p := range ps.live {
		if math.Abs(p.Pos.Angle()-1) > 0.251 || p.Pos.Len() < 0.4 || p.Pos.Len() > 2.1 {
			t.Errorf("one came to rest at %v", p.Pos)
		}
	}
	if ps.Len() != 50 {
		t.Errorf("there are %d", ps.Len())
	}
}

func TestParticlesAreBoundedAndAllocateNothingOnceWarm(t *testing.T) {
	s, seeds := sown(t, 1)
	c, batch, ps := s.Context(), NewBatch(), Particles{Max: 100}
	frame := func() {
		for shape := range ShapeText + 1 {
			ps.Burst(Particle{Shape: shape, Pose: Pose{Scale: 1}, Reach: pixels(1, 1), Width: 1, Life: 1}, Spray{Count: 3, Speed: 1})
		}
		ps.AddOn(c, seeds[0], Particle{Life: 1})
		ps.Update(c, 1.0/60)
		batch.vertices, batch.indices = batch.vertices[:0], batch.indices[:0]
		ps.Draw(batch)
	}
	for range 100 {
		frame()
	}
	if allocs := testing.AllocsPerRun(100, frame); allocs != 0 || ps.Len() > 100 || ps.Len() < 90 || len(batch.vertices) == 0 {
		t.Errorf("%v allocations a frame, for %d particles and %d vertices", allocs, ps.Len(), len(batch.vertices))
	}
	if anchors := ecs.NewFilter1[ecs.ChildOf](c.World()).Count(); anchors == 0 || anchors > 6 {
		t.Errorf("%d anchors are in the world", anchors)
	}
}

func TestAParticleFollowsItsEntityAndOutlivesIt(t *testing.T) {
	s, _ := sown(t, 0)
	c := s.Context()
	e := c.World().SpawnLocal()
	ecs.Set(c.World(), e, foretick.Transform{})
	var ps Particles
	ps.AddOn(c, e, Particle{Pose: Pose{Pos: pixels(0, 1)}, Life: 1})
	ecs.Get[foretick.Transform](c.World(), e).Pos.X = 5
	ps.Update(c, 0.1)
	c.World().Despawn(e)
	ps.Update(c, 0.1)
	if got := ps.live[0].pose().Pos; got != pixels(5, 1) {
		t.Errorf("it is at %v", got)
	}

	next, _ := sown(t, 0)
	ps.Update(next.Context(), 0)
	if ps.Len() != 0 {
		t.Error("it outlived its world")
	}
}
