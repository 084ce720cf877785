package main

import (
	"math"
	"testing"

	"github.com/foretick/foretick/examples/car-ball/game"
	"github.com/foretick/foretick/geom"
)

func TestTheSceneFindsItsAssetsAndEvents(t *testing.T) {
	s, err := newScene()
	if err != nil {
		t.Fatal(err)
	}
	s.listen(game.New())
}

func TestTheTopOfTheBallRollsTheWayThatItGoes(t *testing.T) {
	look := ballLook{patches: [12]geom.Vec3{{Z: 1}}}
	look.rollTo(geom.Vec2{Y: math.Pi / 2 * game.BallRadius})
	if got := look.patches[0]; got.Dist(geom.Vec3{Y: 1}) > 1e-6 {
		t.Errorf("after a quarter turn toward +Y the top is at %v; want it in front", got)
	}
}
