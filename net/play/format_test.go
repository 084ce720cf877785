package play_test

import (
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/net/play"
)

// The game of testdata/format1.replay. Neither may ever change.
type (
	tug  struct{ Pull int8 }
	rope struct {
		At    float64 `net:"step=1/16"`
		Luck  uint32
		Bonus int32
	}
	grip  struct{ Strength int32 }
	cheer struct{ Text string }
)

func tugOfWar() *foretick.Game {
	g := foretick.NewGame("tug")
	foretick.UseInput[tug](g)
	foretick.UsePayload[grip](g)
	foretick.UseSettings(g, grip{3})
	foretick.Replicate[grip](g)
	foretick.ReplicateResource[rope](g)
	foretick.HandleCommand(g, foretick.CommandOptions{}, func(c *foretick.Context, _ foretick.Caller, shout cheer) (foretick.None, error) {
		ecs.Resource[rope](c.World()).Bonus += int32(len(shout.Text))
		return foretick.None{}, nil
	})
	g.AddSystem(foretick.Rules, "pull", func(c *foretick.Context) {
		w := c.World()
		for _, j := range c.Joins() {
			ecs.Set(w, c.Spawn(j.Player), foretick.PayloadOf[grip](c, j))
		}
		r := ecs.Resource[rope](w)
		for q := ecs.NewFilter2[foretick.Owner, grip](w).Query(); q.Next(); {
			owner, hand := q.Get()
			r.At += float64(int32(foretick.InputOf[tug](c, owner.Player).Pull) * (hand.Strength + foretick.SettingsOf[grip](c).Strength))
		}
		r.Luck = uint32(c.RandomSequence("luck").Uint64()) + uint32(len(c.Leaves()))
	})
	return g
}

func TestAReplayInFormat1OpensAcrossPlatforms(t *testing.T) {
	s, err := play.Replay(tugOfWar, "testdata/format1.replay", play.Config{})
	if err != nil {
		t.Fatal(err)
	}
	if err := s.Run(t.Context()); err != nil || s.Report().Ticks != 700 || s.Report().StateHash != "15e7200c995e0c97" || ecs.Resource[rope](s.World()).Bonus != 45 {
		t.Errorf("got %v, %+v and %+v", err, s.Report(), ecs.Resource[rope](s.World()))
	}
	if err := s.Close(); err != nil {
		t.Error(err)
	}
}
