package effects

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/systems/combat"
)

// An Application is an effect on its way to a target.
type Application struct {
	Effect ID
	Target ecs.Entity
	// Source is what caused it, or zero.
	Source ecs.Entity
	// By takes the credit for a kill. The default is the owner of Source.
	By foretick.PlayerID
	// Power multiplies each Add and the Damage: 1. It is kept to 1/1024, and up to a million.
	Power float64
}

const (
	powerSteps = 1024
	maxPower   = 1e6
	// maxRounds bounds how often in one tick a death can apply an effect that causes another.
	maxRounds = 16
)

// An order is an Application, or a removal of its Effect or of whatever Is one of some tags.
type order struct {
	Application
	remove bool
	dispel Tags
}

// A queue is what this tick has yet to do. It is empty between ticks.
type queue struct {
	orders []order
	harms  []harm
	// ticking lists the entities that have effects.
	ticking []ecs.Entity
	// closed is set once a phase of this tick has landed its orders, and closedIn is the latest that has.
	closed   bool
	closedIn foretick.Phase
}

// A harm is damage or a death that only Rules can deal.
type harm struct {
	combat.Blow
	lethal bool
}

// Apply has an effect land at the end of this phase, unless its target is then dead, gone or
// immune. It belongs to Simulate and Rules, and may be called inside a query.
//
// All that a phase applies lands in one order, whoever asked first: removals, and then by
// ID. In Simulate a client predicts it for its own entities, so apply there what follows from a
// player's own input, and the rest in Rules.
func Apply(c *foretick.Context, a Application) {
	c.RequirePhase("effects.Apply", foretick.Simulate, foretick.Rules)
	effect := known(c, a.Effect)
	if !(a.Power >= 0 && a.Power <= maxPower) {
		c.Warn(fmt.Errorf("effect %q was not applied: its Power is %v, and must be from 0 to %v", effect.Name, a.Power, maxPower))
		return
	}
	a.Power = math.Round(cmp.Or(a.Power, 1)*powerSteps) / powerSteps
	a.By = cmp.Or(a.By, c.OwnerOf(a.Source))
	enqueue(c, order{Application: a})
}

// Remove ends an effect on a target, with all of its stacks, at the end of this phase. It belongs
// to Simulate and Rules.
func Remove(c *foretick.Context, target ecs.Entity, effect ID) {
	c.RequirePhase("effects.Remove", foretick.Simulate, foretick.Rules)
	known(c, effect)
	enqueue(c, order{Application: Application{Effect: effect, Target: target}, remove: true})
}

// Dispel is Remove for each effect that Is any of some tags.
func Dispel(c *foretick.Context, target ecs.Entity, kinds Tags) {
	c.RequirePhase("effects.Dispel", foretick.Simulate, foretick.Rules)
	tableOf(c.Game())
	enqueue(c, order{Application: Application{Target: target}, remove: true, dispel: kinds})
}

// Clear ends all of a target's effects, lasting ones too, at once and not at the end of the phase.
// Each attribute is then at its base, so call it before you write a whole set afresh, as for a
// respawn. It belongs to Simulate and Rules.
func Clear(c *foretick.Context, target ecs.Entity) {
	c.RequirePhase("effects.Clear", foretick.Simulate, foretick.Rules)
	b := bearer{c: c, table: tableOf(c.Game()), entity: target, active: ecs.Get[Active](c.World(), target)}
	if b.active == nil {
		return
	}
	b.takeWrites()
	b.active.Effects = Active{}.Effects
	b.release()
}

func known(c *foretick.Context, id ID) *Effect {
	effect := tableOf(c.Game()).effects[id]
	if effect == nil {
		panic(fmt.Sprintf("effects: the game has no effect %d; list it in effects.Config", id))
	}
	return effect
}

