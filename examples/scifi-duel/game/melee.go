package game

import (
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/presets"
	"github.com/foretick/foretick/systems/match"
)

// MeleeSeats is the most ships in a melee.
const MeleeSeats = 32

// Grace is on a melee's new ship, which nothing hurts until it fires or the time runs out.
type Grace struct {
	Until foretick.Tick `net:"snap"`
}

const (
	meleeRound = 3 * time.Minute
	graceTime  = 2 * time.Second
	// A melee's ships are frailer than a duel's, so that a fight can end before a third ship joins it.
	meleeHull, meleeShield = 80, 40
	// salvageHull is what a kill repairs. Nothing else does, so a good run would otherwise end in attrition.
	salvageHull = 30
)

var meleeMode = foretick.Mode{
	Name: Melee, Model: foretick.Rollback, Bots: 19,
	Profile: foretick.Profile{Players: MeleeSeats, SnapshotBudget: 48 << 10, BudgetKbps: 96},
}

func installMelee(g *foretick.Game) {
	inMelee := foretick.If(func(c *foretick.Context) bool { return c.Mode() == Melee })
	foretick.Replicate[Grace](g)
	g.AddSystem(foretick.Rules, "grace", endGrace, inMelee)
	g.AddSystem(foretick.Rules, "salvage", salvage, inMelee)
}

func refitForMelee(c *foretick.Context, pawn ecs.Entity) {
	ship := ecs.Get[presets.Ship](c.World(), pawn)
	ship.Hull, ship.MaxHull = meleeHull, meleeHull
	ship.Shield, ship.MaxShield = meleeShield, meleeShield
	ecs.Set(c.World(), pawn, Grace{Until: c.Tick() + c.Ticks(graceTime)})
}

func endGrace(c *foretick.Context) {
	w := c.World()
	for q := ecs.NewFilter2[Grace, Armament](w).Read(); q.Next(); {
		grace, arms := q.Get()
		hasFired := arms.GunAt != 0 || arms.TorpedoAt != 0
		if hasFired || c.Tick() >= grace.Until {
			ecs.Remove[Grace](w, q.Entity())
		}
	}
}

// salvage runs once all of a tick's blows have landed, so a kill never saves a ship from its own death.
func salvage(c *foretick.Context) {
	w := c.World()
	for q := ecs.NewFilter1[components.Dead](w).Read(); q.Next(); {
		dead := q.Get()
		if dead.Tick != c.Tick() {
			continue
		}
		killer := ecs.Get[presets.Ship](w, players.PawnOf(w, dead.Killer))
		if killer != nil && killer.Hull > 0 {
			killer.Hull = min(killer.MaxHull, killer.Hull+salvageHull)
		}
	}
}

// topScorer wins a melee: by most kills, and then by fewest deaths. Equals draw.
func topScorer(w *ecs.World) components.Winner {
	ranking := match.Standings(w, nil)
	switch {
	case len(ranking) == 0:
		return components.Winner{}
	case len(ranking) > 1 && ranking[0].Score == ranking[1].Score && ranking[0].Deaths == ranking[1].Deaths:
		return components.Winner{}
	}
	return components.Winner{Player: ranking[0].Player}
}
