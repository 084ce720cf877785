package play

import (
	"errors"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/client"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/peer"
	"github.com/foretick/foretick/net/internal/solo"
	"github.com/foretick/foretick/net/internal/weather"
	"github.com/foretick/foretick/net/transport"
)

// pollEvery is how often a visitor with no ticks to run looks for packets.
const pollEvery = 5 * time.Millisecond

// A visitor is someone who plays or watches, with their link if they have one. Each
// connection has a world of its own.
type visitor struct {
	back        *backstage
	game        *foretick.Game // not yet used, or nil
	options     match.Options
	transport   transport.Transport
	conditioner *weather.Conditioner
	home        bool // the host is in this process
	guest       *match.Guest
	node        match.Viewer // nil until admitted
	former      match.Viewer // shown until node has had a tick
	plan        *match.Plan  // of the last world
	worlds      int
	search

	updated, presented time.Time
	closed             bool
	crash              *crash
}

func (v *visitor) state() match.State {
	switch {
	case v.guest == nil:
		return *v.node.State()
	case v.searching() && v.guest.State.Stage == match.Ended:
		return match.State{Stage: match.Connecting}
	}
	return v.guest.State
}

// shown is the node whose world is drawn, or nil.
func (v *visitor) shown() match.Viewer {
	if v.former != nil && (v.node == nil || v.node.Loop().Tick == 0) {
		return v.former
	}
	return v.node
}

// update receives, ticks, sends and presents.
func (v *visitor) update(now time.Time) {
	if v.updated = now; v.crash != nil {
		v.languish(now)
		return
	}
	defer v.rescue(now)
	if node := v.shown(); node != nil {
		node.Loop().World.Flush() // the game may have left a query open as it drew
	}
	if v.closed {
		v.keepAlive(now)
	} else {
		v.advance(now)
	}
	// A replay can be sought after its end.
	if _, replay := v.node.(*solo.Playback); v.state().Stage == match.Ended && !replay {
		v.close(now)
	}
	v.present(now)
}

func (v *visitor) advance(now time.Time) {
	if v.node == nil && v.guest.Admit(now) {
		v.enter(now)
	}
	if v.node != nil {
		v.node.Update(now)
	}
	if alone, ok := v.node.(*solo.Offline); ok && alone.State().Travel != nil {
		v.travel(now, alone)
	}
	if v.guest == nil {
		return
	}
	if v.guest.Waited(now); v.node != nil && !v.home {
		v.standBy(now)
	}
	v.seek(now)
}

func (v *visitor) present(now time.Time) {
	node := v.shown()
	if node == nil || node.Loop().Tick == 0 {
		return
	}
	if node == v.node {
		v.former = nil
	}
	elapsed := 0.0
	if !v.presented.IsZero() {
		elapsed = max(0, now.Sub(v.presented).Seconds())
	}
	v.presented = now
	node.Loop().Present(node.Alpha(), elapsed)
}

// prepare is what the visitor's next world is built from.
func (v *visitor) prepare() (*foretick.Game, match.Options) {
	g, o := v.game, v.options
	if v.game, v.worlds = nil, v.worlds+1; g == nil {
		g = v.back.newGame()
	}
	o.Record = match.PartPath(o.Record, v.worlds)
	if v.former != nil {
		o.Before = v.former.Loop()
	}
	return g, o
}

// enter builds the world that the host has described.
func (v *visitor) enter(now time.Time) {
	var node match.Viewer
	var err error
	switch g, o := v.prepare(); {
	case v.guest.Plan.Model.Peers():
		node, err = peer.New((*engine.Game)(g), v.guest, o)
	case o.Record != "":
		err = errors.New("cannot record: a client sees only part of a server's world; record on the server")
	default:
		node, err = client.New(now, (*engine.Game)(g), v.guest, o)
	}
	if err != nil {
		v.guest.State.Fail(err)
		return
	}
	v.node, v.plan, v.options.Probe.Front, v.options.Probe.Guest = node, v.guest.Plan, node, v.guest
}

// move closes one connection and its world, and goes on with another.
func (v *visitor) move(now time.Time, next *match.Guest) {
	v.hangUp(now)
	v.present(now)
	v.former, v.node, v.guest = v.shown(), nil, next
	v.options.Probe.Travel(false)
}

// travel replaces an offline world.
func (v *visitor) travel(now time.Time, from *solo.Offline) {
	v.present(now)
	v.former = from
	g, o := v.prepare()
	b := v.back
	plan, m, err := b.config.replan(g, b.plan, from.Loop().Setup.Map, from.State().Travel)
	var next *solo.Offline
	if err == nil {
		next, err = solo.NewOffline((*engine.Game)(g), plan, m, o)
	}
	if err != nil {
		from.State().Fail(err)
		return
	}
	if from.Close(now); from.State().Err != nil {
		next.State().Fail(from.State().Err)
	}
	next.Receive(from)
	v.options.Probe.Travel(true)
	b.Lock()
	b.plan, v.node, v.options.Probe.Front = plan, next, next
	b.Unlock()
}

func (v *visitor) next(now time.Time) time.Time {
	next := now.Add(pollEvery)
	if v.node != nil && !v.closed && v.crash == nil {
		next = v.node.Next(now)
	}
	return next
}

func (v *visitor) keepAlive(now time.Time) {
	if v.guest != nil {
		v.guest.KeepAlive(now)
	}
}

func (v *visitor) hangUp(now time.Time) {
	if v.node != nil {
		v.node.Close(now)
	} else {
		v.guest.Close(now)
	}
}

func (v *visitor) close(now time.Time) {
	if v.closed {
		return
	}
	if v.searching() && v.lost.Is(link.Travelled) {
		v.lost = match.State{Stage: match.Ended}
	}
	if v.closed = true; v.searching() {
		v.abandon()
	}
	v.confess()
	if v.hangUp(now); v.guest != nil {
		v.guest.Refuse(errors.New("the session has ended"))
	}
}

func (v *visitor) idle() bool { return v.guest == nil || v.guest.Idle() }

func (v *visitor) report(r *foretick.Report) {
	node := v.shown()
	if node != nil {
		node.Report(r)
	}
	if node != v.node || node == nil {
		if v.guest == nil {
			return
		}
		var l *engine.Loop
		if r.Players = r.Players[:0]; node != nil {
			l = node.Loop()
		}
		v.guest.Meter.Report(r, l, v.guest.Players, new(v.state()), v.guest)
	}
}
