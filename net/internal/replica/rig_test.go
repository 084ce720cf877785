package replica

import (
	"errors"
	"slices"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/bitio"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/rng"
)

type (
	vitals struct {
		Health int32
		Mana   int32 `net:"team"`
		Gold   int32 `net:"owner"`
	}
	heat   struct{ Exact float64 }
	marked struct{}
	chart  struct{ Cells [400]uint32 }
	side   struct {
		Player foretick.PlayerID
		Team   foretick.Team
	}
	motion struct{ Vel geom.Vec3 }
)

// A rig is a server's world and its clients' mirrors, with a channel between them that loses,
// delays and reorders whole parts and acks.
type rig struct {
	tb      testing.TB
	profile foretick.Profile
	setUp   func(*foretick.Game)
	loop    *engine.Loop
	source  *Source
	// code calls job for each client.
	code    func(job func(w *Worker, client int))
	clients []*guest
	dice    rng.Source
	// rules, if set, runs in each tick, sent after each send, and observed after some ticks between.
	rules          func(*foretick.Context)
	sent, observed func()
}

type guest struct {
	feed   *Feed
	mirror *Mirror
	loop   *engine.Loop
	channel
	down, up []packet
	// took, if set, follows each part that the mirror has taken.
	took              func(overtaken bool)
	usage             Usage
	parts, lost, late int
	unsent            int
	err               error
}

// A channel's delay and jitter are in sends, each way.
type channel struct {
	loss          float64
	delay, jitter int
	room          int
	deaf          bool // no ack gets through
}

type packet struct {
	due, tick engine.Tick
	data      []byte
}

func newRig(tb testing.TB, p foretick.Profile, setUp func(*foretick.Game)) *rig {
	r := &rig{tb: tb, profile: p.Filled(), setUp: setUp, dice: rng.New(1)}
	r.loop = r.newLoop(false)
	r.source = NewSource(r.loop, r.profile, false)
	w := r.source.NewWorker()
	r.code = func(job func(*Worker, int)) {
		w.Reset()
		for i := range r.clients {
			job(w, i)
		}
	}
	return r
}

func (r *rig) newLoop(predicting bool) *engine.Loop {
	g := foretick.NewGame("rig")
	foretick.Replicate[vitals](g)
	foretick.Replicate[heat](g)
	foretick.Replicate[marked](g)
	foretick.Replicate[chart](g)
	foretick.Replicate[side](g)
	foretick.Register[motion](g)
	foretick.UseTeams(g, func(s *side) (foretick.PlayerID, foretick.Team) { return s.Player, s.Team })
	g.AddSystem(foretick.Rules, "script", func(c *foretick.Context) {
		if r.rules != nil {
			r.rules(c)
		}
		for q := ecs.NewFilter2[motion, foretick.Transform](c.World()).Query(); q.Next(); {
			m, t := q.Get()
			t.Pos = t.Pos.Add(m.Vel)
		}
	})
	if r.setUp != nil {
		r.setUp(g)
	}
	settings, _ := (*engine.Game)(g).Def().EncodeSettings(engine.Boxed{})
	l, err := engine.NewLoop((*engine.Game)(g), engine.Setup{TickRate: r.profile.TickRate, MaxLag: 21 * engine.LagUnits, Settings: settings}, predicting)
	if err != nil {
		r.tb.Fatal(err)
	}
	return l
}

func (r *rig) world() *ecs.World { return (*ecs.World)(r.loop.World) }

func (g *guest) world() *ecs.World { return (*ecs.World)(g.loop.World) }

// join adds a client, which is a spectator if it has no players.
func (r *rig) join(ch channel, players ...engine.PlayerID) *guest {
	g := &guest{feed: r.source.NewFeed(true), loop: r.newLoop(true), channel: ch}
	if g.room == 0 {
		g.room = 1150
	}
	g.mirror = NewMirror(g.loop, r.profile, false)
	g.loop.Remote = g.mirror
	g.feed.Viewer.Seat(players)
	r.clients = append(r.clients, g)
	return g
}

// do runs f in the next tick, and goes on to the send after it.
func (r *rig) do(f func(*foretick.Context)) {
	outer := r.rules
	r.rules = func(c *foretick.Context) {
		r.rules = outer
		f(c)
	}
	r.run(1)
}

