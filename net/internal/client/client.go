// Package client is the predicting client of the server model.
package client

import (
	"maps"
	"math"
	"slices"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/bitio"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/clock"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/replica"
)

const (
	// maxBurst is the most ticks that one update samples. Those before it pass
	// with the last input held, as they do on the server.
	maxBurst = 30
	// lossMemory is how long after losing a snapshot a client draws further back.
	lossMemory = 10 * time.Second
	// keptMispredictions is how many of the latest can be asked for.
	keptMispredictions = 256
)

// A Client predicts what its players own, and interpolates the rest.
type Client struct {
	stepping []engine.Command // of the tick being stepped for the first time

	guest       *match.Guest
	plan        *match.Plan
	options     match.Options
	loop        *engine.Loop
	mirror      *replica.Mirror
	predictions *replica.Predictions
	meter       *match.Meter

	id     engine.ConnID
	origin time.Time
	every  engine.Tick
	heard  engine.Tick // the newest tick of any message
	lostAt engine.Tick // when a snapshot was last missed
	unsent int         // entities that the server has yet to send
	loaded bool
	// sampled is set once it has sent an input, and lateBefore counts those that
	// were late on earlier connections.
	sampled    bool
	lateBefore int

	// up is the server's clock when a packet arrives less ours when it left, and
	// down the server's when one leaves less ours when it arrives.
	up, down   clock.Offset
	sim, view  clock.Pacer
	lateness   clock.Peak // how long after its time a tick runs, for want of an update
	margin     float64
	delay      float64
	sentAt     [engine.LogTicks]stamp
	reconciled engine.Tick
	eventsDone engine.Tick // every event that could have been predicted is known up to here

	predicted []engine.Command // until their ticks are reconciled
	held      []engine.Event
	pieces    [4]pieces
	wrong     []foretick.Misprediction

	frame    engine.Frame
	output   engine.Output
	writer   bitio.Writer
	commands map[string]int
	events   map[string]int
}

type stamp struct {
	tick engine.Tick
	at   float64
}

// New builds the world of the match that g was offered, and says that it is ready.
func New(now time.Time, game *engine.Game, g *match.Guest, o match.Options) (*Client, error) {
	l, err := o.NewLoop(game, g.Plan.Setup(g.Map), true)
	if err != nil {
		return nil, err
	}
	p := g.Plan.Profile
	c := &Client{guest: g, meter: &g.Meter, lateBefore: g.Meter.Shared.LateInputs, plan: g.Plan, options: o, loop: l, mirror: replica.NewMirror(l, p, o.Profile), origin: now, every: engine.Tick(p.TickRate / p.SendRate)}
	c.predictions = replica.NewPredictions(c.mirror)
	l.Remote, l.Predictor = c.mirror, c.reconcile
	g.Ready()
	return c, nil
}

// Loop implements match.Node.
func (c *Client) Loop() *engine.Loop { return c.loop }

// State implements match.Node.
func (c *Client) State() *match.State { return &c.guest.State }

// Close implements match.Node.
func (c *Client) Close(now time.Time) { c.guest.Close(now) }

// Alpha implements match.Viewer.
func (c *Client) Alpha() float64 { return max(0, min(1, c.sim.Now-float64(c.loop.Tick))) }

// Conn is the id that the server knows this client by.
func (c *Client) Conn() engine.ConnID { return c.id }

// Mirror is what the client knows of the server's world.
func (c *Client) Mirror() *replica.Mirror { return c.mirror }

// Mispredictions lists the latest, oldest first.
func (c *Client) Mispredictions() []foretick.Misprediction { return slices.Clone(c.wrong) }

func (c *Client) local(t time.Time) float64 { return c.plan.Ticks(t.Sub(c.origin)) }

// Next implements match.Node.
func (c *Client) Next(now time.Time) time.Time {
	if c.loop.Tick == 0 {
		return now.Add(c.plan.Duration(0.5))
	}
	return now.Add(c.plan.Duration(max(0.05, min(1, float64(c.loop.Tick+1)-c.sim.Now))))
}

// Update implements match.Node.
func (c *Client) Update(now time.Time) {
	c.receive(now)
	c.mirror.Apply()
	if c.guest.State.Stage == match.Ended {
		c.release(true)
		return
	}
	if c.mirror.OwnComplete != 0 {
		c.loop.Run(engine.Receive)
		c.pace(c.local(now))
		c.advance(now)
		c.view.Advance(c.local(now), c.local(now)+c.down.Mean-c.delay)
		c.mirror.View = math.Floor(min(c.view.Now, float64(c.mirror.Newest))*engine.LagUnits) / engine.LagUnits
		c.release(false)
	} else if c.id != 0 {
		c.sendInputs(now, 0, nil)
	}
	c.guest.Flush(now)
}

