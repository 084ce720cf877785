package session

import (
	"errors"
	"time"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/sim"
	"github.com/foretick/foretick/net/internal/admit"
	"github.com/foretick/foretick/net/internal/background"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/migrate"
	"github.com/foretick/foretick/net/internal/peer"
	"github.com/foretick/foretick/net/internal/server"
	"github.com/foretick/foretick/net/internal/stats"
)

// A host loads a world in two steps, both off the tick. It plans it and offers it, and then
// builds it while the guests build theirs.

type planned struct {
	plan  *match.Plan
	files engine.Map
	err   error
}

// travel moves the match to where its rules have asked. Everyone stays connected.
func (h *Host) travel(now time.Time, to engine.Destination) {
	h.closeWorld(now, match.Finished(match.Travelled))
	h.voters = nil
	c, from, files := h.config, h.acceptor.Plan(), h.files
	h.planning = background.Start(c.Run, func() (p planned) {
		defer c.catch(&p.err)
		p.plan, p.files, p.err = c.Replan(c.NewGame(), from, files, to)
		return p
	})
	h.load(now)
}

func (h *Host) offer(now time.Time, plan *match.Plan, files engine.Map) {
	h.files = files
	h.config.Files.Keep(files)
	h.acceptor.Offer(now, plan, files)
}

// Unwanted reports whether a host that is OnDemand has yet to start on its first world.
func (h *Host) Unwanted() bool { return h.unbuilt != nil }

// Rehearse builds the first world, even that of peers, and throws it away.
func (h *Host) Rehearse() (err error) {
	c := h.config
	defer c.catch(&err)
	_, err = c.Options.NewSim(c.NewGame(), h.acceptor.Plan().Setup(h.files), false)
	return err
}

func (h *Host) build() {
	c, plan, files, g := h.config, h.acceptor.Plan(), h.files, h.unbuilt
	h.unbuilt = nil
	h.building = background.Start(c.Run, func() (b built) {
		defer c.catch(&b.err)
		if plan.Model.Peers() {
			return b
		}
		if g == nil {
			g = c.NewGame()
		}
		b.world, b.err = c.Options.NewSim(g, plan.Setup(files), false)
		return b
	})
}

// load takes up the step of loading that has ended, if any has.
func (h *Host) load(now time.Time) {
	if h.Unwanted() && h.acceptor.Wanted() {
		h.build()
	}
	if p, done := h.planning.Result(); done {
		h.planning = nil
		if p.err != nil {
			h.fail(now, p.err)
			return
		}
		h.config.Options.Log.Info("travelling", "mode", p.plan.Mode)
		h.offer(now, p.plan, p.files)
		if h.succession != nil {
			h.succession.LogTravel(now, p.plan)
		}
		h.build()
	}
	if b, done := h.building.Result(); done {
		h.building = nil
		if b.err == nil {
			b.err = h.open(b.world)
		}
		if b.err != nil {
			h.fail(now, match.PublicError{Text: "the host cannot build the world", Cause: b.err})
			return
		}
		h.inherit(now)
	}
}

func (h *Host) fail(now time.Time, err error) {
	h.config.Options.Log.Error("the match ends", "error", err)
	h.End(now, match.Failed(err))
}

// open starts the server of a world that has been built, or with none a hub.
func (h *Host) open(world *sim.Sim) error {
	*h.acceptor.Counts = stats.Host{}
	if world == nil {
		h.world = peer.NewHub(h.def, h.acceptor, h.config.Options)
	} else {
		s, err := server.New(world, h.acceptor, h.config.Options)
		if err != nil {
			return err
		}
		if h.succession != nil {
			s.Supply = h.succession.LogFrames
		}
		h.world = s
	}
	h.acceptor.World = h.world
	return nil
}

