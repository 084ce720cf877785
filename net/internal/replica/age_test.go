package replica

import (
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/fixture"
)

func TestSomethingStillForMonthsMoves(t *testing.T) {
	const month = 30 * 24 * 3600 * 60
	profile, server, client := foretick.Profile{}.Filled(), newLoop(t, false), newLoop(t, true)
	source, mirror := NewSource(server, profile, false), NewMirror(client, profile, false)
	feed, w := source.NewFeed(true), (*ecs.World)(server.World)
	var still ecs.Entity
	for q := ecs.NewFilter1[fixture.Drifter](w).Query(); q.Next(); {
		if q.Get().Vel.Y == 0 {
			still = q.Entity()
		}
	}
	for i, tick := range []engine.Tick{2, 4, month, month + 2, month + 4, 20 * month, 20*month + 2} {
		if tick >= month {
			ecs.Get[foretick.Transform](w, still).Pos.Z = float64(i)
		}
		server.Step(&engine.Frame{Tick: tick}, &engine.Output{})
		source.Update()
		feed.Prepare()
		feed.Choose(0)
		feed.Send(1000, 1000, func(part []byte) {
			if err := mirror.Read(tick, part); err != nil {
				t.Fatalf("tick %d is %v", tick, err)
			}
		})
		ack, _ := mirror.Ack()
		feed.Ack(ack)
		if mirror.Apply(); *ecs.Get[foretick.Transform]((*ecs.World)(client.World), still) != *ecs.Get[foretick.Transform](w, still) {
			t.Errorf("it is elsewhere on tick %d", tick)
		}
	}
}
