package save

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/internal/byteio"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/layout"
	"github.com/foretick/foretick/internal/refit"
	"github.com/foretick/foretick/internal/revision"
	"github.com/foretick/foretick/internal/schema"
	"github.com/foretick/foretick/internal/store"
)

// Export saves these entities and their descendants, with every registered component
// but their owner and what else belongs to this match alone. c must have the whole world, as
// play.Session.Inspect gives it.
func Export(c *foretick.Context, entities ...ecs.Entity) *File {
	x, seen := newExporter(c), map[ecs.Entity]bool{}
	for queue := slices.Clone(entities); len(queue) > 0; queue = queue[1:] {
		e := queue[0]
		if seen[e] || !c.World().Alive(e) || ecs.IsLocal(e) {
			continue
		}
		seen[e] = true
		queue = c.World().Children(e, queue)
		x.take(e, e)
	}
	return x.file
}

// ExportWorld saves the game's own resources and every entity, whoever owns or holds it, as
// nobody's. It leaves out each player's state, controller and own body, and what the built-in
// systems keep about this match alone, such as the state of the round.
func ExportWorld(c *foretick.Context) *File {
	x, personal := newExporter(c), map[ecs.Entity]bool{}
	l := x.loop
	for _, list := range l.Def.Personal {
		for _, e := range list(l.Context()) {
			personal[ecs.Entity(e)] = true
		}
	}
	x.take(ecs.Entity(store.Globals), 0)
	for _, t := range l.World.Tables() {
		bookkeeping := func(def *engine.ComponentDef) bool { return def.Bookkeeping && t.Column(def.Store) != nil }
		if t.Local() || slices.ContainsFunc(l.Def.Components, bookkeeping) {
			continue
		}
		for _, e := range t.Entities {
			if e == store.Globals || personal[ecs.Entity(e)] || x.partial && belongsToPlayer(c, ecs.Entity(e), personal) {
				continue
			}
			x.take(ecs.Entity(e), ecs.Entity(e))
		}
	}
	return x.file
}

// belongsToPlayer reports whether e belongs to a player, or descends from something that does.
func belongsToPlayer(c *foretick.Context, e ecs.Entity, personal map[ecs.Entity]bool) bool {
	w := c.World()
	// The bound is for parents that form a ring.
	for range w.Len() {
		if c.OwnerOf(e) != 0 || personal[e] {
			return true
		}
		parent, ok := ecs.Read[ecs.ChildOf](w, e)
		if !ok {
			return false
		}
		e = parent.Parent
	}
	return false
}

// Of makes a file of one resource, with no world at hand, as in a play.Handler. It has no
// present tick either, so a Tick in it is loaded as it is. It names T by its Go name; for
// one that has another from foretick.StoreAs, use OfGame.
func Of[T any](game string, resource T) *File {
	return fileOf(game, layout.Name(reflect.TypeFor[T]()), resource)
}

// OfGame is Of under the names that g has given. It only reads g.
func OfGame[T any](g *foretick.Game, resource T) *File {
	return fileOf(g.Name(), (*engine.Game)(g).Def().StoredName(reflect.TypeFor[T]()), resource)
}

func fileOf[T any](game, storedName string, resource T) *File {
	x := exporter{file: &File{game: game}, numbers: map[*schema.Type]int{}}
	table := tableOf[T](schema.Options{Scale: 1, Revision: revision.Newest})
	table.Name = storedName
	x.pack(table, unsafe.Pointer(&resource))
	x.finish(0)
	return x.file
}

func tableOf[T any](o schema.Options) *schema.Type {
	t, err := schema.Compile(reflect.TypeFor[T](), schema.Plain, o)
	if err != nil {
		panic(fmt.Sprintf("save: %v cannot be saved: %v", reflect.TypeFor[T](), err))
	}
	return t
}

// An exporter builds a file, record by record.
type exporter struct {
	loop    *engine.Loop
	file    *File
	numbers map[*schema.Type]int
	// partial leaves out what players own, and keeps no distances, as stored replays have it.
	partial bool
	// values are those of the record under way.
	values byteio.Writer
	count  int
}

func newExporter(c *foretick.Context) *exporter {
	l := (*engine.Context)(c).Loop()
	return &exporter{
		loop: l, file: &File{game: l.Def.Name, tick: l.Now, tickRate: l.Setup.TickRate}, numbers: map[*schema.Type]int{},
		partial: l.Stepping() && l.Def.Revision < revision.WholeExport,
	}
}

func (x *exporter) take(e, id ecs.Entity) {
	l := x.loop
	for _, def := range l.Def.Components {
		p := l.World.Peek(store.Entity(e), def.Store)
		if p == nil || def.Unsaved || def.Unrecorded {
			continue
		}
		copy(def.Bytes(def.Scratch), def.Bytes(p))
		if def.Export == nil || def.Export(l.Context(), store.Entity(e), def.Scratch) {
			x.pack(def.Type, def.Scratch)
		}
	}
	x.finish(id)
}

// Invariant: p points at a value of t.Go.
func (x *exporter) pack(t *schema.Type, p unsafe.Pointer) {
	x.count++
	x.values.Count(x.number(t))
	for i := range t.Fields {
		f := &t.Fields[i]
		word := schema.Raw(f.Kind, unsafe.Add(p, f.Offset))
		if f.Clock != "" && !x.partial {
			word = int64(rebase(foretick.Tick(word), present(x.loop, f.Clock), present(x.loop, "")))
		}
		x.values.Signed(word)
	}
}

func (x *exporter) finish(id ecs.Entity) {
	f := x.file
	f.count++
	f.records.Signed(int64(id))
	f.records.Count(x.count)
	f.records = append(f.records, x.values...)
	x.values, x.count = x.values[:0], 0
}

// number describes a type in the file, the first time that it is asked for.
func (x *exporter) number(t *schema.Type) int {
	if n, ok := x.numbers[t]; ok {
		return n
	}
	described := refit.Type{Name: t.Name}
	for i := range t.Fields {
		described.Fields = append(described.Fields, refit.Field{Name: t.Fields[i].Name, Kind: x.kindOf(&t.Fields[i])})
	}
	x.numbers[t] = len(x.file.types)
	x.file.types = append(x.file.types, described)
	return x.numbers[t]
}

func (x *exporter) kindOf(f *schema.Field) reflect.Kind {
	switch {
	case f.Entity:
		return refit.KindEntity
	case f.Instant && !x.partial:
		return refit.KindInstant
	}
	return f.Kind
}
