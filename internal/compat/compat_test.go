// Package compat holds a replay of a game that uses every built-in system. Users' replays
// hold those systems' data, and hashes of what they did, so a change that fails this test
// would break them too. Neither the game nor its file may ever change.
package compat

import (
	"errors"
	"testing"
	"testing/fstest"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/level"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/presets"
	"github.com/foretick/foretick/systems/attributes"
	"github.com/foretick/foretick/systems/clocks"
	"github.com/foretick/foretick/systems/combat"
	"github.com/foretick/foretick/systems/grid"
	"github.com/foretick/foretick/systems/match"
	"github.com/foretick/foretick/systems/sequence"
)

const yard = `<map orientation="orthogonal" width="16" height="16" tilewidth="16" tileheight="16"><objectgroup>
<object id="1" type="spawn" x="32" y="128"><point/></object>
<object id="2" type="spawn" x="224" y="128"><point/></object>
<object id="3" type="spawn" x="128" y="32"><point/></object>
<object id="4" type="wall" x="60" y="60" width="32" height="16" rotation="30"/>
<object id="5" type="cover" x="160" y="150" width="24" height="24"><ellipse/></object>
</objectgroup></map>`

// tally shows that each system had something to do.
type tally struct{ Blows, Kills, Digs, Rounds int32 }

func everything() *foretick.Game {
	g := foretick.NewGame("everything")
	foretick.RegisterResource[tally](g)
	level.Install(g, level.Builtin(fstest.MapFS{"yard.tmx": {Data: []byte(yard)}}, "yard.tmx"))
	grid.Install(g, grid.Config{
		Columns: 16, Rows: 16,
		Fill: func(_ *foretick.Context, at grid.Point) grid.Cell { return grid.Cell(at.Y / 13) },
		OnEdit: func(c *foretick.Context, _ foretick.PlayerID, _ grid.Point, _, _ grid.Cell) bool {
			ecs.Resource[tally](c.World()).Digs++
			return true
		},
	})
	attributes.Install[presets.Combat](g)
	attributes.Install[presets.Honor](g)
	attributes.Install[presets.Ship](g)
	attributes.Install[presets.Vehicle](g)
	sequence.Install(g, sequence.Config{})
	weapon := func(p combat.Protocol, pellets int) combat.Weapon {
		return combat.Weapon{
			Protocol: p, Automatic: true, Interval: 150 * time.Millisecond, Magazine: 6, Reload: time.Second / 2,
			Damage: 15, HeadFactor: 2, Pellets: pellets, Spread: 0.04,
		}
	}
	combat.Install(g, combat.Config{
		Weapons: []combat.Weapon{weapon(combat.Held, 1), weapon(combat.PerShot, 3), weapon(combat.StartStop, 1)},
		Health:  presets.CombatHealth,
		OnHurt:  func(c *foretick.Context, _ combat.Blow) { ecs.Resource[tally](c.World()).Blows++ },
		OnKill: func(c *foretick.Context, _ combat.Killed) {
			ecs.Resource[tally](c.World()).Kills++
			clocks.Hitstop(c, 50*time.Millisecond, clocks.Motion, clocks.Weapons)
		},
	})
	players.Install(g, players.Config{Teams: 2, OnSpawn: func(c *foretick.Context, p foretick.PlayerID, pawn ecs.Entity) {
		ecs.Set(c.World(), pawn, presets.NewCombat())
		ecs.Set(c.World(), pawn, combat.HumanHitbox())
		combat.Arm(c, pawn, combat.Slot{Weapon: combat.WeaponID(p%3 + 1), Loaded: 6, Reserve: 60})
	}})
	match.Install(g, match.Config{
		Rules: match.Rules{Round: 5 * time.Second, Intermission: time.Second / 2, RespawnDelay: time.Second / 2},
		OnPhase: func(c *foretick.Context, phase components.MatchPhase) {
			if phase == components.Playing && sequence.ID(1).Play(c, sequence.Options{Length: 90}) == nil {
				ecs.Resource[tally](c.World()).Rounds++
			}
		},
	})
	g.AddSystem(foretick.Start, "door", func(c *foretick.Context) {
		door := c.Spawn(0)
		ecs.Set(c.World(), door, foretick.Transform{Pos: geom.Vec3{X: 8, Y: 10}, Yaw: 1})
		ecs.Set(c.World(), door, components.Obstacle{Box: geom.Box{Max: geom.Vec3{X: 2, Y: 0.25, Z: 2}}})
	})
	g.AddSystem(foretick.Simulate, "dig", func(c *foretick.Context) {
		for q := ecs.NewFilter2[foretick.Owner, components.Intent](c.World()).Query(); q.Next(); {
			if owner, intent := q.Get(); intent.Pressed.Has(components.Use) {
				grid.Edit(c, owner.Player, grid.Point{X: c.Random("dig", owner.Player).IntN(16), Y: 13}, 0)
			}
		}
	})
	return g
}

func TestAReplayOfTheBuiltInSystemsOpensAcrossPlatforms(t *testing.T) {
	s, err := play.Replay(everything, "testdata/format1.replay", play.Config{})
	if err == nil {
		err = errors.Join(s.Run(t.Context()), s.Close())
	}
	if err != nil {
		t.Fatal(err)
	}
	if got, want := *ecs.Resource[tally](s.World()), (tally{34, 7, 14, 3}); got != want || s.Playback().Cut() {
		t.Errorf("got %+v; want %+v", got, want)
	}
}
