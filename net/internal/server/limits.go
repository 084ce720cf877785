package server

import (
	"fmt"
	"slices"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/schema"
)

// reportQueue is the most reliable bytes that a large event or result may bring a client's
// queue to. It leaves room for all else, so that those are refused and the connection lasts.
const reportQueue = 4 << 20

var errBacklog = fmt.Errorf("with what a client has waiting, it is over the limit of %d bytes", reportQueue)

func (c *client) roomFor(report []byte) bool {
	return len(report) <= engine.MaxFleeting || c.conn.Queued()+len(report) <= reportQueue
}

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
			sent = def.Withheld(sent, schema.Private)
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
