package engine

import (
	"fmt"
	"reflect"
	"strings"
	"unicode"
	"unique"

	"github.com/zeebo/xxh3"

	"github.com/foretick/foretick/internal/layout"
	"github.com/foretick/foretick/internal/seldom"
	"github.com/foretick/foretick/internal/text"
)

// StoreAs gives t the name by which replays, saves and other builds know it.
func (d *Definition) StoreAs(t reflect.Type, name string) {
	d.Change()
	const longest = 256 // bytes, well inside what a replay holds
	if name == "" || len(name) > longest || !text.Safe(name) || strings.ContainsFunc(name, unicode.IsSpace) {
		panic(fmt.Sprintf("foretick: cannot store %s as %q; give a short name with no spaces, such as \"game.Chest\"", layout.Name(t), name))
	}
	d.names[t] = name
	if twin := layout.Twin(t); twin != nil {
		d.names[twin] = name
	}
}

// StoredName is the name that the game has given t, or else its own.
func (d *Definition) StoredName(t reflect.Type) string {
	if name, ok := d.names[t]; ok {
		return name
	}
	return layout.Name(t)
}

// Freeze ends registration: it numbers everything by name, so that the order of
// registration never reaches the wire, and orders the systems.
func (d *Definition) Freeze() {
	if d.frozen {
		return
	}
	d.frozen = true
	for _, m := range d.messages() {
		m.Name = d.StoredName(m.Go)
	}
	for i, c := range sortByName(d.Components, func(c *ComponentDef) string { return c.Name }) {
		c.Index = i
		d.checkClocks(c)
	}
	for i, c := range sortByName(d.Commands, func(c *CommandDef) string { return c.Name }) {
		c.Kind = i
	}
	for i, e := range sortByName(d.Events, func(e *EventDef) string { return e.Name }) {
		e.Kind = i
	}
	sortByName(d.Histories, func(h *Message) string { return h.Name })
	sortByName(d.Statics, strings.Clone)
	d.description = unique.Make(d.describe())
	d.Description = d.description.Value()
	d.Hash = xxh3.HashString(d.Description)
	d.order()
}

func (d *Definition) checkClocks(c *ComponentDef) {
	for i := range c.Fields {
		if f := &c.Fields[i]; f.Clock != "" && d.Clocks[f.Clock] == nil {
			panic(fmt.Sprintf("foretick: field %s of %s is on clock %q, which the game lacks; add it with clocks.Declare", f.Name, c.Name, f.Clock))
		}
	}
}

// describe gives a line for each registered type, and one for each of its fields.
func (d *Definition) describe() string {
	var b strings.Builder
	fmt.Fprintf(&b, "game\t\t%s\n", d.Name)
	describe := func(kind string, m Message, detail string) {
		fmt.Fprintf(&b, "%s %s\t\t%s\n", kind, m.Name, detail)
		m.Describe(&b, kind+" "+m.Name)
	}
	for _, c := range d.Components {
		describe("component", c.Message, fmt.Sprintf("replicated=%t resource=%t", c.Replicated, c.Resource))
	}
	for _, c := range d.Commands {
		describe("command", c.Message, fmt.Sprintf("unreliable=%t predicted=%t rate=%v burst=%d", c.Unreliable, c.Predicted, c.PerSecond, c.Burst))
		c.Result.Describe(&b, "result of "+c.Name)
	}
	for _, e := range d.Events {
		describe("event", e.Message, fmt.Sprintf("reliable=%t", e.Reliable))
	}
	for _, h := range d.Histories {
		describe("history", *h, "")
	}
	describe("input", d.Input, "")
	if d.Payload.Go.Size() > 0 {
		describe("payload", d.Payload, "")
	}
	if d.Document != nil {
		describe("document", *d.Document, "")
	}
	describe("settings", d.Settings, "")
	b.WriteString(strings.Join(d.Statics, ""))
	return b.String()
}

func sortByName[T any](list []T, name func(T) string) []T {
	seldom.Sort(list, func(a, b T) int { return strings.Compare(name(a), name(b)) })
	for i := 1; i < len(list); i++ {
		if name(list[i]) == name(list[i-1]) {
			panic(fmt.Sprintf("foretick: two registered types are both called %s; give one another name with foretick.StoreAs", name(list[i])))
		}
	}
	return list
}
