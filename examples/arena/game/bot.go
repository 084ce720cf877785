package game

import (
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/level"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/presets"
	"github.com/foretick/foretick/rng"
	"github.com/foretick/foretick/systems/abilities"
	"github.com/foretick/foretick/systems/combat"
)

const (
	// thinkEvery is a bot's reaction time, in ticks.
	thinkEvery = 12
	// A bot goes home below the first share of its health, and stays until it has the second.
	fleeBelow, restedAbove = 0.28, 0.9
	// notices is how far, in metres, a bot looks for a fight, and towerFear how far it keeps from a tower.
	notices, towerFear = 11, 9.5
)

// A bot plays one hero. It knows only what its team sees, under every model.
type bot struct {
	Pilot
	random    rng.Source
	behave    foretick.Behaviour
	resting   bool
	orderedAt foretick.Tick
	near      []combat.Touch

	// These are for one thought.
	c      *foretick.Context
	player foretick.PlayerID
	pos    geom.Vec2
	health float64 // as a share
}

func newBot(seed uint64, behave foretick.Behaviour) foretick.Controls {
	b := &bot{random: rng.Keyed(seed, "bot", 0, 0), behave: behave}
	return foretick.Control(func(c *foretick.Context, p foretick.PlayerID) Input {
		// A client that has just joined may have its hero before it has been told its team.
		ready := b.hero != 0 && b.hero == players.LocalPawn(c, p) && c.TeamOf(b.hero) != 0
		if ready && (int(c.Tick())+2*int(p))%thinkEvery == 0 {
			b.c, b.player = c, p
			b.think()
		}
		return b.Next(c, p)
	})
}

func healthShare(w *ecs.World, e ecs.Entity) float64 {
	set, _ := ecs.Read[presets.Combat](w, e)
	return set.Health / max(set.MaxHealth, 1)
}

func (b *bot) think() {
	c, w := b.c, b.c.World()
	b.pos, b.health = placeOf(w, b.hero).XY(), healthShare(w, b.hero)
	if choice := ChoiceOf(w, b.player); !choice.Made && !playing(c) && CanPick(c, b.player) {
		order(b, Pick{choice.Hero})
	}
	if b.behave == foretick.Walk {
		b.wander()
		return
	}
	b.shop()
	if !playing(c) || !combat.Alive(w, b.hero) {
		b.Stop()
		return
	}
	b.near = combat.Drawn(c).Within(b.pos.WithZ(1), notices, b.near)
	home := BaseOf(w, c.TeamOf(b.hero)).Shop
	b.resting = b.health < fleeBelow || b.resting && b.health < restedAbove
	prey := b.choosePrey()
	switch {
	case b.resting:
		b.Move(home)
	case b.exposed(b.pos):
		b.Move(b.pos.Add(home.Sub(b.pos).ClampLen(6)))
	case prey != 0:
		b.Target = prey
	default:
		b.Move(b.front())
	}
	b.cast(prey, home)
}

// order sends a command, unless the last has had no time to show.
func order[C any](b *bot, command C) {
	if b.c.Tick()-b.orderedAt >= b.c.Ticks(second) {
		b.orderedAt = b.c.Tick()
		_, _ = foretick.SendCommand(b.c, b.player, command) // if it is lost, the bot wants it again
	}
}

func (b *bot) wander() {
	if !b.input.Going || b.random.Range(0, 1) < 0.06 {
		size := level.Of(b.c.World()).Size()
		b.Move(geom.Vec2{X: b.random.Range(0, size.X), Y: b.random.Range(0, size.Y)})
	}
}

// shop buys its way through a list that suits its hero.
func (b *bot) shop() {
	wants := [Heroes][4]Item{Knight: {Plate, Blade, Heart, Boots}, Ranger: {Blade, Boots, Heart, Plate}, Mage: {Tome, Blade, Heart, Boots}}[kindOf(b.c.World(), b.hero)]
	owned := PurseOf(b.c.World(), b.player).Owned
	next := slices.MinFunc(wants[:], func(a, b Item) int { return int(owned[a]) - int(owned[b]) })
	if CanBuy(b.c, b.player, next) == nil {
		order(b, Buy{next})
	}
}

// choosePrey takes a hero whom it can beat, and else the nearest other enemy.
func (b *bot) choosePrey() (prey ecs.Entity) {
	w, best := b.c.World(), 0.0
	for _, t := range b.near {
		if !Attackable(b.c, b.hero, t.Target) || b.exposed(t.Point.XY()) {
			continue
		}
		worth := 2*notices - t.Distance
		if kindOf(w, t.Target).IsHero() {
			worth += 4 + 16*(b.health-healthShare(w, t.Target))
		}
		if worth > best {
			prey, best = t.Target, worth
		}
	}
	return prey
}

