package grid

import (
	"cmp"
	"slices"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
)

// linger is how long an edit outlives its tick. A client is ahead of the chunks
// that it has by a round trip, and a distant chunk is sent only twice a second.
const linger = 1500 * time.Millisecond

// An edit is a predicted spawn that lies over one cell. Predicting it, and not
// the chunk, is what lets unchanged chunks cost a client nothing. If the server
// never makes it, or removes it, the client's rollback uncovers the cell.
type edit struct {
	X, Y uint16            `net:"snap"`
	Cell Cell              `net:"snap"`
	Tick foretick.Tick     `net:"snap"`
	By   foretick.PlayerID `net:"snap"`
	// Made is set by Rules, so on a predicting client it never is.
	Made bool `net:"-"`
}

func (e *edit) point() Point { return Point{int(e.X), int(e.Y)} }

// compareEdits gives the order in which edits take effect.
func compareEdits(a, b edit) int {
	return cmp.Or(cmp.Compare(a.Tick, b.Tick), cmp.Compare(a.By, b.By), cmp.Compare(a.Y, b.Y), cmp.Compare(a.X, b.X), cmp.Compare(a.Cell, b.Cell))
}

// Edit changes a cell for a player, on whose machine it shows and collides at
// once. It belongs to Simulate, and takes effect when the open query ends. Rules
// make it on the same tick unless Config.OnEdit refuses; a client that guessed
// wrong gets the old cell back. It reports whether the cell is Known.
//
// Edits of one cell on one tick are made in order of player, and then of value.
func Edit(c *foretick.Context, by foretick.PlayerID, at Point, cell Cell) bool {
	if by == 0 {
		panic("grid: an Edit needs the player who predicts it; for nobody, use grid.Set in Rules")
	}
	w := c.World()
	if !Of(w).Known(at) {
		return false
	}
	e := c.Spawn(by)
	ecs.Set(w, e, foretick.OwnerOnly{})
	ecs.Set(w, e, edit{X: uint16(at.X), Y: uint16(at.Y), Cell: cell, Tick: c.Tick(), By: by})
	return true
}

type listed struct {
	entity ecs.Entity
	edit
}

func sortedEdits(w *ecs.World, keep func(edit) bool) (list []listed) {
	for q := ecs.NewFilter1[edit](w).Read(); q.Next(); {
		if e := q.Get(); keep(e) {
			list = append(list, listed{q.Entity(), e})
		}
	}
	slices.SortFunc(list, func(a, b listed) int { return cmp.Or(compareEdits(a.edit, b.edit), cmp.Compare(a.entity, b.entity)) })
	return list
}

func expire(c *foretick.Context) {
	for q := ecs.NewFilter1[edit](c.World()).Read(); q.Next(); {
		// One from the future came in a save.
		if at := q.Get().Tick; at > c.Tick() || c.Tick()-at >= c.Ticks(linger) {
			c.World().Despawn(q.Entity())
		}
	}
}

func commit(c *foretick.Context) {
	w := c.World()
	g := Of(w)
	fresh := sortedEdits(w, func(e edit) bool { return !e.Made })
	for _, e := range fresh {
		ecs.Get[edit](w, e.entity).Made = true // so that OnEdit reads the cells as they are
	}
	for _, e := range fresh {
		if from := g.At(e.point()); from != e.Cell && (g.shape.OnEdit == nil || g.shape.OnEdit(c, e.By, e.point(), from, e.Cell)) {
			Set(c, e.point(), e.Cell)
		}
	}
	// An edit that was refused, or overwritten since, would hide the truth from its client.
	for _, e := range sortedEdits(w, func(e edit) bool { return g.At(e.point()) != e.Cell }) {
		w.Despawn(e.entity)
	}
}
