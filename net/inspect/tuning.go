package inspect

import (
	"cmp"
	"net/http"
	"slices"
	"unsafe"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/tunefile"
)

type tuningAnswer struct {
	// Values is empty for a game that has no tuning.
	Values []tuningLine `json:"values"`
	// File has them all, for -tuning.
	File string `json:"file"`
}

// A tuningLine has its values as a file would.
type tuningLine struct {
	Name    string `json:"name"`
	Value   string `json:"value"`
	Default string `json:"default"`
}

func describeTuning(t *engine.Tuning, values unsafe.Pointer) tuningAnswer {
	answer := tuningAnswer{File: string(tunefile.Format(t, values))}
	for i, f := range t.Fields {
		answer.Values = append(answer.Values, tuningLine{f.Name, tunefile.Field(t, values, i), tunefile.Field(t, t.Defaults, i)})
	}
	return answer
}

// tuning gives the last values that the world was given, and a game in which others can be tried.
func (w *world) tuning() (*engine.Tuning, unsafe.Pointer, error) {
	s := w.session
	if s.checker == nil {
		s.checker = s.NewGame().Def()
	}
	t, err := s.checker.Tunable()
	if err != nil {
		return nil, nil, refusal{http.StatusConflict, err}
	}
	encoded, err := w.Tuning()
	values := t.Clone(t.Defaults)
	if err == nil && encoded != nil {
		err = t.Decode(encoded, values)
	}
	return t, values, err
}

func askTuning(q *question) (tuningAnswer, error) {
	if q.world.Def.Tuning == nil {
		return tuningAnswer{Values: []tuningLine{}}, nil
	}
	t, values, err := q.world.tuning()
	if err == nil && q.tick() != 0 {
		values, err = q.tuningThen()
	}
	if err != nil {
		return tuningAnswer{}, err
	}
	return describeTuning(t, values), nil
}

// tuningThen is the values that were in force on the tick that is named.
func (q *question) tuningThen() (unsafe.Pointer, error) {
	p, err := q.picture()
	if err != nil {
		return nil, err
	}
	t := q.world.Def.Tuning
	for _, table := range p.Tables {
		for _, col := range table.Columns {
			if col.Component.Type == t.Resource.Go {
				return cmp.Or(t.InForce(aligned(t.Resource.Go, col.Data), p.Tick), t.Defaults), nil
			}
		}
	}
	return t.Defaults, nil
}

// changeTuning takes a part of a tuning file, and leaves the values that it does not name.
func changeTuning(q *question) (tuningAnswer, error) {
	t, before, err := q.world.tuning()
	if err != nil {
		return tuningAnswer{}, err
	}
	after, named, err := tunefile.Parse(t, q.body, before)
	if err != nil {
		return tuningAnswer{}, refusal{http.StatusBadRequest, err}
	}
	edits := slices.DeleteFunc(t.Edits(after), func(e engine.TuningEdit) bool { return !slices.Contains(named, int(e.Field)) })
	if err := q.world.session.Retune(edits); err != nil {
		return tuningAnswer{}, refusal{http.StatusConflict, err}
	}
	return describeTuning(t, after), nil
}
