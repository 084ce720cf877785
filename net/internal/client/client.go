// Package client is the predicting client of the server model.
package client

import (
	"maps"
	"math"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/bitio"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/sim"
	"github.com/foretick/foretick/net/internal/clock"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/probe"
	"github.com/foretick/foretick/net/internal/replica"
	"github.com/foretick/foretick/net/internal/stats"
	"github.com/foretick/foretick/net/internal/wire"
)

const (
	// maxBurst is the most ticks that one update samples. Those before it pass
	// with the last input held, as they do on the server.
	maxBurst = 30
	// maxLead is how many ticks a client runs past the last that it has heard of. Its own
	// clock never goes back, so it would stand still for as long if the server had stalled.
	maxLead = engine.LogTicks * 5 / 8
	// sleep is the time between two updates after which the server may have stood still too.
	sleep = time.Second
	// lossMemory is how long after losing a snapshot a client draws further back.
	lossMemory = 10 * time.Second
)

// A Client predicts what its players own and what it is asked to as a viewer, and interpolates the rest.
type Client struct {
	stepping []engine.Command // of the tick being stepped for the first time

	uplink      *match.Uplink
	plan        *match.Plan
	options     match.Options
	loop        *engine.Loop
	mirror      *replica.Mirror
	predictions *replica.Predictions
	meter       *stats.Meter
	probe       probe.Probe // nil with no inspector
	losses      probe.LossCount

	id      engine.ConnID
	origin  time.Time
	stepped time.Time
	every   engine.Tick
	heard   engine.Tick // the newest tick of any message
	lostAt  engine.Tick // when a snapshot was last missed
	unsent  int         // entities that the server has yet to send
	loaded  bool
	// final is the tick of the world's last snapshot, once that has begun to come.
	final  engine.Tick
	cursor sim.Cursor // after the last reliable event
	drift  drift
	// sampled is set once it has sent an input, and lateBefore counts those that
	// were late on earlier connections.
	sampled    bool
	lateBefore int

	// up is the server's clock when a packet arrives less ours when it left, and
	// down the server's when one leaves less ours when it arrives.
	up, down    clock.Offset
	pacer, view clock.Pacer
	lateness    clock.Peak // how long after its time a tick runs, for want of an update
	margin      float64
	delay       float64
	sentAt      [engine.LogTicks]stamp
	reconciled  engine.Tick
	eventsDone  engine.Tick // every event that could have been predicted is known up to here

	predicted []engine.Command // until their ticks are reconciled
	remote    remoteInputs
	held      []engine.Event
	heldBytes int
	wrong     []foretick.Misprediction

	frame    engine.Frame
	output   engine.Output
	writer   bitio.Writer
	out      outgoing
	commands map[string]int
	events   map[string]int
}

type stamp struct {
	tick engine.Tick
	at   float64
}

// New makes a client of a world that has just been built.
func New(now time.Time, l *engine.Loop, u *match.Uplink, o match.Options) *Client {
	p := u.Plan.Profile
	c := &Client{
		uplink: u, meter: u.Meter, lateBefore: u.Meter.Shared.LateInputs, plan: u.Plan, options: o, loop: l,
		mirror: replica.NewMirror(l, p, o.Profiling()), origin: now, every: engine.Tick(p.TickRate / p.SendRate), cursor: u.Before.Heard,
	}
	c.predictions = replica.NewPredictions(c.mirror)
	c.remote.def = l.Def
	l.Remote, l.Predictor = c.mirror, c.reconcile
	return c
}

// Loop is the client's world.
func (c *Client) Loop() *engine.Loop { return c.loop }

// Welcome starts the client. A new host may be at an earlier tick than the last one was.
func (c *Client) Welcome(w *wire.Welcome) {
	c.id, c.heard = w.Conn, w.Tick
	if c.cursor.Tick > w.Tick {
		c.cursor = sim.After(w.Tick)
	}
	if before := c.uplink.Before.Loop; before != nil {
		c.loop.RememberEvents(before, w.Tick)
	}
	c.uplink.Before = match.Memory{}
}

// Memory is what the next copy of this world needs.
func (c *Client) Memory() match.Memory {
	if c.id == 0 {
		return c.uplink.Before
	}
	return match.Memory{Loop: c.loop, Heard: c.cursor}
}

// Log is nil, since a server's successor has all that it needs from the server.
func (c *Client) Log() []byte { return nil }

// Follow is false: each host has its own account of what a client has, so the world is built again.
func (c *Client) Follow() bool { return false }

// Complete reports whether the client has had the world's last tick.
func (c *Client) Complete() bool { return c.final != 0 }

// Close leaves the world as the server last had it.
func (c *Client) Close(match.State) {
	if c.final != 0 && c.mirror.OwnComplete == c.final {
		c.predictions.Check(c.final)
		c.predictions.Accept(c.final)
		sim.Rewind(c.loop, c.final, nil, c.predictions.Restore)
		c.mirror.View = float64(c.final)
	}
	c.mirror.ApplyAll()
	c.release(true)
}

