package server

// Who hears an event, and how much of it, is settled on its own tick. It then waits for the send.

import (
	"errors"
	"slices"

	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/schema"
	"github.com/foretick/foretick/internal/store"
	"github.com/foretick/foretick/net/internal/interest"
)

var errSecretKey = errors.New("its EventKey reads a field that is tagged `private`, `owner`, `team` or `-`, which a client is not sent")

// A note is an event as one client may know it, or else a result.
type note struct {
	event  *engine.Event
	result *engine.Result
	data   []byte
	// foreseen says that the client could have predicted the event, and asViewer that its source is
	// one that it predicts by PredictedByViewers.
	foreseen, asViewer bool
}

// address gives each client its share of a tick's output.
func (s *Server) address(out *engine.Output) {
	if len(out.Events) == 0 && len(out.Results) == 0 {
		return
	}
	s.source.Observe()
	for i := range out.Events {
		s.addressEvent(&out.Events[i])
	}
	for i := range out.Results {
		r := &out.Results[i]
		if at := slices.IndexFunc(s.clients, func(c *client) bool { return c.id == r.Conn }); at >= 0 {
			s.addressResult(s.clients[at], r)
		}
	}
	for _, c := range s.away {
		s.keepFor(c, out)
	}
}

func (s *Server) addressEvent(ev *engine.Event) {
	var source interest.Whereabouts
	if ev.Reach == engine.ToViewers && len(ev.Players) == 0 {
		source = s.source.Whereabouts(ev.Source)
	}
	owner := s.seat(ev.Owner)
	for i, c := range s.clients {
		unseen := i < len(s.horizons) && s.horizons[i].client == c && s.horizons[i].Beyond(&source)
		if unseen && (owner == nil || owner.client != c) {
			continue
		}
		if n, hears := s.shown(c, ev); hears {
			c.notes = append(c.notes, n)
		}
	}
}

// A horizon is that of a client at the last send.
type horizon struct {
	client *client
	interest.Horizon
}

func (s *Server) addressResult(c *client, r *engine.Result) {
	if r.About != 0 && s.form(c, r.About) == interest.Unseen {
		r.Rejection = engine.ErrNoEntity.Error() // or they could ask what is alive out of their sight
	}
	c.notes = append(c.notes, note{result: r})
}

// form is how much of an entity a client may know, as of the tick just stepped.
func (s *Server) form(c *client, e store.Entity) interest.Form {
	return c.feed.Viewer.Sees(e, s.workers[0].Sight)
}

// shown returns an event as one client may know it, and whether they hear it at all.
func (s *Server) shown(c *client, ev *engine.Event) (n note, hears bool) {
	if ev.Reach != engine.ToViewers && !ev.Hears(c.seated) {
		return n, false
	}
	form := s.form(c, ev.Source)
	if ev.Reach == engine.ToViewers && form == interest.Unseen && !c.hearsUnseen(ev) {
		return n, false
	}
	owner := c.seated(ev.Owner)
	n = note{event: ev, data: ev.Data}
	n.foreseen = ev.Predictable && (owner && form != interest.Keeper || form.Predicts())
	n.asViewer = form == interest.Copredictor
	def := s.loop.Def.Events[ev.Kind]
	// A client matches these events to its guesses by the entities that they name, and not by tick.
	byNames := n.foreseen && def.Key == nil && (def.Merge > 0 || n.asViewer)
	if def.Redact == nil && !def.Secretive() && !byNames {
		return n, true
	}
	_ = def.Decode(ev.Data, def.Scratch) // the loop has just encoded it
	s.viewer = viewer{s, c}
	if def.Redact != nil && !def.Redact(s.loop.Context(), ev, &s.viewer) {
		return n, false
	}
	key := keyOf(def)
	def.Withhold(def.Scratch, c.clearance(ev, form))
	if keyOf(def) != key {
		s.loop.ReportProblems(&engine.Undelivered{What: "event " + def.Name, Cause: errSecretKey})
		return n, false
	}
	if byNames {
		s.loop.NameSpawnsByKey(def, func(e store.Entity) bool { return s.form(c, e).Predicts() })
	}
	s.note.Reset()
	def.Write(&s.note, def.Scratch)
	start := len(s.redacted)
	s.redacted = append(s.redacted, s.note.Bytes()...)
	n.data = s.redacted[start:]
	return n, true
}

// hearsUnseen reports whether an event for viewers is for the client though it does not see the source.
func (c *client) hearsUnseen(ev *engine.Event) bool {
	return ev.Source == 0 || c.seated(ev.Owner) || slices.ContainsFunc(ev.Players, c.seated)
}

func keyOf(def *engine.EventDef) engine.EventID {
	if def.Key == nil {
		return 0
	}
	return def.KeyID()
}

// clearance gives the client an event's fields as it gets those of its source, which it has in
// this form. An event with no source is its own if it is for one player alone.
func (c *client) clearance(ev *engine.Event, form interest.Form) schema.Clearance {
	switch {
	case ev.Source == 0 && len(ev.Players) == 1 && c.seated(ev.Players[0]):
		return schema.Private
	case ev.Source != 0 && (c.seated(ev.Owner) || form == interest.Predictor):
		return schema.Private
	case ev.Source != 0 && form == interest.Copredictor:
		return schema.Owner
	case c.feed.Viewer.OnTeam(ev.Team):
		return schema.Team
	}
	return schema.Anyone
}

// A viewer is a client as an engine.Viewer.
type viewer struct {
	server *Server
	client *client
}

func (v *viewer) Seated(p engine.PlayerID) bool { return v.client.seated(p) }
func (v *viewer) Sees(e store.Entity) bool      { return v.server.form(v.client, e) != interest.Unseen }
func (v *viewer) SeesAllAt(pos geom.Vec3) bool  { return v.client.feed.Viewer.SeesAllAt(pos) }
