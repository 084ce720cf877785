package save

import (
	"fmt"
	"path"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/schema"
	"github.com/foretick/foretick/internal/store"
)

// Export saves these entities and their descendants, with every registered component
// but their owner and what else belongs to this match alone. c must have the whole world, as
// play.Session.Inspect gives it.
func Export(c *foretick.Context, entities ...ecs.Entity) *File {
	l := (*engine.Context)(c).Loop()
	f, seen := &File{game: l.Def.Name}, map[ecs.Entity]bool{}
	for queue := slices.Clone(entities); len(queue) > 0; queue = queue[1:] {
		if e := queue[0]; !seen[e] && l.World.Alive(e) && !ecs.IsLocal(e) {
			seen[e], queue = true, c.World().Children(e, queue)
			f.take(l, e, e)
		}
	}
	return f
}

// ExportWorld saves the game's own resources, and every entity that neither belongs to a
// player nor descends from one that does. A player's state and own body are theirs, with or
// without an Owner. The framework's resources, such as the state of the round, count this
// match's ticks and are left out.
func ExportWorld(c *foretick.Context) *File {
	l := (*engine.Context)(c).Loop()
	f := &File{game: l.Def.Name}
	f.take(l, store.Globals, 0)
	var personal []ecs.Entity
	if l.Def.Personal != nil {
		personal = l.Def.Personal(l.Context())
	}
	for _, t := range l.World.Tables() {
		for _, e := range t.Entities {
			if !t.Local() && e != store.Globals && !players(c, e, personal) {
				f.take(l, e, e)
			}
		}
	}
	return f
}

func players(c *foretick.Context, e ecs.Entity, personal []ecs.Entity) bool {
	// The bound is for parents that form a ring.
	for range c.World().Len() {
		parent := (*ecs.ChildOf)((*store.World)(c.World()).Peek(e, store.ComponentOf[ecs.ChildOf]((*store.World)(c.World()))))
		if owned := c.OwnerOf(e) != 0 || slices.Contains(personal, e); owned || parent == nil {
			return owned
		}
		e = parent.Parent
	}
	return false
}

// fleeting reports whether a component means nothing in another match.
func fleeting(def *engine.ComponentDef) bool {
	module := path.Dir(reflect.TypeFor[File]().PkgPath())
	framework := slices.ContainsFunc([]string{"/internal/", "/systems/", "/components/", "/players/"}, func(dir string) bool {
		return strings.HasPrefix(def.Go.PkgPath()+"/", module+dir)
	})
	return def.Resource && framework || def.Go == reflect.TypeFor[engine.Owner]() || def.Go == reflect.TypeFor[engine.SpawnKey]()
}

func (f *File) take(l *engine.Loop, e, id ecs.Entity) {
	r := record{id: id}
	for _, def := range l.Def.Components {
		p := l.World.Peek(e, def.Store)
		if p == nil || fleeting(def) {
			continue
		}
		copy(def.Bytes(def.Scratch), def.Bytes(p))
		if def.Export == nil || def.Export(l.Context(), e, def.Scratch) {
			r.values = append(r.values, f.pack(def.Type, def.Scratch))
		}
	}
	f.records = append(f.records, r)
}

// Invariant: p points at a value of t.Go.
func (f *File) pack(t *schema.Type, p unsafe.Pointer) value {
	v := value{of: slices.IndexFunc(f.types, func(o fileType) bool { return o.name == t.Name }), words: make([]int64, len(t.Fields))}
	if v.of < 0 {
		described := fileType{name: t.Name}
		for i := range t.Fields {
			described.fields = append(described.fields, fileField{t.Fields[i].Name, kindOf(&t.Fields[i])})
		}
		v.of, f.types = len(f.types), append(f.types, described)
	}
	for i := range t.Fields {
		v.words[i] = schema.Raw(t.Fields[i].Kind, unsafe.Add(p, t.Fields[i].Offset))
	}
	return v
}

func kindOf(f *schema.Field) reflect.Kind {
	if f.Entity {
		return kindEntity
	}
	return f.Kind
}

func plain[T any]() *schema.Type {
	t, err := schema.Plain(reflect.TypeFor[T](), 1)
	if err != nil {
		panic(fmt.Sprintf("save: %v cannot be saved: %v", reflect.TypeFor[T](), err))
	}
	return t
}

// Of makes a file of one resource, with no world at hand, as in a play.Handler.
func Of[T any](game string, resource T) *File {
	f := &File{game: game}
	f.records = []record{{values: []value{f.pack(plain[T](), unsafe.Pointer(&resource))}}}
	return f
}
