package abilities_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/abilities"
	"github.com/foretick/foretick/systems/internal/looptest"
)

// BenchmarkCasters has NPCs stand 6 m apart. Twice a second each takes two effects, shoots, and
// lands an area on its neighbours.
func BenchmarkCasters(b *testing.B) {
	for _, n := range []int{60, 600, 6000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			l := looptest.New(duel(func(g *foretick.Game) {
				g.AddSystem(foretick.Rules, "cast", func(c *foretick.Context) {
					for q := ecs.NewFilter1[abilities.Caster](c.World()).Read(); q.Next(); {
						if (int(c.Tick())+int(uint32(q.Entity())))%30 == 0 {
							_ = abilities.Start(c, q.Entity(), 0, abilities.Aim{Yaw: float64(c.Tick())})
							health.Set(c, q.Entity(), fullHealth)
						}
					}
				})
			}, abilities.Ability{
				Target: abilities.Direction, Range: 8, Radius: 2, Cooldown: time.Second / 4,
				OnCaster: list{haste, renew}, OnTargets: list{hurt}, Projectile: bolt,
			})())
			l.InRules(func(c *foretick.Context) {
				side := int(math.Sqrt(float64(n)))
				for i := range n {
					at := foretick.Transform{Pos: geom.Vec3{X: float64(6 * (i % side)), Y: float64(6 * (i / side))}}
					equip(c, foretick.SpawnWith(c, 0, struct{ foretick.Transform }{at}), 1)
				}
			})
			l.StepUnseen(2 * second)
			for b.Loop() {
				l.StepUnseen(1)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*n), "ns/caster")
		})
	}
}