func (r *rig) run(sends int) {
	for range sends {
		for range r.source.rates.every {
			r.loop.Step(&engine.Frame{Tick: r.loop.Tick + 1}, &engine.Output{})
			if r.observed != nil && r.dice.IntN(2) == 0 {
				r.source.Observe() // as for a tick that has events
				r.observed()
			}
		}
		r.send()
		for _, g := range r.clients {
			r.deliver(g)
		}
	}
}

func (r *rig) send() {
	const heads = 60
	r.source.Update(r.loop.Tick)
	all := make([]Snapshot, len(r.clients))
	r.code(func(w *Worker, i int) {
		g := r.clients[i]
		g.feed.Budget.Observe(g.usage)
		g.feed.Look(w)
		all[i] = g.feed.Code(w, Room{First: g.room / 2, Rest: g.room, Overhead: heads})
	})
	if r.sent != nil {
		r.sent()
	}
	r.source.Sent()
	for i, g := range r.clients {
		g.unsent, g.err = all[i].Unsent, errors.Join(g.err, all[i].Err)
		for _, part := range all[i].Parts {
			if len(part.Data) > g.room {
				r.tb.Fatalf("a part has %d bytes, with room for %d", len(part.Data), g.room)
			}
			g.usage.Sent += heads + len(part.Data)
			g.parts++
			r.post(g, &g.down, part.Data)
		}
	}
}

func (r *rig) post(g *guest, queue *[]packet, data []byte) {
	if r.dice.Float() < g.loss {
		g.lost++
		return
	}
	wait := engine.Tick(g.delay+r.dice.IntN(g.jitter+1)) * r.source.rates.every
	*queue = slices.Insert(*queue, r.dice.IntN(len(*queue)*min(g.jitter, 1)+1), packet{r.loop.Tick + wait, r.loop.Tick, slices.Clone(data)})
}

// due takes from a queue what has arrived. The queue has the newest first, if there is no jitter.
func (r *rig) due(queue *[]packet) (arrived []packet) {
	*queue = slices.DeleteFunc(*queue, func(p packet) bool {
		if p.due <= r.loop.Tick {
			arrived = append(arrived, p)
		}
		return p.due <= r.loop.Tick
	})
	slices.Reverse(arrived)
	return arrived
}

func (r *rig) deliver(g *guest) {
	for _, p := range r.due(&g.down) {
		overtaken := p.tick < g.mirror.Newest
		switch err := g.mirror.Read(p.tick, bitio.NewReader(p.data)); {
		case errors.Is(err, ErrStale):
		case errors.Is(err, ErrTooMuch):
			g.err = err
		case err != nil:
			r.tb.Fatalf("a part of tick %d is %v", p.tick, err)
		case g.took != nil:
			g.took(overtaken)
		}
	}
	g.mirror.View = max(g.mirror.View, float64(r.loop.Tick)-float64((g.delay+g.jitter+1)*int(r.source.rates.every)))
	g.reconcile()
	g.mirror.Apply()
	if ack, ok := g.mirror.Ack(); ok && !g.deaf {
		var w bitio.Writer
		ack.Write(&w)
		r.post(g, &g.up, w.Bytes())
	}
	for _, p := range r.due(&g.up) {
		reader := bitio.NewReader(p.data)
		if g.feed.ReadAck(&reader); !reader.Done() {
			r.tb.Fatal("an ack cannot be read")
		}
	}
}

// reconcile puts the predicted set in the world as the server had it.
func (g *guest) reconcile() {
	if tick := g.mirror.OwnComplete; tick > g.loop.Tick {
		p := NewPredictions(g.mirror)
		p.Check(tick)
		p.Accept(tick)
		g.loop.World.Rewind(nil, p.Restore)
		g.loop.Seek(tick)
	}
}

// kbps runs for some seconds, and returns what a client was sent.
func (r *rig) kbps(g *guest, seconds int) float64 {
	before := g.usage.Sent
	r.run(seconds * r.profile.SendRate)
	return float64(g.usage.Sent-before) / 125 / float64(seconds)
}

func place(c *foretick.Context, owner foretick.PlayerID, x, y float64) ecs.Entity {
	e := c.Spawn(owner)
	ecs.Set(c.World(), e, foretick.Transform{Pos: geom.Vec3{X: x, Y: y}})
	return e
}

func mover(c *foretick.Context, x, y, speed float64) ecs.Entity {
	e := place(c, 0, x, y)
	ecs.Set(c.World(), e, motion{geom.Vec3{X: speed}})
	return e
}

func count[T any](w *ecs.World) (n int) {
	for q := ecs.NewFilter1[T](w).Query(); q.Next(); {
		n++
	}
	return n
}