// pace aims the simulation so that each input reaches the server just in time.
func (c *Client) pace(local float64) {
	stats := c.guest.Conn.Stats()
	offset := c.up.Mean
	if !c.up.Known() {
		offset = c.down.Mean + c.plan.Ticks(stats.RTT)
	}
	// Until the link is known, assume the worst: early inputs cost less than late ones.
	c.margin = clock.Margin(max(c.up.Deviation, c.down.Deviation), stats.Loss) + c.up.Doubt()*(0.5+c.plan.Ticks(stats.RTT)/3)
	lead := c.margin + float64(c.lateness)
	lossy := c.lostAt != 0 && c.heard < c.lostAt+c.loop.Ticks(lossMemory)
	c.delay = clock.Delay(float64(c.every), c.down.Deviation, lossy, c.plan.Ticks(match.ViewAllowance)-lead-1)
	c.sim.Advance(local, local+offset+lead)
	c.loop.Latency = max(offset-c.down.Mean, 0) / 2
	c.loop.Ahead = c.sim.Now - (local + c.down.Mean + c.loop.Latency)
}

// advance runs the ticks that are due.
func (c *Client) advance(now time.Time) {
	l, due := c.loop, engine.Tick(max(c.sim.Now, 0))
	if !c.up.Known() && !c.sampled || due > l.Tick+maxBurst {
		// The server has run, or will run, these ticks without us.
		if due > l.Tick+engine.LogTicks/2 {
			l.Seek(due - 1)
		}
		for l.Tick+1 < due {
			c.step(l.Tick + 1)
		}
	} else if due > l.Tick {
		c.lateness.Add(min(c.sim.Now-float64(l.Tick+1), float64(c.lateness)+1))
	}
	for l.Tick < due {
		tick := l.Tick + 1
		commands := l.Sample(tick, c.lag(tick))
		for _, cmd := range commands {
			if cmd.Kind < len(l.Def.Commands) && l.Def.Commands[cmd.Kind].Predicted {
				cmd.Conn = c.id
				c.predicted = append(c.predicted, cmd)
			}
		}
		c.stepping = commands
		c.step(tick)
		c.stepping = nil
		c.meter.Ticked(l)
		c.sampled = true
		l.Run(engine.Send)
		c.sendInputs(now, tick, commands)
	}
}

// lag is how far behind tick the last frame was drawn.
func (c *Client) lag(tick engine.Tick) engine.Lag {
	lag := engine.NoLag
	if c.mirror.View > 0 {
		lag = engine.Lag(max(0, min((float64(tick)-c.mirror.View)*engine.LagUnits, float64(engine.NoLag-1))))
	}
	if claim := c.options.Probe.Lag; claim != nil {
		return claim(lag)
	}
	return lag
}

// step simulates a tick from the logs, whether for the first time or again.
func (c *Client) step(tick engine.Tick) {
	f := &c.frame
	f.Reset(tick)
	for _, s := range c.loop.Seats {
		value, _ := s.Log.Held(tick)
		f.Inputs = append(f.Inputs, engine.PlayerInput{Player: s.Player, Value: value})
	}
	for _, cmd := range c.predicted {
		if cmd.Lag = 0; cmd.Tick == tick {
			f.Commands = append(f.Commands, cmd)
		}
	}
	c.loop.Step(f, &c.output)
	c.predictions.Note()
	c.loop.Guess(&c.output)
}

// reconcile compares the newest whole state of the predicted set with what was
// predicted for its tick. If they differ it starts again from there.
func (c *Client) reconcile() {
	l, tick, r := c.loop, c.mirror.OwnComplete, &c.meter.Shared
	if tick <= c.reconciled || tick+engine.LogTicks <= l.Tick {
		return
	}
	c.reconciled = tick
	known := len(c.wrong)
	compared, differs := c.predictions.Check(tick, &c.wrong)
	if compared {
		r.SnapshotsCompared++
	}
	if len(c.wrong) > known {
		r.Corrections++
		c.wrong = slices.Delete(c.wrong, 0, max(0, len(c.wrong)-keptMispredictions))
	}
	c.predicted = slices.DeleteFunc(c.predicted, func(cmd engine.Command) bool { return cmd.Tick <= tick })
	c.predictions.Accept(tick)
	if !differs {
		c.mirror.Apply()
		return
	}
	present := l.Tick
	moved := l.Correct(func() {
		l.World.Rewind(nil, func() {
			c.predictions.Restore()
			for l.Seek(tick); l.Tick < present; {
				c.step(l.Tick + 1)
			}
		})
	})
	if compared {
		r.Resimulations++
		c.meter.Corrected(l, int(present-tick), moved)
	}
}

// Report implements match.Node.
func (c *Client) Report(r *foretick.Report) {
	c.meter.Shared.InterpolationMillis = math.Round(c.delay * c.loop.Dt * 1000)
	c.meter.Report(r, c.loop, c.guest.Players, &c.guest.State, c.guest)
	r.Systems = match.Systems(c.loop)
	if r.Traffic = c.mirror.Traffic(); r.Traffic != nil {
		r.Traffic.Commands, r.Traffic.Events = maps.Clone(c.commands), maps.Clone(c.events)
	}
}
