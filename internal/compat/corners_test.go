package compat

import (
	"math"
	"testing/fstest"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/level"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/save"
	"github.com/foretick/foretick/systems/combat"
	"github.com/foretick/foretick/systems/motion"
)

// The games in this file meet every fix that package revision lists, so that their replays
// show each revision doing as it did. Neither they nor their files may ever change.

const crampedYard = `<map orientation="orthogonal" width="16" height="16" tilewidth="16" tileheight="16"><objectgroup>
<object id="1" type="spawn" x="94" y="70"><point/></object>
<object id="2" type="spawn" x="200" y="70"><point/></object>
<object id="3" type="wall" x="60" y="60" width="32" height="32"/>
</objectgroup></map>`

type (
	// odd is a resource with values that each revision treats in its own way.
	odd struct {
		Gold         int64                          `net:"min=0,max=1e18"`
		ID           uint64                         `net:"min=1"`
		Share        float64                        `net:"step=0.4,max=1"`
		Dice, Before components.List[int8, [4]int8] `net:"min=1,max=6"`
		Luck         uint64
		Nearby       int32
		Facing       float64
	}
	// heirloom is in the save that the match starts from, which in revision 1 had a field more.
	heirloom struct {
		Worth int32
		Due   foretick.Tick
	}
	lift      struct{}
	house     struct{ Motto string }
	houseRule struct {
		Name  string
		Limit uint16
	}
)

func corners(onMap bool) func() *foretick.Game {
	return func() *foretick.Game {
		g := foretick.NewGame("corners")
		foretick.RegisterResource[odd](g)
		foretick.Register[heirloom](g)
		foretick.Replicate[lift](g)
		foretick.UseSettings(g, houseRule{"no pushing", 300})
		foretick.DeclareEvent[house](g, foretick.EventOptions{})
		if onMap {
			level.Install(g, level.Builtin(fstest.MapFS{"yard.tmx": {Data: []byte(crampedYard)}}, "yard.tmx"))
		}
		combat.Install(g, combat.Config{Weapons: []combat.Weapon{
			{Protocol: combat.PerShot, Automatic: true, Interval: 100 * time.Millisecond, Damage: 0.3, Pellets: 6, Spread: 0.5},
		}})
		players.Install(g, players.Config{OnSpawn: func(c *foretick.Context, _ foretick.PlayerID, pawn ecs.Entity) {
			ecs.Set(c.World(), pawn, components.Health{Current: 1000, Max: 1000})
			ecs.Set(c.World(), pawn, combat.HumanHitbox())
			combat.Arm(c, pawn, combat.Slot{Weapon: 1})
		}})
		g.AddSystem(foretick.Start, "build", buildLift)
		g.AddSystem(foretick.Rules, "stir", stir)
		return g
	}
}

func buildLift(c *foretick.Context) {
	slab := func(bottom, top float64) ecs.Entity {
		e := c.Spawn(0)
		ecs.Set(c.World(), e, foretick.Transform{Pos: geom.Vec3{X: 8, Y: 12}})
		ecs.Set(c.World(), e, components.Obstacle{Box: geom.Box{Min: geom.Vec3{X: -1, Y: -1, Z: bottom}, Max: geom.Vec3{X: 1, Y: 1, Z: top}}})
		return e
	}
	slab(3, 3.5)
	ecs.Set(c.World(), slab(-0.25, 0), lift{})
	for _, height := range []float64{0, 0.5} { // one is on the floor, and one drops onto the lift
		motion.AddWalker(c.World(), c.Spawn(0), motion.DefaultParams(), foretick.Transform{Pos: geom.Vec3{X: 8, Y: 12, Z: height}})
	}
}

func stir(c *foretick.Context) {
	w := c.World()
	o := ecs.Resource[odd](w)
	o.Gold, o.ID, o.Share = 5e15, 1<<63+5, 1
	o.Dice.Add(int8(c.Tick()))
	o.Dice.Remove(int(c.Tick() % 5))
	o.Luck += c.RandomSequence("luck").Uint64() + c.Seed() + uint64(foretick.SettingsOf[houseRule](c).Limit)
	for q := ecs.NewFilter2[foretick.Transform, components.Obstacle](w).With(ecs.Type[lift]()).Query(); q.Next(); {
		at, obstacle := q.Get()
		at.Pos.Z, at.Yaw = math.Min(at.Pos.Z+1.0/64, 3), at.Yaw+0.00307
		o.Facing += obstacle.Place(at, 1).Yaw
	}
	spot := geom.Vec3{X: 500}
	o.Nearby += int32(len(c.Near(spot, 1, nil)))
	marker := c.Spawn(0)
	ecs.Set(w, marker, foretick.Transform{Pos: spot})
	o.Nearby += int32(len(c.Near(spot, 1, nil)))
	w.Despawn(marker)
	foretick.Emit(c, 0, foretick.ToAll(), house{"steady"})
	for change := range o.Dice.Changes(&o.Before) {
		o.Nearby += int32(change.Old) << 16
	}
	o.Before = o.Dice
	if c.Tick() == 500 {
		copyWorld(c)
	}
}

// copyWorld has a tick save the world and load it again beside itself.
func copyWorld(c *foretick.Context) {
	ecs.Set(c.World(), c.Spawn(2), heirloom{Worth: 1})
	_, _ = save.Import(c, save.ExportWorld(c))
}
