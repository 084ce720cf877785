package inspect

import (
	"maps"
	"net/http"
	"slices"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/store"
	"github.com/foretick/foretick/net/internal/inspection"
)

// A tickAnswer is what went into a tick and what came of it, with the writes to the entity that was named.
type tickAnswer struct {
	Tick     engine.Tick       `json:"tick"`
	Joins    []engine.PlayerID `json:"joins"`
	Leaves   []engine.PlayerID `json:"leaves"`
	Inputs   []messageLine     `json:"inputs"`
	Commands []messageLine     `json:"commands"`
	Events   []messageLine     `json:"events"`
	Writes   []writeLine       `json:"writes"`
	Traced   bool              `json:"traced"`
	Drift    string            `json:"drift"`
}

type messageLine struct {
	Name   string          `json:"name"`
	Player engine.PlayerID `json:"player,omitempty"`
	Source string          `json:"source,omitempty"`
	Fields fields          `json:"fields"`
}

func askTick(q *question) (tickAnswer, error) {
	tick := q.tick()
	if q.bad == nil && tick == 0 {
		return tickAnswer{}, refuse(http.StatusBadRequest, "name a tick")
	}
	subject, err := q.subject()
	if err != nil {
		return tickAnswer{}, err
	}
	story, err := q.world.Story(tick, subject)
	if err != nil {
		return tickAnswer{}, err
	}
	return tell(q.world.Def, tick, story), nil
}

// subject is the entity that the request names, or zero if it names none that the tick has.
func (q *question) subject() (store.Entity, error) {
	id := q.URL.Query().Get("id")
	if id == "" {
		return 0, q.bad
	}
	p, err := q.picture()
	if err != nil {
		return 0, err
	}
	for _, t := range p.Tables {
		if i := slices.IndexFunc(t.Entities, func(e store.Entity) bool { return e.String() == id }); i >= 0 {
			return t.Entities[i], nil
		}
	}
	return 0, nil
}

func tell(d *engine.Definition, tick engine.Tick, s *inspection.Story) tickAnswer {
	answer := tickAnswer{
		Tick: tick, Joins: []engine.PlayerID{}, Leaves: append([]engine.PlayerID{}, s.Frame.Leaves...),
		Inputs: []messageLine{}, Commands: []messageLine{}, Events: []messageLine{},
		Writes: writeLines(s.Writes), Traced: s.Traced, Drift: s.Drift,
	}
	for _, j := range s.Frame.Joins {
		answer.Joins = append(answer.Joins, j.Player)
	}
	for _, p := range slices.Sorted(maps.Keys(s.Inputs)) {
		answer.Inputs = append(answer.Inputs, messageLine{Name: d.Input.Name, Player: p, Fields: fieldsOf(d.Input.Go, aligned(d.Input.Go, s.Inputs[p]))})
	}
	for _, cmd := range s.Frame.Commands {
		line := messageLine{Name: "an unknown command"}
		switch {
		case cmd.IsNews():
			line.Name = "news from the account store"
		case cmd.Kind >= 0 && cmd.Kind < len(d.Commands):
			line = decoded(d.Commands[cmd.Kind].Message, cmd.Data)
		}
		line.Player = cmd.Player
		answer.Commands = append(answer.Commands, line)
	}
	for _, ev := range s.Events {
		line := decoded(d.Events[ev.Kind].Message, ev.Data)
		if ev.Source != 0 {
			line.Source = ev.Source.String()
		}
		answer.Events = append(answer.Events, line)
	}
	return answer
}

func decoded(m engine.Message, data []byte) messageLine {
	value := m.New()
	if err := m.Decode(data, value); err != nil {
		return messageLine{Name: m.Name, Fields: fields{{"refused", quote(err.Error())}}}
	}
	return messageLine{Name: m.Name, Fields: fieldsOf(m.Go, value)}
}
