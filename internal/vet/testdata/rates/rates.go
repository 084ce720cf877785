// Package rates is a game at 60 Hz in which each line that ends in "want" has a distorted rate.
package rates

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/clocks"
)

type context = foretick.Context

type Tank struct {
	A, B, C, D, E, F, G, H float64 `json:"step=9" net:"duration,step=0.01,clock=power"`
	Binary                 float32 `net:"step=1/64"`
	Viewed                 float64 `net:"step=0.01,view=0.5"`
	Turn                   float64 `net:"angle=8"`
	Reach                  float64 `net:"length,step=0.01"`
	Free                   float64 `save:"step=1"`
	Count                  int     `net:"step=4"`
	Guns                   [2]Gun  `net:"step=0.1"`
	Gun                    `net:"step=1"`
}

type Gun struct {
	Heat  float64
	Fine  float64 `net:"step=0.0001"`
	Exact float64 `net:"exact"`
}

type Weather struct {
	Rain, Wind float64 `net:"step=0.01"`
}

const (
	regen              = 0.4
	power clocks.Clock = "power"
)

func install[T any](g *foretick.Game) { foretick.ReplicateResource[T](g) }

func NewGame() *foretick.Game {
	g := foretick.NewGame("rates")
	foretick.Replicate[Tank](g)
	install[Weather](g)
	g.AddSystem(foretick.Simulate, "forms", forms)
	g.AddSystem(foretick.Simulate, "tags", tags)
	g.AddSystem(foretick.Simulate, "routes", routes)
	g.AddSystem(foretick.Rules, "plain", plain, foretick.After("forms"))
	g.AddSystem(foretick.Rules, "read", readAndPutBack)
	g.AddSystem(foretick.Rules, "literal", func(c *context) {
		ecs.Resource[Weather](c.World()).Rain += float64(0.1 * c.Dt()) // want rates.Weather.Rain
	})
	addQuietSystems(g)
	return g
}

func forms(c *context) {
	dt := c.Dt()
	for q := ecs.NewFilter1[Tank](c.World()).Query(); q.Next(); {
		t := q.Get()
		t.A += float64(regen * c.Dt())                  // want rates.Tank.A is rounded to step=0.01 after every tick, so at 60 Hz a rate of 0.4 a second becomes 0.6
		t.B -= float64(0.2 * dt)                        // want -0.2 a second becomes 0
		t.C = t.C + float64(dt*regen)                   // want tag it step=0.0001,view=0.01
		t.D = min(t.D+float64(regen*power.Dt(c)), t.A)  // want Tank.D
		t.E = max(0, t.E-dt/4)                          // want -0.25 a second
		t.F = geom.Clamp(float64(-regen*dt)+t.F, 0, 10) // want -0.4 a second becomes -0.6
		t.G += float64(0.58 * dt)                       // want 0.58 a second becomes 0.6
		t.G = min(t.G, 10)
		if t.A > 1 {
			t.H += float64(regen * dt) // want Tank.H
		} else {
			t.H -= float64(regen * dt) // want Tank.H
		}
	}
}

func tags(c *context) {
	t := ecs.Get[Tank](c.World(), 1)
	t.Binary += float32(c.Dt() / 2)     // want tag it step=1/2048,view=1/64
	t.Viewed += float64(regen * c.Dt()) // want view=0.5
	t.Turn += c.Dt()                    // want a rate of 1 a second becomes 1.473
	t.Reach += float64(regen * c.Dt())  // want Tank.Reach
	t.Heat += c.Dt()                    // want Tank.Gun.Heat is rounded to step=1 after
	for i := range t.Guns {
		gun := &t.Guns[i]
		gun.Heat -= c.Dt() // want Tank.Guns[].Heat is rounded to step=0.1 after
		gun.Fine += c.Dt()
		gun.Exact += c.Dt()
	}
	t.Free += c.Dt()
}

func (t *Tank) refill(dt float64) {
	t.A += float64(regen * dt) // want Tank.A
}

type crew struct{ tank *Tank }

func routes(c *context) {
	w := c.World()
	for q := ecs.NewFilter2[Gun, Tank](w).Query(); q.Next(); {
		_, t := q.Get()
		t.refill(c.Dt())
		driver := crew{t}
		driver.tank.B += float64(regen * c.Dt()) // want Tank.B
	}
	copied := *ecs.Get[Tank](w, 1)
	copied.C += float64(regen * c.Dt()) // want Tank.C
	ecs.Set(w, 1, copied)
}

func readAndPutBack(c *context) {
	w := c.World()
	read, _ := ecs.Read[Tank](w, 1)
	read.C += float64(regen * c.Dt()) // want Tank.C
	ecs.Set(w, 1, read)
}

func plain(c *context) {
	ecs.Resource[Weather](c.World()).Wind += 0.014 // want 0.84 a second becomes 0.6
	for q := ecs.NewFilter1[Tank](c.World()).Query(); q.NextRun(); {
		tanks := q.Columns()
		for i := range tanks {
			tanks[i].A -= 0.004 // want rates.Tank.A is
			tanks[i].Count++
		}
	}
}
