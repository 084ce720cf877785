package docs_test

import (
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/presets"
	"github.com/foretick/foretick/systems/abilities"
	"github.com/foretick/foretick/systems/attributes"
	"github.com/foretick/foretick/systems/combat"
	"github.com/foretick/foretick/systems/effects"
	"github.com/foretick/foretick/systems/projectiles"
)

var (
	notice    string
	yaw       float64
	playSpell func(caster ecs.Entity, ability abilities.ID, aim abilities.Aim)
)

func Example_abilities() {
	const (
		frostbite, chilled effects.ID     = 1, 2
		icicle             projectiles.ID = 1
		frostBolt          abilities.ID   = 1
	)
	mana := attributes.Of(func(s *presets.Combat) *float64 { return &s.Mana })
	speed := attributes.Of(func(s *presets.Combat) *float64 { return &s.MoveSpeed })

	players.Install(g, players.Config{Teams: 2, OnSpawn: func(c *foretick.Context, _ foretick.PlayerID, pawn ecs.Entity) {
		ecs.Set(c.World(), pawn, presets.NewCombat())
		ecs.Set(c.World(), pawn, combat.HumanHitbox().Scaled(g.Scale()))
		abilities.Grant(c, pawn, frostBolt) // into slot 0
	}})
	combat.InstallDamage(g, combat.DamageConfig{Health: presets.CombatHealth})
	effects.Install(g, effects.Config{Speed: speed, Effects: map[effects.ID]effects.Effect{
		frostbite: {Is: effects.Harmful, Damage: 30},
		chilled: {
			Is: effects.Harmful, Duration: 2 * time.Second,
			Modifiers: []effects.Modifier{{Attribute: speed, Op: effects.Multiply, Value: 0.6}},
		},
	}})
	projectiles.Install(g, projectiles.Config{Kinds: map[projectiles.ID]projectiles.Kind{
		icicle: {Speed: 18, Range: 11, Radius: 0.4, Rewind: true, Effects: []effects.ID{frostbite, chilled}},
	}})
	abilities.Install(g, abilities.Config{Abilities: map[abilities.ID]abilities.Ability{
		frostBolt: {
			Target: abilities.Direction, Projectile: icicle,
			Costs: []abilities.Cost{{Attribute: mana, Amount: 20}}, Cooldown: 4 * time.Second,
		},
	}})
}

func Example_ask() {
	_, err := abilities.Ask(c, players.LocalPawn(c, player), 0, abilities.Aim{Yaw: yaw})
	if err != nil {
		notice = err.Error()
	}
}

func Example_refusals() {
	abilities.OnRefused(g, func(_ *foretick.Context, r abilities.Refused) { notice = r.Err.Error() })
	foretick.OnEvent(g, func(c *foretick.Context, e foretick.Event[abilities.Event]) {
		if e.Value.Stage == abilities.Released {
			playSpell(e.Source, e.Value.Ability, e.Value.Aim)
		}
	})
	println(notice)
}

func Example_rewind() {
	var hilt, tip geom.Vec3
	var knight ecs.Entity
	combat.InstallLagCompensation(g)
	combat.InstallDamage(g, combat.DamageConfig{})
	seen, _ := combat.Rewind(c, player, c.ViewLag(player)) // in Rules
	for _, touch := range seen.Sweep(hilt, tip, 0.2, nil) {
		if touch.Target != knight && !combat.Shielded(c, hilt, touch.Point, touch.Target) {
			combat.Damage(c, combat.Blow{Target: touch.Target, Attacker: player, Amount: 25, From: hilt, By: knight})
		}
	}
}
