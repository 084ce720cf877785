package inspect

import (
	"cmp"
	"encoding/json"
	"math"
	"reflect"
	"slices"
	"unsafe"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/layout"
	"github.com/foretick/foretick/internal/store"
	"github.com/foretick/foretick/net/internal/inspection"
)

// An entity is a row of a picture.
type entity struct {
	*store.DumpTable
	row int
}

func (e entity) id() store.Entity { return e.Entities[e.row] }

// entitiesOf lists them by id, which puts the resources first.
func entitiesOf(p *inspection.Picture) (list []entity) {
	for i := range p.Tables {
		for row := range p.Tables[i].Entities {
			list = append(list, entity{&p.Tables[i], row})
		}
	}
	slices.SortFunc(list, func(a, b entity) int {
		return cmp.Or(cmp.Compare(store.Index(a.id()), store.Index(b.id())), cmp.Compare(a.id(), b.id()))
	})
	return list
}

func (e entity) value(col *store.DumpColumn) unsafe.Pointer {
	return aligned(col.Component.Type, col.Data[e.row*int(col.Component.Size):])
}

// read copies a built-in component, if the entity has it.
func read[T any](e entity) (value T, has bool) {
	t := reflect.TypeFor[T]()
	for i := range e.Columns {
		if own := e.Columns[i].Component.Type; own == t || own == layout.Twin(t) {
			return *(*T)(e.value(&e.Columns[i])), true
		}
	}
	return value, false
}

func (e entity) components() (all fields) {
	for i := range e.Columns {
		c := e.Columns[i].Component
		value, _ := json.Marshal(fieldsOf(c.Type, e.value(&e.Columns[i]))) // each part is JSON already
		all = append(all, field{c.Name, value})
	}
	return all
}

const (
	// pageEntities is how many entities one answer has, unless it asks for another number up to mostEntities.
	pageEntities = 5000
	mostEntities = 50_000
)

type worldAnswer struct {
	Tick     engine.Tick  `json:"tick"`
	Entities []entityLine `json:"entities"`
	// Total counts those on all pages. Next is the offset of the next page, if there is one.
	Total int `json:"total"`
	Next  int `json:"next,omitempty"`
}

type entityLine struct {
	ID         string `json:"id"`
	Components fields `json:"components"`
}

func askWorld(q *question) (worldAnswer, error) {
	offset, limit := q.number("offset", 0, math.MaxInt32), max(q.number("limit", pageEntities, mostEntities), 1)
	p, err := q.picture()
	if err != nil {
		return worldAnswer{}, err
	}
	all := entitiesOf(p)
	if id := q.URL.Query().Get("id"); id != "" {
		all = slices.DeleteFunc(all, func(e entity) bool { return e.id().String() != id })
	}
	answer := worldAnswer{Tick: p.Tick, Entities: []entityLine{}, Total: len(all)}
	all = all[min(offset, len(all)):]
	if len(all) > limit {
		all, answer.Next = all[:limit], offset+limit
	}
	for _, e := range all {
		answer.Entities = append(answer.Entities, entityLine{e.id().String(), e.components()})
	}
	return answer, nil
}
