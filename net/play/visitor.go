package play

import (
	"errors"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/client"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/peer"
	"github.com/foretick/foretick/net/internal/solo"
	"github.com/foretick/foretick/net/transport"
)

// pollEvery is how often a visitor with no ticks to run looks for packets.
const pollEvery = 5 * time.Millisecond

// A visitor is one world that someone plays in or watches, and its link if it has one.
type visitor struct {
	game        *engine.Game
	options     match.Options
	transport   transport.Transport
	conditioner *transport.Conditioner
	guest       *match.Guest
	node        match.Viewer // nil until admitted

	updated, presented time.Time
	closed             bool
}

func (v *visitor) state() *match.State {
	if v.node != nil {
		return v.node.State()
	}
	return &v.guest.State
}

// update receives, ticks, sends and presents.
func (v *visitor) update(now time.Time) {
	if v.updated = now; v.closed {
		v.keepAlive(now)
	} else if v.node == nil && v.guest.Admit(now) {
		v.enter(now)
	}
	if v.node != nil && !v.closed {
		v.node.Update(now)
	}
	// A replay can be sought after its end.
	if _, replay := v.node.(*solo.Playback); v.state().Stage == match.Ended && !replay {
		v.close(now)
	}
	v.present(now)
}

func (v *visitor) present(now time.Time) {
	if v.node == nil || v.node.Loop().Tick == 0 {
		return
	}
	elapsed := 0.0
	if !v.presented.IsZero() {
		elapsed = max(0, now.Sub(v.presented).Seconds())
	}
	v.presented = now
	v.node.Loop().Present(v.node.Alpha(), elapsed)
}

// enter builds the world that the host has described.
func (v *visitor) enter(now time.Time) {
	var node match.Viewer
	var err error
	switch {
	case v.guest.Plan.Model.Peers():
		node, err = peer.New(v.game, v.guest, v.options)
	case v.options.Record != "":
		err = errors.New("cannot record: a client sees only part of a server's world; record on the server")
	default:
		node, err = client.New(now, v.game, v.guest, v.options)
	}
	if err != nil {
		v.guest.State.Fail(err)
		return
	}
	v.node, v.options.Probe.Front = node, node
}

func (v *visitor) next(now time.Time) time.Time {
	next := now.Add(pollEvery)
	if v.node != nil && !v.closed {
		next = v.node.Next(now)
	}
	return next
}

func (v *visitor) keepAlive(now time.Time) {
	if v.guest != nil {
		v.guest.KeepAlive(now)
	}
}

func (v *visitor) close(now time.Time) {
	if v.closed {
		return
	}
	if v.closed = true; v.node != nil {
		v.node.Close(now)
	} else {
		v.guest.Close(now)
	}
}

func (v *visitor) idle() bool { return v.guest == nil || v.guest.Idle() }

func (v *visitor) report(r *foretick.Report) {
	if v.node != nil {
		v.node.Report(r)
	} else {
		new(match.Meter).Report(r, nil, v.guest.Players, &v.guest.State, v.guest)
	}
}