// TakeOver starts to host a match whose host is gone, on the endpoint that a guest had. own is
// that guest's identity.
func TakeOver(now time.Time, e *link.Endpoint, c HostConfig, t *migrate.Takeover, own link.PublicKey) (*Host, error) {
	h := newHost(e, c, t.Register)
	plan, files, err := h.inheritedPlan(t.Estate)
	if err != nil {
		return nil, match.PublicError{Text: "the successor cannot load the map", Cause: err}
	}
	h.acceptor.Inherit(now, own, t.HandedOver && !t.Returns)
	h.succession = migrate.Inherit(now, h.acceptor, e, c.Run, t)
	h.offer(now, plan, files)
	if t.Next == nil {
		h.estate = t.Estate
	}
	if plan.Stored {
		h.closeAccounts()
	}
	h.takeVotes(now)
	h.build()
	return h, nil
}

// closeAccounts tells Rules that the store has gone with the first host. A guest's own is not the
// match's, and even the same database would not say which of the last writes it had been given.
func (h *Host) closeAccounts() {
	o := &h.config.Options
	o.Log.Warn("the match has changed hosts, and goes on without its account store")
	news := engine.News{Closed: true}
	_ = o.Submitted.Add(engine.NewsKind, news.Encode()[0]) // a guest has submitted nothing, so there is room
}

// inheritedPlan is that of the world which the old host was last in. If that was to a map which
// this machine had yet to get, the world before starts afresh.
func (h *Host) inheritedPlan(e *migrate.Estate) (*match.Plan, engine.Map, error) {
	if e.Next != nil {
		files, err := h.config.Files.Load(h.def, e.Next)
		if !errors.Is(err, admit.ErrLacking) {
			return e.Next, files, err
		}
		h.config.Options.Log.Warn("the host went before its new map had come, so the last one is played again")
	}
	files, err := h.config.Files.Load(h.def, e.Plan)
	if err != nil || e.Next == nil {
		return e.Plan, files, err
	}
	again := *e.Plan
	again.World, files.Save = e.Next.World+1, nil
	again.Tuning = e.Next.Tuning
	again.SetSecret(h.def, e.Next.Secret)
	again.SetMap(files)
	return &again, files, nil
}

// Restoring reports whether a host that has taken over has yet to load what the old one left.
func (h *Host) Restoring() bool { return h.estate != nil && h.Hosting() }

// inherit brings a new world to where the old host left it, if there was one.
func (h *Host) inherit(now time.Time) {
	if e := h.estate; e != nil {
		h.estate = nil
		undone, err := h.world.Restore(now, e.Checkpoint, e.Frames)
		if err != nil {
			h.fail(now, match.PublicError{Text: "the old host's state cannot be loaded", Cause: err})
			return
		}
		h.apply(now, undone)
	}
	h.resumeVoters(now)
}

// takeVotes gives their parties to the machines that have voted for this one.
func (h *Host) takeVotes(now time.Time) {
	for _, v := range h.succession.TakeVotes(now) {
		p := h.acceptor.Find(v.Proof.Identity)
		if p == nil || p.Session != v.Proof.Session || p.Conn != nil {
			v.Conn.Close(now, link.Left, "") // it can say Hello, like anyone else
			continue
		}
		v.Conn.Limit(admit.MaxRequest)
		h.acceptor.Attach(now, p, v.Conn)
		p.Candidate, p.UploadKbps = v.Ballot.Candidate, v.Ballot.UploadKbps
		h.succession.Call(v.Conn)
		if v.Ballot.Ready.World == h.acceptor.Plan().ID() && h.planning == nil {
			h.voters = append(h.voters, admit.Voter{Party: p, Conn: v.Conn, Ready: v.Ballot.Ready, Log: v.Ballot.Log})
		} else if h.planning == nil {
			h.acceptor.Reoffer(now, p)
		}
	}
	h.resumeVoters(now)
}

func (h *Host) resumeVoters(now time.Time) {
	if h.acceptor.World == nil || len(h.voters) == 0 {
		return
	}
	var still []admit.Voter
	for _, v := range h.voters {
		if v.Party.Conn == v.Conn {
			still = append(still, v)
		}
	}
	h.voters = nil
	h.world.Resume(now, still)
}
