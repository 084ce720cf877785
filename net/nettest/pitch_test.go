package nettest_test

import (
	"math"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/rng"
)

// The pitch is a game of karts that push a puck, for testing PredictedByViewers.
type (
	pedals struct {
		X, Y       float64 `net:"min=-1,max=1,step=1/127"`
		Horn, Drop bool
		// Mark and Whisper do nothing. A test looks for their bits in packets.
		Mark    float64
		Whisper float64 `net:"private"`
	}
	kart struct {
		Vel        geom.Vec2 `net:"step=1/256,owner"`
		Horn, Drop bool      `net:"owner"`
		Ammo       uint16    `net:"private"`
		Serial     float64   `net:"private"`
		Honks      uint16    `net:"owner"`
	}
	puck struct {
		Vel geom.Vec2 `net:"step=1/256,owner"`
	}
	// A cone is what a kart drops.
	cone struct{ Until foretick.Tick }

	honked struct {
		Count uint16
		Ammo  uint16 `net:"private"`
	}
	dashboardLit struct{}
	gateCrossed  struct{}
	coneDropped  struct{}
)

const (
	kartSpeed = 10 // m/s
	kartAmmo  = 500
	// Karts start laneWidth apart along Y. The gates lie across X, gateSpacing apart.
	laneWidth   = 10
	gateSpacing = 8
)

// A pitch sets the game up.
type pitch struct {
	karts foretick.PredictedByViewers
	// plainKarts are predicted by their owners alone, and sharedCones by everyone.
	plainKarts, sharedCones bool
	more                    func(*foretick.Game)
}

func (p pitch) game() *foretick.Game {
	g := foretick.NewGame("pitch")
	foretick.UseInput[pedals](g)
	foretick.Replicate[kart](g)
	foretick.Replicate[puck](g)
	foretick.Replicate[cone](g)
	foretick.DeclareEvent[honked](g, foretick.EventOptions{})
	foretick.DeclareEvent[dashboardLit](g, foretick.EventOptions{})
	foretick.DeclareEvent[gateCrossed](g, foretick.EventOptions{})
	foretick.DeclareEvent[coneDropped](g, foretick.EventOptions{})
	g.AddSystem(foretick.Simulate, "drive", p.drive)
	g.AddSystem(foretick.Simulate, "push", pushPucks)
	g.AddSystem(foretick.Simulate, "clear", clearCones)
	g.AddSystem(foretick.Rules, "seat", p.seat)
	if p.more != nil {
		p.more(g)
	}
	return g
}

func (p pitch) seat(c *foretick.Context) {
	w := c.World()
	for _, j := range c.Joins() {
		e := c.Spawn(j.Player)
		ecs.Set(w, e, foretick.Transform{Pos: geom.Vec3{Y: laneWidth * float64(j.Player-1)}})
		ecs.Set(w, e, kart{Ammo: kartAmmo})
		if !p.plainKarts {
			ecs.Set(w, e, p.karts)
		}
	}
	for _, player := range c.Leaves() {
		w.Despawn(kartOf(w, player))
	}
}

func (p pitch) drive(c *foretick.Context) {
	for q := ecs.NewFilter3[foretick.Owner, foretick.Transform, kart](c.World()).Query(); q.Next(); {
		owner, at, k := q.Get()
		in, before := foretick.InputOf[pedals](c, owner.Player), at.Pos
		k.Vel = k.Vel.Lerp(geom.Vec2{X: in.X, Y: in.Y}.Scale(kartSpeed), 0.25)
		at.Pos = at.Pos.Add(k.Vel.Scale(c.Dt()).WithZ(0))
		if math.Floor(at.Pos.X/gateSpacing+0.5) > math.Floor(before.X/gateSpacing+0.5) {
			foretick.Emit(c, q.Entity(), foretick.ToViewers(), gateCrossed{})
		}
		if in.Horn && !k.Horn {
			k.Honks++
			foretick.Emit(c, q.Entity(), foretick.ToViewers(), honked{k.Honks, k.Ammo - 1})
			k.Ammo -= min(k.Ammo, 1)
			foretick.Emit(c, q.Entity(), foretick.ToOwner(), dashboardLit{})
		}
		if in.Drop && !k.Drop {
			p.dropCone(c, owner.Player, *at)
		}
		k.Horn, k.Drop = in.Horn, in.Drop
	}
}

func (p pitch) dropCone(c *foretick.Context, player foretick.PlayerID, at foretick.Transform) {
	e := c.Spawn(player)
	ecs.Set(c.World(), e, at)
	ecs.Set(c.World(), e, cone{c.Tick() + 30})
	if p.sharedCones {
		ecs.Set(c.World(), e, foretick.PredictedByViewers{})
	}
	foretick.Emit(c, e, foretick.ToViewers(), coneDropped{})
}

func clearCones(c *foretick.Context) {
	for q := ecs.NewFilter1[cone](c.World()).Read(); q.Next(); {
		if c.Tick() >= q.Get().Until {
			c.World().Despawn(q.Entity())
		}
	}
}

func pushPucks(c *foretick.Context) {
	w := c.World()
	for pucks := ecs.NewFilter2[foretick.Transform, puck](w).Query(); pucks.Next(); {
		at, p := pucks.Get()
		p.Vel = p.Vel.Scale(0.95)
		for karts := ecs.NewFilter2[foretick.Transform, kart](w).Read(); karts.Next(); {
			if from, k := karts.Get(); from.Pos.Dist(at.Pos) < 1 {
				p.Vel = p.Vel.Add(k.Vel.Scale(0.75))
			}
		}
		at.Pos = at.Pos.Add(p.Vel.Scale(c.Dt()).WithZ(0))
	}
}

func kartOf(w *ecs.World, p foretick.PlayerID) (found ecs.Entity) {
	for q := ecs.NewFilter1[foretick.Owner](w).With(ecs.Type[kart]()).Read(); q.Next(); {
		if q.Get().Player == p {
			found = q.Entity()
		}
	}
	return found
}

func addPuck(m *nettest.Match, at geom.Vec3, by foretick.PredictedByViewers) (e ecs.Entity) {
	m.InRules(func(c *foretick.Context) { e = spawnPuck(c, at, by) })
	return e
}

func spawnPuck(c *foretick.Context, at geom.Vec3, by foretick.PredictedByViewers) ecs.Entity {
	e := c.Spawn(0)
	ecs.Set(c.World(), e, foretick.Transform{Pos: at})
	ecs.Set(c.World(), e, puck{})
	ecs.Set(c.World(), e, by)
	return e
}

// swerve changes direction every few ticks, and always makes way along X.
func swerve(every foretick.Tick) func(*foretick.Context, foretick.PlayerID) pedals {
	return func(c *foretick.Context, p foretick.PlayerID) pedals {
		r := rng.Keyed(3, "swerve", uint64(p), uint64(c.Tick()/every))
		return pedals{X: r.Range(0.1, 1), Y: r.Range(-1, 1), Horn: c.Tick()%40 < 20}
	}
}

func isPredicted(c *nettest.Client, e ecs.Entity) bool {
	return ecs.Has[foretick.Predicted](c.World(), e)
}

func inRulesSet[T any](m *nettest.Match, e ecs.Entity, value T) {
	m.InRules(func(c *foretick.Context) { ecs.Set(c.World(), e, value) })
}
