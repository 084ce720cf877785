package rates

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
)

// Nothing in this file is a finding.

type Splash struct {
	Size float64 `net:"step=0.01"`
}

var tuned = 0.4

func addQuietSystems(g *foretick.Game) {
	sometimes := foretick.If(power.Running)
	foretick.DeclareEvent[Splash](g, foretick.EventOptions{})
	g.AddSystem(foretick.Rules, "close", closeEnough)
	g.AddSystem(foretick.Rules, "unknown", unknown)
	g.AddSystem(foretick.Rules, "unstored", unstored)
	g.AddSystem(foretick.Rules, "summed", summed)
	g.AddSystem(foretick.Rules, "occasional", occasional)
	g.AddSystem(foretick.Rules, "consuming", consuming)
	g.AddSystem(foretick.Start, "once", func(c *context) { tank(c).A += 0.004 })
	g.AddSystem(foretick.Rules, "gated", func(c *context) { tank(c).A += 0.004 }, sometimes)
	g.AddSystem(foretick.Rules, "later", func(c *context) { tank(c).A += 0.004 })
	g.Configure("later", sometimes)
	g.AddSystem(foretick.Present, "draw", func(c *context) { tank(c).A += float64(regen * c.Dt()) })
}

func tank(c *context) *Tank { return ecs.Get[Tank](c.World(), 1) }

func closeEnough(c *context) {
	t := tank(c)
	t.A += float64(0.6 * c.Dt())
	t.B += float64(0.59 * c.Dt())
	t.C += float64(regen * c.Dt()) //foretick:allow the faster rate plays well
}

func unknown(c *context) {
	t := tank(c)
	t.A += float64(t.Free * c.Dt())
	t.B += float64(tuned * c.Dt())
	rate := regen
	rate++
	t.C += float64(rate * c.Dt())
	t.D = float64(t.D*0.9) + float64(regen*c.Dt())
	t.E = t.Free + float64(regen*c.Dt())
	t.F += float64(regen * c.Dt() * c.Dt())
	if t.A > 1 {
		t.burn(regen, c.Dt())
	} else {
		t.burn(0.6, c.Dt())
	}
}

func (t *Tank) burn(rate, dt float64) { t.G -= float64(rate * dt) }

func unstored(c *context) {
	copied := *tank(c)
	copied.A += float64(regen * c.Dt())
	alias := &copied
	alias.B += float64(regen * c.Dt())
	ecs.Scratch[Tank](c.World()).C += float64(regen * c.Dt())
	read, _ := ecs.Read[Tank](c.World(), 1)
	read.C += float64(regen * c.Dt())
	var fresh Tank
	fresh.D += float64(regen * c.Dt())
	ecs.Set(c.World(), 2, fresh)
	splash := &Splash{}
	splash.Size += float64(regen * c.Dt())
	ecs.Get[Gun](c.World(), 1).Fine += float64(0.001 * c.Dt())
}

func summed(c *context) {
	t := tank(c)
	t.A += float64(regen * c.Dt())
	t.A += float64(0.2 * c.Dt())
	t.B += float64(regen * c.Dt())
	if t.A > 1 {
		t.B -= t.Free
	}
	for range 3 {
		t.C += float64(0.2 * c.Dt())
		t.substep(c.Dt() / 3)
	}
	t.halfStep(c.Dt() / 2)
	t.halfStep(c.Dt() / 2)
	for q := ecs.NewFilter1[Tank](c.World()).Query(); q.Next(); {
		ecs.Resource[Weather](c.World()).Rain += float64(regen * c.Dt())
	}
	t.Heat += c.Dt()
	t.Gun = t.Gun.cooled()
}

func (t *Tank) substep(dt float64)  { t.D += float64(0.6 * dt) }
func (t *Tank) halfStep(dt float64) { t.E += float64(0.6 * dt) }
func (g Gun) cooled() Gun           { return Gun{Heat: g.Heat - 1} }

func occasional(c *context) {
	t := tank(c)
	if t.Free > 1 {
		t.A += 0.004
	}
	t.nudge()
	if t.Free > 2 {
		return
	}
	t.B += 0.004
}

func (t *Tank) nudge() { t.C += 0.004 }

func consuming(c *context) {
	for q := ecs.NewFilter1[Tank](c.World()).With(ecs.Type[Gun]()).Query(); q.Next(); {
		q.Get().A += 0.004
		ecs.Remove[Gun](c.World(), q.Entity())
	}
}
