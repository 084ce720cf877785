package match

import (
	"fmt"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/state"
	"github.com/foretick/foretick/net/internal/wire"
)

// Explain names the first difference between two worlds on one tick.
func Explain(tick engine.Tick, here, there *state.Image, other string) *foretick.Desync {
	d := &foretick.Desync{Tick: tick, Other: other}
	if diffs := state.Diff(here, there); len(diffs) > 0 {
		d.Entity, d.Component, d.Field, d.Here, d.There = ecs.Entity(diffs[0].Entity), diffs[0].Component, diffs[0].Field, diffs[0].A, diffs[0].B
	}
	return d
}

// Audit names in d the first system that drew differently from a random stream.
func Audit(d *foretick.Desync, here, there []engine.Draw) {
	count := func(draws []engine.Draw, like engine.Draw) (n int) {
		for _, draw := range draws {
			if draw.System == like.System && draw.Stream == like.Stream {
				n += draw.Count
			}
		}
		return n
	}
	for i := range max(len(here), len(there)) {
		for _, draws := range [][]engine.Draw{here, there} {
			if i >= len(draws) {
				continue
			}
			if a, b := count(here, draws[i]), count(there, draws[i]); a != b {
				d.System = wire.CleanLine(draws[i].System)
				d.Cause = fmt.Sprintf("drew %d numbers from stream %q here and %d in %s", a, draws[i].Stream, b, d.Other)
				return
			}
		}
	}
}

// OverBudget is the error for a snapshot of size bytes, whose parts are sizes.
func OverBudget(size, budget int, sizes []state.Size) error {
	list := ""
	for i, s := range sizes[:min(len(sizes), 5)] {
		if i > 0 {
			list += ", "
		}
		list += fmt.Sprintf("%s %d bytes (%d of them)", s.Component, s.Bytes, s.Count)
	}
	return PublicError{Text: fmt.Sprintf("a snapshot takes %d bytes, over the profile's SnapshotBudget of %d; the largest components are %s", size, budget, list)}
}
