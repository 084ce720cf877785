package engine

import (
	"fmt"
	"reflect"
	"unique"
	"unsafe"

	"github.com/foretick/foretick/internal/layout"
	"github.com/foretick/foretick/internal/revision"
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
	// Version is that of the rules, if the game declares one. No replay holds it.
	Version string
	// Revision is the newest, unless a replay is to be played.
	Revision revision.Revision

	Components []*ComponentDef // these four are sorted by name once frozen
	Commands   []*CommandDef
	Events     []*EventDef
	Histories  []*Message

	Input    Message
	Payload  Message
	Settings Message
	Defaults unsafe.Pointer // the settings that a match has unless its host gives others
	// Tuning is nil unless the game has values that can change as it runs.
	Tuning *Tuning
	// Document is nil unless the game keeps accounts. Inbox then takes their news, ahead of all Rules.
	Document *Message
	Inbox    *System
	Maps     *Maps
	Loaders  []func(*Context) error
	// Visible, if set, narrows what the server sends to a player.
	Visible func(*Context, PlayerID, store.Entity) bool
	// Fog, if set, hides teams from each other.
	Fog *Fog
	// Teams, if set, says which team each player is on.
	Teams *Roster
	// Personal list entities that have no owner, yet go when a player does.
	Personal []func(*Context) []store.Entity
	// Imported are called with the entities that a save has just brought.
	Imported []func(*Context, []store.Entity)
	// Clocks reads each gameplay clock, by name.
	Clocks  map[string]func(*Context) Tick
	Statics []string // description lines
	// Attached holds what the typed packages keep per game.
	Attached map[reflect.Type]any

	Description string
	// description keeps that shared among the games of a process.
	description unique.Handle[string]
	Hash        uint64

	systems  []*System
	schedule [phaseCount][]*System
	byType   map[reflect.Type]any    // *ComponentDef, *CommandDef, *EventDef and *Message, each under its own key type
	names    map[reflect.Type]string // stored names that the game has given
	frozen   bool

	renumberHooks []*System
}

// A Message is a type with its field table and a value to decode into.
type Message struct {
	*schema.Type
	Scratch unsafe.Pointer
	// Unrecorded marks, in the playing of a replay, a type that its build did not have.
	Unrecorded bool

	use schema.Use
}

// A ComponentDef is a simulation component or resource.
type ComponentDef struct {
	Message
	Index                int
	Replicated, Resource bool
	Store                *store.Component
	// Unsaved marks what means nothing in another match, and so is never saved.
	Unsaved bool
	// Bookkeeping marks a component whose whole entity means nothing there.
	Bookkeeping bool
	// Export, if set, fits a copy of e's value for another match, whose players are
	// others, and reports whether to save it.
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
	g := &Game{Definition{
		Name: name, Scale: 1, Revision: revision.Newest, Clocks: map[string]func(*Context) Tick{},
		Attached: map[reflect.Type]any{}, byType: map[reflect.Type]any{}, names: map[reflect.Type]string{},
	}}
	d := g.Def()
	d.Input = d.Compile(reflect.TypeFor[struct{}](), "", schema.Plain)
	d.Settings, d.Payload = d.Input, d.Input
	d.Defaults = d.Input.Scratch
	for _, t := range []reflect.Type{
		reflect.TypeFor[Transform](), reflect.TypeFor[Owner](), reflect.TypeFor[OwnerOnly](),
		reflect.TypeFor[AlwaysPredicted](), reflect.TypeFor[SpawnKey](), reflect.TypeFor[store.ChildOf](),
		reflect.TypeFor[Unpredicted](), reflect.TypeFor[OnTeam](), reflect.TypeFor[TeamOnly](), reflect.TypeFor[Vision](),
		reflect.TypeFor[PredictedByViewers](),
	} {
		d.AddComponent(t).Replicated = true
	}
	for _, t := range []reflect.Type{
		reflect.TypeFor[AlwaysRelevant](), reflect.TypeFor[MissionCritical](), reflect.TypeFor[InEncounter](), reflect.TypeFor[OnSchedule](),
		reflect.TypeFor[Visibility](),
	} {
		d.AddComponent(t)
	}
	d.AddComponent(reflect.TypeFor[Admission]()).Resource = true
	d.AddComponent(reflect.TypeFor[Sequences]()).Resource = true
	Unsaved[Owner](g)
	Unsaved[SpawnKey](g)
	Unsaved[Admission](g)
	Unsaved[Sequences](g)
	OnExport(g, exportVisibility)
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
func (d *Definition) Compile(t reflect.Type, verb string, use schema.Use) Message {
	d.Change()
	table, err := schema.Compile(t, use, d.TableOptions())
	if err != nil {
		panic(fmt.Sprintf("foretick: cannot %s %s: %v", verb, layout.Name(t), err))
	}
	return Message{Type: table, Scratch: table.New(), use: use}
}

// TableOptions are those of the game's field tables.
func (d *Definition) TableOptions() schema.Options {
	return schema.Options{Scale: d.Scale, Revision: d.Revision, Tick: reflect.TypeFor[Tick]()}
}

// messages lists every field table of the game.
func (d *Definition) messages() []*Message {
	all := append([]*Message{&d.Input, &d.Payload, &d.Settings}, d.Histories...)
	if d.Document != nil {
		all = append(all, d.Document)
	}
	if d.Tuning != nil {
		all = append(all, &d.Tuning.Message)
	}
	for _, c := range d.Components {
		all = append(all, &c.Message)
	}
	for _, c := range d.Commands {
		all = append(all, &c.Message, &c.Result)
	}
	for _, e := range d.Events {
		all = append(all, &e.Message)
	}
	return all
}

func (d *Definition) recompile() {
	for _, m := range d.messages() {
		*m = d.Compile(m.Go, "use", m.use)
	}
}

// SetRevision has the game do as it did under a replay's revision.
func (d *Definition) SetRevision(r revision.Revision) {
	if r != d.Revision {
		d.Revision = r
		d.recompile()
	}
}

// SetScale recompiles the built-in components, which are all that may exist yet.
func (d *Definition) SetScale(scale float64) {
	builtin := NewGame("").Def()
	none := builtin.Input.Go
	if len(d.byType) > len(builtin.byType) || d.Input.Go != none || d.Settings.Go != none || d.Payload.Go != none || !(scale > 0) {
		panic("foretick: SetScale needs a positive number, and must come before anything is registered")
	}
	d.Scale = scale
	d.recompile()
}

// AddComponent registers t, or finds it if it is registered.
func (d *Definition) AddComponent(t reflect.Type) *ComponentDef {
	d.Change()
	c := d.Component(t)
	if c == nil {
		c = &ComponentDef{Message: d.Compile(t, "replicate", schema.Plain)}
		d.Components, d.byType[t] = append(d.Components, c), c
		if twin := layout.Twin(t); twin != nil {
			d.byType[twin] = c
		}
	}
	return c
}

// Component is nil unless t is a registered component.
func (d *Definition) Component(t reflect.Type) *ComponentDef {
	c, _ := d.byType[t].(*ComponentDef)
	return c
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
