package soak

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/foretick/foretick"
	urban "github.com/foretick/foretick/examples/urban-dm/game"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/net/play"
)

var grid = flag.Bool("grid", false, "run the whole grid of loss by round trip, and print its tables")

const (
	ms   = time.Millisecond
	bout = 30 * time.Second
	// outage is how long one player is cut off, once the bout has been measured.
	outage = time.Second
)

// goodLink is that of the three bots whose link does not vary.
var goodLink = nettest.Link{RTT: 40 * ms, Jitter: 2 * ms}

// A cell is what one bot met, or the worst of several.
type cell struct {
	corrections float64 // in 1,000 ticks; under rollback, the ticks resimulated in each
	stalled     float64 // the share of the time
	delay       time.Duration
	recovery    time.Duration
	shots       int
	resolved    int
	lost        int
}

func (c *cell) add(model foretick.Model, before, after foretick.PlayerReport, ticks float64) {
	corrections := 1000 * float64(after.Corrections-before.Corrections) / ticks
	if model == foretick.Rollback {
		corrections = float64(after.ResimulatedTicks-before.ResimulatedTicks) / ticks
	}
	c.corrections = max(c.corrections, corrections)
	// A peer may make up the ticks that it has stalled for, or lose them.
	c.stalled = max(c.stalled, 1-float64(after.Ticks-before.Ticks)/ticks, float64(after.StalledTicks-before.StalledTicks)/ticks)
	c.delay = max(c.delay, time.Duration(after.InputDelayTicks)*time.Second/60)
	c.lost += after.PacketsLost
}

func (c cell) resolvedShare() float64 { return float64(c.resolved) / float64(max(c.shots, 1)) }

// worse has the worse of each figure.
func (c cell) worse(o cell) cell {
	if c.shots == 0 || o.resolvedShare() < c.resolvedShare() {
		c.shots, c.resolved = o.shots, o.resolved
	}
	c.corrections, c.stalled = max(c.corrections, o.corrections), max(c.stalled, o.stalled)
	c.delay, c.recovery = max(c.delay, o.delay), max(c.recovery, o.recovery)
	return c
}

// measure has one bot on a link fight three on good ones. The others' recovery is how long they stall for in its outage.
func measure(t *testing.T, model foretick.Model, link nettest.Link, length time.Duration) (own, others cell) {
	settings := foretick.WithSettings(urban.Settings{RoundSeconds: 600, ScoreLimit: 200})
	nettest.Run(t, urban.New, nettest.Config{Model: model, Settings: settings}, func(_ *testing.T, m *nettest.Match) {
		bots := []*nettest.Client{m.Join(link), m.Join(goodLink), m.Join(goodLink), m.Join(goodLink)}
		cells := []*cell{&own, &others, &others, &others}
		for _, b := range bots {
			b.Bot(foretick.Fight)
		}
		m.Ready()
		m.Run(3 * time.Second)
		var before []foretick.PlayerReport
		for _, b := range bots {
			before = append(before, b.Report())
		}
		m.Run(length)
		for i, b := range bots {
			cells[i].add(model, before[i], b.Report(), length.Seconds()*60)
			b.Bot(foretick.Walk)
		}
		m.Run(2 * time.Second)
		for i, b := range bots {
			cells[i].shots += b.Report().Shots
			cells[i].resolved += b.Report().ShotsResolved
		}
		stalled := bots[1].Report().StalledTicks
		own.recovery = recovery(m, bots[0])
		others.recovery = time.Duration(bots[1].Report().StalledTicks-stalled) * time.Second / 60
	})
	return own, others
}

