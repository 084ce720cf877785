package effects

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/foretick/foretick/internal/number"
	"github.com/foretick/foretick/systems/attributes"
)

// An ID names one of a game's effects. Zero is none.
type ID uint8

// Tags is a set of up to 32 flags. An effect grants some to its target, and others say what
// kind of effect it is.
type Tags uint32

// The built-in tags.
const (
	Stunned  Tags = 1 << iota // cannot move, cast or fire
	Silenced                  // cannot cast
	Rooted                    // cannot move
	Immune                    // takes no effect that Is Harmful
	Harmful                   // says what an effect Is

	// Custom is the first of the game's own 24: const ( Burning = effects.Custom << iota; Wet )
	Custom Tags = 1 << 8
)

// Has reports whether any of the tags in which are in the set.
func (t Tags) Has(which Tags) bool { return t&which != 0 }

// An Op is what a Modifier does to its attribute.
type Op uint8

// The operations.
const (
	Add Op = iota
	Multiply
	Override
)

// A Modifier is one operation on one attribute. An entity that lacks the attribute's set is left alone.
type Modifier struct {
	Attribute attributes.Attribute
	Op        Op
	Value     float64
}

// Stacking is what happens when an effect lands on a target that has it already.
type Stacking uint8

// The rules. Under all but Keep, the greater Power holds, the newer source takes the credit, and
// periodic ticks keep their beat.
const (
	Refresh   Stacking = iota // its time starts again
	Stack                     // it gains a stack, up to MaxStacks, and its time starts again
	Extend                    // its Duration is added to what is left
	Keep                      // the new one does not land
	PerSource                 // each source has its own, which it refreshes
)

// Forever is the Duration of an effect that lasts until it is removed or dispelled.
const Forever time.Duration = math.MaxInt64

// An Effect is data. With no Duration it is instant, with one it is timed, and with Forever it is
// lasting. With a Period it is periodic too.
type Effect struct {
	Name             string
	Duration, Period time.Duration

	// Changes are made for good, in this order: as it lands or, with a Period, at the end of each
	// period. One that takes health to zero kills, whatever the armour.
	Changes []Modifier
	// Damage is dealt at the same times, by combat.Damage. So armour counts and the victim hears
	// of it, but no client predicts it.
	Damage float64
	// Modifiers hold while it lasts. An attribute is then its base plus every Add, times every
	// Multiply. An Override takes the place of that, and of two the higher ID's wins.
	Modifiers []Modifier
	// Grants are the tags that its target has while it lasts.
	Grants Tags

	// Is says what kind it is, such as Harmful, for immunity and dispels.
	Is Tags
	// BlockedBy keeps it from landing on a target that has any of these.
	BlockedBy Tags
	// Dispels ends, as it lands, each effect that Is any of these.
	Dispels Tags

	Stacking Stacking
	// MaxStacks, from 2 to 255, is for Stack. Each stack counts every Add, Multiply and Damage again.
	MaxStacks int
}

func (e *Effect) check() error {
	instant := e.Duration == 0
	switch {
	case e.Duration < 0 || e.Period < 0:
		return errors.New("its Duration and Period cannot be negative")
	case instant && (e.Period > 0 || len(e.Modifiers) > 0 || e.Grants != 0 || e.Stacking != Refresh):
		return errors.New("a Period, Modifiers, Grants and Stacking need a Duration; for a change that stays, use Changes")
	case e.Period > e.Duration:
		return errors.New("its Period is longer than its Duration, so it would never tick")
	case e.Stacking > PerSource:
		return errors.New("its Stacking must be Refresh, Stack, Extend, Keep or PerSource")
	case e.Stacking == Stack && (e.MaxStacks < 2 || e.MaxStacks > math.MaxUint8):
		return errors.New("with Stack, its MaxStacks must be from 2 to 255")
	case e.Stacking != Stack && e.MaxStacks != 0:
		return errors.New("its MaxStacks needs Stacking: Stack")
	case !number.Finite(e.Damage) || e.Damage < 0:
		return errors.New("its Damage must be finite and not negative; to heal, Add to health in Changes")
	}
	for _, m := range slices.Concat(e.Changes, e.Modifiers) {
		switch {
		case m.Attribute == (attributes.Attribute{}):
			return errors.New("a Modifier has no Attribute; name one with attributes.Of")
		case m.Op > Override || !number.Finite(m.Value):
			return fmt.Errorf("the Modifier of %v needs Add, Multiply or Override, and a finite Value", m.Attribute)
		}
	}
	return nil
}

// blockers are the tags that keep it from landing.
func (e *Effect) blockers() Tags {
	if e.Is.Has(Harmful) {
		return e.BlockedBy | Immune
	}
	return e.BlockedBy
}

// on returns a value after the modifier. power scales an Add alone.
func (m *Modifier) on(value, power float64, stacks uint8) float64 {
	switch m.Op {
	case Add:
		return value + float64(m.Value*power*float64(stacks))
	case Multiply:
		for range stacks {
			value = float64(value * m.Value)
		}
		return value
	}
	return m.Value
}
