package client

import (
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/sim"
	"github.com/foretick/foretick/net/internal/replica"
	"github.com/foretick/foretick/net/internal/stats"
)

// keptMispredictions is how many of the latest can be asked for.
const keptMispredictions = 256

// Mispredictions lists the latest, oldest first.
func (c *Client) Mispredictions() []foretick.Misprediction { return slices.Clone(c.wrong) }

// reconcile compares the newest whole state of the predicted set with what was predicted for
// its tick. It starts again from there if they differ, or if another player's input since then
// was not the one that it guessed.
func (c *Client) reconcile() {
	l, tick := c.loop, c.mirror.OwnComplete
	if tick <= c.reconciled || tick+engine.LogTicks <= l.Tick {
		return
	}
	agreed := c.reconciled
	c.reconciled = tick
	wrong, compared := c.predictions.Check(tick)
	c.predicted = slices.DeleteFunc(c.predicted, func(cmd engine.Command) bool { return cmd.Tick <= tick })
	c.predictions.Accept(tick)
	r := reconciliation{agreed: agreed, wrong: wrong, newInputs: c.remote.wrongUntil > tick, depth: int(l.Tick - tick)}
	c.remote.wrongUntil = 0
	if compared && !r.rewinds() {
		c.mirror.Apply()
	} else {
		l.Reguess(tick, func() { r.moved = sim.Correct(l, tick, nil, c.predictions.Restore, c.step) })
	}
	if compared {
		c.count(tick, &r)
		c.tellRewind(tick, &r)
	}
}

// A reconciliation is what came of one snapshot.
type reconciliation struct {
	agreed engine.Tick // that of the snapshot before
	wrong  []replica.Difference
	// newInputs is set if another player's input on a later tick was guessed wrong.
	newInputs bool
	depth     int // ticks from the snapshot to the present
	moved     []engine.Correction
}

func (r *reconciliation) rewinds() bool { return len(r.wrong) > 0 || r.newInputs }

// remote reports whether other players account for some of it.
func (r *reconciliation) remote() bool {
	return r.newInputs || slices.ContainsFunc(r.wrong, replica.Difference.Remote)
}

// corrects reports whether the client got wrong something that is not another player's. News is
// a correction only if it moved something, which cannot be told if other players may have.
func (r *reconciliation) corrects() bool {
	if slices.ContainsFunc(r.wrong, func(d replica.Difference) bool { return d.Simulated() && !d.Remote() }) {
		return true
	}
	return len(r.moved) > 0 && !r.remote()
}

func (c *Client) count(tick engine.Tick, r *reconciliation) {
	report := &c.meter.Shared
	report.SnapshotsCompared++
	if r.rewinds() {
		report.Resimulations++
		c.meter.Corrected(c.loop, r.depth, r.moved)
	}
	var simulated []foretick.Misprediction
	switch {
	case r.corrects():
		simulated = c.noteCorrection(r.wrong)
	case r.remote():
		report.RemoteCorrections++
	}
	// What others push may be wrong for as long as they push it, and so may whatever it touches.
	if slices.ContainsFunc(r.wrong, replica.Difference.Shared) {
		simulated = nil
	}
	c.watchDrift(tick, simulated)
}

// noteCorrection keeps all that differed, since what the client never writes may be the cause of
// the rest. It returns those that the client does write.
func (c *Client) noteCorrection(wrong []replica.Difference) (simulated []foretick.Misprediction) {
	r := &c.meter.Shared
	r.Corrections++
	counted := map[string]bool{}
	for _, d := range wrong {
		counted[d.Name()] = true
	}
	for name := range counted {
		stats.Add(&r.Mispredicted, name, 1)
	}
	for _, d := range wrong[:min(len(wrong), keptMispredictions)] {
		m := d.Misprediction()
		c.wrong = append(c.wrong, m)
		if d.Simulated() {
			simulated = append(simulated, m)
		}
	}
	c.wrong = slices.Delete(c.wrong, 0, max(0, len(c.wrong)-keptMispredictions))
	return simulated
}
