package session

import (
	"errors"
	"time"

	"github.com/foretick/foretick/net/internal/admit"
	"github.com/foretick/foretick/net/internal/background"
	"github.com/foretick/foretick/net/internal/client"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/peer"
	"github.com/foretick/foretick/net/internal/probe"
	"github.com/foretick/foretick/net/internal/wire"
)

// A Copy is a guest's copy of the match's world: a server's client, or a peer.
type Copy interface {
	visible
	Welcome(*wire.Welcome)
	Receive(now time.Time, m *wire.Message)
	Step(now time.Time)
	Next(now time.Time) time.Time
	// Complete reports whether it has had the world's last tick.
	Complete() bool
	Close(end match.State)
	// Memory is what the next copy of the same world needs.
	Memory() match.Memory
	// Log goes with a vote, and Follow reports whether the copy can go on under the host who is elected.
	Log() []byte
	Follow() bool
}

func (p *Player) takeOffer(now time.Time) {
	if p.guest.Plan.Migrates && !p.AtHome() {
		p.standby.Listen()
	}
	p.standby.Serve(now, p.guest.Conn)
	end := match.Finished(match.Rebuilt)
	if p.guest.World != p.worldID {
		end = match.Finished(match.Travelled)
	}
	p.closeWorld(now, end, true)
	if p.guest.World != p.worldID {
		p.memory = match.Memory{}
		p.writeOff()
	}
	p.build(now)
}

// writeOff is for a world that is over. It reports the events of any last ticks that never came.
func (p *Player) writeOff() {
	if p.owed {
		p.uplink.MayHaveMissedEvents(p.current.Loop().Def, p.config.Options.Log)
	}
	p.owed = false
}

// closeWorld retires the present copy, if there is one. With catchUp, what has come for it still counts.
func (p *Player) closeWorld(now time.Time, end match.State, catchUp bool) {
	w, u := p.world, p.uplink
	if w == nil {
		return
	}
	if catchUp && p.welcomed && p.crashed == nil && u.State.Stage != match.Ended {
		w.Step(now)
	}
	w.Close(end)
	p.drawn.Close(end.Reason)
	p.world, p.memory = nil, w.Memory()
	p.owed = p.owed && !w.Complete()
	if u.State.Err != nil || u.State.Stage == match.Ended && end.Reason != match.Rebuilt {
		p.guest.End(now, u.State)
	}
	p.retire()
}

// build starts to build the offered world.
func (p *Player) build(now time.Time) {
	if p.ended() {
		return
	}
	c, plan, g := p.config, p.guest.Plan, p.game
	p.game = nil
	p.building = background.Start(c.Run, func() (b built) {
		defer c.catch(&b.err)
		if g == nil {
			g = c.NewGame()
		}
		files, err := c.Files.Load(g.Def(), plan)
		if err != nil {
			return built{err: err}
		}
		b.world, b.err = c.Options.NewSim(g, plan.Setup(files), !plan.Model.Peers())
		return b
	})
	p.takeBuilt(now)
}

func (p *Player) takeBuilt(now time.Time) {
	b, done := p.building.Result()
	if !done {
		return
	}
	p.building = nil
	if b.err == nil {
		b.err = p.open(now, b)
	}
	switch {
	case errors.Is(b.err, admit.ErrLacking):
		p.guest.Download()
	case b.err != nil:
		p.guest.End(now, match.Failed(b.err))
	default:
		p.guest.Ready(wire.Ready{Heard: p.memory.Heard, Holds: p.memory.Holds})
		p.memory = match.Memory{}
	}
}

func (p *Player) open(now time.Time, b built) error {
	g, o := p.guest, p.config.Options
	u := &match.Uplink{Plan: g.Plan, Conn: g.Conn, Meter: &p.meter, State: match.State{Stage: match.Loading}, Before: p.memory}
	var world Copy
	switch {
	case g.Plan.Model.Peers():
		own, err := peer.New(b.world, u, o)
		if err != nil {
			return err
		}
		world = own
	case o.Archive.Replays():
		return errors.New("cannot record: a client sees only part of a server's world; record on the server, or record states (-record-state)")
	default:
		var err error
		if p.drawn, err = o.Archive.Start(g.Plan.Model, b.world.Loop); err != nil {
			return err
		}
		own := client.New(now, b.world.Loop, u, o)
		own.Probe(probe.Of(b.world))
		world = own
	}
	p.world, p.uplink, p.welcomed = world, u, false
	p.worldID = g.World
	p.show(world)
	return nil
}

func (p *Player) takeWelcome(now time.Time) {
	w, before, r := p.guest.Welcome, p.welcome, &p.meter.Shared
	if p.world == nil {
		p.guest.Lose(now, admit.OutOfStep())
		return
	}
	switch {
	case before.Conn == 0 && !p.AtHome():
		p.config.Options.Log.Info("admitted", "players", appendIDs(nil, p.guest.Players), "host", p.guest.Host.Address)
	case before.Conn == 0:
	case w.Term != before.Term:
		r.Migrations += max(1, w.Epoch-before.Epoch)
	case p.guest.Conn != p.welcomedOn:
		r.Reconnects++
	}
	if w.EventsLost > 0 {
		r.EventsLost += w.EventsLost
		p.config.Options.Log.Warn("reliable events were lost while this machine was away", "events", w.EventsLost)
	}
	p.welcome, p.welcomedOn, p.welcomed = w, p.guest.Conn, true
	p.uplink.Conn, p.owed = p.guest.Conn, true
	p.standby.Welcomed(&w)
	p.world.Welcome(&w)
	p.seatPlayers()
}
