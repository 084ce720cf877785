package game_test

import (
	"testing"
	"time"

	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/examples/urban-dm/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/systems/smoothing"
)

func TestAGrenadeAppearsAtOnceAndBecomesTheServersWithoutAJump(t *testing.T) {
	blasts := log[game.Exploded]{}
	nettest.Run(t, gameWith(blasts.listen), endless, func(t *testing.T, m *nettest.Match) {
		const reach, frame = 10, 17 * time.Millisecond
		target := street.Add(geom.Vec3{X: reach})
		both := start(m, far, street, target)
		thrower, w := both[0], both[0].World()
		in := press(game.Throw)
		in.Reach = reach
		nettest.Hold(thrower, in)
		grenades := ecs.NewFilter1[game.Grenade](w)
		m.RunUntil(3*frame, func() bool { return grenades.Count() > 0 })
		if ecs.NewFilter1[game.Grenade](m.Authority()).Count() != 0 {
			t.Fatal("the server had it as early as the thrower")
		}

		var ids []ecs.Entity
		var last geom.Vec3
		for range 60 {
			m.Run(frame)
			if grenades.Count() != 1 {
				t.Fatalf("the thrower sees %d grenades", grenades.Count())
			}
			for q := grenades.Query(); q.Next(); {
				at, _ := smoothing.Drawn(thrower.Context(), q.Entity())
				if step := at.Pos.Sub(last); ids != nil && (step.X < 0 || step.Len() > 0.5) {
					t.Errorf("it jumped from %v to %v", last, at.Pos)
				}
				if last = at.Pos; ids == nil || ids[len(ids)-1] != q.Entity() {
					ids = append(ids, q.Entity())
				}
			}
		}
		if len(ids) != 2 || !ecs.Has[game.Grenade](m.Authority(), ids[1]) {
			t.Errorf("it had ids %v; want a provisional one, then the server's", ids)
		}

		m.Run(1500 * time.Millisecond)
		for _, c := range both {
			if got := blasts[c.World()]; len(got) != 1 || got[0].Pos.Dist(target) > 1.5 {
				t.Errorf("player %d saw blasts %v; want one near %v", c.Player(), got, target)
			}
		}
		if r := thrower.Report(); r.MaxCorrectionMetres != 0 || grenades.Count() != 0 || pawnOf[game.Belt](w, thrower).Grenades != game.BeltSize-1 {
			t.Errorf("got %+v and %d grenades about; want one thrown, gone, and never moved by a correction", r, grenades.Count())
		}
		if components.StateOf(w, thrower.Player()).Kills != 1 {
			t.Error("the blast did not kill")
		}
	})
}
