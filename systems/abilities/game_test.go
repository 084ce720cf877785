package abilities_test

import (
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/presets"
	"github.com/foretick/foretick/systems/abilities"
	"github.com/foretick/foretick/systems/attributes"
	"github.com/foretick/foretick/systems/combat"
	"github.com/foretick/foretick/systems/effects"
	"github.com/foretick/foretick/systems/internal/looptest"
	"github.com/foretick/foretick/systems/projectiles"
)

var (
	health = attributes.Of(func(s *presets.Combat) *float64 { return &s.Health })
	mana   = attributes.Of(func(s *presets.Combat) *float64 { return &s.Mana })
	power  = attributes.Of(func(s *presets.Combat) *float64 { return &s.AttackPower })
	speed  = attributes.Of(func(s *presets.Combat) *float64 { return &s.MoveSpeed })
)

const (
	hurt effects.ID = iota + 1
	heal
	haste
	renew
	stun
	silence
	root
	rage
)

const (
	enraged = effects.Custom
	bolt    = projectiles.ID(1)
	seeker  = projectiles.ID(2)

	second     = 60 // ticks
	fullHealth = 10000
)

type list = []effects.ID

func installEffects(g *foretick.Game) {
	add := func(a attributes.Attribute, value float64) []effects.Modifier {
		return []effects.Modifier{{Attribute: a, Value: value}}
	}
	effects.Install(g, effects.Config{Speed: speed, Effects: map[effects.ID]effects.Effect{
		hurt:    {Is: effects.Harmful, Damage: 10},
		heal:    {Changes: add(mana, 1)},
		haste:   {Duration: 700 * time.Millisecond, Modifiers: add(speed, 0.37), Stacking: effects.Stack, MaxStacks: 3},
		renew:   {Duration: time.Second, Period: 110 * time.Millisecond, Changes: append(add(mana, 1.3), add(health, -0.1)...)},
		stun:    {Duration: time.Second, Grants: effects.Stunned},
		silence: {Duration: time.Second, Grants: effects.Silenced},
		root:    {Duration: time.Second, Grants: effects.Rooted},
		rage:    {Duration: time.Second, Grants: enraged},
	}})
	projectiles.Install(g, projectiles.Config{Kinds: map[projectiles.ID]projectiles.Kind{
		bolt:   {Speed: 20, Range: 12, Radius: 0.2, Rewind: true, Effects: list{hurt}},
		seeker: {Speed: 20, Range: 20, Homing: true, Effects: list{hurt}},
	}})
}

// duel is a game of walkers on two teams, who have these abilities in their slots. Player 1 stands
// at the origin, and each further player 5 m further along X.
func duel(extra func(*foretick.Game), slots ...abilities.Ability) func() *foretick.Game {
	return func() *foretick.Game {
		g := foretick.NewGame("duel")
		all, ids := map[abilities.ID]abilities.Ability{}, []abilities.ID{}
		for i, a := range slots {
			all[abilities.ID(i+1)], ids = a, append(ids, abilities.ID(i+1))
		}
		players.Install(g, players.Config{
			Teams: 2,
			Place: func(_ *foretick.Context, p foretick.PlayerID) foretick.Transform {
				return foretick.Transform{Pos: geom.Vec3{X: 5 * float64(p-1)}}
			},
			OnSpawn: func(c *foretick.Context, _ foretick.PlayerID, pawn ecs.Entity) { equip(c, pawn, ids...) },
		})
		combat.InstallDamage(g, combat.DamageConfig{Health: presets.CombatHealth})
		installEffects(g)
		abilities.Install(g, abilities.Config{Abilities: all})
		if extra != nil {
			extra(g)
		}
		return g
	}
}

func equip(c *foretick.Context, e ecs.Entity, slots ...abilities.ID) {
	set := presets.NewCombat()
	set.Health, set.MaxHealth, set.MaxMana = fullHealth, fullHealth, 1000
	ecs.Set(c.World(), e, set)
	ecs.Set(c.World(), e, combat.HumanHitbox())
	abilities.Grant(c, e, slots...)
}

func costing(amount float64) []abilities.Cost {
	return []abilities.Cost{{Attribute: mana, Amount: amount}}
}

func of[T any](w *ecs.World, p foretick.PlayerID) T {
	value, _ := ecs.Read[T](w, players.PawnOf(w, p))
	return value
}

func damageTo(w *ecs.World, p foretick.PlayerID) float64 {
	return fullHealth - of[presets.Combat](w, p).Health
}

// addWall puts a wall across the X axis.
func addWall(c *foretick.Context, x float64) {
	e := c.Spawn(0)
	ecs.Set(c.World(), e, foretick.Transform{Pos: geom.Vec3{X: x}})
	ecs.Set(c.World(), e, components.Obstacle{Box: geom.Box{Min: geom.Vec3{Y: -3}, Max: geom.Vec3{X: 0.25, Y: 3, Z: 3}}})
}

// A yard is a duel of three, stepped by hand. Players 1 and 3 are allies.
type yard struct {
	*looptest.Loop
	number uint32
	events []abilities.Event
}

func newYard(slots ...abilities.Ability) *yard {
	y := &yard{}
	y.Loop = looptest.New(duel(func(g *foretick.Game) {
		foretick.OnEvent(g, func(_ *foretick.Context, e foretick.Event[abilities.Event]) { y.events = append(y.events, e.Value) })
	}, slots...)())
	y.Join(1, 2, 3)
	y.Step(second)
	return y
}

func (y *yard) pawn(p foretick.PlayerID) ecs.Entity { return players.PawnOf(y.World(), p) }

func (y *yard) cast(slot uint8, aim abilities.Aim, viewLag float64) {
	if refusal := y.try(slot, aim, viewLag); refusal != 0 {
		panic(refusal)
	}
}

// try sends player 1's request unchecked, and steps.
func (y *yard) try(slot uint8, aim abilities.Aim, viewLag float64) abilities.Refusal {
	y.number++
	looptest.Queue(y.Loop, 1, abilities.Request{Caster: y.pawn(1), Number: y.number, Slot: slot, Aim: aim}, viewLag)
	y.Step(1)
	reply, rejection := looptest.Result[abilities.Reply](y.Loop, 0)
	if rejection == string(foretick.ErrNoEntity) {
		return abilities.Unseen
	}
	if rejection != "" {
		panic(rejection)
	}
	return reply.Refusal
}

func (y *yard) give(effect effects.ID) {
	y.InRules(func(c *foretick.Context) { effects.Apply(c, effects.Application{Effect: effect, Target: y.pawn(1)}) })
}

func (y *yard) stages() (stages []abilities.Stage) {
	for _, e := range y.events {
		stages = append(stages, e.Stage)
	}
	return stages
}
