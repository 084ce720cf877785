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

// A cell is what the worst of four fighting bots met on one kind of link.
type cell struct {
	corrections float64 // in 1,000 ticks; under rollback, the ticks resimulated in each
	stalled     float64 // the share of the time
	delay       time.Duration
	recovery    time.Duration
	shots       int
	resolved    float64 // the share of them, over all four
	lost        int
}

func measure(t *testing.T, model foretick.Model, link nettest.Link, length time.Duration) (c cell) {
	settings := foretick.WithSettings(urban.Settings{RoundSeconds: 600, ScoreLimit: 200})
	nettest.Run(t, urban.New, nettest.Config{Model: model, Settings: settings}, func(_ *testing.T, m *nettest.Match) {
		var bots [4]*nettest.Client
		var before [4]foretick.PlayerReport
		for i := range bots {
			bots[i] = m.Join(link)
			bots[i].Bot(foretick.Fight)
		}
		m.Ready()
		m.Run(3 * time.Second)
		for i, b := range bots {
			before[i] = b.Report()
		}
		m.Run(length)
		ticks, resolved := length.Seconds()*60, 0
		for i, b := range bots {
			r := b.Report()
			c.corrections = max(c.corrections, 1000*float64(r.Corrections-before[i].Corrections)/ticks)
			c.stalled, c.delay = max(c.stalled, 1-float64(r.Ticks-before[i].Ticks)/ticks), max(c.delay, time.Duration(r.InputDelayTicks)*time.Second/60)
			if c.lost += r.PacketsLost; model == foretick.Rollback {
				c.corrections = max(c.corrections, float64(r.ResimulatedTicks-before[i].ResimulatedTicks)/ticks)
			}
			b.Bot(foretick.Walk)
		}
		m.Run(2 * time.Second)
		for _, b := range bots {
			c.shots, resolved = c.shots+b.Report().Shots, resolved+b.Report().ShotsResolved
		}
		c.resolved, c.recovery = float64(resolved)/float64(max(c.shots, 1)), recovery(m, bots[0])
	})
	return c
}

// recovery is how long after an outage a player again confirms the present: by a snapshot
// that needs no correction, or among peers by a tick after the one that it stalled on.
func recovery(m *nettest.Match, c *nettest.Client) time.Duration {
	c.Partition(true)
	m.Run(outage)
	c.Partition(false)
	healed, last, tick := time.Now(), c.Report(), m.Tick()
	m.RunUntil(time.Minute, func() bool {
		r, was := c.Report(), last
		if last = r; m.Model().Peers() {
			return m.Tick() > tick+foretick.Tick(r.InputDelayTicks)+8 && !c.Status().Stalled
		}
		return c.Status().State == play.Playing && r.SnapshotsCompared > was.SnapshotsCompared && r.Resimulations == was.Resimulations && r.LateInputs == was.LateInputs
	})
	took := time.Since(healed)
	m.RequireConverged()
	return took
}

func (c cell) grade(model foretick.Model) string {
	within := func(corrections, stalled, resolved float64, delay, recovery time.Duration) bool {
		return (model != foretick.Server || c.corrections <= corrections) && c.stalled <= stalled && c.resolved >= resolved && c.delay <= delay && c.recovery <= recovery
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
	return fmt.Sprintf("%s: %s, %.1f s, %.0f%%", c.grade(model), figures, c.recovery.Seconds(), 100*c.resolved)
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
		for _, rtt := range trips {
			fmt.Fprintf(&out, "| %d ms |", rtt.Milliseconds())
			for _, loss := range losses {
				c := measure(t, model, nettest.Link{RTT: rtt, Jitter: rtt / 20, Loss: loss}, bout)
				if c.shots == 0 || (c.lost > 0) != (loss > 0) {
					t.Errorf("%s at %v and %v: %+v proves nothing", model, rtt, loss, c)
				}
				fmt.Fprintf(&out, " %s |", c.describe(model))
				_ = progress.Add(1) // it only draws
			}
			out.WriteString("\n")
		}
	}
	fmt.Print("\n", &out)
}

func TestTheGradesTellAGoodLinkFromABadOne(t *testing.T) {
	if testing.Short() {
		t.Skip("it plays two matches")
	}
	good := measure(t, foretick.Lockstep, nettest.Link{RTT: 20 * ms}, 2*time.Second)
	bad := measure(t, foretick.Lockstep, nettest.Link{RTT: 300 * ms, Loss: 0.2}, 2*time.Second)
	if good.delay > 100*ms || good.stalled > 0.01 || bad.grade(foretick.Lockstep) != "**poor**" || bad.lost == 0 {
		t.Errorf("got %+v and %+v", good, bad)
	}
}
