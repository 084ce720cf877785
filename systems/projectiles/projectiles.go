// Package projectiles is shots that take time to arrive, and that hit what their shooter saw.
//
// A game lists its kinds of projectile as data, and calls [Launch], or names a kind in an ability.
// The shooter's client predicts the flight. The authority decides what is hit, and applies effects to it.
package projectiles

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/systems/clocks"
	"github.com/foretick/foretick/systems/combat"
	"github.com/foretick/foretick/systems/effects"
)

// The systems that Install adds. The first two run on clocks.Motion.
const (
	// FlySystem (Simulate, before predicted commands) moves projectiles, and stops them at walls.
	FlySystem = "projectiles"
	// HitSystem (Rules) finds what each has met on this tick.
	HitSystem = "projectile-hits"
	// ShowSystem (Present, before events) finds what local ones have met on the screen.
	ShowSystem = "projectiles-shown"
)

// An ID names one of a game's kinds of projectile. Zero is none.
type ID uint8

// MaxPierce is the most targets that a projectile can pass through.
const MaxPierce = 7

// A Kind is data. Lengths are in the game's units.
type Kind struct {
	Name string
	// Speed, in units a second, and Range must be set. Radius is its own size.
	Speed, Range, Radius float64
	// Hits is whom it can hit. It passes through its source, and anyone else who is no obstacle.
	Hits combat.Side
	// Effects land on what it hits.
	Effects []effects.ID
	// Pierce is how many targets it passes through before one stops it.
	Pierce int
	// Splash, if set, has the Effects land on all within that distance of where it ends, and not behind a wall.
	Splash float64
	// Lobbed has it pass over everything, walls too, and only Splash where it ends. Draw its arc yourself.
	Lobbed bool
	// Homing has it follow its Shot's Target over any wall, and hit nothing else, for as long as
	// its team sees that target. No client can predict that, so launch it in Rules.
	Homing bool

	// Rewind has it meet targets where its shooter saw them, as far back as the profile's
	// RewindWindow allows. Without it a shooter must lead by their latency.
	Rewind bool
	// Fade, from 0 to 1, is the share of that advantage that it has lost by the end of its Range.
	// At 0 the shooter's screen decides all the way. At 1 a long shot can be dodged on the target's.
	Fade float64
}

// Config is a game's projectiles.
type Config struct {
	// Kinds has each under an ID of the game's choosing. A build with others is refused at the join.
	Kinds map[ID]Kind
	// OnHit, if set, is called in Rules for each target that a projectile hits, outside any query.
	OnHit func(c *foretick.Context, projectile, target ecs.Entity)
}

// A table is a game's Config, checked and indexed.
type table struct {
	installed bool
	kinds     [math.MaxUint8 + 1]*Kind
	onHit     func(c *foretick.Context, projectile, target ecs.Entity)
}

// Install adds projectiles to a game, with lag compensation. Call effects.Install first if any has Effects.
func Install(g *foretick.Game, c Config) {
	t, _ := foretick.Attached[table](g)
	if t.installed {
		panic("projectiles: Install was called twice; list all of the game's kinds in one Config")
	}
	t.installed, t.onHit = true, c.OnHit
	var described []byte
	for _, id := range slices.Sorted(maps.Keys(c.Kinds)) {
		k := c.Kinds[id]
		if err := k.check(g, id); err != nil {
			panic(fmt.Sprintf("projectiles: kind %d (%s): %v", id, k.Name, err))
		}
		k.Effects = slices.Clone(k.Effects)
		t.kinds[id] = &k
		// The hash of this text is in every replay, so it must not change for a kind that uses nothing new.
		described = fmt.Appendln(described, id, k.Speed, k.Range, k.Radius, k.Hits, k.Effects, k.Pierce, k.Splash, k.Lobbed, k.Homing, k.Rewind, k.Fade)
	}
	combat.InstallLagCompensation(g)
	clocks.Declare(g, clocks.Motion)
	foretick.Replicate[Projectile](g)
	foretick.OnSave(g, forgetLag)
	foretick.DeclareEvent[Impact](g, foretick.EventOptions{})
	foretick.AddStatic(g, projectileTable{}, described)
	running := foretick.If(clocks.Motion.Running)
	g.AddSystem(foretick.Simulate, FlySystem, t.fly, foretick.Before(foretick.PredictedCommandsSystem), running)
	g.AddSystem(foretick.Rules, HitSystem, t.judge, running)
	g.AddSystem(foretick.Present, ShowSystem, t.show, foretick.Before(foretick.EventsSystem))
}

// projectileTable names, in the error that a client with other kinds gets, what differs.
type projectileTable struct{}

func (k *Kind) check(g *foretick.Game, id ID) error {
	sane := func(x float64) bool { return x >= 0 && !math.IsInf(x, 0) }
	switch {
	case id == 0:
		return errors.New("ID 0 means none; count from 1")
	case !sane(k.Speed) || !sane(k.Range) || k.Speed == 0 || k.Range == 0:
		return errors.New("its Speed and Range must be finite and above zero")
	case !sane(k.Radius) || !sane(k.Splash):
		return errors.New("its Radius and Splash must be finite and not negative")
	case k.Hits > combat.Everyone:
		return errors.New("its Hits must be Enemies, Allies or Everyone")
	case k.Pierce < 0 || k.Pierce > MaxPierce:
		return fmt.Errorf("its Pierce must be from 0 to %d", MaxPierce)
	case !(k.Fade >= 0 && k.Fade <= 1) || k.Fade > 0 && !k.Rewind:
		return errors.New("its Fade must be from 0 to 1, and needs Rewind")
	case k.Lobbed && (k.Splash == 0 || k.Homing || k.Pierce > 0):
		return errors.New("a Lobbed one needs a Splash, and takes no Homing or Pierce")
	case k.Homing && (k.Rewind || k.Pierce > 0):
		return errors.New("a Homing one hits its target alone, wherever that is, so it takes no Rewind or Pierce")
	}
	for _, effect := range k.Effects {
		if _, ok := effects.Of(g, effect); !ok {
			return fmt.Errorf("the game has no effect %d; list it in effects.Install, ahead of this", effect)
		}
	}
	return nil
}

// Of returns a kind's data, and whether the game has it. Do not change its slices.
func Of(g *foretick.Game, id ID) (Kind, bool) {
	if t, _ := foretick.Attached[table](g); t.kinds[id] != nil {
		return *t.kinds[id], true
	}
	return Kind{}, false
}
