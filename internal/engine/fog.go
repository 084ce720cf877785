package engine

import (
	"reflect"

	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/store"
)

// A Fog keeps what belongs to a team from the teams that its SeenBy lacks.
type Fog struct {
	// SeesPlace answers for what has no SeenBy to go by.
	SeesPlace        func(*Context, Team, geom.Vec3) bool
	SpectatorsSeeAll bool
	SeenBy           *ComponentDef
}

// SeenBy is a set of teams: those that see an entity through the fog.
type SeenBy struct{ teams [4]uint64 }

// Add puts a team in the set.
func (s *SeenBy) Add(t Team) { s.teams[t/64] |= 1 << (t % 64) }

// Has reports whether a team is in the set.
func (s *SeenBy) Has(t Team) bool { return s.teams[t/64]>>(t%64)&1 != 0 }

// UseFog gives the game its fog.
func UseFog(g *Game, f Fog) {
	d := g.Def()
	if d.Fog != nil {
		panic("foretick: UseFog was called twice; a game has one fog")
	}
	f.SeenBy = d.AddComponent(reflect.TypeFor[SeenBy]())
	d.Fog = &f
	Unsaved[SeenBy](g)
}

// deepestParent ends a ring of parents.
const deepestParent = 64

// PlayerSees is what a server rules of a player, apart from distance and the interest filter.
func (l *Loop) PlayerSees(p PlayerID, e store.Entity) bool { return l.sees(p, l.TeamOf(p), e) }

// TeamSees reports whether any of a team's players sees e, or one would if it had any.
func (l *Loop) TeamSees(team Team, e store.Entity) bool {
	if team == 0 || !l.namesPlayers(e) {
		return l.sees(0, team, e)
	}
	empty := true
	for p, theirs := range l.Members {
		if theirs != team {
			continue
		}
		if l.sees(p, team, e) {
			return true
		}
		empty = false
	}
	return empty && l.sees(0, team, e)
}

// namesPlayers reports whether two players of one team might differ in whether they see e.
func (l *Loop) namesPlayers(e store.Entity) bool {
	return has[Visibility](l, e) || has[OwnerOnly](l, e) || has[TeamOnly](l, e) || l.ParentOf(e) != 0
}

func (l *Loop) sees(p PlayerID, team Team, e store.Entity) bool {
	if !l.World.Alive(e) {
		return false
	}
	if l.Predicting {
		return true // the server has ruled
	}
	for depth := 0; e != 0 && depth < deepestParent; depth++ {
		if p != 0 && l.OwnerOf(e) == p {
			return true
		}
		if l.hides(p, team, e) {
			return false
		}
		e = l.ParentOf(e)
	}
	return true
}

// hides goes by e alone, and not by its parents.
func (l *Loop) hides(p PlayerID, team Team, e store.Entity) bool {
	if v := (*Visibility)(l.World.Peek(e, l.Visibility)); v != nil {
		if verdict := VerdictFor(v, p, team, l.TeamOfEntity(e)); verdict != Unsaid {
			return verdict == Hidden
		}
	}
	switch {
	case has[OwnerOnly](l, e):
		return true
	case has[TeamOnly](l, e):
		return team == 0 || team != l.TeamOfEntity(e)
	case l.Def.Fog == nil || store.IsLocal(e) || has[AlwaysRelevant](l, e) || !has[Transform](l, e):
		return false
	}
	if seen := (*SeenBy)(l.World.Peek(e, l.Def.Fog.SeenBy.Store)); seen != nil {
		return !seen.Has(team)
	}
	own := l.TeamOfEntity(e)
	return own != 0 && own != team
}

// ParentOf is zero for an entity that has none.
func (l *Loop) ParentOf(e store.Entity) store.Entity {
	if child := (*store.ChildOf)(l.World.Peek(e, store.ComponentOf[store.ChildOf](l.World))); child != nil {
		return child.Parent
	}
	return 0
}

func has[T any](l *Loop, e store.Entity) bool {
	return l.World.Peek(e, store.ComponentOf[T](l.World)) != nil
}
