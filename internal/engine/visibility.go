package engine

import (
	"cmp"
	"fmt"
	"slices"
	"unsafe"

	"github.com/foretick/foretick/internal/store"
)

// Unpredicted has an entity's owner interpolate it, as others do.
type Unpredicted struct{}

// Vision has an entity's owner see what is near it.
type Vision struct {
	// Radius is in the game's units.
	Radius float64 `net:"team,snap,step=1/16,length"`
	// Shared has the entity's team see it too.
	Shared bool `net:"team"`
}

// A Verdict is what a game has said of showing an entity to someone.
type Verdict int8

// The verdicts. Of two, the greater shows more.
const (
	Hidden Verdict = iota - 1
	Unsaid
	Revealed
)

// MaxNamed is how many players and teams one entity can be revealed to or hidden from, by name.
const MaxNamed = 64

// ErrTooManyNamed refuses the one after those.
var ErrTooManyNamed = fmt.Errorf("an entity can be revealed to or hidden from at most %d players and teams by name; name a team, or everyone", MaxNamed)

// Visibility holds what a game has said of who sees an entity.
type Visibility struct {
	everyone Verdict
	ownTeam  Verdict // for whichever team the entity is on at the time
	count    uint8
	named    [MaxNamed]naming
}

// A naming is the verdict for a player, or else for a team.
type naming struct {
	player  PlayerID
	team    Team
	verdict Verdict
}

func (v *Visibility) namings() []naming { return v.named[:min(v.count, MaxNamed)] }

// VerdictFor is the verdict for a player, or else that for their team, or else that for everyone.
// ownTeam is the entity's.
func VerdictFor(v *Visibility, p PlayerID, team, ownTeam Team) Verdict {
	verdict := v.everyone
	if team != 0 && team == ownTeam {
		verdict = cmp.Or(v.ownTeam, verdict)
	}
	for _, n := range v.namings() {
		if n.player != 0 && n.player == p {
			return n.verdict
		}
		if n.team != 0 && n.team == team {
			verdict = n.verdict
		}
	}
	return verdict
}

// VerdictForSpectators hides what is hidden from anyone, since anyone may watch through a spectator.
func VerdictForSpectators(v *Visibility) Verdict {
	if v.ownTeam == Hidden || slices.ContainsFunc(v.namings(), func(n naming) bool { return n.verdict == Hidden }) {
		return Hidden
	}
	return v.everyone
}

func (v *Visibility) name(n naming) error {
	if n.player == 0 && n.team == 0 {
		return nil
	}
	v.forget(func(old naming) bool { return old.player == n.player && old.team == n.team })
	if v.count == MaxNamed {
		return ErrTooManyNamed
	}
	v.named[v.count] = n
	v.count++
	return nil
}

func (v *Visibility) forget(which func(naming) bool) {
	v.count = uint8(len(slices.DeleteFunc(v.namings(), which)))
}

// say records a verdict for the audience in to's Reach, Players and Team. After an error nothing
// has changed. An owner sees what they own whatever is said.
func (v *Visibility) say(to *Event, verdict Verdict) (err error) {
	next := *v
	switch to.Reach {
	case ToAll, ToViewers:
		next = Visibility{everyone: verdict}
	case ToTeam:
		err = next.name(naming{team: to.Team, verdict: verdict})
	case ToOwnersTeam:
		next.ownTeam = verdict
	}
	for i := 0; err == nil && i < len(to.Players); i++ {
		err = next.name(naming{player: to.Players[i], verdict: verdict})
	}
	if err == nil {
		*v = next
	}
	return err
}

// SetVisibility is say for an entity. Where it must wait for a query to end, an error that shows
// only then is one of the tick's problems.
func (l *Loop) SetVisibility(e store.Entity, to Event, verdict Verdict) error {
	var v Visibility
	if err := v.say(&to, verdict); err != nil {
		return err
	}
	to.Players = slices.Clone(to.Players)
	later := func(held unsafe.Pointer) {
		if err := (*Visibility)(held).say(&to, verdict); err != nil {
			l.AddProblem(err)
		}
	}
	if l.World.AmendLater(e, l.Visibility, later) {
		return nil
	}
	if held := (*Visibility)(l.World.Get(e, l.Visibility)); held != nil {
		return held.say(&to, verdict)
	}
	Set(l.World, e, l.Visibility, v)
	return nil
}

// forgetLeavers keeps what was said of a player from holding for the next to have their id.
func (l *Loop) forgetLeavers(leavers []PlayerID) {
	if len(leavers) == 0 {
		return
	}
	for _, t := range l.World.Tables() {
		if t.Column(l.Visibility) == nil || t.Local() {
			continue
		}
		for _, e := range t.Entities {
			(*Visibility)(l.World.Get(e, l.Visibility)).forget(func(n naming) bool { return slices.Contains(leavers, n.player) })
		}
	}
}

// exportVisibility drops the players, who are others in the next match.
func exportVisibility(_ *Context, _ store.Entity, v *Visibility) bool {
	v.forget(func(n naming) bool { return n.player != 0 })
	return true
}
