package client

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
)

const (
	// Predictions are steadily wrong after driftWindows in a row in which at least two
	// snapshots in five were corrected, and late inputs explain under a tenth of that.
	driftWindow  = 3 * time.Second
	driftWindows = 2
)

// A drift notices predictions that are steadily wrong on a sound link, as they are when two
// builds have the same data and other rules.
type drift struct {
	from                engine.Tick
	compared, corrected int
	lateBefore          int
	fields              map[string]int
	bad                 int // windows in a row
	logged              bool
}

// add counts one comparison, with the fields that differed.
func (d *drift) add(wrong []foretick.Misprediction) {
	d.compared++
	if len(wrong) == 0 {
		return
	}
	d.corrected++
	if d.fields == nil {
		d.fields = map[string]int{}
	}
	for _, w := range wrong {
		if w.Field != "" {
			d.fields[w.Component+"."+w.Field]++
		}
	}
}

// judge ends a window, at whose end so many inputs have been late in all. If predictions are
// steadily wrong it returns the field that was most often, and on how many snapshots in a hundred.
func (d *drift) judge(late int) (field string, percent int) {
	steady := len(d.fields) > 0 && 5*d.corrected >= 2*d.compared && 10*(late-d.lateBefore) < d.corrected
	d.bad++
	if !steady {
		d.bad = 0
	}
	if d.bad >= driftWindows {
		field = slices.MaxFunc(slices.Sorted(maps.Keys(d.fields)), func(a, b string) int { return d.fields[a] - d.fields[b] })
		percent = 100 * d.corrected / d.compared
	}
	*d = drift{lateBefore: late, bad: d.bad, logged: d.logged}
	return field, percent
}

// watchDrift is for a game that declares no version, and so cannot be refused for it.
func (c *Client) watchDrift(tick engine.Tick, wrong []foretick.Misprediction) {
	d := &c.drift
	if c.loop.Def.Version != "" || c.options.Build == "" {
		return
	}
	if d.from == 0 {
		d.from = tick
	}
	d.add(wrong)
	if tick < d.from+c.loop.Ticks(driftWindow) {
		return
	}
	field, percent := d.judge(c.meter.Shared.LateInputs)
	if field == "" {
		c.uplink.Warning = ""
		return
	}
	if c.uplink.Warning == "" {
		c.uplink.Warning = driftWarning(field, c.options.Build, c.plan.Build)
	}
	if !d.logged {
		d.logged = true
		c.options.Log.Warn("predictions are steadily wrong on a sound link; either the player touches something that is not predicted, or the builds' rules differ and need a version from Game.SetVersion",
			"field", field, "percent", percent, "build", c.options.Build, "host_build", c.plan.Build)
	}
}

func driftWarning(field, build, hostBuild string) string {
	cause := fmt.Sprintf("The rules may differ: this build is %s, and the host's is %s.", build, hostBuild)
	if build == hostBuild {
		cause = fmt.Sprintf("This build and the host's are both %s, so what is predicted may touch or be joined to something that is not, or the rules may read something that differs between them.", build)
	}
	return field + " is steadily mispredicted, and the link is sound. " + cause
}
