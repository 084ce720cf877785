package server

import (
	"errors"
	"slices"

	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/store"
)

var errSecretKey = errors.New("its EventKey reads a field that is tagged `owner` or `-`, which a client is not sent")

// refuseOversized takes out of a tick's output what is over a limit of the wire's. The
// host's handlers have had it whole by now.
func (s *Server) refuseOversized(out *engine.Output) {
	out.Events = slices.DeleteFunc(out.Events, func(ev engine.Event) bool {
		if ev.Reach == engine.ToPlayers && len(ev.Players) == 0 {
			return true
		}
		def := s.loop.Def.Events[ev.Kind]
		sent := ev.Data
		if def.Secretive() && (len(sent) > engine.MaxReport || def.Limited()) {
			sent = def.Withheld(sent, true)
		}
		err := def.CheckWire(sent)
		if err != nil {
			s.loop.ReportProblems(&engine.Undelivered{What: "event " + def.Name, Cause: err})
		}
		return err != nil
	})
	for i := range out.Results {
		r := &out.Results[i]
		if r.Rejection != "" {
			continue
		}
		if err := s.loop.Def.Commands[r.Kind].Result.CheckWire(r.Data); err != nil {
			s.refuseResult(r, err)
		}
	}
}

func (s *Server) refuseResult(r *engine.Result, cause error) {
	lost := &engine.Undelivered{What: "the result of " + s.loop.Def.Commands[r.Kind].Name, Cause: cause}
	s.loop.ReportProblems(lost)
	r.Data, r.Rejection = nil, engine.Reason(lost.Error())
}

// shown returns an event as one client may know it, and whether they hear it at all.
func (s *Server) shown(c *client, ev *engine.Event) (*engine.Event, bool) {
	if !c.hears(ev) {
		return nil, false
	}
	def := s.loop.Def.Events[ev.Kind]
	if def.Redact == nil && !def.Secretive() {
		return ev, true
	}
	_ = def.Decode(ev.Data, def.Scratch) // the loop has just encoded it
	if def.Redact != nil && !def.Redact(s.loop.Context(), ev, viewer{c}) {
		return nil, false
	}
	key := keyOf(def)
	def.Withhold(def.Scratch, c.owns(ev))
	if keyOf(def) != key {
		s.loop.ReportProblems(&engine.Undelivered{What: "event " + def.Name, Cause: errSecretKey})
		return nil, false
	}
	s.redacted.Reset()
	def.Write(&s.redacted, def.Scratch)
	s.event = *ev
	s.event.Data = s.redacted.Bytes()
	return &s.event, true
}

func keyOf(def *engine.EventDef) engine.EventID {
	if def.Key == nil {
		return 0
	}
	return def.KeyID()
}

func (c *client) hears(ev *engine.Event) bool {
	if ev.Reach == engine.ToViewers {
		return c.feed.Sees(ev.Source, ev.Owner) || slices.ContainsFunc(ev.Players, c.seated)
	}
	return ev.Hears(c.seated)
}

// owns reports whether the client gets an event's `owner` fields, as it gets those of its
// source. An event with no source is theirs if it is for one player alone.
func (c *client) owns(ev *engine.Event) bool {
	if ev.Source == 0 {
		return len(ev.Players) == 1 && c.seated(ev.Players[0])
	}
	return c.seated(ev.Owner) || ev.Owner == 0 && c.feed.Predicts(ev.Source)
}

// A viewer is a client as an engine.Viewer.
type viewer struct{ *client }

func (v viewer) Seated(p engine.PlayerID) bool { return v.seated(p) }
func (v viewer) Sees(e store.Entity) bool      { return v.feed.SeesNow(e) }
func (v viewer) SeesAllAt(pos geom.Vec3) bool  { return v.feed.SeesAllAt(pos) }