// recovery is how long after an outage a player again takes part in the present: by a snapshot that needs
// no correction, by an input that is in time, or where all wait by a tick after the one that it stalled on.
func recovery(m *nettest.Match, c *nettest.Client) time.Duration {
	c.Partition(true)
	m.Run(outage)
	c.Partition(false)
	healed, last, tick := time.Now(), c.Report(), m.Tick()
	late, lateOn := m.Report().Server.LateInputs, tick
	m.RunUntil(time.Minute, func() bool {
		r, was := c.Report(), last
		last = r
		switch m.Model() {
		case foretick.Server:
			return c.Status().State == play.Playing && r.SnapshotsCompared > was.SnapshotsCompared && r.Resimulations == was.Resimulations && r.LateInputs == was.LateInputs
		case foretick.Rollback:
			if n := m.Report().Server.LateInputs; n > late {
				late, lateOn = n, m.Tick()
			}
			return m.Tick() > lateOn+3
		}
		return m.Tick() > tick+foretick.Tick(r.InputDelayTicks)+8 && !c.Status().Stalled
	})
	took := time.Since(healed)
	m.RequireConverged()
	return took
}

func (c cell) grade(model foretick.Model) string {
	within := func(corrections, stalled, resolved float64, delay, recovery time.Duration) bool {
		return (model != foretick.Server || c.corrections <= corrections) && c.stalled <= stalled && c.resolvedShare() >= resolved && c.delay <= delay && c.recovery <= recovery
	}
	switch {
	case within(10, 0.01, 0.98, 100*ms, time.Second):
		return "good"
	case within(30, 0.05, 0.9, 200*ms, 2*time.Second):
		return "fair"
	}
	return "**poor**"
}

func (c cell) describe(model foretick.Model) string {
	figures := fmt.Sprintf("%d ms, %.0f%%", c.delay.Milliseconds(), 100*c.stalled)
	switch model {
	case foretick.Server:
		figures = fmt.Sprintf("%.0f", c.corrections)
	case foretick.Rollback:
		figures += fmt.Sprintf(", %.1f", c.corrections)
	}
	return fmt.Sprintf("%s: %s, %.1f s, %.0f%%", c.grade(model), figures, c.recovery.Seconds(), 100*c.resolvedShare())
}

func TestGrid(t *testing.T) {
	if !*grid {
		t.Skip("it takes minutes; give -grid")
	}
	models, losses, trips := foretick.Models()[1:], []float64{0, 0.05, 0.1, 0.2}, []time.Duration{0, 50 * ms, 100 * ms, 200 * ms, 300 * ms}
	progress := progressbar.NewOptions(len(models)*len(losses)*len(trips), progressbar.OptionSetWriter(os.Stderr), progressbar.OptionShowCount())
	var out strings.Builder
	for _, model := range models {
		fmt.Fprintf(&out, "\n| `%s` | no loss | 5%% | 10%% | 20%% |\n|---|---|---|---|---|\n", model)
		var worst cell
		for _, rtt := range trips {
			fmt.Fprintf(&out, "| %d ms |", rtt.Milliseconds())
			for _, loss := range losses {
				c, others := measure(t, model, nettest.Link{RTT: rtt, Jitter: rtt / 20, Loss: loss}, bout)
				worst = worst.worse(others)
				if c.shots == 0 || (c.lost > 0) != (loss > 0) {
					t.Errorf("%s at %v and %v: %+v proves nothing", model, rtt, loss, c)
				}
				fmt.Fprintf(&out, " %s |", c.describe(model))
				_ = progress.Add(1) // it only draws
			}
			out.WriteString("\n")
		}
		fmt.Fprintf(&out, "\nThe others, at worst: %s\n", worst.describe(model))
	}
	fmt.Print("\n", &out)
}

func TestTheGradesTellAGoodLinkFromABadOne(t *testing.T) {
	if testing.Short() {
		t.Skip("it plays two matches")
	}
	good, _ := measure(t, foretick.Lockstep, nettest.Link{RTT: 20 * ms}, 2*time.Second)
	bad, _ := measure(t, foretick.Lockstep, nettest.Link{RTT: 300 * ms, Loss: 0.2}, 2*time.Second)
	if good.delay > 100*ms || good.stalled > 0.01 || bad.grade(foretick.Lockstep) != "**poor**" || bad.lost == 0 {
		t.Errorf("got %+v and %+v", good, bad)
	}
}
