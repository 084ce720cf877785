package combat_test

import (
	"context"
	"path/filepath"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/testrun"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/systems/smoothing"
)

func TestShotsAtTheDrawnCentreHitInEveryTier(t *testing.T) {
	d := testrun.Length(16*time.Second, 40*time.Second)
	if testing.Short() {
		d = 8 * time.Second
	}
	// The tiers are drawn in, to where a 10-bit aim can still pick out a person.
	tiers := foretick.Tiers{CriticalRadius: 10, ImportantRadius: 20}
	for tier, distance := range map[foretick.Tier]float64{foretick.TierImportant: 15, foretick.TierBackground: 30, foretick.TierScheduled: 30} {
		game := setup{weapon: rifle, extra: func(g *foretick.Game) {
			g.AddSystem(foretick.Start, "target", func(c *foretick.Context) {
				e := addDummy(c, geom.Vec3{})
				if ecs.Set(c.World(), e, components.Health{Current: 1e6, Max: 1e6}); tier == foretick.TierScheduled {
					ecs.Set(c.World(), e, foretick.OnSchedule{})
				}
			})
			// It weaves, so that between sparse samples it is drawn where it never was.
			g.AddSystem(foretick.Rules, "weave", func(c *foretick.Context) {
				ecs.Get[foretick.Transform](c.World(), onlyDummy(c.World())).Pos = geom.Vec3{X: distance, Y: 4 * geom.Sin(float64(c.Tick())/37)}
			})
		}}.game
		config := nettest.Config{Record: filepath.Join(t.TempDir(), "tiers.replay"), Tune: func(p *foretick.Profile) { p.InterestRadius, p.Tiers = 300, tiers }}
		nettest.Run(t, game, config, func(t *testing.T, m *nettest.Match) {
			a := m.Join(rough(100 * ms))
			m.Run(6 * time.Second)
			nettest.Script(a, func(c *foretick.Context, _ foretick.PlayerID) (in players.MoveInput) {
				at, _ := smoothing.Drawn(c, onlyDummy(c.World()))
				if in.Yaw = at.Pos.XY().Angle(); c.Tick()%8 == 0 {
					in.Buttons = components.Fire
				}
				return in
			})
			m.Run(d)
			r, fired := ceaseFire(m, a), spent(m.Authority(), a.Player())
			t.Logf("%v: %d hits of %d", tier, r.Hits, fired)
			if got := a.Context().TierOf(onlyDummy(a.World())); got != tier || float64(r.Hits) < 0.99*float64(fired) || float64(fired) < 7*d.Seconds() {
				t.Errorf("the target was %v", got)
			}
		})
		s, err := play.Replay(game, config.Record, play.Config{})
		if err == nil {
			err = s.Run(context.Background())
		}
		if err != nil {
			t.Errorf("%v: the replay judges the shots differently: %v", tier, err)
		}
	}
}
