package interest

import (
	"slices"

	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/store"
)

// A Form is how much of an entity a viewer is sent.
type Form uint8

// The forms. Up to Predictor, each has all the fields of those before it.
const (
	Unseen      Form = iota
	Onlooker         // what everyone may know, in coarse steps
	Teammate         // and the `team` fields
	Keeper           // and the `owner` and `private` fields
	Predictor        // all of that, exactly, to predict from
	Copredictor      // as Predictor without the `private` fields, for a viewer of what is PredictedByViewers
	Forms
)

// Predicts reports whether a viewer simulates what it has in this form.
func (f Form) Predicts() bool { return f >= Predictor }

// A Verdict is whether and how a viewer sees an entity.
type Verdict struct {
	Form Form
	Tier engine.Tier
	// Urgent is set for what no budget holds back: a player's, and what is MissionCritical.
	Urgent bool
}

// A sighting is how an entity stands with a viewer. Of two, the greater shows more.
type sighting uint8

const (
	vetoed sighting = iota // hidden, with all that hangs from it
	tooFar
	seen
	// pondered marks an ancestor whose own ancestors are being judged.
	pondered
)

// judge is the one rule.
func (v *Viewer) judge(f *facts, sc *Scratch) Verdict {
	if f.entity == 0 || v.sight(f, sc) != seen {
		return Verdict{}
	}
	return v.rank(f)
}

// rank is the verdict on something that is seen.
func (v *Viewer) rank(f *facts) Verdict {
	verdict := Verdict{Form: v.form(f), Urgent: f.predicted() || f.traits.any(critical)}
	switch {
	case verdict.Urgent, verdict.Form.Predicts(), !f.traits.any(placed), !v.scene.Ranged():
	default:
		verdict.Tier = v.tier(f)
	}
	return verdict
}

func (v *Viewer) form(f *facts) Form {
	own := v.Seated(f.owner)
	switch {
	case own && f.predicted():
		return Predictor
	case f.owner == 0 && f.traits.any(foreseen) && (f.team == 0 || v.OnTeam(f.team)):
		// To predict a thing takes all its fields, so a team's is predicted by that team alone.
		return Predictor
	case own:
		return Keeper
	case f.traits&(copredicted|unpredicted) == copredicted && v.copredicts(f):
		return Copredictor
	case v.hasTeam() && v.OnTeam(v.scene.teamOf(f)):
		return Teammate
	}
	return Onlooker
}

// copredicts reports whether the viewer predicts something that it sees, and that has PredictedByViewers.
func (v *Viewer) copredicts(f *facts) bool {
	// A car must not lose its wheels at the edge of its radius.
	if lead := v.scene.live(f.lead); lead != nil {
		top := lead.facts
		top.lead = 0 // parents may form a ring
		return v.form(&top).Predicts()
	}
	switch {
	case len(v.players) == 0:
		return false // a spectator touches nothing, so the past serves them better than a guess
	case f.predictionRadius == 0 || !f.traits.any(placed):
		return true
	case !(f.predictionRadius > 0):
		return false
	case v.client.Predicts(f.entity):
		return v.near(f.pos, f.predictionRadius*predictionHysteresis)
	}
	return v.near(f.pos, f.predictionRadius)
}

// tier is that of something placed. A viewer with no anchor is far from everything.
func (v *Viewer) tier(f *facts) engine.Tier {
	r := &v.scene.ranges
	switch {
	case v.near(f.pos, r.critical), v.spotted(f):
		return engine.Critical
	case f.traits.any(encounter) || v.near(f.pos, r.important):
		return engine.Important
	case f.traits.any(scheduled):
		return engine.Scheduled
	}
	return engine.Background
}

func (v *Viewer) near(pos geom.Vec3, distance float64) bool {
	for _, p := range v.lookers {
		if p.anchors.reaches(pos, within(distance)) {
			return true
		}
	}
	return false
}

func (v *Viewer) sight(f *facts, sc *Scratch) sighting {
	if v.Seated(f.owner) || f.entity == store.Globals {
		return seen
	}
	said := v.said(f)
	if said == engine.Hidden {
		return vetoed
	}
	above := seen
	if f.parent != 0 {
		above = v.ancestor(f, sc)
	}
	switch {
	case above == vetoed:
		return vetoed
	case said == engine.Revealed || f.traits.any(always):
	case f.follows() && above != seen, !f.follows() && !v.inRange(f):
		// The filter is not asked about what is out of range, unless that has a child in range.
		return tooFar
	}
	if !v.filterAllows(f) {
		return vetoed
	}
	return seen
}