// exposed reports whether a place is under an enemy tower that has no minion to shoot at.
func (b *bot) exposed(at geom.Vec2) bool {
	w, team := b.c.World(), b.c.TeamOf(b.hero)
	count := func(kinds func(Kind) bool, of foretick.Team, around geom.Vec2, within float64) (n int, last geom.Vec2) {
		for q := ecs.NewFilter3[Unit, foretick.OnTeam, foretick.Transform](w).Read(); q.Next(); {
			unit, on, place := q.Get()
			if kinds(unit.Kind) && on.Team == of && combat.Alive(w, q.Entity()) && place.Pos.XY().Dist(around) < within {
				n, last = n+1, place.Pos.XY()
			}
		}
		return n, last
	}
	towers, tower := count(func(k Kind) bool { return k == Tower }, Rival(team), at, towerFear)
	if towers == 0 {
		return false
	}
	minions, _ := count(func(k Kind) bool { return !k.IsBuilding() }, team, tower, towerFear)
	return minions == 0
}

// front is just behind the foremost of its team's minions in its lane, or else by its own tower there.
func (b *bot) front() geom.Vec2 {
	w, team := b.c.World(), b.c.TeamOf(b.hero)
	lanes, goal := BaseOf(w, team).Lanes, BaseOf(w, Rival(team)).Core
	// Rivals with the same hero meet, and the Knight changes lane every minute.
	choice := int(kindOf(w, b.hero))
	if choice == int(Knight) {
		choice = int(b.c.Tick()) / 3600
	}
	lane := lanes[choice%len(lanes)]
	middle := lane[(len(lane)-1)/2]
	front := lane[len(lane)/4]
	for q := ecs.NewFilter3[Unit, foretick.OnTeam, foretick.Transform](w).Read(); q.Next(); {
		_, on, at := q.Get()
		pos := at.Pos.XY()
		inLane := (pos.Y < goal.Y) == (middle.Y < goal.Y)
		if on.Team == team && inLane && combat.Alive(w, q.Entity()) && pos.Dist(goal) < front.Dist(goal) {
			front = pos
		}
	}
	return front.Add(geom.Vec2{X: b.random.Range(-1.5, 1.5), Y: b.random.Range(-1.5, 1.5)})
}

// cast tries one ability, by a rule that follows from the ability's data.
func (b *bot) cast(prey ecs.Entity, home geom.Vec2) {
	c, w := b.c, b.c.World()
	slot := 1 + int(b.random.Range(0, 4))%4
	drawn, _ := foretick.Drawn[foretick.Transform](c, prey)
	at, unit := drawn.Pos.XY().Add(geom.Vec2{X: b.random.Range(-0.8, 0.8), Y: b.random.Range(-0.8, 0.8)}), prey
	_, a := AimOf(c, b.hero, slot, at, unit)
	set, _ := ecs.Read[presets.Combat](w, b.hero)
	fighting := prey != 0 && kindOf(w, prey).IsHero()
	var worthIt bool
	switch {
	case a.Affects == combat.Allies:
		unit = b.weakestAlly()
		worthIt = healthShare(w, unit) < 0.7
	case a.Leap && len(a.OnTargets) == 0:
		at, worthIt = home, b.resting && fighting
	case a.Target == abilities.Self && a.Radius == 0:
		worthIt = fighting && b.health < 0.6
	default:
		spare := set.Mana > 0.6*set.MaxMana && a.Cooldown < 8*second && prey != 0 && !kindOf(w, prey).IsBuilding()
		worthIt = (fighting || spare) && at.Dist(b.pos) < max(0.85*a.Range, a.Radius) && (!b.resting || !a.Leap && a.Channel == 0)
	}
	if aim, _ := AimOf(c, b.hero, slot, at, unit); worthIt && abilities.Check(c, b.hero, slot, aim) == nil {
		_ = b.Cast(c, b.player, slot, at, unit) // the check has just passed
	}
}

func (b *bot) weakestAlly() ecs.Entity {
	w, weakest := b.c.World(), b.hero
	for _, t := range b.near {
		if isAlliedHero(b.c, b.hero, t.Target) && healthShare(w, t.Target) < healthShare(w, weakest) {
			weakest = t.Target
		}
	}
	return weakest
}
