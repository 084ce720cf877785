package interest

import (
	"slices"

	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/store"
)

// A Viewer is one client's point of view.
type Viewer struct {
	scene   *Scene
	players []*player
	// lookers are those whose eyes it has: its players, or the last that it had.
	lookers     []*player
	maySpectate bool
	client      Client

	// scanned is the Publish of the last scan, or zero if the next must judge everything.
	scanned uint32
}

// A Client is what a viewer's earlier rulings have led to.
type Client interface {
	// Holds reports whether the client is being sent an entity.
	Holds(store.Entity) bool
	// Predicts reports whether it is being sent the entity to predict.
	Predicts(store.Entity) bool
}

// NewViewer starts a viewer with no players. While it has none it sees everything if it may
// spectate, and otherwise looks on from where they last were.
func (s *Scene) NewViewer(maySpectate bool, client Client) *Viewer {
	v := &Viewer{scene: s, maySpectate: maySpectate, client: client}
	s.viewers = append(s.viewers, v)
	return v
}

// Seat says which players the viewer has from now on.
func (v *Viewer) Seat(ids []engine.PlayerID) {
	v.players, v.scanned = nil, 0
	v.scene.unsettled = v.scene.published + 1
	for _, id := range ids {
		p := v.scene.player(id)
		p.viewers++
		v.players = append(v.players, p)
	}
	if len(ids) > 0 {
		v.release()
		v.lookers = v.players
	}
}

func (v *Viewer) release() {
	for _, p := range v.lookers {
		p.viewers--
		v.scene.idle = append(v.scene.idle, p)
	}
	v.lookers = nil
}

// Close ends the viewer.
func (v *Viewer) Close() {
	v.release()
	v.players = nil
	v.scene.viewers = slices.DeleteFunc(v.scene.viewers, func(o *Viewer) bool { return o == v })
}

// Seated reports whether a player is the viewer's.
func (v *Viewer) Seated(id engine.PlayerID) bool {
	if id == 0 {
		return false
	}
	for _, p := range v.players {
		if p.id == id {
			return true
		}
	}
	return false
}

// OnTeam reports whether any of the viewer's players is on a team.
func (v *Viewer) OnTeam(team engine.Team) bool {
	return team != 0 && slices.ContainsFunc(v.players, func(p *player) bool { return p.team == team })
}

func (v *Viewer) hasTeam() bool {
	return slices.ContainsFunc(v.players, func(p *player) bool { return p.team != 0 })
}

func (v *Viewer) spectating() bool { return v.maySpectate && len(v.players) == 0 }

// Sees judges an entity as of the last Observe. One that was despawned since the last send
// is judged as it last was.
func (v *Viewer) Sees(e store.Entity, sc *Scratch) Form {
	f := v.scene.find(e)
	if f == nil {
		return Unseen
	}
	sc.forgetAncestors()
	if v.sight(f, sc) != seen {
		return Unseen
	}
	return v.form(f)
}

// SeesAllAt reports whether anything that stood at pos, and was not hidden, would be seen.
// With a filter that cannot be known.
func (v *Viewer) SeesAllAt(pos geom.Vec3) bool {
	s := v.scene
	if s.Filtered() || v.fogCovers(pos) {
		return false
	}
	return !s.Ranged() || v.spectating() || v.sees(pos, sight(unlimited, 1))
}

// Place orders viewers so that neighbours, which read the same states, come together.
func (v *Viewer) Place() int64 {
	if !v.scene.Ranged() || len(v.lookers) == 0 || len(v.lookers[0].anchors.all) == 0 {
		return 0
	}
	g, from := &v.scene.grid, v.lookers[0].anchors.all[0].pos
	return int64(spread(uint16(g.column(from.Y)))<<1 | spread(uint16(g.column(from.X))))
}

// LastTier is the tier in which an entity was when it was despawned, since the last send.
// It is false for any other.
func (v *Viewer) LastTier(e store.Entity) (engine.Tier, bool) {
	g := v.scene.ghosts[e]
	if g == nil {
		return 0, false
	}
	return v.rank(&g.facts).Tier, true
}

// A Horizon bounds what a viewer could see by distance at its last scan.
type Horizon struct {
	centre geom.Vec3
	radius float64
	// publish is that of the scan, or zero if there is no bound.
	publish uint32
}

// Horizon follows a scan. A server keeps its clients' side by side, and so passes over most of
// them for an event without fetching anything else.
func (v *Viewer) Horizon() Horizon {
	if len(v.players) != 1 || v.scanned != v.scene.published {
		return Horizon{}
	}
	p := v.players[0]
	if len(p.anchors.all) != 1 || len(p.scouts.all) > 0 || len(v.scene.teams[p.team].all) > 0 {
		return Horizon{}
	}
	return Horizon{p.anchors.all[0].pos, p.anchors.all[0].radius * hysteresis, v.scanned}
}

// A Whereabouts is where an entity is, if only those who are near it or own it can see it.
type Whereabouts struct {
	pos geom.Vec3
	// slack is how far any eye has moved since the Publish publish. That is zero if it is not known.
	slack   float64
	publish uint32
}

// Whereabouts is as of the last Observe.
func (s *Scene) Whereabouts(e store.Entity) Whereabouts {
	f := s.find(e)
	if f == nil || !s.Ranged() || f.traits.any(anywhere) || f.follows() || f.vision.Shared || s.unsettled > s.published {
		return Whereabouts{}
	}
	return Whereabouts{f.pos, s.strayed, s.published}
}

// Beyond reports whether the viewer surely does not see the entity, unless it owns it.
func (h *Horizon) Beyond(w *Whereabouts) bool {
	reach := (h.radius + w.slack) * rounding
	return h.publish == w.publish && w.publish != 0 && h.centre.Sub(w.pos).LenSq() > reach*reach
}
