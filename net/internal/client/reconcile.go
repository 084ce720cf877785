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

// reconcile compares the newest whole state of the predicted set with what was
// predicted for its tick. If they differ it starts again from there.
func (c *Client) reconcile() {
	l, tick, r := c.loop, c.mirror.OwnComplete, &c.meter.Shared
	if tick <= c.reconciled || tick+engine.LogTicks <= l.Tick {
		return
	}
	c.reconciled = tick
	wrong, compared := c.predictions.Check(tick)
	c.predicted = slices.DeleteFunc(c.predicted, func(cmd engine.Command) bool { return cmd.Tick <= tick })
	c.predictions.Accept(tick)
	present := l.Tick
	var moved []engine.Correction
	if compared && len(wrong) == 0 {
		c.mirror.Apply()
	} else {
		moved = sim.Correct(l, tick, nil, c.predictions.Restore, c.step)
	}
	if !compared {
		return
	}
	r.SnapshotsCompared++
	if len(wrong) > 0 {
		r.Resimulations++
		c.meter.Corrected(l, int(present-tick), moved)
	}
	var simulated []foretick.Misprediction
	if len(moved) > 0 || slices.ContainsFunc(wrong, replica.Difference.Simulated) {
		simulated = c.noteCorrection(wrong)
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
