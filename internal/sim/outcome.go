package sim

import "github.com/foretick/foretick/internal/engine"

// An Outcome is what a confirmed tick asks of the host, in the order in which to do it:
// all that is about one player, and then at most one effect that ends the world.
type Outcome []engine.Effect

// Settle decides between the effects of one tick. An end wins over a travel. The first
// end gives the reason, and the last travel the destination. A kick stands whatever follows.
func Settle(effects []engine.Effect) (outcome Outcome) {
	var final *engine.Effect
	for i, e := range effects {
		switch {
		case !IsFinal(e):
			outcome = append(outcome, e)
		case final == nil || final.Kind != engine.EndEffect:
			final = &effects[i]
		}
	}
	if final != nil {
		outcome = append(outcome, *final)
	}
	return outcome
}

// IsFinal reports whether an effect ends its world.
func IsFinal(e engine.Effect) bool {
	return e.Kind == engine.EndEffect || e.Kind == engine.TravelEffect
}

// Final returns the effect that ends the world, if there is one.
func (o Outcome) Final() (engine.Effect, bool) {
	if len(o) == 0 || !IsFinal(o[len(o)-1]) {
		return engine.Effect{}, false
	}
	return o[len(o)-1], true
}