func enqueue(c *foretick.Context, o order) {
	q := ecs.Scratch[queue](c.World())
	if q.closed && q.closedIn == c.Phase() {
		panic("effects: a system applies an effect after the last of its phase has landed; order it Before effects.TickSystem or effects.RulesSystem")
	}
	q.orders = append(q.orders, o)
}

func compareOrders(a, b order) int {
	if a.Target == b.Target && a.remove != b.remove {
		if a.remove {
			return -1
		}
		return 1
	}
	return cmp.Or(
		cmp.Compare(a.Target, b.Target), cmp.Compare(a.Effect, b.Effect), cmp.Compare(a.Power, b.Power),
		cmp.Compare(a.By, b.By), cmp.Compare(a.Source, b.Source),
	)
}

// tick runs each entity's effects, and lands what the phase has applied.
func (t *table) tick(c *foretick.Context) {
	w := c.World()
	q := ecs.Scratch[queue](w)
	q.ticking = q.ticking[:0]
	for all := ecs.NewFilter1[Active](w).Read(); all.Next(); {
		q.ticking = append(q.ticking, all.Entity())
	}
	// Their harms are dealt in this order.
	slices.Sort(q.ticking)
	for _, e := range q.ticking {
		b := bearer{c: c, table: t, entity: e, active: ecs.Get[Active](w, e)}
		b.tick()
	}
	t.land(c)
	q.close(c)
}

func (q *queue) close(c *foretick.Context) { q.closed, q.closedIn = true, c.Phase() }

// land carries out the orders. It calls none of the game's code, so none are added meanwhile.
func (t *table) land(c *foretick.Context) {
	w := c.World()
	q := ecs.Scratch[queue](w)
	for i := range q.orders {
		o := &q.orders[i]
		o.Target, o.Source = w.Resolve(o.Target), w.Resolve(o.Source)
	}
	slices.SortFunc(q.orders, compareOrders)
	for _, o := range q.orders {
		b := bearer{c: c, table: t, entity: o.Target, active: ecs.Get[Active](w, o.Target)}
		if o.remove {
			b.remove(o.Effect, o.dispel)
		} else {
			b.apply(o.Application)
		}
	}
	q.orders = q.orders[:0]
}

// settle lands what Rules have applied and deals the harms, whose hooks may apply more.
func (t *table) settle(c *foretick.Context) {
	q := ecs.Scratch[queue](c.World())
	defer q.close(c)
	for range maxRounds {
		t.land(c)
		if len(q.harms) == 0 {
			return
		}
		for _, h := range q.harms {
			if h.lethal {
				combat.Kill(c, h.Blow)
			} else if !combat.Damage(c, h.Blow) {
				t.checkHealth(c, h.Blow)
			}
		}
		q.harms = q.harms[:0]
	}
	if len(q.orders) > 0 {
		c.Warn(fmt.Errorf("effect %q was not applied: effects and the hooks of damage set each other off over %d times in one tick",
			t.nameOf(q.orders[0].Effect), maxRounds))
		q.orders = q.orders[:0]
	}
}

// checkHealth notices a game that keeps health in a set of its own, and has not told combat so.
func (t *table) checkHealth(c *foretick.Context, b combat.Blow) {
	w := c.World()
	unhurt := combat.Alive(w, b.Target) && combat.HealthOf(c, b.Target) == nil && combat.HealthOf(c, b.By) == nil
	if unhurt && ecs.NewFilter1[components.Health](w).Count() == 0 {
		c.Warn(fmt.Errorf("effect %q dealt no Damage: neither its target nor its source has health; say where that is in combat.DamageConfig.Health", t.nameOf(ID(b.Effect))))
	}
}

func (t *table) nameOf(id ID) string {
	if e := t.effects[id]; e != nil {
		return e.Name
	}
	return "dispel"
}

// endTick drops the harms of a client, which runs no Rules to deal them.
func endTick(c *foretick.Context) {
	q := ecs.Scratch[queue](c.World())
	q.harms = q.harms[:0]
	q.closed = false
}
