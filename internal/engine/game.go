package engine

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/foretick/foretick/internal/layout"
	"github.com/foretick/foretick/internal/schema"
	"github.com/foretick/foretick/internal/store"
)

// A Game holds its definition behind an unexported field, so that
// foretick.Game, which has the same underlying type, shows none of it.
type Game struct{ def Definition }

// Def opens the game.
func (g *Game) Def() *Definition { return &g.def }

// A Definition is all that a game registered.
type Definition struct {
	Name  string
	Scale float64 // units per metre

	Components []*ComponentDef // these four are sorted by name once frozen
	Commands   []*CommandDef
	Events     []*EventDef
	Histories  []*Message

	Input    Message
	Payload  Message
	Settings Message
	Defaults unsafe.Pointer // the settings that a match has unless its host gives others
	Maps     *Maps
	Loaders  []func(*Context) error
	// Visible, if set, narrows what the server sends to a player.
	Visible func(*Context, PlayerID, store.Entity) bool
	// Personal, if set, lists entities that have no owner, yet go when a player does.
	Personal func(*Context) []store.Entity
	Statics  []string // description lines
	// Attached holds what the typed packages keep per game.
	Attached map[reflect.Type]any

	Description string
	Hash        uint64

	systems  []*System
	schedule [phaseCount][]*System
	byType   map[reflect.Type]any // *ComponentDef, *CommandDef, *EventDef and *Message, each under its own key type
	frozen   bool
}

// A Message is a type with its field table and a value to decode into.
type Message struct {
	*schema.Type
	Scratch unsafe.Pointer
}

// A ComponentDef is a simulation component or resource.
type ComponentDef struct {
	Message
	Index                int
	Replicated, Resource bool
	Store                *store.Component
	// Export, if set, fits a copy of e's value for another match, whose ticks and
	// players are others, and reports whether to save it.
	Export func(c *Context, e store.Entity, value unsafe.Pointer) bool
}

// Maps says how a game finds and rebuilds its map.
type Maps struct {
	Builtin func(mode string) (Map, error)
	Open    func(path string) (Map, error)
	Decode  func(data []byte) (Map, error)
}

// A Map is a loaded map and the bytes that rebuild it.
type Map struct {
	Bytes   []byte
	Install func(*store.World)
	// Save, if there is one, is what a world on this map starts from.
	Save []byte
}

// NewGame returns a game with the built-in components and systems.
func NewGame(name string) *Game {
	g := &Game{Definition{Name: name, Scale: 1, Attached: map[reflect.Type]any{}, byType: map[reflect.Type]any{}}}
	d := g.Def()
	d.Input = d.Compile(reflect.TypeFor[struct{}](), "", schema.Plain)
	d.Settings, d.Payload = d.Input, d.Input
	d.Defaults = d.Input.Scratch
	for _, t := range []reflect.Type{
		reflect.TypeFor[Transform](), reflect.TypeFor[Owner](), reflect.TypeFor[OwnerOnly](),
		reflect.TypeFor[AlwaysPredicted](), reflect.TypeFor[SpawnKey](), reflect.TypeFor[store.ChildOf](),
	} {
		d.AddComponent(t).Replicated = true
	}
	for _, t := range []reflect.Type{
		reflect.TypeFor[AlwaysRelevant](), reflect.TypeFor[MissionCritical](), reflect.TypeFor[InEncounter](), reflect.TypeFor[OnSchedule](),
	} {
		d.AddComponent(t)
	}
	d.AddComponent(reflect.TypeFor[Admission]()).Resource = true
	d.AddComponent(reflect.TypeFor[Sequences]()).Resource = true
	for _, s := range []System{
		{Phase: Receive, Name: ReconcileSystem, Run: func(c *Context) { c.loop.Reconcile() }},
		{Phase: Input, Name: SampleInputSystem, Run: sampleInput},
		{Phase: Input, Name: RoundInputSystem, Run: roundInput, Last: true},
		{Phase: Simulate, Name: PredictedCommandsSystem, Run: func(c *Context) { c.loop.runCommands(true) }},
		{Phase: Rules, Name: CommandsSystem, Run: func(c *Context) { c.loop.runCommands(false) }},
		{Phase: Present, Name: EventsSystem, Run: func(c *Context) { c.loop.notify() }},
	} {
		d.AddSystem(&s)
	}
	return g
}

// Change panics if the game is already running.
func (d *Definition) Change() {
	if d.frozen {
		panic(fmt.Sprintf("foretick: game %q is already in use; make a new one for each session, and register everything before it starts", d.Name))
	}
}

