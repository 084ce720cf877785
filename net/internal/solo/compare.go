package solo

import (
	"bytes"
	"cmp"
	"reflect"
	"slices"
	"unsafe"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/layout"
	"github.com/foretick/foretick/internal/schema"
	"github.com/foretick/foretick/internal/store"
)

// A fieldLister says what a recording has of a component of its world: which fields, among nils,
// and whether it knows of it at all. What it lacks is new, and is not compared.
type fieldLister interface {
	fields(*engine.ComponentDef) (fields []*schema.Field, known bool)
}

// A comparer finds the first difference in each field between two worlds of one build.
type comparer struct {
	told map[fieldName]bool
	// found has, for each field that has not been told of, its difference in the lowest entity on this tick.
	found map[fieldName]finding

	now, then *engine.Loop
	recorded  fieldLister
}

type fieldName struct{ component, field string }

// nameOf makes one field of all the random streams, whose words say nothing by themselves.
func nameOf(component, field string) fieldName {
	if component == layout.Name(reflect.TypeFor[engine.Sequences]()) {
		return fieldName{component, "Streams"}
	}
	return fieldName{component, field}
}

type finding struct {
	foretick.Difference
	// rank puts values before what is only present or absent, and order keeps fields as they are declared.
	rank, order int
}

func (f finding) compare(g finding) int {
	return cmp.Or(
		cmp.Compare(f.rank, g.rank), cmp.Compare(store.Index(store.Entity(f.Entity)), store.Index(store.Entity(g.Entity))),
		cmp.Compare(f.Component, g.Component), cmp.Compare(f.order, g.order),
	)
}

// news returns up to so many differences, in fields that it has not returned before.
func (c *comparer) news(now, then *engine.Loop, recorded fieldLister, most int) (news []foretick.Difference) {
	if c.told == nil {
		c.told, c.found = map[fieldName]bool{}, map[fieldName]finding{}
	}
	c.now, c.then, c.recorded = now, then, recorded
	clear(c.found)
	eachEntity(now, c.entity)
	eachEntity(then, func(e store.Entity) {
		if !now.World.Alive(e) {
			c.presence(e, "", false)
		}
	})
	var all []finding
	for name, f := range c.found {
		c.told[name] = true
		all = append(all, f)
	}
	slices.SortFunc(all, finding.compare)
	for _, f := range all[:min(len(all), most)] {
		news = append(news, f.Difference)
	}
	return news
}

func eachEntity(l *engine.Loop, visit func(store.Entity)) {
	for _, t := range l.World.Tables() {
		if t.Local() {
			continue
		}
		for _, e := range t.Entities {
			visit(e)
		}
	}
}

func (c *comparer) entity(e store.Entity) {
	here, hereRow := c.now.World.Locate(e)
	there, thereRow := c.then.World.Locate(e)
	if there == nil {
		c.presence(e, "", true)
		return
	}
	tuning := c.then.Def.Tuning
	for i, def := range c.then.Def.Components {
		now, then := here.Column(c.now.Def.Components[i].Store), there.Column(def.Store)
		// The tuning is the question, and no part of the answer.
		if now == nil && then == nil || tuning != nil && def == tuning.Resource {
			continue
		}
		switch fields, known := c.recorded.fields(def); {
		case !known:
		case now == nil || then == nil:
			c.presence(e, def.Name, now != nil)
		default:
			c.values(e, def, fields, now.At(hereRow), then.At(thereRow))
		}
	}
}

func (c *comparer) values(e store.Entity, def *engine.ComponentDef, fields []*schema.Field, now, then unsafe.Pointer) {
	if bytes.Equal(def.Bytes(now), def.Bytes(then)) {
		return
	}
	for i, f := range fields {
		if f == nil || f.Lane(now) == f.Lane(then) || c.told[nameOf(def.Name, f.Name)] {
			continue
		}
		d := foretick.Difference{Entity: ecs.Entity(e), Component: def.Name, Field: f.Name, Recorded: f.Format(f.Lane(then)), Now: f.Format(f.Lane(now))}
		c.add(finding{Difference: d, order: i})
	}
}

func (c *comparer) presence(e store.Entity, component string, presentNow bool) {
	d := foretick.Difference{Entity: ecs.Entity(e), Component: component, Recorded: "present", Now: "absent"}
	if presentNow {
		d.Recorded, d.Now = d.Now, d.Recorded
	}
	c.add(finding{Difference: d, rank: 1})
}

func (c *comparer) add(f finding) {
	name := nameOf(f.Component, f.Field)
	if earlier, has := c.found[name]; !c.told[name] && (!has || f.compare(earlier) < 0) {
		f.Tick = c.now.Tick
		c.found[name] = f
	}
}