// said is what the entity's own tags and verdicts say, or else the fog.
func (v *Viewer) said(f *facts) engine.Verdict {
	if !f.traits.any(guarded) {
		return engine.Unsaid
	}
	if f.rules != nil && len(v.players) == 0 {
		if verdict := engine.VerdictForSpectators(f.rules); verdict != engine.Unsaid {
			return verdict
		}
	}
	// Players who share a screen see what any of them does.
	best := engine.Hidden
	if len(v.players) == 0 && !f.traits.any(ownerOnly|teamOnly) && !v.fogHidesFromUnseated(f) {
		best = engine.Unsaid
	}
	for _, p := range v.players {
		best = max(best, v.saidTo(f, p))
	}
	return best
}

func (v *Viewer) saidTo(f *facts, p *player) engine.Verdict {
	verdict := engine.Unsaid
	if f.rules != nil {
		verdict = engine.VerdictFor(f.rules, p.id, p.team, v.scene.teamOf(f))
	}
	switch {
	case verdict != engine.Unsaid:
		return verdict
	case f.traits.any(ownerOnly), f.traits.any(teamOnly) && (p.team == 0 || p.team != v.scene.teamOf(f)):
		return engine.Hidden
	}
	return v.scene.fogFor(f, p.team)
}

// ancestor is how a child's parent stands. Each is worked out once in a scan, so that a chain
// costs its length.
func (v *Viewer) ancestor(child *facts, sc *Scratch) sighting {
	if !child.follows() && !child.traits.any(guarded) && !v.scene.Filtered() {
		return seen
	}
	parent := v.scene.find(child.parent)
	if parent == nil {
		return vetoed
	}
	known, ok := sc.ancestors[parent.entity]
	if known == pondered {
		return v.ring(parent)
	}
	if !ok {
		sc.ancestors[parent.entity] = pondered
		known = v.sight(parent, sc)
		if known == tooFar && !v.filterAllows(parent) {
			known = vetoed
		}
		sc.ancestors[parent.entity] = known
	}
	return known
}

// ring judges entities that are each other's parents: one that is hidden hides them all.
func (v *Viewer) ring(first *facts) sighting {
	for f := first; ; {
		if v.said(f) == engine.Hidden || !v.filterAllows(f) {
			return vetoed
		}
		f = v.scene.find(f.parent)
		if f == first {
			return seen
		}
	}
}

func (v *Viewer) inRange(f *facts) bool {
	s := v.scene
	if !s.Ranged() || !f.traits.any(placed) || v.spectating() {
		return true
	}
	// A team sees its own eyes, and so hears one go.
	if f.vision.Shared && f.traits.any(hasTransform) && v.OnTeam(s.teamOf(f)) {
		return true
	}
	most := unlimited
	if f.traits&(scheduled|critical|encounter) == scheduled && !f.predicted() {
		most = s.ranges.scheduledReach()
	}
	if v.sees(f.pos, sight(most, 1)) {
		return true
	}
	return v.sees(f.pos, sight(most, hysteresis)) && v.client.Holds(f.entity)
}

// scheduledReach is how far off something OnSchedule is seen.
func (r *ranges) scheduledReach() float64 { return max(r.schedule, r.important, r.critical) }

func (v *Viewer) sees(pos geom.Vec3, r reach) bool {
	s := v.scene
	for _, p := range v.lookers {
		if p.anchors.reaches(pos, r) || p.scouts.reaches(pos, r) || p.team != 0 && s.teams[p.team].reaches(pos, r) {
			return true
		}
	}
	return false
}

func (v *Viewer) filterAllows(f *facts) bool {
	s := v.scene
	if !s.Filtered() {
		return true
	}
	g := s.ghosts[f.entity]
	switch {
	case g == nil || s.live(f.entity) != nil:
		return v.passesFilter(f.entity)
	case g.asked:
		return slices.Contains(g.allowed, v)
	}
	return v.client.Holds(f.entity)
}

func (v *Viewer) passesFilter(e store.Entity) bool {
	l := v.scene.loop
	if v.spectating() {
		return l.Def.Visible(l.Context(), 0, e)
	}
	for _, p := range v.players {
		if l.Def.Visible(l.Context(), p.id, e) {
			return true
		}
	}
	return false
}