// Compile builds t's field table, or panics with "cannot <verb> <type>: <cause>".
func (d *Definition) Compile(t reflect.Type, verb string, compile func(reflect.Type, float64) (*schema.Type, error)) Message {
	d.Change()
	table, err := compile(t, d.Scale)
	if err != nil {
		panic(fmt.Sprintf("foretick: cannot %s %s: %v", verb, layout.Name(t), err))
	}
	return Message{table, table.New()}
}

// SetScale recompiles the built-in components, which are all that may exist yet.
func (d *Definition) SetScale(scale float64) {
	builtin := NewGame("").Def()
	none := builtin.Input.Go
	if len(d.byType) > len(builtin.byType) || d.Input.Go != none || d.Settings.Go != none || d.Payload.Go != none || !(scale > 0) {
		panic("foretick: SetScale needs a positive number, and must come before anything is registered")
	}
	d.Scale = scale
	for _, c := range d.Components {
		c.Message = d.Compile(c.Go, "replicate", schema.Plain)
	}
}

// AddComponent registers t, or finds it if it is registered.
func (d *Definition) AddComponent(t reflect.Type) *ComponentDef {
	d.Change()
	c := d.Component(t)
	if c == nil {
		c = &ComponentDef{Message: d.Compile(t, "replicate", schema.Plain)}
		d.Components, d.byType[t] = append(d.Components, c), c
	}
	return c
}

// Component is nil unless t is a registered component.
func (d *Definition) Component(t reflect.Type) *ComponentDef {
	c, _ := d.byType[t].(*ComponentDef)
	return c
}

// OnExport sets the Export of the registered component T.
func OnExport[T any](g *Game, fit func(c *Context, e store.Entity, value *T) bool) {
	g.def.MustComponent(reflect.TypeFor[T]()).Export = func(c *Context, e store.Entity, p unsafe.Pointer) bool { return fit(c, e, (*T)(p)) }
}

func (d *Definition) claim(t reflect.Type, def any) {
	if d.byType[t] != nil {
		panic(fmt.Sprintf("foretick: %s is already registered; a component, command, event or history needs a type of its own", layout.Name(t)))
	}
	d.byType[t] = def
}

func lookup[D any](d *Definition, t reflect.Type, register string) *D {
	def, ok := d.byType[t].(*D)
	if !ok {
		panic(fmt.Sprintf("foretick: %s is not part of the game; register it with foretick.%s first", layout.Name(t), register))
	}
	return def
}

// MustComponent finds a registered component, or panics.
func (d *Definition) MustComponent(t reflect.Type) *ComponentDef {
	return lookup[ComponentDef](d, t, "Replicate")
}

// Freeze ends registration: it numbers everything by name, so that the order of
// registration never reaches the wire, and orders the systems.
func (d *Definition) Freeze() {
	if d.frozen {
		return
	}
	d.frozen = true
	var b strings.Builder
	fmt.Fprintf(&b, "game\t\t%s\n", d.Name)
	describe := func(kind string, m Message, detail string) {
		fmt.Fprintf(&b, "%s %s\t\t%s\n", kind, m.Name, detail)
		m.Describe(&b, kind+" "+m.Name)
	}
	for i, c := range sortByName(d.Components, func(c *ComponentDef) string { return c.Name }) {
		c.Index = i
		describe("component", c.Message, fmt.Sprintf("replicated=%t resource=%t", c.Replicated, c.Resource))
	}
	for i, c := range sortByName(d.Commands, func(c *CommandDef) string { return c.Name }) {
		c.Kind = i
		describe("command", c.Message, fmt.Sprintf("unreliable=%t predicted=%t rate=%v burst=%d", c.Unreliable, c.Predicted, c.PerSecond, c.Burst))
		c.Result.Describe(&b, "result of "+c.Name)
	}
	for i, e := range sortByName(d.Events, func(e *EventDef) string { return e.Name }) {
		e.Kind = i
		describe("event", e.Message, fmt.Sprintf("reliable=%t", e.Reliable))
	}
	for _, h := range sortByName(d.Histories, func(h *Message) string { return h.Name }) {
		describe("history", *h, "")
	}
	describe("input", d.Input, "")
	if d.Payload.Go.Size() > 0 {
		describe("payload", d.Payload, "")
	}
	describe("settings", d.Settings, "")
	b.WriteString(strings.Join(sortByName(d.Statics, strings.Clone), ""))
	d.Description = b.String()
	d.Hash = xxh3.HashString(d.Description)
	d.order()
}

func sortByName[T any](list []T, name func(T) string) []T {
	slices.SortFunc(list, func(a, b T) int { return strings.Compare(name(a), name(b)) })
	for i := 1; i < len(list); i++ {
		if name(list[i]) == name(list[i-1]) {
			panic(fmt.Sprintf("foretick: two registered types are both called %s; rename one, or its package", name(list[i])))
		}
	}
	return list
}
