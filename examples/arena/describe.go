package main

import (
	"fmt"
	"image/color"
	"slices"
	"strings"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/presets"
	"github.com/foretick/foretick/systems/abilities"
	"github.com/foretick/foretick/systems/attributes"
	"github.com/foretick/foretick/systems/combat"
	"github.com/foretick/foretick/systems/effects"
	"github.com/foretick/foretick/systems/projectiles"
	"github.com/foretick/foretick/view"
)

// A description is an ability in words. It is made from the ability's data, so it cannot go stale.
type description struct{ name, price, does string }

var health = attributes.Of(func(s *presets.Combat) *float64 { return &s.Health })

func (k *kit) describe(g *foretick.Game, id abilities.ID) description {
	d, known := k.descriptions[id]
	if !known {
		a, _ := abilities.Of(g, id)
		d = description{a.Name, priceOf(a), whatItDoes(g, a)}
		k.descriptions[id] = d
	}
	return d
}

// manaCost is all of an ability's costs, since nothing here costs anything else.
func manaCost(a abilities.Ability) (sum float64) {
	for _, cost := range a.Costs {
		sum += cost.Amount
	}
	return sum
}

func priceOf(a abilities.Ability) string {
	price := fmt.Sprintf("%g mana, %g s", manaCost(a), a.Cooldown.Seconds())
	if a.Charges > 1 {
		price += fmt.Sprintf(", %d charges", a.Charges)
	}
	return price
}

func whatItDoes(g *foretick.Game, a abilities.Ability) string {
	var sentences []string
	if a.Leap {
		sentences = append(sentences, fmt.Sprintf("Leap %g m.", a.Range))
	}
	shot, _ := projectiles.Of(g, a.Projectile)
	if landing := slices.Concat(a.OnTargets, shot.Effects); len(landing) > 0 {
		sentences = append(sentences, whom(a, shot)+": "+listEffects(g, landing)+".")
	}
	if len(a.OnCaster) > 0 {
		sentences = append(sentences, "You: "+listEffects(g, a.OnCaster)+".")
	}
	if a.Channel > 0 && a.Pulse > 0 {
		sentences = append(sentences, fmt.Sprintf("Repeats %g times a second for %g s.", 1/a.Pulse.Seconds(), a.Channel.Seconds()))
	}
	if a.Despite.Has(effects.Stunned) {
		sentences = append(sentences, "Works while stunned.")
	}
	return strings.Join(sentences, " ")
}

func whom(a abilities.Ability, shot projectiles.Kind) string {
	switch {
	case a.Affects == combat.Allies:
		return "An ally, or you"
	case a.Target == abilities.Entity:
		return "One enemy"
	case a.Target == abilities.Direction && shot.Pierce > 0:
		return fmt.Sprintf("Up to %d enemies in a line", shot.Pierce+1)
	case a.Target == abilities.Direction:
		return "The first enemy in a line"
	case a.Target == abilities.Point && !a.Leap:
		return fmt.Sprintf("Enemies within %g m of a spot", a.Radius)
	}
	return fmt.Sprintf("Enemies within %g m", a.Radius)
}

func listEffects(g *foretick.Game, ids []effects.ID) string {
	var phrases []string
	for _, id := range ids {
		effect, _ := effects.Of(g, id)
		phrases = append(phrases, effectInWords(effect))
	}
	return strings.Join(phrases, ", ")
}

func effectInWords(e effects.Effect) string {
	gain := -e.Damage
	for _, change := range e.Changes {
		if change.Attribute == health {
			gain += change.Value
		}
	}
	var lasting string
	if e.Period > 0 {
		gain *= float64(e.Duration / e.Period)
		lasting = fmt.Sprintf(" over %g s", e.Duration.Seconds())
	}
	switch {
	case gain < 0:
		return fmt.Sprintf("%g damage%s", -gain, lasting)
	case gain > 0:
		return fmt.Sprintf("%g health%s", gain, lasting)
	}
	return fmt.Sprintf("%s for %g s", strings.ToLower(e.Name), e.Duration.Seconds())
}

func (h *hud) drawDescription(id abilities.ID, at geom.Vec2, width float64) {
	d, plain := h.describe(h.Context.Game(), id), view.Style{Size: 13, Color: color.NRGBA{208, 214, 226, 255}}
	h.text(d.name, at, view.Style{Size: 15, Bold: true})
	h.text(d.price, at.Add(xy(width, 3)), view.Style{Size: 11, Color: frost, Align: view.Right})
	for i, line := range h.Font.Wrap(d.does, width, plain) {
		h.text(line, at.Add(xy(0, 20+15*float64(i))), plain)
	}
}
