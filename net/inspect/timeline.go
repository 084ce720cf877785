package inspect

import (
	"cmp"
	"fmt"
	"math"
	"net/http"
	"slices"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/inspection"
)

const (
	// mostColumns bounds the marks of a timeline. Each then stands for a run of ticks.
	mostColumns = 4096
	// listedIncidents is how many of the latest are listed.
	listedIncidents = 500
)

type timelineAnswer struct {
	First engine.Tick `json:"first"`
	Last  engine.Tick `json:"last"`
	Known engine.Tick `json:"known"`
	// Step is how many ticks a mark stands for.
	Step      engine.Tick    `json:"step"`
	Marks     []markLine     `json:"marks"`
	Incidents []incidentLine `json:"incidents"`
}

type markLine struct {
	Tick        engine.Tick `json:"tick"`
	Corrections int         `json:"corrections,omitempty"`
	Rollback    int         `json:"rollback,omitempty"`
	Events      int         `json:"events,omitempty"`
	Commands    int         `json:"commands,omitempty"`
	Lost        int         `json:"lost,omitempty"`
}

type incidentLine struct {
	World   int         `json:"world"`
	ID      int         `json:"id"`
	Tick    engine.Tick `json:"tick"`
	Desync  bool        `json:"desync"`
	Summary string      `json:"summary"`
}

// askTimeline is also how a page says that it is open. A server's has the corrections and rollbacks of its own player.
func askTimeline(q *question) (answer timelineAnswer, err error) {
	answer.Incidents = []incidentLine{}
	columns := map[engine.Tick]inspection.Mark{}
	line, err := attend(q.world)
	if err != nil {
		return answer, err
	}
	answer.First, answer.Last, answer.Known = line.First, line.Last, line.Known
	answer.Step = (line.Last-line.First)/mostColumns + 1
	answer.take(q.world, &line, true, columns)
	for _, client := range q.world.counterparts(inspection.Client) {
		// A server goes on while its player's window stands still.
		if line, err := attend(client); err == nil {
			answer.take(client, &line, false, columns)
		}
	}
	answer.finish(columns)
	return answer, nil
}

func attend(w *world) (inspection.Timeline, error) {
	if err := w.Attend(); err != nil {
		return inspection.Timeline{}, err
	}
	return w.Timeline()
}

func (a *timelineAnswer) take(w *world, line *inspection.Timeline, own bool, columns map[engine.Tick]inspection.Mark) {
	for tick, mark := range line.Marks {
		if !own {
			mark = inspection.Mark{Corrections: mark.Corrections, Rollback: mark.Rollback}
		}
		if tick >= a.First && tick <= a.Last && mark != (inspection.Mark{}) {
			column := a.First + (tick-a.First)/a.Step*a.Step
			mark.Add(columns[column])
			columns[column] = mark
		}
	}
	for _, in := range line.Incidents {
		if in.Tick >= a.First && in.Tick <= a.Last {
			a.Incidents = append(a.Incidents, incidentLine{w.id, in.ID, in.Tick, in.IsDesync(), in.Summary()})
		}
	}
}

func (a *timelineAnswer) finish(columns map[engine.Tick]inspection.Mark) {
	a.Marks = []markLine{}
	for tick, m := range columns {
		a.Marks = append(a.Marks, markLine{tick, m.Corrections, m.Rollback, m.Events, m.Commands, m.Lost})
	}
	slices.SortFunc(a.Marks, func(x, y markLine) int { return cmp.Compare(x.Tick, y.Tick) })
	slices.SortStableFunc(a.Incidents, func(x, y incidentLine) int { return cmp.Compare(x.Tick, y.Tick) })
	a.Incidents = a.Incidents[max(len(a.Incidents)-listedIncidents, 0):]
}

type incidentAnswer struct {
	Tick   engine.Tick `json:"tick"`
	Desync bool        `json:"desync"`
	// Here and There name the two worlds.
	Here   string           `json:"here"`
	There  string           `json:"there"`
	Fields []divergenceLine `json:"fields"`
	More   int              `json:"more"`
	Notes  []string         `json:"notes"`
}

type divergenceLine struct {
	Entity    string `json:"entity"`
	Component string `json:"component"`
	Field     string `json:"field"`
	Here      string `json:"here"`
	There     string `json:"there"`
	// It first differed on a tick from Earliest to First.
	First    engine.Tick `json:"first"`
	Earliest engine.Tick `json:"earliest"`
	// System is the likeliest cause, and Side the world that it ran in. Both are empty if none is known.
	System      string      `json:"system"`
	Side        string      `json:"side"`
	WritesHere  []writeLine `json:"writes_here"`
	WritesThere []writeLine `json:"writes_there"`
}

type writeLine struct {
	Tick      engine.Tick `json:"tick"`
	System    string      `json:"system"`
	Phase     string      `json:"phase"`
	Component string      `json:"component"`
	Field     string      `json:"field"`
	From      string      `json:"from"`
	To        string      `json:"to"`
}

func writeLines(writes []inspection.Write) []writeLine {
	lines := []writeLine{}
	for _, w := range writes {
		lines = append(lines, writeLine{w.Tick, w.System, w.Phase.String(), w.Component, w.Field, w.From, w.To})
	}
	return lines
}

func askIncident(q *question) (answer incidentAnswer, err error) {
	id := q.number("id", 0, math.MaxInt32)
	line, err := q.world.Timeline()
	if err = cmp.Or(q.bad, err); err != nil {
		return answer, err
	}
	at := slices.IndexFunc(line.Incidents, func(in *inspection.Incident) bool { return in.ID == id })
	if at < 0 {
		return answer, refuse(http.StatusNotFound, "correction %d is no longer kept", id)
	}
	in := line.Incidents[at]
	var server *inspection.Tape
	if servers := q.world.counterparts(inspection.Server); len(servers) > 0 {
		server = servers[len(servers)-1].Tape
	}
	x, err := q.world.Explain(in, server)
	if err != nil {
		return answer, err
	}
	answer = incidentAnswer{
		Tick: in.Tick, Desync: in.IsDesync(), Here: fmt.Sprint("this ", q.world.role), There: x.Other,
		Fields: []divergenceLine{}, More: x.More, Notes: append([]string{}, x.Notes...),
	}
	for i := range x.Fields {
		answer.Fields = append(answer.Fields, answer.line(&x.Fields[i]))
	}
	return answer, nil
}

func (a *incidentAnswer) line(d *inspection.Divergence) divergenceLine {
	line := divergenceLine{
		Entity: d.Entity.String(), Component: d.Component, Field: d.Field, Here: d.Here, There: d.There,
		First: d.First, Earliest: d.Earliest, WritesHere: writeLines(d.WritesHere), WritesThere: writeLines(d.WritesThere),
	}
	switch culprit, there := d.Culprit(); {
	case culprit == nil:
	case there:
		line.System, line.Side = culprit.System, a.There
	default:
		line.System, line.Side = culprit.System, a.Here
	}
	return line
}
