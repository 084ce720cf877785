package interest

import (
	"fmt"
	"slices"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/store"
)

// Explain judges an entity as of the last Observe, and says why if it is unseen. The verdict is
// the judge's. The rest of this file only finds words for it.
func (v *Viewer) Explain(e store.Entity, sc *Scratch) (verdict Verdict, hidden string) {
	f := v.scene.find(e)
	if f == nil {
		return Verdict{}, "it is newer than the last snapshot"
	}
	sc.forgetAncestors()
	switch v.sight(f, sc) {
	case seen:
		return v.rank(f), ""
	case tooFar:
		return Verdict{}, v.whyTooFar(f)
	}
	return Verdict{}, v.whyVetoed(f, sc)
}

func (v *Viewer) whyTooFar(f *facts) string {
	switch {
	case f.follows():
		return fmt.Sprintf("it goes with its parent, %v, which is out of range", f.parent)
	case f.traits.any(scheduled) && v.sees(f.pos, sight(unlimited, 1)):
		return "it is OnSchedule, and beyond the ScheduleRadius"
	}
	return "it is beyond the interest radius"
}

func (v *Viewer) whyVetoed(f *facts, sc *Scratch) string {
	switch {
	case v.said(f) == engine.Hidden:
		return v.whySaid(f)
	case f.parent != 0 && v.ancestor(f, sc) == vetoed:
		return fmt.Sprintf("its parent, %v, is hidden", f.parent)
	}
	return "the game's interest filter refuses it"
}

func (v *Viewer) whySaid(f *facts) string {
	team := v.scene.teamOf(f)
	hiddenFrom := func(p *player) bool { return engine.VerdictFor(f.rules, p.id, p.team, team) == engine.Hidden }
	switch {
	case f.rules != nil && len(v.players) == 0 && engine.VerdictForSpectators(f.rules) == engine.Hidden:
		return "Context.Hide hides it from someone, and so from every spectator"
	case f.rules != nil && slices.ContainsFunc(v.players, hiddenFrom):
		return "Context.Hide hides it from this player"
	case f.traits.any(ownerOnly):
		return "it is OwnerOnly, and is not theirs"
	case f.traits.any(teamOnly) && !v.OnTeam(team):
		return "it is TeamOnly, and is not their team's"
	}
	return "the fog hides it from their team"
}