// Alpha is how far the present lies between the last two ticks.
func (c *Client) Alpha() float64 { return max(0, min(1, c.pacer.Now-float64(c.loop.Tick))) }

// Conn is the id that the server knows this client by.
func (c *Client) Conn() engine.ConnID { return c.id }

// Mirror is what the client knows of the server's world.
func (c *Client) Mirror() *replica.Mirror { return c.mirror }

func (c *Client) local(t time.Time) float64 { return c.plan.Ticks(t.Sub(c.origin)) }

// Next is when Step should next be called.
func (c *Client) Next(now time.Time) time.Time {
	if c.loop.Tick == 0 {
		return now.Add(c.plan.Duration(0.5))
	}
	return now.Add(c.plan.Duration(max(0.05, min(1, float64(c.loop.Tick+1)-c.pacer.Now))))
}

// Step runs the ticks that are due, once the messages have been given to Receive.
func (c *Client) Step(now time.Time) {
	c.mirror.Apply()
	c.wake(now)
	switch {
	case c.final != 0:
	case c.mirror.OwnComplete == 0:
		c.sendInputs(now, 0, nil)
	default:
		c.loop.Run(engine.Receive)
		c.pace(c.local(now))
		c.advance(now)
		c.view.Advance(c.local(now), c.local(now)+c.down.Mean-c.delay)
		c.mirror.View = math.Floor(min(c.view.Now, float64(c.mirror.Newest))*engine.LagUnits) / engine.LagUnits
		c.release(false)
	}
}

// wake forgets how the clocks stood, if this machine has slept and the server has not gone on meanwhile.
func (c *Client) wake(now time.Time) {
	slept, offset := now.Sub(c.stepped) > sleep, float64(c.heard)-c.local(now)
	c.stepped = now
	if slept && c.down.Known() && offset < c.down.Mean-c.plan.Ticks(sleep) {
		c.up, c.down = clock.Offset{}, clock.Offset{Mean: offset}
		clear(c.sentAt[:])
	}
}

// pace aims the simulation so that each input reaches the server just in time.
func (c *Client) pace(local float64) {
	stats := c.uplink.Conn.Stats()
	offset := c.up.Mean
	if !c.up.Known() {
		offset = c.down.Mean + c.plan.Ticks(stats.RTT)
	}
	// Until the link is known, assume the worst: early inputs cost less than late ones.
	c.margin = clock.Margin(max(c.up.Deviation, c.down.Deviation), stats.Loss) + c.up.Doubt()*(0.5+c.plan.Ticks(stats.RTT)/3)
	lead := c.margin + float64(c.lateness)
	lossy := c.lostAt != 0 && c.heard < c.lostAt+c.loop.Ticks(lossMemory)
	c.delay = clock.Delay(float64(c.every), c.down.Deviation, lossy, c.plan.Ticks(match.ViewAllowance)-lead-1)
	c.pacer.Advance(local, min(local+offset+lead, float64(c.heard+maxLead)))
	c.loop.Latency = max(offset-c.down.Mean, 0) / 2
	c.loop.Ahead = c.pacer.Now - (local + c.down.Mean + c.loop.Latency)
}

// advance runs the ticks that are due.
func (c *Client) advance(now time.Time) {
	l, due := c.loop, engine.Tick(max(c.pacer.Now, 0))
	if !c.up.Known() && !c.sampled || due > l.Tick+maxBurst {
		// The server has run, or will run, these ticks without us.
		if due > l.Tick+engine.LogTicks/2 {
			l.Seek(due - 1)
		}
		for l.Tick+1 < due {
			c.step(l.Tick + 1)
		}
	} else if due > l.Tick {
		c.lateness.Add(min(c.pacer.Now-float64(l.Tick+1), float64(c.lateness)+1))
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
		c.tellTick(commands)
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
	return c.options.Seam.Lag(lag)
}

// step simulates a tick from the logs, whether for the first time or again.
func (c *Client) step(tick engine.Tick) {
	f := &c.frame
	f.Reset(tick)
	for _, s := range c.loop.Seats {
		value, _ := s.Log.Held(tick)
		f.Inputs = append(f.Inputs, engine.PlayerInput{Player: s.Player, Value: value})
	}
	c.remote.addTo(f, c.loop)
	for _, cmd := range c.predicted {
		if cmd.Lag = 0; cmd.Tick == tick {
			f.Commands = append(f.Commands, cmd)
		}
	}
	c.loop.Step(f, &c.output)
	c.predictions.Note()
	c.loop.Guess(&c.output)
}

// Report fills in what only a client counts.
func (c *Client) Report(r *foretick.Report) {
	c.meter.Shared.InterpolationMillis = math.Round(c.delay * c.loop.Dt * 1000)
	r.Systems = stats.Systems(c.loop)
	if r.Traffic = c.mirror.Traffic(); r.Traffic != nil {
		r.Traffic.Commands, r.Traffic.Events = maps.Clone(c.commands), maps.Clone(c.events)
		stats.AddForwarded(r.Traffic, c.remote.bits)
	}
}
