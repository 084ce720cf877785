package nettest_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/presets"
)

type tank struct {
	Fuel float64   `net:"step=1/4,max=5000"`
	Vel  geom.Vec2 `net:"step=1/4"`
}

// changing is a game that calls change on its one T, on every tick.
func changing[T any](change func(tick float64, value *T)) func() *foretick.Game {
	return func() *foretick.Game {
		g := foretick.NewGame("creep")
		foretick.Replicate[T](g)
		g.AddSystem(foretick.Start, "make", func(c *foretick.Context) { ecs.Set(c.World(), c.Spawn(0), *new(T)) })
		g.AddSystem(foretick.Rules, "change", func(c *foretick.Context) {
			for q := ecs.NewFilter1[T](c.World()).Query(); q.Next(); {
				change(float64(c.Tick()), q.Get())
			}
		})
		return g
	}
}

func TestAStepThatDistortsARateIsAFault(t *testing.T) {
	for name, c := range map[string]struct {
		change func(tick float64, v *tank)
		want   string
	}{
		"too fast":     {func(_ float64, v *tank) { v.Fuel += 0.15 }, "tank.Fuel changes again and again by 0.6 of its step, which is rounded to 1, so its rate is 67% out"},
		"too slow":     {func(_ float64, v *tank) { v.Vel.X -= 1.1 }, "tank.Vel.X changes again and again by -4.4"},
		"at a halt":    {func(_ float64, v *tank) { v.Fuel += 0.1 }, "writes to nettest_test.tank.Fuel were rounded away"},
		"between hits": {func(tick float64, v *tank) { v.Fuel += 0.1 - 10*math.Floor(math.Mod(tick, 50)/49) }, "rate is 100% out"},

		"on its step":       {func(_ float64, v *tank) { v.Fuel += 0.25 }, ""},
		"within 3%":         {func(_ float64, v *tank) { v.Fuel += 5.1 }, ""},
		"at its limit":      {func(_ float64, v *tank) { v.Fuel = max(v.Fuel, 4999) + 0.3 }, ""},
		"set from the time": {func(tick float64, v *tank) { v.Fuel = 0.37 * tick }, ""},
		"set between steps": {func(tick float64, v *tank) { v.Fuel = 0.3 + math.Mod(math.Floor(tick/50), 2) }, ""},
		"a slight turn":     {func(_ float64, v *tank) { v.Vel = v.Vel.Add(geom.Vec2{X: 10, Y: 0.3}) }, ""},
	} {
		nettest.Run(t, changing(c.change), nettest.Config{}, func(t *testing.T, m *nettest.Match) {
			m.Run(4 * sec)
			if faults := m.Faults(); (len(faults) > 0) != (c.want != "") || !strings.Contains(fmt.Sprint(faults), c.want) {
				t.Errorf("%s: got %v; want %q", name, faults, c.want)
			}
		})
	}
}

func TestSlowRatesAddUpOnTheBuiltInComponents(t *testing.T) {
	type all struct {
		At     foretick.Transform
		Body   components.Body
		Health components.Health
		Combat presets.Combat
		Ship   presets.Ship
	}
	for i := range 40 {
		speed, regeneration := 0.025*(1+float64(i)/97), 0.08*(1+float64(i)/97)
		newGame := changing(func(_ float64, v *all) {
			v.At.Pos.X += speed / 60
			v.At.Pos.Y += v.Body.Vel.Y / 60
			v.Body.Vel.Y = speed
			for _, value := range []*float64{&v.Health.Current, &v.Combat.Mana, &v.Ship.Shield} {
				*value += regeneration / 60
			}
		})
		nettest.Run(t, newGame, nettest.Config{Model: foretick.Offline}, func(t *testing.T, m *nettest.Match) {
			m.Run(4 * sec)
			for q := ecs.NewFilter1[all](m.Authority()).Query(); q.Next(); {
				v, seconds := q.Get(), float64(m.Tick())/60
				for _, share := range []float64{v.At.Pos.X / speed, v.At.Pos.Y / speed, v.Health.Current / regeneration, v.Combat.Mana / regeneration, v.Ship.Shield / regeneration} {
					if math.Abs(share/seconds-1) > 0.03 {
						t.Errorf("at %v m/s and %v a second, %v s came to %+v", speed, regeneration, seconds, v)
					}
				}
			}
		})
	}
}
